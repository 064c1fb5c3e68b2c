/* trend: a metric over many nights or commits, and where it shifted for good. */
#include <math.h>

#include "base/shell.h"
#include "command/commands.h"
#include "command/trend/history.h"
#include "query/unused_flags.h"
#include "render/cells.h"
#include "runs/sides.h"
#include "statistics/statistics.h"
#include "summary/summary.h"

/* Reading */

static bool add_metric(history *h, const char *name)
{
    metric_history added = {.metric = {.range = h->range, .relative = true}};
    return budget_parse_metric(&h->query->options, name, &added.metric) &&
           VEC_PUSH(h->query->pool, h->metrics, added);
}

static bool choose_metrics(history *h)
{
    const string_list *names = &h->query->options.metric_names;
    for (size_t i = 0; i < names->count; i++)
        if (!add_metric(h, names->items[i]))
            return false;
    return true;
}

static bool take_file(const plan *asked, const file_answers *answered)
{
    history *h = asked->state;
    point *own = &VEC_LAST(h->points);
    const bool is_whole_point = answered->summary_path && own->files.count == 1;
    if (is_whole_point && answered->saved_label && strcmp(own->label, answered->saved_label) != 0)
        own->label = pool_copy(h->query->pool, str_of(answered->saved_label));
    return own->label != NULL;
}

static bool take_run(const plan *asked, const whole_run *run)
{
    history *h = asked->state;
    if (h->metrics.count == 0 &&
        !add_metric(h, h->query->result.is_in_bytes ? "allocated" : "busy"))
        return false;
    const cell *row = metrics_with_percentiles(asked, run->answers, ABOUT_METRICS);
    for (metric_history *m = h->metrics.items; m < h->metrics.items + h->metrics.count; m++) {
        const cell value = row ? row[m->metric.metric_index] : NULL_CELL;
        const char *misfit =
            rule_take_unit(&m->metric, h->query->pool, h->query->result.is_in_bytes);
        if (misfit)
            return job_fail(&h->query->job, FAIL_USAGE, "-m %.*s: %s",
                            STR_ARG(column_title(&m->metric.metric)), misfit);
        if (!VEC_PUSH(h->query->pool, m->by_run,
                      cell_is_null(value) ? NAN : number_in(&m->metric.metric, value)))
            return false;
    }
    parking_place place;
    return parking_add(&h->rankings, run->answers, QUESTIONS_FOR_SUSPECTS, &place) &&
           VEC_PUSH(h->query->pool, h->runs, place);
}

/* A point in which nothing can be read is left out, with the warnings of its files. */
static bool read_points(history *h)
{
    query *q = h->query;
    if (!ask_about_topics(&h->questions, q, h->range, NULL))
        return false;
    plan asked = {.query = q,
                  .questions = h->questions.items,
                  .question_count = h->questions.count,
                  .state = h};
    point_list named = {0};
    grouping_choice grouping = {0};
    run_side read;
    bool has_freed = false;
    const char *only_alive = NULL;
    if (!percentiles_ask(&asked) || !list_points(h, &named))
        return false;
    for (point *own = named.items; own < named.items + named.count; own++) {
        own->first_run = h->runs.count;
        asked.may_find_nothing = h->runs.count || own + 1 < named.items + named.count;
        if (!VEC_PUSH(q->pool, h->points, *own) ||
            !runs_read(&asked, &own->files, (run_callbacks){take_file, take_run}, &grouping, &read))
            return false;
        VEC_LAST(h->points).end_run = h->runs.count;
        VEC_LAST(h->points).has_log = read.runs_with_log > 0;
        h->points.count -= read.census.runs == 0;
        own->has_no_run = read.census.runs == 0;
        has_freed |= !own->has_no_run && !read.may_lack_freed;
        only_alive = only_alive || !read.may_lack_freed ? only_alive : own->path;
        if (!side_warn_if_incremental(q, &read, own->path))
            return false;
    }
    if (has_freed && only_alive &&
        !query_warn(q, WARN_MAY_LACK_FREED, only_alive, "other points have all", 1, NO_OFFSET))
        return false;
    return (h->points.count || job_fail(&q->job, FAIL_NOT_TRACE, "the list names no file")) &&
           check_points(h, &named);
}

/* Judging */

/* Without its log, the wall time of a build is only the sum of its compilers'. */
static void drop_walls_without_log(const history *h, metric_history *m)
{
    const point *end = h->points.items + h->points.count;
    bool has_any_log = false;
    for (const point *own = h->points.items; own < end; own++)
        has_any_log |= own->has_log;
    for (const point *own = h->points.items; has_any_log && own < end; own++)
        for (size_t run = own->first_run; !own->has_log && run < own->end_run; run++)
            m->by_run.items[run] = NAN;
}

static bool take_medians(history *h, metric_history *m)
{
    pool *p = h->query->pool;
    bool recorded = false;
    if (rule_is_of_whole_wall(&m->metric))
        drop_walls_without_log(h, m);
    for (size_t run = 0; run < m->by_run.count; run++)
        recorded |= !isnan(m->by_run.items[run]);
    if (!recorded)
        return job_fail(&h->query->job, FAIL_USAGE,
                        "-m: no run recorded %.*s (stat shows what a run has)",
                        STR_ARG(column_title(&m->metric.metric)));
    for (size_t i = 0; i < h->points.count; i++) {
        double *own = &m->by_run.items[h->points.items[i].first_run];
        size_t count = 0;
        for (size_t run = h->points.items[i].first_run; run < h->points.items[i].end_run; run++)
            if (!isnan(m->by_run.items[run]) || rule_takes_null_as_zero(&m->metric))
                own[count++] = isnan(m->by_run.items[run]) ? 0 : m->by_run.items[run];
        sort_numbers(own, count);
        if (count && !(VEC_PUSH(p, m->values, median_of(own, count)) && VEC_PUSH(p, m->points, i)))
            return false;
    }
    return find_shape(p, m->values.items, m->values.count, &m->shape);
}

/* Writing */

static const column point_columns[] = {
    {"label", COLUMN_TEXT}, {"runs", COLUMN_INTEGER}, {"metric", COLUMN_TEXT},
    {"value", COLUMN_REAL}, {"step", COLUMN_REAL},    {"shape", COLUMN_TEXT},
};

static const column step_columns[] = {
    {"metric", COLUMN_TEXT}, {"label", COLUMN_TEXT}, {"before", COLUMN_REAL},
    {"after", COLUMN_REAL},  {"step", COLUMN_REAL},  {"evidence", COLUMN_TEXT},
};

static const column cause_columns[] = {
    {"metric", COLUMN_TEXT},
    {"label", COLUMN_TEXT},
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
    {"before_us", COLUMN_TIME},
    {"after_us", COLUMN_TIME},
    {"section", COLUMN_TEXT},
};

static cell amount_cell(const metric_history *m, double amount)
{
    return cell_real(m->metric.metric.type == COLUMN_TIME ? amount / US : amount);
}

/* A step up from zero has no ratio. */
static cell ratio_cell(const plateau *before, const plateau *after)
{
    return before->median != 0 ? cell_real(after->median / before->median) : NULL_CELL;
}

static cell shape_cell(const series_shape *shape, size_t value)
{
    const bool is_unconfirmed = value >= shape->unconfirmed.first && value < shape->unconfirmed.end;
    return shape->drifts    ? cell_text(STR("drift"))
           : is_unconfirmed ? cell_text(STR("unconfirmed"))
                            : NULL_CELL;
}

static void add_point_rows(const history *h, const metric_history *m)
{
    const plateau *own = m->shape.plateaus.items, *last = &VEC_LAST(m->shape.plateaus);
    for (size_t i = 0, value = 0; i < h->points.count; i++) {
        const point *at = &h->points.items[i];
        const bool has_value = value < m->values.count && m->points.items[value] == i;
        const bool is_step = has_value && value == own->end && own < last;
        own += is_step;
        table_add(h->query->result.rows,
                  (cell[]){cell_text(str_of(at->label)),
                           cell_number((int64_t)(at->end_run - at->first_run)),
                           cell_text(column_title(&m->metric.metric)),
                           has_value ? amount_cell(m, m->values.items[value]) : NULL_CELL,
                           is_step ? ratio_cell(own - 1, own) : NULL_CELL,
                           has_value ? shape_cell(&m->shape, value) : NULL_CELL});
        value += has_value;
    }
}

/* The diff of the two points around a step, or of the ends of a drift. */
static bool add_evidence(buffer *out, const history *h, const metric_history *m,
                         const level_change *c, topic cause)
{
    const options *o = &h->query->options;
    const bool is_drift = c->kind == CHANGE_DRIFT;
    buffer_printf(out, "hotspan diff%s", cause == ABOUT_EVENTS ? " --by event" : "");
    if (o->runs != RUNS_UNSAID)
        buffer_printf(out, " --runs %s", grouping_name(o->runs));
    shell_add_word(out,
                   str_of(point_of(h, m, is_drift ? c->before.first : c->before.end - 1)->path));
    shell_add_word(out, str_of(point_of(h, m, is_drift ? c->after.end - 1 : c->after.first)->path));
    buffer_add_str(out, o->heap ? STR(" --heap") : STR(""));
    buffer_add_str(out, buffer_str(&o->selector_words));
    if (h->range && buffer_add_str(out, STR(" -r")))
        shell_add_word(out, str_of(h->range->text));
    return !job_failed(&h->query->job);
}

static void add_step_rows(history *h, const metric_history *m, const level_change *step,
                          table *causes, str evidence)
{
    const result *r = &h->query->result;
    const cell metric = cell_text(column_title(&m->metric.metric)),
               label = cell_text(str_of(point_of(h, m, step->after.first)->label));
    table_add(result_section(r, TREND_STEPS),
              (cell[]){metric, label, amount_cell(m, step->before.median),
                       amount_cell(m, step->after.median), ratio_cell(&step->before, &step->after),
                       cell_text(evidence)});
    table_cursor c = table_open(causes);
    for (const cell *row; (row = table_next(&c));)
        table_add(result_section(r, TREND_CAUSES),
                  (cell[]){metric, label, row[SUSPECT_NAME], row[SUSPECT_URL], row[SUSPECT_LINE],
                           row[SUSPECT_COLUMN], row[SUSPECT_BASE], row[SUSPECT_VALUE],
                           row[SUSPECT_SECTION]});
}

static bool explain(history *h, const metric_history *m, const level_change *c)
{
    query *q = h->query;
    table *causes = suspects_table(&q->job);
    if (!causes)
        return false;
    buffer evidence = {.pool = causes->pool};
    if (!add_evidence(&evidence, h, m, c, find_causes(h, m, c, causes)))
        return false;
    if (c->kind == CHANGE_STEP)
        add_step_rows(h, m, c, causes, buffer_str(&evidence));
    say_change(h, m, c, causes, buffer_str(&evidence));
    table_destroy(causes);
    return !job_failed(&q->job);
}

static bool explain_changes(history *h, const metric_history *m)
{
    const series_shape *shape = &m->shape;
    const size_t count = m->values.count;
    if (shape->drifts)
        return explain(h, m,
                       &(level_change){CHANGE_DRIFT,
                                       {0, LASTING_POINTS, shape->drift_from},
                                       {count - LASTING_POINTS, count, shape->drift_to}});
    for (size_t i = 1; i < shape->plateaus.count; i++)
        if (!explain(h, m,
                     &(level_change){CHANGE_STEP, shape->plateaus.items[i - 1],
                                     shape->plateaus.items[i]}))
            return false;
    return shape->unconfirmed.end == 0 ||
           explain(
               h, m,
               &(level_change){CHANGE_UNCONFIRMED, VEC_LAST(shape->plateaus), shape->unconfirmed});
}

static bool add_tables(query *q)
{
    q->result.rows = table_create(&q->job, point_columns, COUNT_OF(point_columns), NULL);
    table *steps = table_create(&q->job, step_columns, COUNT_OF(step_columns), NULL),
          *causes = table_create(&q->job, cause_columns, COUNT_OF(cause_columns), NULL);
    return q->result.rows && query_add_section(q, (section){TREND_STEPS, "steps", steps}) &&
           query_add_section(q, (section){TREND_CAUSES, "causes", causes});
}

static bool run_trend(query *q)
{
    history *h = POOL_NEW(q->pool, history);
    pool *for_rankings = pool_create(&q->job, "runs");
    if (!h || !for_rankings)
        return false;
    *h = (history){.query = q};
    parking_init(&h->rankings, for_rankings);
    q->result.for_layouts = h;
    if (q->options.name)
        warn_of_unused_flag(q, "name", "trend shows every point");
    if (q->options.analysis.min != UNKNOWN)
        warn_of_unused_flag(q, "min", "trend shows every point");
    if (q->options.rows != UNKNOWN)
        warn_of_unused_flag(q, "rows", "trend shows every point");
    bool ok =
        query_single_range(q, &h->range) && choose_metrics(h) && add_tables(q) && read_points(h);
    for (metric_history *m = h->metrics.items; ok && m < h->metrics.items + h->metrics.count; m++) {
        if (!take_medians(h, m))
            return false;
        add_point_rows(h, m);
        say_history(h, m);
        ok = explain_changes(h, m);
    }
    return ok && !job_failed(&q->job);
}

const command trend_command = {
    .name = "trend",
    .usage = "[-m METRIC]... PATH...",
    .summary = "when a metric got worse or better for good, and what was behind it",
    .examples = "hotspan trend nightly/\n"
                "hotspan trend -m wall -m 'total(^link$)' -m 'max(heap)' nightly/\n"
                "hotspan trend v1.json v2.json v3.json -f csv\n"
                "hotspan trend nightly/ -o trend.html\n",
    .more_help =
        "A point is a summary, a trace or a folder of runs. A single folder gives a point\n"
        "for each entry. -m takes the metrics of a budget; the default is busy,\n"
        "or allocated for heap profiles.\n",
    .own_flags = TAKES_METRIC | TAKES_RUNS,
    .names_any_metric = true,
    .run = run_trend,
    .in_library = true,
    .gather_summary = summary_gather,
    .layouts = {[FORMAT_TEXT] = {put_trend_text}, [FORMAT_HTML] = {put_trend_html}},
};
