/* The lanes of an index. A lane is one sorted run, or one for each need that has records in it.
 *
 * A run is a series of segments, each in a block. Its directory says which times each segment
 * touches, and is in blocks too: the pages. So a range reads only its own part of a lane. */
#ifndef INDEX_RUNS_H
#define INDEX_RUNS_H

#include "index/coder.h"
#include "trace/trace.h"

/* For a segment, or for a page and all its segments. */
typedef struct {
    time_window touches;
    segment_link block;
} directory_entry;

/* A run without pages stands for a lane that was given up. */
typedef struct {
    uint64_t lane;
    need_set needs;
    uint64_t records, first_page, page_count;
} stored_run;

/* The runs of a lane stand together. */
typedef struct {
    VEC(stored_run) runs;
    VEC(directory_entry) pages;
} run_list;

static inline void code_run_list(coder *c, pool *p, run_list *list)
{
    CODE_VEC(c, p, list->runs);
    CODE_VEC(c, p, list->pages);
}

/* runs_write.c: also notes in the trace what only a reading of its lanes tells. */
bool runs_write(trace *t, block_file *to, size_t threads, pool *p, run_list *written);

/* runs_read.c: gives the trace the runs that its needs see. The list lives in the trace's pool. */
bool runs_attach(trace *t, const block_file *from, run_list list);

/* See index_verify(). */
bool runs_verify(const trace *t, job *j, bool (*is_used)(uint32_t lane));

#endif
