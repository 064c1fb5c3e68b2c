/* The table of slices. */
#include "command/sql/fill.h"
#include "replay/nested_slices.h"

typedef struct {
    inserter *rows;
    bool with_self_times;
    nested_slices *nested;
} slice_filler;

static void begin(analysis_run *run)
{
    slice_filler *f = replay_state(run);
    f->nested = nested_slices_create(run, f->with_self_times);
}

static void add_slice(analysis_run *run, const slice *s)
{
    const slice_filler *f = replay_state(run);
    const trace *t = run->trace;
    const slice_record stored = slice_of(s);
    slice_nesting at;
    if (nested_slices_add(f->nested, s, &at))
        inserter_add(f->rows,
                     (cell[]){cell_number(at.id), cell_number(at.parent_id), cell_number(at.depth),
                              cell_text(trace_pid(t, run->thread)),
                              cell_text(trace_tid(t, run->thread)), label_cell(run, stored.label),
                              cell_text(trace_label_category(t, stored.label.id)),
                              start_cell(run, s->start), cell_number(stored.dur),
                              cell_number(at.self), cell_number(stored.cpu),
                              args_cell(t, stored.arg)});
}

static void end_thread(analysis_run *run)
{
    nested_slices_end_thread(((slice_filler *)replay_state(run))->nested);
}

void fill_slices(const view *v, const sql_table *t, inserter *rows)
{
    static const analysis callbacks = {.needs = NEED_SLICES,
                                       .slice_classes = IS_ANY,
                                       .on_begin = begin,
                                       .on_slice = add_slice,
                                       .on_thread_end = end_thread};
    replay_with_state(v, callbacks, &(slice_filler){rows, sql_table_uses(t, SLICES_SELF)});
}
