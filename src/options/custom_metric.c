#include "options/custom_metric.h"

#include <strings.h>

static const char *const kind_names[] = {[METRIC_SELF] = "self",
                                         [METRIC_TOTAL] = "total",
                                         [METRIC_COUNT] = "count",
                                         [METRIC_MAX] = "max",
                                         [METRIC_GROWTH] = "growth"};

bool metric_kind_named(str word, metric_kind *kind)
{
    for (size_t i = 0; i < COUNT_OF(kind_names); i++) {
        if (word.len == strlen(kind_names[i]) &&
            strncasecmp(word.ptr, kind_names[i], word.len) == 0) {
            *kind = (metric_kind)i;
            return true;
        }
    }
    return false;
}

const custom_metric *custom_metric_add(options *o, metric_kind kind, str expression)
{
    const char *text = pool_printf(o->pool, "%s(%.*s)", kind_names[kind], STR_ARG(expression));
    const bool is_time = kind == METRIC_SELF || kind == METRIC_TOTAL;
    const char *name = text && is_time ? pool_printf(o->pool, "%s_us", text) : text;
    if (!name)
        return NULL;
    for (size_t i = 0; i < o->analysis.metrics.count; i++)
        if (strcmp(o->analysis.metrics.items[i].column_name, name) == 0)
            return &o->analysis.metrics.items[i];
    const pattern *wanted = pattern_compile(o->pool, expression, "-m");
    if (!wanted ||
        !VEC_PUSH(o->pool, o->analysis.metrics, (custom_metric){text, name, kind, wanted}))
        return NULL;
    return &VEC_LAST(o->analysis.metrics);
}

static bool parse_custom(options *o, const char *text)
{
    str rest = str_of(text);
    const str word = str_split(&rest, '(');
    metric_kind kind;
    /* Unlike a budget, the flag takes only small letters. */
    if (!metric_kind_named(word, &kind) || !str_is(word, kind_names[kind]) || !str_ends(rest, ")"))
        return job_fail(pool_job(o->pool), FAIL_USAGE, "-m: '%s' is not " CUSTOM_METRIC_FORMS,
                        text);
    return custom_metric_add(o, kind, str_first(rest, rest.len - 1)) != NULL;
}

bool custom_metric_parse(options *o, const char *text)
{
    return VEC_PUSH(o->pool, o->metric_names, text) &&
           (!strchr(text, '(') || parse_custom(o, text));
}

bool refuse_metrics_of_stat(options *o)
{
    for (size_t i = 0; i < o->metric_names.count; i++)
        if (!strchr(o->metric_names.items[i], '('))
            return parse_custom(o, o->metric_names.items[i]);
    return true;
}
