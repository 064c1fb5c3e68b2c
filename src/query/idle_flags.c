#include "query/idle_flags.h"

static unsigned heeded_by_range(const range_spec *spec)
{
    if (!spec)
        return 0;
    if (spec->start.kind == END_FUNCTION || spec->end.kind == END_FUNCTION)
        return HEEDS_MAPS;
    const bool names_regions = !spec->has_two_ends && spec->start.kind == END_NAME &&
                               !spec->start.forced && str_is(spec->start.name, "region");
    return names_regions ? HEEDS_FOCUS | HEEDS_BUCKET | HEEDS_GAP : 0;
}

static unsigned heeded_by_analysis(const analysis *a, const analysis_options *settings)
{
    const bool is_replayed = a->on_slice || a->on_samples || a->on_thread_end || a->parts;
    return a->heeds | (analysis_needs(a, settings) & NEED_SLICES ? HEEDS_WHERE : 0) |
           (is_replayed ? HEEDS_FOCUS : 0) |
           (a->adds_custom_metrics && settings->metrics.count ? HEEDS_MAPS : 0) |
           (settings->timeline_buckets == 0 ? HEEDS_BUCKET : 0);
}

unsigned flags_heeded_by(const plan *asked)
{
    const options *o = &asked->query->options;
    unsigned heeded =
        asked->heeds | (selectors_need(&o->selectors) & NEED_SAMPLES ? HEEDS_MAPS : 0);
    for (size_t i = 0; i < o->ranges.count; i++)
        heeded |= heeded_by_range(o->ranges.items[i]);
    for (const question *own = asked->questions;
         own && own < asked->questions + asked->question_count; own++)
        heeded |= heeded_by_analysis(own->analysis, &o->analysis) | heeded_by_range(own->range);
    return heeded;
}

bool warn_of_idle_flag(query *q, const char *flag_name, const char *reason)
{
    const char *detail = pool_printf(q->pool, "--%s: %s", flag_name, reason);
    return detail && query_warn(q, WARN_FLAG_IGNORED, NULL, detail, 1, NO_OFFSET);
}

bool warn_of_idle_grouping(query *q, const analysis *used)
{
    return (!q->options.fold || used->folds ||
            warn_of_idle_flag(q, "fold", "it groups slices and spans; try --by event")) &&
           (!q->options.percentiles || used->has_percentiles ||
            warn_of_idle_flag(q, "percentiles", "only slices and spans have them; try --by event"));
}

bool warn_of_idle_flags(query *q)
{
    static const struct {
        const char *name;
        heeded_flag bit;
        const char *reason;
    } optional[] = {
        {"focus", HEEDS_FOCUS, "these rows have no stacks; --name chooses among them"},
        {"ignore", HEEDS_FOCUS, "these rows have no stacks; --hide drops them by name"},
        {"where", HEEDS_WHERE, "these rows are no slices or spans; --name chooses among them"},
        {"maps", HEEDS_MAPS, "this output has no functions to map"},
        {"bucket", HEEDS_BUCKET, "only regions and list timeline have buckets"},
        {"gap", HEEDS_GAP, "only regions have gaps"},
    };
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (options_has(&q->options, optional[i].name) && !(q->flags_heeded & optional[i].bit))
            warn_of_idle_flag(q, optional[i].name, optional[i].reason);
    for (const flag *f = flags; f->name; f++)
        if (q->options.overridden & flag_bit(f))
            warn_of_idle_flag(q, f->name, "it was given more than once, and only the last counts");
    return !job_failed(&q->job);
}
