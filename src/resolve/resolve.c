#include "resolve/resolve.h"

#include "resolve/steps.h"
#include "trace/file_lanes.h"

spool_cursor open_lane_to_resolve(trace *t, uint32_t lane, const char *purpose)
{
    spool_cursor c = {.pool = pool_create(t->job, purpose)};
    spool_cursor_open(&c, &t->spool, lane);
    return c;
}

static bool classify_labels(trace *t)
{
    known_events known;
    known_events_init(&known);
    t->label_classes = POOL_ARRAY(t->labels.pool, event_class, dict_count(&t->labels));
    for (uint32_t id = 0; t->label_classes && id < dict_count(&t->labels); id++) {
        const dict_key label = dict_get(&t->labels, id);
        t->label_classes[id] =
            IS_ANY | (label.tag & PLACEHOLDER_TAG ? label.tag - PLACEHOLDER_TAG
                                                  : classes_of_label(&known, label.a, label.b));
    }
    return t->label_classes != NULL;
}

bool trace_resolve(trace *t)
{
    int64_t started_at = UNKNOWN;
    t->job->position = NO_OFFSET;
    if (!classify_labels(t) || !resolve_cut_facts(t) || !resolve_webpack(t))
        return false;
    resolve_producer_by_events(t);
    if (!resolve_spans(t) || !resolve_call_trees(t) || !resolve_threads(t) ||
        !resolve_page(t, &started_at) || !resolve_loads(t))
        return false;
    resolve_producer(t);
    resolve_bounds(t, started_at);
    const bool ok = resolve_routes(t) && resolve_sample_order(t) && resolve_sample_gaps(t) &&
                    resolve_slices(t) && resolve_includes(t) && resolve_time_stamps(t) &&
                    resolve_states(t) && resolve_tracks(t) && resolve_interactions(t) &&
                    resolve_requests(t) && resolve_wake_ups(t) && spool_settle_all(&t->spool) &&
                    resolve_sampled_tasks(t) && spool_settle_all(&t->spool);
    return ok && !job_failed(t->job);
}
