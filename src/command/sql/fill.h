/* Fills the tables that are used from the inputs. */
#ifndef COMMAND_SQL_FILL_H
#define COMMAND_SQL_FILL_H

#include "command/sql/inserter.h"
#include "query/query.h"
#include "trace/args.h"

/* Creates the tables, reads all inputs into them, and makes the indexes. */
bool fill_tables(query *q, sql_schema *s);

/* The rest are for fill.c. Each adds the rows of one trace, and a failure is that trace's job's. */

/* Replays all threads of the view, unless some were chosen, for an analysis that makes no table.
 * Its callbacks get `state` from replay_state(). */
bool replay_with_state(const view *v, analysis callbacks, void *state);

typedef struct {
    analysis analysis;
    void *state;
} analysis_with_state;

static inline void *replay_state(const analysis_run *run)
{
    return ((const analysis_with_state *)run->analysis)->state;
}

/* Null unless the whole args were kept. */
static inline cell args_cell(const trace *t, text_ref args)
{
    const size_t place = trace_arg_place(t, WHOLE_ARGS);
    return place < t->arg_paths.count ? cell_text(trace_arg(t, args, place)) : NULL_CELL;
}

void fill_slices(const view *v, const sql_table *t, inserter *rows);
void fill_spans(const view *v, pool *p, inserter *rows);
void fill_counters(const view *v, pool *p, inserter *rows);

/* Either may be NULL. */
void fill_samples(const view *v, pool *p, inserter *samples, inserter *stacks);

#endif
