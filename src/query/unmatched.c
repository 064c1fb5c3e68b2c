#include "query/unmatched.h"

#include "options/selector_flags.h"
#include "trace/counter_lanes.h"
#include "trace/span_lanes.h"

/* `s` has the chosen threads, and the categories and conditions that are on trial. */
static bool passes_any_slice_or_span(pool *p, selection *s)
{
    const trace *t = s->trace;
    spool_cursor records = {.pool = p};
    for (uint32_t thread = 0; thread < t->threads.count; thread++) {
        if (!s->chosen[thread] ||
            !spool_cursor_open_settled(&records, &t->spool, lane_of(thread, LANE_SLICES)))
            continue;
        for (const record *r; (r = spool_cursor_next(&records));) {
            const slice_record own = slice_unpack(r);
            if (selection_passes_label(s, own.label.id) &&
                selection_meets(s, own.label, own.dur, own.arg))
                return true;
        }
    }
    records = trace_read(t, p, LANE_SPANS);
    for (const record *r; (r = spool_cursor_next(&records));) {
        const span own = span_unpack(r);
        if (selection_has_thread(s, own.thread, true) && selection_passes_label(s, own.label.id) &&
            selection_meets(s, own.label, own.dur, span_args(&own)))
            return true;
    }
    return false;
}

/* The samples of a .cpuprofile have no category. */
static bool passes_any_sample_or_counter(pool *p, const selection *s)
{
    const trace *t = s->trace;
    for (uint32_t thread = 0; thread < t->threads.count; thread++)
        if (s->chosen[thread] && selection_has_samples(s, thread) &&
            (trace_profile_of(t, thread)->label != NO_ID ||
             categories_pass(s->selectors, STR(""), &(buffer){.pool = p})))
            return true;
    spool_cursor counters = trace_read(t, p, LANE_COUNTERS);
    for (const record *r; (r = spool_cursor_next(&counters));)
        if (selection_passes_label(s, counter_event_unpack(r).label.id))
            return true;
    return false;
}

bool category_flag_matches(pool *p, const selection *chosen, const char *value)
{
    selectors alone = {.threads = chosen->selectors->threads,
                       .processes = chosen->selectors->processes,
                       .may_match_nothing = true};
    selection *s = categories_add(p, &alone.categories, value)
                       ? selection_create(p, chosen->trace, &alone)
                       : NULL;
    return s && (passes_any_slice_or_span(p, s) || passes_any_sample_or_counter(p, s));
}

bool find_unmatched_flags(pool *p, const options *o, selection *chosen, string_list *out)
{
    pool *passing = pool_create(pool_job(p), "buffers");
    for (size_t i = 0; passing && i < o->category_flags.count; i++) {
        buffer words = {.pool = p};
        if (!category_flag_matches(passing, chosen, o->category_flags.items[i]) &&
            add_portable_flag(&words, "cat", o->category_flags.items[i]))
            (void)VEC_PUSH(p, *out, words.bytes);
    }
    if (passing && o->selectors.conditions.count && !passes_any_slice_or_span(passing, chosen)) {
        buffer words = {.pool = p};
        for (size_t i = 0; i < o->selectors.conditions.count; i++)
            add_portable_flag(&words, "where", o->selectors.conditions.items[i].text);
        (void)VEC_PUSH(p, *out, words.bytes);
    }
    pool_destroy(passing);
    return !job_failed(pool_job(p));
}
