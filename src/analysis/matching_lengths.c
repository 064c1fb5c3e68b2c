#include "analysis/matching_lengths.h"

#include "trace/span_lanes.h"

static const column columns[LENGTH_COLUMNS] = {
    [LENGTH_PATH] = PATH_COLUMN,
    [LENGTH_DUR] = DUR_COLUMN,
    [LENGTH_COUNT] = {"count", COLUMN_INTEGER, MERGE_FIRST, ROLE_COUNT},
    [LENGTH_KIND] = {"kind", COLUMN_INTEGER, MERGE_FIRST},
    [LENGTH_NAME] = {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
};

/* Most lengths recur, so they are counted here before they go to the spool. */
enum { RECENT_BITS = 12 };

typedef struct {
    int64_t dur, count;
} length_count;

typedef struct {
    id_map matches; /* by label */
    buffer name, longest_name;
    int64_t longest;
    length_count *recent;
    spool lengths; /* time: the length, negated; value: how many */
} lengths_state;

static void begin(aggregator *agg)
{
    lengths_state *s = agg->state;
    s->name.pool = s->longest_name.pool = agg->pool;
    s->longest = UNKNOWN;
    s->recent = POOL_ARRAY(agg->pool, length_count, 1 << RECENT_BITS);
    spool_init(&s->lengths, agg->pool, agg->job->resources->tuning.table_bytes);
}

static bool name_matches(aggregator *agg, text_ref label)
{
    lengths_state *s = agg->state;
    const uint32_t known = label.text.len ? NO_ID : id_map_get(&s->matches, label.id);
    if (known != NO_ID)
        return known;
    const bool matches = buffer_set(&s->name, trace_label_name(agg->trace, label)) &&
                         pattern_matches(agg->question->argument, buffer_str(&s->name));
    if (label.text.len == 0)
        id_map_set(&s->matches, agg->pool, label.id, matches);
    return matches;
}

static void spill(lengths_state *s, length_count *own)
{
    if (own->count)
        spool_add(&s->lengths, 0, &(record){.time = -own->dur, .value = own->count});
    own->count = 0;
}

static void add_length(aggregator *agg, text_ref label, int64_t dur)
{
    lengths_state *s = agg->state;
    if (!s->recent || !name_matches(agg, label))
        return;
    length_count *own =
        &s->recent[(uint64_t)dur * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];
    if (own->dur != dur)
        spill(s, own);
    *own = (length_count){dur, own->count + 1};
    if (dur > s->longest && buffer_set(&s->longest_name, trace_label_name(agg->trace, label)))
        s->longest = dur;
}

static void add_slice(aggregator *agg, const slice *s)
{
    if (s->in_range)
        add_length(agg, slice_of(s).label, s->end - s->start);
}

static void add_spans(aggregator *agg, uint32_t lane)
{
    spool_cursor spans = open_lane(agg, lane);
    for (const record *r; (r = spool_cursor_next(&spans));) {
        const span s = span_unpack(r);
        if (view_shows_span(agg->view, &s))
            add_length(agg, s.label, s.dur);
    }
}

static void finish(aggregator *agg)
{
    lengths_state *s = agg->state;
    length_kind kind = LENGTHS_OF_SLICES;
    while (s->longest == UNKNOWN && kind < LENGTHS_OF_ROUTES)
        add_spans(agg, ++kind == LENGTHS_OF_SPANS ? LANE_SPANS : LANE_ROUTES);
    for (size_t i = 0; s->recent && i < 1 << RECENT_BITS; i++)
        spill(s, &s->recent[i]);
    spool_cursor sorted = {.pool = agg->pool};
    spool_cursor_open(&sorted, &s->lengths, 0);
    for (const record *r = spool_cursor_next(&sorted); r;) {
        length_count own = {-r->time};
        for (; r && -r->time == own.dur; r = spool_cursor_next(&sorted))
            own.count += r->value;
        table_add(agg->out, (cell[]){path_cell(agg), cell_number(own.dur), cell_number(own.count),
                                     cell_number(kind),
                                     own.dur == s->longest ? cell_text(buffer_str(&s->longest_name))
                                                           : NULL_CELL});
    }
}

const analysis matching_lengths = {
    .command = "lengths of",
    COLUMNS(columns),
    .sort_by = ROLE_DURATION,
    .needs = NEED_SLICES | NEED_NAMES | NEED_ASYNC | NEED_ROUTES,
    .state_size = sizeof(lengths_state),
    .slice_classes = IS_ANY,
    .reach = LOOKS_IN_RANGE,
    .on_begin = begin,
    .on_slice = add_slice,
    .on_end = finish,
};
