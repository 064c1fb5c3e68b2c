/* Writes the part of one trace or profile that the selectors leave. */
#ifndef COMMAND_CUT_REWRITE_H
#define COMMAND_CUT_REWRITE_H

#include "command/cut/event_choice.h"
#include "command/cut/profile_events.h"
#include "query/query.h"

/* Of the optional events, those up to this one in order of length are left out. */
typedef struct {
    int64_t length;
    uint64_t group; /* among equals, the later in the file go first */
} size_floor;

#define NO_FLOOR ((size_floor){-1, 0})

/* A failure is the view's job's. */
typedef struct {
    const options *options;
    const view *view;
    const trace *trace;
    pool *pool;
    bool selects;           /* or else all is kept */
    bool rewrites_profiles; /* or else their events are copied */
    event_choice *choice;
    profile_events profiles;
    size_t readings;

    bool drops_embedded; /* source maps, resources and scripts */
    size_floor floor;
    int64_t step; /* the least time between samples, or 0 */

    struct event_sizes *sizes; /* if set, it gets each optional event that is written */

    /* One reading's */
    trace_writer writer;
    time_bounds written;
    warning_set lost;
    dict copied_scripts;     /* the offsets of their events, as tags */
    spool_cursor unfinished; /* the slices that were still running */
    const record *next_unfinished;
    spool missing_ends; /* of those that were written, innermost first */
} cutter;

/* Whether these options can leave anything out. */
bool cut_selects(const options *o);

bool cutter_init(cutter *c, pool *p, const view *v, const options *o);

/* A whole file. */
bool cutter_write(cutter *c, output *out);

/* The same in two parts, to be measured, and in this order. They add up to no less than the whole.
 */
bool cutter_write_without_samples(cutter *c, output *out);
bool cutter_write_samples(cutter *c, output *out);

/* members.c: appends the members that the input did not have, each led by a comma. */
bool cutter_add_members(const cutter *c, buffer *out);

/* Whether the file says what the recording had outside the range; see resolve/cut_facts.h. */
static inline bool cutter_writes_facts(const cutter *c)
{
    return c->view->range_text || c->trace->cut.json.len;
}

/* fit.c */
void event_sizes_add(struct event_sizes *sizes, event_verdict verdict, uint64_t bytes);

/* fit.c: sets the floor and the step so that the file fits in --max-size, and says what that
 * cost in `told`. */
bool cutter_fit(cutter *c, buffer *told);

#endif
