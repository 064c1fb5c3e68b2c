#include "analysis/chart_tracks.h"

#include "analysis/counters/counter_members.h"
#include "trace/span_lanes.h"

enum { MOST_SERIES = 12, PERIODS = 1000 };

typedef struct {
    int64_t time;
    double value;
} counter_point;

typedef struct {
    counter_point least, most, last;
    bool has_samples;
} period;

typedef struct {
    dict series; /* by name and key; the tag is the thread of a page, or else the process */
    period *periods[MOST_SERIES];
    buffer name, decoded;
} counter_state;

static void add_point(aggregator *agg, dict_key identity, counter_point point)
{
    counter_state *state = agg->state;
    uint32_t id = dict_find(&state->series, identity);
    if (id == NO_ID && dict_count(&state->series) == MOST_SERIES) {
        agg->out->omitted_is_unknown = true;
        return;
    }
    if (id == NO_ID && (id = dict_add(&state->series, identity)) != NO_ID)
        state->periods[id] = POOL_ARRAY(agg->pool, period, PERIODS + 1);
    if (id == NO_ID || !state->periods[id])
        return;
    const int64_t start = view_start(agg->view), length = view_end(agg->view) - start;
    const int64_t offset = range_measure(agg->view->range, point.time) - start;
    period *own = &state->periods[id][scale_by(max64(0, min64(offset, length)), PERIODS, length)];
    if (!own->has_samples || point.value < own->least.value)
        own->least = point;
    if (!own->has_samples || point.value > own->most.value)
        own->most = point;
    own->last = point;
    own->has_samples = true;
}

static void add_event(aggregator *agg, const counter_event *e)
{
    counter_state *state = agg->state;
    const trace *t = agg->trace;
    if (e->is_of_page && !agg->view->selection->chosen[e->thread])
        return;
    buffer_set(&state->name, e->is_of_page ? STR("") : trace_label_name(t, e->label));
    if (e->id.len)
        buffer_printf(&state->name, " %.*s", STR_ARG(e->id));
    const uint64_t owner = e->is_of_page ? e->thread : t->threads.items[e->thread].process;
    for (counter_members m = counter_members_of(e); counter_members_next(&m);)
        add_point(
            agg,
            (dict_key){buffer_str(&state->name), counter_member_key(&m, &state->decoded), owner},
            (counter_point){e->time, m.value});
}

static void write_series(aggregator *agg, dict_key identity, const period *periods)
{
    bool is_first = true;
    for (const period *p = periods; p <= periods + PERIODS; p++) {
        const bool rises = p->least.time < p->most.time;
        const counter_point points[] = {rises ? p->least : p->most, rises ? p->most : p->least,
                                        p->last};
        for (size_t i = 0; p->has_samples && i < COUNT_OF(points); i++) {
            if (i && points[i].time == points[i - 1].time && points[i].value == points[i - 1].value)
                continue;
            table_add(agg->out,
                      (cell[]){is_first ? cell_text(identity.a) : NULL_CELL,
                               is_first ? cell_text(identity.b) : NULL_CELL,
                               start_cell(agg, points[i].time), cell_real(points[i].value)});
            is_first = false;
        }
    }
}

static void list_points(aggregator *agg)
{
    counter_state *state = agg->state;
    state->series.pool = state->name.pool = state->decoded.pool = agg->pool;
    spool_cursor events = open_lane(agg, LANE_COUNTERS);
    for (const record *r; (r = spool_cursor_next(&events));) {
        const counter_event e = counter_event_unpack(r);
        if (view_shows(agg->view, e.thread, e.label, e.time, 0))
            add_event(agg, &e);
    }
    for (uint32_t id = 0; id < dict_count(&state->series) && !job_failed(agg->job); id++)
        write_series(agg, dict_get(&state->series, id), state->periods[id]);
}

static const column point_columns[] = {{"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
                                       {"key", COLUMN_TEXT, MERGE_FIRST, ROLE_KEY},
                                       START_COLUMN,
                                       {"value", COLUMN_REAL, MERGE_FIRST, ROLE_EXACT}};

const analysis counter_points = {
    COLUMNS(point_columns), .needs = NEED_COUNTERS,
    .all_threads = true,    .state_size = sizeof(counter_state),
    .on_end = list_points,
};

static void list_async_spans(aggregator *agg)
{
    spool_cursor spans = open_lane(agg, LANE_SPANS);
    for (const record *r; (r = spool_cursor_next(&spans));) {
        const span s = span_unpack(r);
        if (view_shows_span(agg->view, &s))
            table_add(agg->out, (cell[]){start_cell(agg, s.start), cell_number(s.dur),
                                         label_cell(agg, s.label)});
    }
}

static const column span_columns[] = {
    START_COLUMN, DUR_COLUMN, {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME}};

const analysis async_spans = {
    IN_TIME_ORDER,       COLUMNS(span_columns),      .needs = NEED_SPARE_SPANS,
    .all_threads = true, .on_end = list_async_spans,
};

static void list_served_requests(aggregator *agg)
{
    buffer id = {.pool = agg->pool};
    spool_cursor requests = open_lane(agg, LANE_ROUTES);
    for (const record *r; (r = spool_cursor_next(&requests)); id.len = 0) {
        const span s = span_unpack(r);
        const cell route = label_cell(agg, s.label);
        if (view_shows_span(agg->view, &s) && range_spec_write_name(&id, route.text, 0))
            table_add(agg->out, (cell[]){start_cell(agg, s.start), cell_number(s.dur), route,
                                         cell_text(buffer_str(&id))});
    }
}

static const column request_columns[] = {START_COLUMN,
                                         DUR_COLUMN,
                                         {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
                                         {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID}};

const analysis served_requests = {
    IN_TIME_ORDER,       COLUMNS(request_columns),       .needs = NEED_ROUTES,
    .all_threads = true, .on_end = list_served_requests,
};
