#include "query/unused_flags.h"

static unsigned features_of_range(const range_spec *spec)
{
    if (!spec)
        return 0;
    if (spec->start.kind == END_FUNCTION || spec->end.kind == END_FUNCTION)
        return HAS_FUNCTIONS;
    const bool names_regions = !spec->has_two_ends && spec->start.kind == END_NAME &&
                               !spec->start.forced && str_is(spec->start.name, "region");
    return names_regions ? HAS_STACKS | HAS_BUCKETS | HAS_GAPS : 0;
}

static unsigned features_of_selectors(const selectors *wanted)
{
    return selectors_need(wanted) & NEED_SAMPLES ? HAS_FUNCTIONS : 0;
}

unsigned features_of_plan(const plan *asked)
{
    const options *o = &asked->query->options;
    unsigned found = asked->features | features_of_selectors(&o->selectors);
    for (size_t i = 0; i < o->ranges.count; i++)
        found |= features_of_range(o->ranges.items[i]);
    for (size_t i = 0; i < asked->question_count; i++) {
        const question *q = &asked->questions[i];
        found |= question_features(q) | features_of_range(q->range) |
                 (q->selectors ? features_of_selectors(q->selectors) : 0);
    }
    return found;
}

bool warn_of_unused_flag(query *q, const char *flag_name, const char *reason)
{
    const char *detail = pool_printf(q->pool, "--%s: %s", flag_name, reason);
    return detail && query_warn(q, WARN_FLAG_IGNORED, NULL, detail, 1, NO_OFFSET);
}

static bool warn_of_missing(query *q, unsigned missing)
{
    for (unsigned feature = 1; feature <= HAS_PERCENTILES; feature <<= 1)
        for (const flag *f = flags; f->name; f++)
            if ((f->acts_on & feature & missing) && (q->options.given & flag_bit(f)))
                warn_of_unused_flag(q, f->name, f->if_unused);
    return !job_failed(&q->job);
}

enum { OF_GROUPING = HAS_EVENT_NAMES | HAS_PERCENTILES };

bool warn_of_unused_grouping(query *q, const question *answered)
{
    return warn_of_missing(q, OF_GROUPING & ~question_features(answered));
}

bool warn_of_unused_flags(query *q)
{
    warn_of_missing(q, ~(q->features | OF_GROUPING));
    for (const flag *f = flags; f->name; f++)
        if (q->options.overridden & flag_bit(f))
            warn_of_unused_flag(q, f->name,
                                "it was given more than once, and only the last counts");
    return !job_failed(&q->job);
}
