/* The panels of the HTML report: a call tree and a table of functions for a thread and a range. */
#include "analysis/registry.h"
#include "analysis/samples/native.h"
#include "combine/sum.h"
#include "command/report/html_maker.h"

enum {
    PARTS = 24,
    FRAMES_OF_THREAD = 2000,
    FRAMES_OF_EVENT = 800,
    FUNCTIONS_OF_PANEL = 200,
};

static void copy_rows(panel_maker *c, table *from)
{
    table_cursor cursor = table_open(from);
    for (const cell *row; (row = table_next(&cursor));) {
        cell copy[NATIVE_TREE_COLUMN_COUNT];
        for (size_t i = 0; i < NATIVE_TREE_COLUMN_COUNT; i++) {
            copy[i] = role_cell(from, row, tree_columns[i].role);
            if (copy[i].text.ptr)
                copy[i].text = abridged(tree_columns[i].type == COLUMN_URL ? &c->detail : &c->name,
                                        copy[i].text, LONGEST_NAME);
        }
        table_add(c->tables[TABLE_OF_PANEL_ROWS], copy);
    }
}

static int64_t replay_cost(const view *v, bool of_samples)
{
    uint64_t records = 0;
    for (size_t id = 0; id < v->trace->threads.count; id++)
        if (v->selection->chosen[id])
            records += (of_samples ? v->trace->threads.items[id].samples : 0) +
                       v->trace->threads.items[id].events;
    return (int64_t)records;
}

static bool add_up(const analysis *a, table *rows, table *sums)
{
    combiner sum;
    return combiner_init(&sum, a->combine, sums) && combiner_add(&sum, rows) &&
           combiner_finish(&sum, false);
}

bool add_panel(panel_maker *c, str id, range *within)
{
    const bool sampled = selection_has_any_samples(c->view->selection);
    if (within && c->replay_budget < 0)
        return false;
    c->replay_budget -= replay_cost(c->view, sampled);
    pool *p = pool_create(c->job, "call-tree nodes");
    const bool by_subject = c->panels->by_subject;
    const analysis *used[] = {sampled      ? &native_tree
                              : by_subject ? &subject_tree
                                           : &slice_tree,
                              sampled      ? &native_functions
                              : by_subject ? &top_subjects
                                           : &top_events};
    const size_t frames = within ? FRAMES_OF_EVENT : FRAMES_OF_THREAD;
    /* The rows of slice_tree come summed already, and may be too many to hold twice. */
    table *found[] = {table_for(c, used[0], sampled ? 0 : frames),
                      analysis_table(c->job, used[1], &c->settings, NULL)};
    table *tree = sampled ? table_for(c, used[0], frames) : found[0];
    table *functions = table_for(c, used[1], FUNCTIONS_OF_PANEL);
    view narrowed = *c->view;
    if (within) {
        narrowed.range = range_intersect(p, c->view->range, within);
        narrowed.range_text = id.ptr;
    }
    if (job_failed(c->job) || !analyses_run(&narrowed, &c->settings, used, found, 2) ||
        (sampled && !add_up(used[0], found[0], tree)) || !add_up(used[1], found[1], functions))
        return false;
    table_add(c->tables[TABLE_OF_PANELS],
              (cell[]){cell_number(c->thread), cell_text(id), cell_number(found[0]->whole),
                       cell_number((int64_t)table_row_count(tree)),
                       cell_number((int64_t)table_omitted(tree)),
                       cell_number((int64_t)table_row_count(functions)),
                       cell_number((int64_t)table_omitted(functions))});
    copy_rows(c, tree);
    copy_rows(c, functions);
    table_destroy(functions);
    table_destroy(sampled ? tree : NULL);
    table_destroy(found[0]);
    table_destroy(found[1]);
    pool_destroy(p);
    return !job_failed(c->job);
}

void add_panel_between(panel_maker *c, str id, int64_t start, int64_t end)
{
    pool *p = pool_create(c->job, "ranges");
    range *within = range_create(p);
    if (within && end > start && range_add(within, start, end))
        add_panel(c, id, within);
    pool_destroy(p);
}

void add_parts(panel_maker *c)
{
    const int64_t first = view_start(c->view), length = view_end(c->view) - first;
    if (c->replay_budget <
        PARTS * replay_cost(c->view, selection_has_any_samples(c->view->selection)))
        return;
    for (int part = 0; part < PARTS; part++) {
        const int64_t start = range_time_at(c->view->range, first + scale_by(length, part, PARTS)),
                      end =
                          range_time_at(c->view->range, first + scale_by(length, part + 1, PARTS));
        c->id.len = 0;
        buffer_printf(&c->id, "part@%d", part + 1);
        add_plain_event(c, "part", buffer_str(&c->id), start - c->view->trace->zero, end - start,
                        STR(""));
        add_panel_between(c, buffer_str(&c->id), start, end);
    }
}
