/* A pass over a file's text, on any number of threads, with the same result for each number.
 *
 * A thread takes a block, guesses where its first item starts, and reads the items that lie whole
 * in it. Blocks are then committed in order: the sequential parser reads up to the guess, and the
 * work counts only if that parser arrives there between two items of the same array. Whatever is
 * left over, be it a seam, a wrong guess or damage, the sequential parser reads itself. */
#ifndef FORMAT_PARALLEL_H
#define FORMAT_PARALLEL_H

#include "format/document.h"
#include "input/source.h"

/* What is made of the items. Each thread has a handler, which is the target of a sink and fills one
 * result at a time. A creation that fails gives NULL, or a sink without a target. */
typedef struct {
    void *target;
    sink (*create_handler)(void *target, pool *p, bool is_sequential);
    void *(*create_result)(void *target, pool *p);
    /* Empties the result, which the handler then fills. */
    void (*begin)(void *handler, void *result);
    /* Completes what is in the result. After false, the sequential parser reads those items. */
    bool (*end)(void *handler);
    /* Empties it too. One thread at a time, in file order. False if nothing more is wanted. */
    bool (*commit)(void *target, void *result);

    /* Asked after each block, perhaps while the handler runs on another thread. It may be NULL. */
    bool (*has_had_enough)(void *target);
} block_work;

/* As read_all(). There are no facts if a commit or has_had_enough() stopped it. */
bool read_in_parallel(pool *p, source *from, const block_work *work, size_t threads,
                      document_facts *facts);

/* As read_again(). */
bool read_again_in_parallel(job *j, source *from, const block_work *work, size_t threads);

#endif
