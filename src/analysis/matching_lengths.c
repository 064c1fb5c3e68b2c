#include "analysis/matching_lengths.h"

#include "trace/span_lanes.h"

static const column columns[LENGTH_COLUMNS] = {
    [LENGTH_PATH] = PATH_COLUMN,
    [LENGTH_DUR] = DUR_COLUMN,
    [LENGTH_COUNT] = {"count", COLUMN_INTEGER, MERGE_FIRST, ROLE_COUNT},
    [LENGTH_KIND] = {"kind", COLUMN_INTEGER, MERGE_FIRST},
    [LENGTH_NAME] = {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    [LENGTH_ROUTE] = {"route", COLUMN_TEXT, MERGE_FIRST},
};

/* Most lengths recur, so they are counted here before they go to the spool. */
enum { RECENT_BITS = 12 };

typedef struct {
    int64_t dur, count;
} length_count;

typedef struct {
    id_map matches; /* by label */
    buffer name, longest_name;
    int64_t longest, longest_start;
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

static void add_length(aggregator *agg, text_ref label, int64_t start, int64_t dur)
{
    lengths_state *s = agg->state;
    if (!s->recent || !name_matches(agg, label))
        return;
    length_count *own =
        &s->recent[(uint64_t)dur * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];
    if (own->dur != dur)
        spill(s, own);
    *own = (length_count){dur, own->count + 1};
    if (dur > s->longest && buffer_set(&s->longest_name, trace_label_name(agg->trace, label))) {
        s->longest = dur;
        s->longest_start = start;
    }
}

static void add_slice(aggregator *agg, const slice *s)
{
    if (s->in_range)
        add_length(agg, slice_of(s).label, s->start, s->end - s->start);
}

/* The occurrences of the range, in step with spans that come in order. */
typedef struct {
    spool_cursor cursor;
    const record *next;
} occurrence_finder;

static void rewind_occurrences(aggregator *agg, occurrence_finder *f)
{
    const spool *lanes = agg->view->occurrences.lanes;
    f->cursor.pool = agg->pool;
    f->next = lanes && spool_cursor_open_settled(&f->cursor, lanes, LANE_OF_STRETCHES)
                  ? spool_cursor_next(&f->cursor)
                  : NULL;
}

/* The end of the recording may have cut the occurrence short. */
static bool is_occurrence(aggregator *agg, occurrence_finder *f, const span *s)
{
    const int64_t end = min64(s->start + s->dur, agg->view->end);
    while (f->next && (f->next->time < s->start ||
                       (f->next->time == s->start && occurrence_unpack(f->next).end > end)))
        f->next = spool_cursor_next(&f->cursor);
    return f->next && f->next->time == s->start && occurrence_unpack(f->next).end == end;
}

/* All routes are names of the same spans. */
static dict_key family_of(const aggregator *agg, const span *s)
{
    return (dict_key){.a =
                          s->kind == SPAN_ROUTE ? STR("") : trace_label_name(agg->trace, s->label)};
}

/* Where the range is made of some spans, others of their name that merely overlap them do not
 * count: a route's requests would drown among the rest. */
static void add_spans(aggregator *agg, uint32_t lane)
{
    dict in_range = {.pool = agg->pool};
    occurrence_finder f = {0};
    rewind_occurrences(agg, &f);
    spool_cursor spans = open_lane(agg, lane);
    for (const record *r; f.next && (r = spool_cursor_next(&spans));) {
        const span s = span_unpack(r);
        if (is_occurrence(agg, &f, &s) && name_matches(agg, s.label))
            dict_add(&in_range, family_of(agg, &s));
    }
    rewind_occurrences(agg, &f);
    spans = open_lane(agg, lane);
    for (const record *r; (r = spool_cursor_next(&spans));) {
        const span s = span_unpack(r);
        const bool is_bystander = dict_count(&in_range) && !is_occurrence(agg, &f, &s) &&
                                  dict_find(&in_range, family_of(agg, &s)) != NO_ID;
        if (!is_bystander && view_shows_span(agg->view, &s))
            add_length(agg, s.label, s.start, s.dur);
    }
}

static cell route_of_longest(aggregator *agg, buffer *name)
{
    const lengths_state *own = agg->state;
    spool_cursor routes = open_lane(agg, LANE_ROUTES);
    for (const record *r; (r = spool_cursor_next(&routes));) {
        const span s = span_unpack(r);
        if (s.start == own->longest_start && s.dur == own->longest &&
            buffer_set(name, trace_label_name(agg->trace, s.label)))
            return cell_text(buffer_str(name));
    }
    return NULL_CELL;
}

static void finish(aggregator *agg)
{
    lengths_state *s = agg->state;
    length_kind kind = LENGTHS_OF_SLICES;
    while (s->longest == UNKNOWN && kind < LENGTHS_OF_ROUTES)
        add_spans(agg, ++kind == LENGTHS_OF_SPANS ? LANE_SPANS : LANE_ROUTES);
    for (size_t i = 0; s->recent && i < 1 << RECENT_BITS; i++)
        spill(s, &s->recent[i]);
    const cell route = kind == LENGTHS_OF_SPANS ? route_of_longest(agg, &s->name) : NULL_CELL;
    spool_cursor sorted = {.pool = agg->pool};
    spool_cursor_open(&sorted, &s->lengths, 0);
    for (const record *r = spool_cursor_next(&sorted); r;) {
        length_count own = {-r->time};
        for (; r && -r->time == own.dur; r = spool_cursor_next(&sorted))
            own.count += r->value;
        table_add(agg->out, (cell[]){path_cell(agg), cell_number(own.dur), cell_number(own.count),
                                     cell_number(kind),
                                     own.dur == s->longest ? cell_text(buffer_str(&s->longest_name))
                                                           : NULL_CELL,
                                     own.dur == s->longest ? route : NULL_CELL});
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
