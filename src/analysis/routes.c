/* top --by route: the requests that Node served, and how much of them it surely only waited. */
#include "analysis/registry.h"
#include "analysis/timings.h"
#include "filter/range_spec.h"
#include "names/fold.h"

static const column columns[ROUTE_COLUMNS] = {
    COLUMNS_OF_TIMINGS, [ROUTE_IDLE] = {"idle_us", COLUMN_TIME, MERGE_SUM}};

/* One thread's samples, in step with the starts of its requests. */
typedef struct {
    sample_cursor *cursor;
    const sample *unread;
    size_t unread_count;
    range *idle; /* within the view's range; NULL without samples */
} idle_clock;

static void begin_thread(idle_clock *c, aggregator *agg, pool *p, uint32_t thread)
{
    selection *chosen = agg->view->selection;
    *c = (idle_clock){0};
    if (!selection_has_samples(chosen, thread) || trace_profile_of(agg->trace, thread)->untimed ||
        !(c->cursor = sample_cursor_create(p, chosen->stacks)))
        return;
    range *idle = range_create(p);
    sample_cursor_open(c->cursor, thread);
    const sample *read;
    for (size_t count; idle && (count = sample_cursor_read(c->cursor, &read));)
        for (const sample *s = read; s < read + count; s++)
            if (s->count && stack_in(agg, s->stack)->kind == STACK_IDLE)
                range_add(idle, s->time, s->time + s->dur);
    c->idle = range_intersect(p, idle, agg->view->range);
    sample_cursor_open(c->cursor, thread);
}

/* A sample from before the request says nothing of it. */
static int64_t idle_during(idle_clock *c, const span *request)
{
    if (!c->idle)
        return UNKNOWN;
    while (c->unread_count || (c->unread_count = sample_cursor_read(c->cursor, &c->unread))) {
        if (c->unread->time >= request->start)
            return max64(0, range_measure(c->idle, request->start + request->dur) -
                                range_measure(c->idle, c->unread->time));
        c->unread++;
        c->unread_count--;
    }
    return 0;
}

static void sort_by_thread(aggregator *agg, spool *by_thread)
{
    spool_init(by_thread, agg->pool, agg->job->resources->tuning.table_bytes);
    spool_cursor all = open_lane(agg, LANE_ROUTES);
    for (const record *r; (r = spool_cursor_next(&all));) {
        const span request = span_unpack(r);
        if (view_shows_span(agg->view, &request))
            spool_add(by_thread, request.thread, r);
    }
    spool_flush(by_thread);
}

static void find_requests(aggregator *agg, by_name *requests)
{
    buffer name = {.pool = agg->pool}, folded = name;
    spool by_thread;
    by_name_init(requests, agg->pool);
    sort_by_thread(agg, &by_thread);
    for (uint32_t thread = 0; thread < by_thread.lanes.count; thread++) {
        spool_cursor own = {
            .pool = spool_count(&by_thread, thread) ? pool_create(agg->job, "ranges") : NULL};
        idle_clock clock = {0};
        if (!own.pool || !spool_cursor_open(&own, &by_thread, thread))
            continue;
        if (!agg->analysis->only_for_medians)
            begin_thread(&clock, agg, own.pool, thread);
        for (const record *r; (r = spool_cursor_next(&own)); name.len = folded.len = 0) {
            const span request = span_unpack(r);
            str route = trace_label_name(agg->trace, request.label);
            route = agg->question->folds && fold_add(&folded, route) ? buffer_str(&folded) : route;
            if (range_spec_write_name(&name, route, 0))
                add_timed_occurrence(agg, requests, buffer_str(&name), request.start, request.dur,
                                     idle_during(&clock, &request));
        }
        pool_destroy(own.pool);
    }
}

static void list_routes(aggregator *agg)
{
    by_name requests;
    find_requests(agg, &requests);
    (agg->analysis->only_for_medians ? add_lengths_by_name : add_totals_by_name)(agg, &requests);
}

#define OF_ROUTES                                                                                  \
    .all_threads = true, .features = HAS_EVENTS | HAS_EVENT_NAMES, .on_end = list_routes

const analysis top_routes = {
    .id = "top_routes",
    .command = "top",
    .name = "route",
    .summary = "the requests that Node served, by their path with $ for each id",
    .recorded_by = "requests that Node served: hotspan record, or its trace events of node.http",
    COLUMNS(columns),
    .sort_by = ROLE_TOTAL,
    .weigh_by = ROLE_TOTAL,
    .combine = COMBINE_SUM,
    .needs = NEED_ROUTES | NEED_SAMPLES,
    OF_ROUTES,
};

const analysis route_lengths = {
    .id = "route_lengths",
    .command = "route",
    .name = "lengths",
    COLUMNS(columns_of_lengths),
    .sort_by = ROLE_DURATION,
    .only_for_medians = true,
    .needs = NEED_ROUTES,
    OF_ROUTES,
};
