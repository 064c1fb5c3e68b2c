/* What the selectors leave of some profiles, as one profile that other tools can read.
 *
 * A sample owns the time up to the next, so samples are clipped by moving them, and the time that
 * was left out is taken by an (idle) sample. Further threads follow end to end. */
#ifndef EXPORT_PROFILE_BUILDER_H
#define EXPORT_PROFILE_BUILDER_H

#include "filter/view.h"
#include "table/path_tree.h"

typedef struct {
    int64_t time;
    uint32_t node;
    uint32_t line, column; /* of the running code; 0 is unknown */
    uint32_t unused;       /* so that no padding is written to disk */
} built_sample;

enum { BUILT_ROOT = 0 };

typedef struct {
    /* The caller may set these before the first thread. */
    bool is_copy;           /* frames stay as written: unmapped, and with any credentials */
    bool native;            /* slices are put into the stacks */
    bool is_cut_to_range;   /* samples stay whole, and one more always follows the last */
    int64_t step;           /* the least time between samples, or 0 */
    id_map script_of_stack; /* V8's ids, where they are known; borrowed */

    pool *pool;
    path_tree paths;       /* `samples` is all that its nodes count */
    VEC(uint32_t) scripts; /* by frame: V8's id where it is known, or else one for each URL */
    VEC(line_ticks) ticks; /* by node and line, once it is finished */
    store samples;
    store metadata; /* the caller may add that member of a .cpuprofile, led by a comma */
    uint64_t count;
    int64_t start, end;
    bool has_lines;

    VEC(call_stack) shapes; /* by node: its kind and its outermost ancestor */
    id_map node_of_stack;   /* for the last thread */
    VEC(uint32_t) climbed;
    dict urls;
    size_t merged_ticks;
    size_t threads;
    int64_t reached; /* where the last sample ends */
    uint32_t last_without_gc;
    uint32_t last_two[2];    /* the nodes of the last samples, the newer first */
    built_sample recent[64]; /* not yet in the store */
    size_t recent_count;
    bool changed; /* it is no longer one whole profile */
} profile_builder;

/* It has a pool of its own. NULL on failure. */
profile_builder *profile_builder_create(job *j);

/* Accepts NULL. */
void profile_builder_destroy(profile_builder *x);

/* The view's job may be another than the builder's. */
bool profile_builder_add_thread(profile_builder *x, const view *v, uint32_t thread);

bool profile_builder_finish(profile_builder *x);

/* Copies up to `most` samples from `first` on, and returns how many. */
size_t profile_builder_read(const profile_builder *x, uint64_t first, built_sample *into,
                            size_t most);

#endif
