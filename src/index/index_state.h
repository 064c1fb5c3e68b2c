/* Shared by the files that open, write and read an index. */
#ifndef INDEX_INDEX_STATE_H
#define INDEX_INDEX_STATE_H

#include "index/coder.h"
#include "index/index.h"
#include "index/stamp.h"

#define INDEX_MAGIC "hotspan's index\n"

/* The first block of the file. It is written last, and sealed with the seed 0. */
typedef struct {
    char magic[sizeof INDEX_MAGIC - 1];
    uint64_t build; /* these two come first in every release */
    input_stamp input;
    uint64_t seed, size;
    segment_link tables, source_maps, scripts, answer_list;
} index_header;

#define HEADER_BLOCK ((segment_link){0, sizeof(index_header) + sizeof(block_seal)})

/* The rows that one analysis gave, and the warnings of the replay that it was part of. */
typedef struct {
    uint64_t question; /* a hash of all that the rows depend on */
    segment_link rows;
} kept_answer;

typedef struct {
    uint64_t thread;
    segment_link list;
} thread_levels;

struct trace_index {
    pool *pool;
    block_file file;
    index_header header;
    VEC(kept_answer) answers; /* of two for one question, the later counts */
    VEC(thread_levels) levels;
    staged_file staged;     /* open only while it is being written */
    pthread_mutex_t adding; /* held to add answers or levels, whose blocks must lie together */
};

#endif
