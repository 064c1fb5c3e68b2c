/* Reads a source from start to end on the calling thread. */
#ifndef FORMAT_READ_H
#define FORMAT_READ_H

#include "format/document.h"
#include "input/source.h"

/* Ends a document that was fed from `from`, and counts what was wrong with its compression. */
bool read_finish(document *d, source *from, job *j, document_facts *facts);

/* The facts live in `p`. */
bool read_all(pool *p, source *from, sink to, document_facts *facts);

/* Between these two the text can be read again, without counting its repairs a second time. */
typedef struct {
    job *job;
    warning_set counted;
    pool *pool;
    bool is_ready; /* the source is back at its start */
} second_pass;

second_pass second_pass_begin(job *j, source *from);
void second_pass_end(second_pass *pass);

/* A second pass with read_all(). */
bool read_again(job *j, source *from, sink to);

#endif
