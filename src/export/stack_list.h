/* The rows of a tree as a list of whole stacks, and the formats that are such lists. */
#ifndef EXPORT_STACK_LIST_H
#define EXPORT_STACK_LIST_H

#include "base/dict.h"
#include "render/output.h"
#include "table/result.h"

typedef struct {
    uint32_t frame;
    int64_t time; /* not spent in any call that is listed */
    int64_t samples;
} stack_level;

/* Set `min` and `name`, leave the rest zero, and call stack_list_open(). */
typedef struct {
    int64_t min;         /* a call shorter than this counts for its caller */
    const pattern *name; /* if set, only the stacks that end in such a function are listed */

    pool *pool;
    dict frames;             /* keyed by frame_to_key(), in order of appearance */
    VEC(stack_level) levels; /* outermost first */
    bool has_samples, is_in_bytes;

    table_cursor rows;
    const cell *row;
    bool listed; /* the stack in `levels` has been handed out */
} stack_list;

/* `rows` has tree_columns. The list lives in the table's pool. */
void stack_list_open(stack_list *list, table *rows);

/* Leaves in `levels` the next stack that has time or samples of its own. */
bool stack_list_next(stack_list *list);

/* Brendan Gregg's folded stacks, in microseconds or bytes. */
void render_folded(output *out, stack_list *stacks);

/* A Profile message of pprof's profile.proto, not yet compressed. */
void render_pprof(output *out, stack_list *stacks, const result *r);

#endif
