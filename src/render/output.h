/* Buffered output. Renderers append to `text`; a failure to write fails its pool's job. */
#ifndef RENDER_OUTPUT_H
#define RENDER_OUTPUT_H

#include "base/compression.h"
#include "base/vec.h"

/* Gets the output piece by piece, never an empty one. False means that it wants no more. */
typedef bool output_function(void *context, str bytes);

typedef struct {
    buffer text;
    int fd;                 /* -1 if there is a function */
    output_function *write; /* or NULL */
    void *context;
    const char *name; /* for messages */
    bool color;
    size_t width;     /* of the terminal; 0 if the output is no terminal */
    bool closed;      /* the pipe's reader or the function wants no more, which is no failure */
    uint64_t written; /* before compression, and without what is still in `text` */
    struct compressor *compressor;
} output;

void output_init(output *out, pool *p, int fd, const char *name);
void output_init_with_function(output *out, pool *p, output_function *write, void *context);

/* From here on, what is written is compressed. If it already is, the first choice stays. */
bool output_compress(output *out, compression kind);

/* For the compression that has been chosen. */
void output_use_threads(output *out, size_t count);

/* Writes out what has piled up, if that is much. False means that there is no point in going on. */
bool output_flow(output *out);

/* As output_flow() after adding `text`, but without a copy of it. */
bool output_pass_on(output *out, str text);

/* Writes out everything, and ends any compression. */
bool output_finish(output *out);

static inline void put(output *out, const char *text)
{
    buffer_add_str(&out->text, str_of(text));
}

#define putf(out, ...) buffer_printf(&(out)->text, __VA_ARGS__)

#endif
