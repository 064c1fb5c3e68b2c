/* list invalidations: why styles and layouts became stale, and which code made them so. */
#include "analysis/registry.h"
#include "trace/page_lanes.h"

/* Causes are counted in memory while their reasons fit in this. Past it, a new cause gets a row for
 * each time, and those are added up as the rows of several files are. */
enum { COUNTED_BYTES = 256 << 10, BYTES_PER_CAUSE = 64 };

static const column columns[] = {
    {"path", COLUMN_TEXT, MERGE_KEY, ROLE_PATH},
    {"kind", COLUMN_TEXT, MERGE_KEY},
    {"reason", COLUMN_TEXT, MERGE_KEY, ROLE_TRIGGER},
    {"function", COLUMN_TEXT, MERGE_KEY, ROLE_FUNCTION},
    {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_KEY, ROLE_LINE},
    {"column", COLUMN_INTEGER, MERGE_KEY, ROLE_COLUMN},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
};

typedef struct {
    dict causes; /* see cause_of() */
    VEC(int64_t) counts;
    size_t bytes;
} cause_counts;

static dict_key cause_of(const invalidation *i)
{
    return (dict_key){i->reason, STR(""), (uint64_t)i->frame << 1 | (i->kind == STALE_LAYOUT)};
}

static void add_row(aggregator *agg, dict_key cause, int64_t count)
{
    const call_frame f = shown_frame(agg, (uint32_t)(cause.tag >> 1));
    table_add(agg->out,
              (cell[]){path_cell(agg), cell_text(cause.tag & 1 ? STR("layout") : STR("style")),
                       cause.a.len ? cell_text(cause.a) : NULL_CELL, cell_text(f.name),
                       cell_text(f.url), cell_position(f.line), cell_position(f.column),
                       cell_number(count)});
}

static void count_cause(aggregator *agg, cause_counts *c, dict_key cause)
{
    uint32_t id = dict_find(&c->causes, cause);
    if (id == NO_ID && c->bytes < COUNTED_BYTES) {
        c->bytes += cause.a.len + BYTES_PER_CAUSE;
        id = dict_add(&c->causes, cause);
    }
    if (id == NO_ID)
        add_row(agg, cause, 1);
    else if (VEC_COVER(agg->pool, c->counts, id))
        c->counts.items[id]++;
}

static void list_causes(aggregator *agg)
{
    cause_counts c = {.causes.pool = agg->pool};
    spool_cursor all = open_lane(agg, LANE_INVALIDATIONS);
    for (const record *r; (r = spool_cursor_next(&all));) {
        const invalidation i = invalidation_unpack(r);
        if (i.kind != REACHED_BY_CHANGE &&
            selection_has_thread(agg->view->selection, i.thread, false) &&
            view_shows(agg->view, i.thread, interned(i.label), i.time, 0))
            count_cause(agg, &c, cause_of(&i));
    }
    for (uint32_t id = 0; id < c.counts.count; id++)
        add_row(agg, dict_get(&c.causes, id), c.counts.items[id]);
}

const analysis list_invalidations = {
    .command = "list",
    .name = "invalidations",
    .summary = "why style and layout became stale, by reason and function",
    .recorded_by = "the category disabled-by-default-devtools.timeline.invalidationTracking, which "
                   "record adds with --categories",
    COLUMNS(columns),
    .sort_by = ROLE_COUNT,
    .weigh_by = ROLE_COUNT,
    .combine = COMBINE_SUM,
    .needs = NEED_INVALIDATIONS,
    .features = HAS_FUNCTIONS,
    .on_end = list_causes,
};
