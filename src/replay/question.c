#include "replay/analysis.h"

static const column percentile_columns[] = {
    {"mean_us", COLUMN_TIME, MERGE_MEAN},
    {"p50_us", COLUMN_TIME, MERGE_P50},
    {"p95_us", COLUMN_TIME, MERGE_P95},
    {"p99_us", COLUMN_TIME, MERGE_P99},
};

bool names_percentile(const char *column_name)
{
    bool found = false;
    for (size_t i = 0; column_name && i < COUNT_OF(percentile_columns); i++) {
        const str name = str_of(percentile_columns[i].name);
        found |= str_is(name, column_name) || str_is(str_first(name, name.len - 3), column_name);
    }
    return found;
}

key_list question_keys(const question *q)
{
    return q->by ? q->keys : q->analysis->keys;
}

static bool was_given_key(const question *q, key_kind kind)
{
    bool found = false;
    for (size_t i = 0; i < q->keys.count; i++)
        found |= q->keys.items[i].kind == kind;
    return found;
}

const char *question_name(const question *q)
{
    return q->by ? q->by : q->analysis->name;
}

const char *question_title(const question *q)
{
    return q->keys.count == 1 && was_given_key(q, KEY_ARG) ? q->keys.items->path : question_name(q);
}

const char *question_recorded_by(const question *q)
{
    if (was_given_key(q, KEY_SOURCE) || was_given_key(q, KEY_INCLUDER))
        return CLANG_KEYS_RECORDED_BY;
    return q->native == NATIVE_EVERYWHERE ? "CPU samples, or X or B/E events"
           : was_given_key(q, KEY_ARG)    ? "slices with that path in their args (see: list events)"
                                          : q->analysis->recorded_by;
}

bool question_folds(const question *q)
{
    return q->folds && (q->analysis->features & HAS_EVENT_NAMES);
}

bool question_takes_all_threads(const question *q)
{
    return q->analysis->all_threads || was_given_key(q, KEY_THREAD) ||
           was_given_key(q, KEY_PROCESS);
}

need_set question_needs(const question *q)
{
    /* The names of all slices are for a trace that has none with an activity. */
    need_set needs = q->analysis->needs | (q->native ? NEED_SLICES : 0) |
                     (q->native == NATIVE_EVERYWHERE ? NEED_NAMES : 0);
    for (const analysis *const *component = q->analysis->components; component && *component;
         component++) {
        if (!(*component)->adds_custom_metrics)
            needs |= (*component)->needs;
        for (size_t i = 0; (*component)->adds_custom_metrics && i < q->settings->metrics.count; i++)
            needs |= metric_is_of_counters(q->settings->metrics.items[i].kind)
                         ? NEED_COUNTERS
                         : (*component)->needs;
    }
    return needs;
}

unsigned question_features(const question *q)
{
    const analysis *a = q->analysis;
    const bool is_replayed = a->on_slice || a->on_samples || a->on_thread_end || a->components;
    return a->features | (question_needs(q) & NEED_SLICES ? HAS_EVENTS : 0) |
           (is_replayed ? HAS_STACKS : 0) | (q->has_percentiles ? HAS_PERCENTILES : 0) |
           (a->adds_custom_metrics && q->settings->metrics.count ? HAS_FUNCTIONS : 0) |
           (q->settings->timeline_buckets == 0 ? HAS_BUCKETS : 0);
}

bool question_divert(const question *q, const view *v, table *t)
{
    const analysis *a = q->analysis;
    if (!q->sink || a->combine != COMBINE_APPEND || t->choice.limit)
        return true;
    const bool has_one_thread = !question_takes_all_threads(q) && v->selection->chosen_count == 1,
               is_sorted =
                   a->order == ROWS_SORTED || (a->order == ROWS_SORTED_BY_THREAD && has_one_thread);
    const bool come_as_chosen =
        t->sort_column < 0 || (is_sorted && t->sort_column == role_column(t, a->sort_by));
    return !come_as_chosen || table_divert(t, q->sink);
}

table *question_table(job *j, const question *q, const row_choice *choice)
{
    const analysis *a = q->analysis;
    const size_t own = a->column_count + (a->more_columns ? a->more_columns(q) : 0),
                 added = q->has_percentiles       ? COUNT_OF(percentile_columns)
                         : a->adds_custom_metrics ? q->settings->metrics.count
                                                  : 0;
    if (added == 0)
        return table_create(j, a->columns, own, choice);
    pool *p = pool_create(j, "rows");
    column *columns = POOL_ARRAY(p, column, own + added);
    for (size_t i = 0; columns && i < own + added; i++)
        columns[i] = i < own ? a->columns[i]
                     : q->has_percentiles
                         ? percentile_columns[i - own]
                         : custom_metric_column(&q->settings->metrics.items[i - own]);
    table *t = columns ? table_create(j, columns, own + added, choice) : NULL;
    pool_destroy(p);
    return t;
}
