/* The pass over a file's text, on any number of threads, with the same result for each number.
 *
 * A thread takes a block, guesses where its first item starts, and reads the items that lie whole
 * in it. Blocks are then committed in order: the sequential parser reads up to the guess, and the
 * work counts only if that parser arrives there between two items of the same array. Whatever is
 * left over, be it a seam, a wrong guess or damage, the sequential parser reads itself. */
#ifndef COLLECT_PARALLEL_H
#define COLLECT_PARALLEL_H

#include "input/source.h"
#include "trace/trace.h"

/* Reads all of `from` into the trace, which is then ready to be resolved. */
bool parse_source(trace *t, source *from, size_t threads);

#endif
