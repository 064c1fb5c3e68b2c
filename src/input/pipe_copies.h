/* Copies of the pipes that a run reads, for a command that learns only afterwards whether it needs
 * a second pass. Once one is whole, opening the pipe's path opens the copy.
 *
 * A copy stops at the first block if that shows that it is not needed. A copy
 * that cannot be written is given up, and fails nothing. */
#ifndef INPUT_PIPE_COPIES_H
#define INPUT_PIPE_COPIES_H

#include "base/vec.h"

typedef bool opening_test(str opening_text);

typedef struct pipe_copy {
    struct pipe_copy *next;
    const char *path;
    opening_test *needs_no_copy;
    int fd; /* -1 once it is given up */
    uint64_t size;
    bool could_not_be_written;
} pipe_copy;

/* Pipes are read one at a time, so this needs no lock. */
typedef struct pipe_copies {
    job job;
    pool *pool;
    opening_test *needs_no_copy;
    pipe_copy *first;
    bool are_whole; /* set it when the first pass is over */
} pipe_copies;

/* Pipes are copied from the one call to the other. `copies` must not move. */
void pipe_copies_begin(pipe_copies *copies, resources *shared, opening_test *needs_no_copy);
void pipe_copies_end(pipe_copies *copies);

/* NULL if the path is no pipe that was read. */
const pipe_copy *pipe_copy_of(const pipe_copies *copies, const char *path);

/* For the reader of a pipe. The last two accept NULL, which the first may return. */
pipe_copy *pipe_copy_start(pipe_copies *copies, const char *path);
void pipe_copy_add(pipe_copy *copy, str stored_bytes);
void pipe_copy_judge(pipe_copy *copy, str opening_text);

#endif
