#include "options/custom_metric.h"

#include <strings.h>

static const char *const kind_names[] = {[METRIC_SELF] = "self",
                                         [METRIC_TOTAL] = "total",
                                         [METRIC_COUNT] = "count",
                                         [METRIC_MAX] = "max",
                                         [METRIC_GROWTH] = "growth"};

static bool names_percentile_rank(str word, int *percent)
{
    *percent = 0;
    for (size_t i = 1; i < word.len && *percent <= 100; i++)
        *percent =
            word.ptr[i] >= '0' && word.ptr[i] <= '9' ? *percent * 10 + word.ptr[i] - '0' : 101;
    return *percent >= 1 && *percent <= 100 && (word.ptr[0] | 0x20) == 'p';
}

bool metric_form_named(str word, metric_form *form)
{
    *form = (metric_form){METRIC_PERCENTILE};
    for (size_t i = 0; i < COUNT_OF(kind_names); i++) {
        if (word.len == strlen(kind_names[i]) &&
            strncasecmp(word.ptr, kind_names[i], word.len) == 0) {
            form->kind = (metric_kind)i;
            return true;
        }
    }
    return names_percentile_rank(word, &form->percent);
}

const custom_metric *custom_metric_add(options *o, metric_form form, str expression)
{
    const char *text =
        form.kind == METRIC_PERCENTILE
            ? pool_printf(o->pool, "p%d(%.*s)", form.percent, STR_ARG(expression))
            : pool_printf(o->pool, "%s(%.*s)", kind_names[form.kind], STR_ARG(expression));
    const bool is_time = form.kind != METRIC_COUNT && !metric_is_of_counters(form.kind);
    const char *name = text && is_time ? pool_printf(o->pool, "%s_us", text) : text;
    if (!name)
        return NULL;
    for (size_t i = 0; i < o->analysis.metrics.count; i++)
        if (strcmp(o->analysis.metrics.items[i].column_name, name) == 0)
            return &o->analysis.metrics.items[i];
    const pattern *wanted = pattern_compile(o->pool, expression, "-m");
    if (!wanted || !VEC_PUSH(o->pool, o->analysis.metrics,
                             (custom_metric){text, name, form.kind, wanted, form.percent}))
        return NULL;
    return &VEC_LAST(o->analysis.metrics);
}

static bool is_in_small_letters(str word)
{
    for (size_t i = 0; i < word.len; i++)
        if (word.ptr[i] >= 'A' && word.ptr[i] <= 'Z')
            return false;
    return true;
}

static bool parse_custom(options *o, const char *text)
{
    str rest = str_of(text);
    const str word = str_split(&rest, '(');
    metric_form form;
    /* Unlike a budget, the flag takes only small letters. */
    if (!metric_form_named(word, &form) || !is_in_small_letters(word) || !str_ends(rest, ")"))
        return job_fail(pool_job(o->pool), FAIL_USAGE, "-m: '%s' is not " CUSTOM_METRIC_FORMS,
                        text);
    return custom_metric_add(o, form, str_first(rest, rest.len - 1)) != NULL;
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
