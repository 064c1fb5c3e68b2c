/* top --by span,KEY: spans by their name and more, as slices can be. */
#include "analysis/registry.h"
#include "replay/row_keys.h"

/* Rows are added up in memory while their names fit in this. The combiner adds up the rest. */
enum { COUNTED_BYTES = 1 << 20 };

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"max_us", COLUMN_TIME, MERGE_MAX},
    {"keys", COLUMN_JSON, MERGE_KEY, ROLE_KEYS},
};

static const column length_columns[] = {{"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
                                        {"keys", COLUMN_JSON, MERGE_KEY, ROLE_KEYS},
                                        DUR_COLUMN};

typedef struct {
    row_namer namer;
    spool_cursor spans;
    buffer packed;
    span span;
} named_spans;

static named_spans open_spans(aggregator *agg)
{
    named_spans c = {.spans = open_lane(agg, LANE_SPANS), .packed.pool = agg->pool};
    row_namer_init(&c.namer, agg);
    return c;
}

/* The next that is shown and has all the keys. */
static bool next_span(named_spans *c, aggregator *agg)
{
    for (const record *r; (r = next_async_span(&c->spans));) {
        c->span = span_unpack(r);
        if (!view_shows_span(agg->view, &c->span))
            continue;
        const record as_slice = slice_pack(
            &(slice_record){.label = c->span.label, .arg = span_args(&c->span)}, &c->packed);
        agg->thread = c->span.thread;
        if (row_namer_take(&c->namer, &(slice){.record = &as_slice}))
            return true;
    }
    return false;
}

typedef struct {
    int64_t count, total, longest;
} span_sums;

/* Percentiles stay null until the rows are added up. */
static void add_row(aggregator *agg, dict_key key, span_sums sums)
{
    table_add(agg->out, (cell[]){cell_text(key.a), cell_number(sums.count), cell_number(sums.total),
                                 cell_number(sums.longest), cell_text(key.b), NULL_CELL, NULL_CELL,
                                 NULL_CELL, NULL_CELL});
}

static void add_up_spans(aggregator *agg)
{
    range *within = agg->view->range;
    dict keys = {.pool = agg->pool};
    VEC(span_sums) all = {0};
    for (named_spans c = open_spans(agg); next_span(&c, agg);) {
        const dict_key key = {buffer_str(&c.namer.name), buffer_str(&c.namer.keys)};
        const uint32_t id =
            keys.bytes < COUNTED_BYTES ? dict_add(&keys, key) : dict_find(&keys, key);
        const span_sums own = {1,
                               range_measure(within, c.span.start + c.span.dur) -
                                   range_measure(within, c.span.start),
                               c.span.dur};
        if (id == NO_ID)
            add_row(agg, key, own);
        else if (VEC_COVER(agg->pool, all, id))
            all.items[id] =
                (span_sums){all.items[id].count + 1, sum_capped(all.items[id].total, own.total),
                            max64(all.items[id].longest, own.longest)};
    }
    for (uint32_t id = 0; id < all.count; id++)
        add_row(agg, dict_get(&keys, id), all.items[id]);
}

static void list_lengths(aggregator *agg)
{
    for (named_spans c = open_spans(agg); next_span(&c, agg);)
        table_add(agg->out,
                  (cell[]){cell_text(buffer_str(&c.namer.name)),
                           cell_text(buffer_str(&c.namer.keys)), cell_number(c.span.dur)});
}

const analysis top_spans_by_keys = {
    .command = "top",
    .name = "span",
    .recorded_by = "async events (b/e or S/F)",
    COLUMNS(columns),
    .sort_by = ROLE_TOTAL,
    .weigh_by = ROLE_TOTAL,
    .combine = COMBINE_SUM,
    .needs = NEED_ASYNC,
    .all_threads = true,
    .features = HAS_EVENTS | HAS_EVENT_NAMES,
    .on_end = add_up_spans,
};

const analysis span_lengths_by_keys = {
    .command = "lengths",
    .name = "span",
    .needs = NEED_ASYNC,
    .features = HAS_EVENT_NAMES,
    .all_threads = true,
    .sort_by = ROLE_DURATION,
    COLUMNS(length_columns),
    .only_for_medians = true,
    .on_end = list_lengths,
};
