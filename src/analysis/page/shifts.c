/* list shifts: the layout shifts that the user did not cause, and what did. */
#include "analysis/page/shifts.h"

#include "analysis/page/shift_causes.h"
#include "analysis/registry.h"

/* A tenth of what counts as a good score for a whole page. */
#define NOTICEABLE_SHIFT 0.01

static const column shift_columns[LARGEST_SHIFT_COLUMNS] = {
    [SHIFT_PATH] = PATH_COLUMN,
    [SHIFT_START] = START_COLUMN,
    [SHIFT_SCORE] = {"score", COLUMN_REAL, MERGE_FIRST},
    [SHIFT_CAUSE] = {"cause", COLUMN_TEXT, MERGE_FIRST, ROLE_TRIGGER},
    [SHIFT_DETAIL] = {"detail", COLUMN_URL, MERGE_FIRST},
    [SHIFT_OTHERS_SINCE] = {"others_since_us", COLUMN_TIME, MERGE_FIRST},
};

static bool is_shown(const aggregator *agg, const layout_shift *s)
{
    return !s->is_navigation && view_shows(agg->view, s->thread, interned(s->label), s->time, 0);
}

static void add_shift(aggregator *agg, const layout_shift *s)
{
    const shift_cause cause = cause_of_shift(agg->state, agg, s);
    table_add(
        agg->out,
        (cell[]){path_cell(agg), start_cell(agg, s->time), cell_real(s->score),
                 cause.kind ? cell_text(str_of(cause.kind)) : NULL_CELL, cell_text(cause.detail),
                 cause.others_since == UNKNOWN ? NULL_CELL : start_cell(agg, cause.others_since)});
}

static void list_all_shifts(aggregator *agg)
{
    const trace *t = agg->trace;
    spool by_thread;
    spool_init(&by_thread, agg->pool, agg->job->resources->tuning.table_bytes);
    spool_cursor shifts = open_lane(agg, LANE_SHIFTS);
    for (const record *r; (r = spool_cursor_next(&shifts));) {
        const layout_shift s = layout_shift_unpack(r);
        if (is_shown(agg, &s))
            spool_add(&by_thread, s.thread, r);
    }
    for (size_t i = 0; i < t->thread_order.count; i++) {
        spool_cursor_open(&shifts, &by_thread, t->thread_order.items[i]);
        for (const record *r; (r = spool_cursor_next(&shifts));) {
            const layout_shift s = layout_shift_unpack(r);
            add_shift(agg, &s);
        }
    }
}

static void find_largest(aggregator *agg)
{
    layout_shift largest = {0};
    spool_cursor shifts = open_lane(agg, LANE_SHIFTS);
    for (const record *r; (r = spool_cursor_next(&shifts));) {
        const layout_shift s = layout_shift_unpack(r);
        largest = is_shown(agg, &s) && s.score > largest.score ? s : largest;
    }
    if (largest.score >= NOTICEABLE_SHIFT)
        add_shift(agg, &largest);
}

#define OF_SHIFTS                                                                                  \
    .columns = shift_columns, .sort_by = ROLE_START,                                               \
    .needs = NEED_PAGE_METRICS | NEEDS_OF_SHIFT_CAUSES, .features = HAS_FUNCTIONS,                 \
    .state_size = sizeof(shift_causes)

const analysis list_shifts = {
    .command = "list",
    .name = "shifts",
    .summary = "layout shifts that no input explains, and what caused each",
    .recorded_by = "the category loading",
    OF_SHIFTS,
    .column_count = SHIFT_COLUMNS,
    .all_threads = true,
    .on_end = list_all_shifts,
};

const analysis largest_shift = {.id = "largest_shift",
                                OF_SHIFTS,
                                .column_count = LARGEST_SHIFT_COLUMNS,
                                .on_end = find_largest};
