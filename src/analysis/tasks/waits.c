/* list waits, and their totals by cause. */
#include "analysis/tasks/waits.h"

#include "analysis/registry.h"
#include "analysis/row_ids.h"
#include "analysis/tasks/waits_finder.h"
#include "spool/by_name.h"

typedef struct {
    wait_finder finder;
    spool staged; /* the waits of all threads, to be numbered in time order */
    uint64_t staged_count;
} wait_state;

typedef struct {
    found_wait found;
    int64_t time_in_range;
    str id;
} numbered_wait;

/* Waits outside the range keep their numbers, so they are staged too. */
static void stage(aggregator *agg, const found_wait *w)
{
    wait_state *state = agg->state;
    range *within = agg->ranges.slices;
    const int64_t inside = range_measure(within, w->end) - range_measure(within, w->start);
    const record r = {.time = w->start,
                      .dur = w->end - w->start,
                      .order = state->staged_count++,
                      .cpu = w->was_fetching,
                      .value = inside,
                      .label = w->cause};
    const record staged = inside ? with_blob(r, w->detail) : r;
    spool_add(&state->staged, 0, &staged);
}

static void begin(aggregator *agg)
{
    wait_state *state = agg->state;
    state->finder.found = stage;
    spool_init(&state->staged, agg->pool, agg->job->resources->tuning.table_bytes);
}

typedef struct {
    spool_cursor staged;
    row_ids ids;
} wait_cursor;

static wait_cursor open_waits(aggregator *agg)
{
    wait_cursor c = {{.pool = agg->pool}, row_ids_open(agg, "wait", &list_waits, LONG_WAIT)};
    spool_cursor_open(&c.staged, &((wait_state *)agg->state)->staged, 0);
    return c;
}

/* The next of those that touch the range. */
static bool next_wait(wait_cursor *c, numbered_wait *w)
{
    for (const record *r; (r = spool_cursor_next(&c->staged));) {
        const str detail = r->blob_len ? record_blob(r) : (str){NULL, 0};
        *w = (numbered_wait){{r->time, r->time + r->dur, (wait_cause)r->label, detail, r->cpu != 0},
                             r->value,
                             row_ids_next(&c->ids, r->time - c->ids.agg->trace->zero, r->dur)};
        if (w->time_in_range)
            return true;
    }
    row_ids_close(&c->ids);
    return false;
}

static void list_each(aggregator *agg)
{
    wait_cursor c = open_waits(agg);
    for (numbered_wait w; next_wait(&c, &w);) {
        const int64_t dur = w.found.end - w.found.start;
        if (passes_threshold(agg, dur, LONG_WAIT))
            table_add(agg->out,
                      (cell[]){path_cell(agg), cell_text(w.id), start_cell(agg, w.found.start),
                               cell_number(dur), cell_text(str_of(cause_names[w.found.cause])),
                               cell_text(w.found.detail)});
    }
}

static const column columns[WAIT_COLUMNS] = {
    [WAIT_PATH] = PATH_COLUMN,
    [WAIT_ID] = {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    [WAIT_START] = START_COLUMN,
    [WAIT_DUR] = DUR_COLUMN,
    [WAIT_CAUSE] = {"cause", COLUMN_TEXT, MERGE_FIRST, ROLE_TRIGGER},
    [WAIT_DETAIL] = {"detail", COLUMN_URL, MERGE_FIRST, ROLE_URL},
};

const analysis list_waits = {
    .id = "list_waits",
    IN_TIME_ORDER,
    FINDS_WAITS(NEED_FLOWS),
    .name = "waits",
    .summary = "stretches over 10 ms in which the thread did next to nothing, and what ended each",
    .recorded_by = "the categories devtools.timeline and disabled-by-default-devtools.timeline",
    COLUMNS(columns),
    .state_size = sizeof(wait_state),
    .on_begin = begin,
    .on_end = list_each,
};

/* A name is the cause, as one byte, and then the detail. The rank is the time in the range, and
 * the payload the id. */
static void sort_by_cause(aggregator *agg, by_name *sorted)
{
    buffer name = {.pool = agg->pool};
    uint64_t order = 0;
    wait_cursor c = open_waits(agg);
    for (numbered_wait w; next_wait(&c, &w); name.len = 0)
        if (w.found.end - w.found.start > LONG_WAIT &&
            buffer_add_char(&name, (char)w.found.cause) &&
            buffer_add_str(&name, text_of(cell_text(w.found.detail))))
            by_name_add(sorted, buffer_str(&name), (uint64_t)w.time_in_range,
                        with_blob((record){.order = order++, .cpu = w.found.was_fetching}, w.id));
}

static void list_causes(aggregator *agg)
{
    by_name sorted;
    by_name_init(&sorted, agg->pool);
    sort_by_cause(agg, &sorted);
    spool_cursor c = {.pool = agg->pool};
    buffer name = {.pool = agg->pool}, id = {.pool = agg->pool};
    by_name_open(&sorted, &c);
    for (const record *r = spool_cursor_next(&c); r && buffer_set(&name, by_name_name(r));) {
        int64_t count = 0, total = 0, longest = 0;
        bool was_fetching = false;
        for (; r && str_equal(by_name_name(r), buffer_str(&name)); r = spool_cursor_next(&c)) {
            const int64_t time = (int64_t)by_name_rank(r);
            count++;
            total = sum_capped(total, time);
            if (time > longest)
                buffer_set(&id, by_name_payload(r));
            longest = time;
            was_fetching |= r->cpu != 0;
        }
        const str detail = str_from(buffer_str(&name), 1);
        table_add(agg->out, (cell[]){cell_text(str_of(cause_names[(size_t)name.bytes[0]])),
                                     detail.len ? cell_text(detail) : NULL_CELL, cell_number(count),
                                     cell_number(total), cell_text(buffer_str(&id)),
                                     cell_number(was_fetching)});
    }
}

static const column cause_columns[WAITED_COLUMNS] = {
    [WAITED_CAUSE] = {"cause", COLUMN_TEXT, MERGE_KEY, ROLE_TRIGGER},
    [WAITED_DETAIL] = {"detail", COLUMN_URL, MERGE_KEY, ROLE_URL},
    [WAITED_COUNT] = {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    [WAITED_TIME] = {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    [WAITED_LONGEST_ID] = {"longest", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    [WAITED_FOR_FETCHING] = {"was_fetching", COLUMN_BOOL, MERGE_MAX},
};

#define BY_CAUSE                                                                                   \
    .command = "waits", .name = "causes", COLUMNS(cause_columns), .sort_by = ROLE_TOTAL,           \
    .weigh_by = ROLE_TOTAL, .combine = COMBINE_SUM, .state_size = sizeof(wait_state),              \
    .on_begin = begin, .on_end = list_causes

const analysis waits_by_cause = {.id = "waits_by_cause", FINDS_WAITS(NEED_FLOWS), BY_CAUSE};
const analysis waits_without_flows = {.id = "waits_without_flows", FINDS_WAITS(0), BY_CAUSE};
