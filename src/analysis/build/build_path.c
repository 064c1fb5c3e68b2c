#include "analysis/build/build_path.h"

#include "analysis/path/path.h"

static void add_action(aggregator *agg, uint32_t thread, const slice_record *s, cell *row)
{
    const view *v = agg->view;
    if (!(agg->trace->label_classes[s->label.id] & IS_CRITICAL_PATH) ||
        !view_shows(v, thread, s->label, s->start, s->dur) ||
        !selection_meets(v->selection, s->label, s->dur, s->arg))
        return;
    row[STEP_START] = start_cell(agg, s->start);
    row[STEP_DUR] = cell_number(s->dur);
    row[STEP_DETAIL] = label_cell(agg, s->label);
    table_add(agg->out, row);
}

static void list_bazels_path(aggregator *agg)
{
    const trace *t = agg->trace;
    cell *row = table_copy_row(agg->pool, agg->out, NULL);
    if (!row)
        return;
    row[STEP_PATH] = path_cell(agg);
    row[STEP_OCCURRENCE] = cell_number(1);
    row[STEP_KIND] = cell_text(STR("run"));
    row[STEP_GUESSED] = cell_number(false);
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t thread = t->thread_order.items[i];
        if (!t->threads.items[thread].critical_path_steps)
            continue;
        row[STEP_PID] = cell_text(trace_pid(t, thread));
        row[STEP_TID] = cell_text(trace_tid(t, thread));
        spool_cursor slices = trace_read(t, agg->pool, lane_of(thread, LANE_SLICES));
        for (const record *r; (r = spool_cursor_next(&slices));) {
            const slice_record s = slice_unpack(r);
            add_action(agg, thread, &s, row);
        }
    }
}

bool answer_path_of_build(aggregator *agg)
{
    const producer_id producer = agg->trace->producer;
    const bool has_range = agg->view->range_text != NULL;
    if (producer == PRODUCER_BAZEL && !has_range)
        list_bazels_path(agg);
    else if (producer == PRODUCER_NINJA || (producer == PRODUCER_CLANG && !has_range))
        job_fail(agg->job, FAIL_USAGE,
                 "%sNinja records no dependencies, so a build's critical path is not known (list "
                 "steps --sort weighted shows what it waited for)",
                 producer == PRODUCER_NINJA ? "" : "a path within a compilation needs -r, and ");
    else
        return false;
    return true;
}
