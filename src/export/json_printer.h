/* Writes valid JSON that comes in pieces, either without white space or indented for reading. */
#ifndef EXPORT_JSON_PRINTER_H
#define EXPORT_JSON_PRINTER_H

#include "render/output.h"
#include "spool/store.h"
#include "json/string.h"

/* Start from (json_printer){.out = out, .pretty = pretty}. */
typedef struct {
    output *out;
    bool pretty;
    size_t depth;
    json_place place;
    char opened;       /* the bracket just written, while it is not known what it holds */
    bool inline_array; /* numbers stay on one line */
} json_printer;

/* A piece may end anywhere, and be of any size. */
void json_printer_add(json_printer *printer, str piece);

/* The same, and faster, for a whole object or array that is padded. */
void json_printer_add_value(json_printer *printer, str json);

/* Faster still, for whole tokens with no white space between them. */
void json_printer_add_compact(json_printer *printer, str json);

/* The same for the bytes of a store from `from` to `end`. False if they cannot be read. */
bool json_printer_add_stored(json_printer *printer, const store *s, uint64_t from, uint64_t end);

static inline void json_printer_put(json_printer *printer, const char *piece)
{
    json_printer_add(printer, str_of(piece));
}

/* Adds the text, and empties it. */
static inline void json_printer_take(json_printer *printer, buffer *text)
{
    json_printer_add(printer, buffer_str(text));
    text->len = 0;
}

/* How many bytes have gone to the output, before compression. */
static inline uint64_t json_printer_size(const json_printer *printer)
{
    return printer->out->written + printer->out->text.len;
}

#endif
