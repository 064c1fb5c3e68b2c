/* Reads a source from start to end on the calling thread. */
#ifndef FORMAT_READ_H
#define FORMAT_READ_H

#include "format/document.h"
#include "input/source.h"

/* Ends a document that was fed from `from`, and counts what was wrong with its compression. */
bool read_finish(document *d, source *from, job *j, document_facts *facts);

/* The facts live in `p`. */
bool read_all(pool *p, source *from, sink to, document_facts *facts);

/* The first rewinds the source, and gives the pool of the pass, or NULL. The second frees that, and
 * says whether all went well. */
pool *second_pass_begin(job *j, source *from);
bool second_pass_end(job *j, pool *p);

/* A second pass with read_all(). */
bool read_again(job *j, source *from, sink to);

#endif
