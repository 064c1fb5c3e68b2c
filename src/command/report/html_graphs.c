/* The panels of the HTML report: a call tree and a table of functions for a thread and a range. */
#include "analysis/registry.h"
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

bool ask_for_panel(const panel_maker *c, const view *v, pool *p, size_t most_frames,
                   table *found[PANEL_TABLES])
{
    const bool sampled = c->has_stacks;
    const bool by_subject = c->panels->by_subject;
    question asked[] = {question_for(c,
                                     sampled      ? &sample_tree
                                     : by_subject ? &subject_tree
                                                  : &slice_tree,
                                     most_frames),
                        question_for(c,
                                     sampled      ? &top_functions
                                     : by_subject ? &top_subjects
                                                  : &top_events,
                                     0)};
    asked[1].choice.sort = NULL;
    asked[0].native = asked[1].native = sampled ? NATIVE_WHERE_BOTH : NATIVE_NOWHERE;
    return ask_together(v, p, asked, found, PANEL_TABLES);
}

bool add_panel(panel_maker *c, str id, range *within)
{
    if (c->panels->is_live)
        return true;
    if (within && c->replay_budget < 0)
        return false;
    c->replay_budget -= replay_cost(c->view, c->has_stacks);
    pool *p = pool_create(c->job, "call-tree nodes");
    table *found[PANEL_TABLES] = {0};
    view narrowed = *c->view;
    narrowed.kept = c->kept;
    if (!view_derive(&narrowed, &narrowed, p,
                     (view_change){.within = within, .range_text = id.ptr}) ||
        !ask_for_panel(c, &narrowed, p, within ? FRAMES_OF_EVENT : FRAMES_OF_THREAD, found))
        return false;
    table *tree = found[PANEL_TREE],
          *functions = ranking_for_page(p, found[PANEL_RANKING], FUNCTIONS_OF_PANEL);
    if (!functions)
        return false;
    table_add(c->tables[TABLE_OF_PANELS],
              (cell[]){cell_number(c->thread), cell_text(id), cell_number(tree->whole),
                       cell_number((int64_t)table_row_count(tree)),
                       cell_number((int64_t)table_omitted(tree)),
                       cell_number((int64_t)table_row_count(functions)),
                       cell_number((int64_t)table_omitted(functions))});
    copy_rows(c, tree);
    copy_rows(c, functions);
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
    if (c->replay_budget < PARTS * replay_cost(c->view, c->has_stacks))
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
