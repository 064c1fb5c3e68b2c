/* What the reader of a format gives to document.c, which lists them all. */
#ifndef FORMAT_READER_H
#define FORMAT_READER_H

#include "format/document.h"

/* The document's, and lasts as long. */
typedef struct {
    pool *pool;
    sink sink;
    item_tally tally; /* its warnings go to the job at the end */
    str head;         /* the first bytes, which grow up to SNIFF_BYTES */
} reading;

typedef struct {
    /* Unless the head is whole, more bytes may follow, and yes must be certain. */
    bool (*recognises)(str head, bool is_whole);

    /* These do what their namesakes in document.h say. `feed` gets every byte, the head too, and
     * `finish` gets facts that say nothing yet. */
    void *(*create)(reading *from);
    bool (*feed)(void *reader, str bytes);
    bool (*finish)(void *reader, bool cut, document_facts *facts);

    /* May be NULL: it is then known to be a recording once an event has come. */
    bool (*is_recording)(const void *reader);

    /* NULL unless other threads can read its items. */
    item_kind (*items)(const void *reader, bool only_between);
    void (*skip)(void *reader, size_t bytes);

    /* NULL unless another thread can call the sink for it. */
    void (*use_relay)(void *reader, relay *to);
} format_reader;

extern const format_reader perfetto_format, ninja_format, json_format;

#endif
