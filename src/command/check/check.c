/* check: holds the runs to the rules of a budget, and says who broke one and where to look. */
#include <math.h>

#include "command/check/layouts.h"
#include "command/check/measure.h"
#include "command/commands.h"
#include "runs/logged_builds.h"
#include "runs/sides.h"
#include "statistics/statistics.h"
#include "summary/summary.h"

typedef struct {
    measured_runs measured;
    table *found_suspects;
    bool has_unsure_rule; /* some rule passes only as unsure */
    bool has_odd_runs;    /* some rule passes by a median that hides runs past its limit */
} check_state;

/* The run nearest to the median among those at or above it. */
static size_t typical_run(const measured_runs *s, const double *by_run, double median)
{
    size_t best = 0;
    for (size_t i = 1; i < s->sources.count; i++)
        if (by_run[best] < median ? by_run[i] > by_run[best]
                                  : by_run[i] >= median && by_run[i] < by_run[best])
            best = i;
    return best;
}

static const column columns[RULE_COLUMNS] = {
    [RULE_TEXT] = {"rule", COLUMN_TEXT, MERGE_FIRST},
    [RULE_RANGE] = {"range", COLUMN_TEXT, MERGE_FIRST, ROLE_RANGE},
    [RULE_VALUE] = {"value", COLUMN_REAL, MERGE_FIRST},
    [RULE_BASE] = {"base", COLUMN_REAL, MERGE_FIRST},
    [RULE_LIMIT] = {"limit", COLUMN_REAL, MERGE_FIRST},
    [RULE_VERDICT] = {"verdict", COLUMN_TEXT, MERGE_FIRST, ROLE_VERDICT},
    [RULE_FAILS] = {"fails", COLUMN_BOOL, MERGE_FIRST},
    [RULE_METRIC] = {"metric", COLUMN_TEXT, MERGE_FIRST},
    [RULE_P_VALUE] = {"p_value", COLUMN_REAL, MERGE_FIRST},
    [RULE_RUNS] = {"runs", COLUMN_INTEGER, MERGE_FIRST},
    [RULE_BASE_RUNS] = {"base_runs", COLUMN_INTEGER, MERGE_FIRST},
    [RULE_BUDGET_LINE] = {"budget_line", COLUMN_INTEGER, MERGE_FIRST},
    [RULE_EVIDENCE] = {"evidence", COLUMN_TEXT, MERGE_FIRST},
    [RULE_TESTED] = {"tested", COLUMN_BOOL, MERGE_FIRST},
    [RULE_VANISHED] = {"vanished", COLUMN_BOOL, MERGE_FIRST},
    [RULE_SECTION] = {"selectors", COLUMN_TEXT, MERGE_FIRST},
    [RULE_CAUTION] = {"caution", COLUMN_TEXT, MERGE_FIRST},
};

static cell amount_cell(const rule *r, double amount)
{
    return isnan(amount) ? NULL_CELL
                         : cell_real(r->metric.type == COLUMN_TIME ? amount / US : amount);
}

/* A build is seldom repeated, so a few of them are judged by the limit alone. */
static judging how_to_judge(const measured_runs *s)
{
    const run_side *base = &s->sides[SIDE_BASE], *later = &s->sides[SIDE_NEW];
    const bool too_few = min_size(base->census.runs, later->census.runs) < FEWEST_RUNS_TO_TEST;
    return too_few && base->seldom_repeated && later->seldom_repeated ? JUDGE_WITHOUT_TEST
                                                                      : JUDGE_WITH_TEST;
}

/* A time that falls by over a third more often means a crash than a gain. */
static suspicion suspicion_of(const rule *r, const judgement *j)
{
    if (j->verdict != VERDICT_PASS && r->is_floor)
        return r->relative ? SUSPECT_WHAT_SHRANK : SUSPECT_NOTHING;
    if (rule_needs_significance(r) && j->value < j->base * 2 / 3)
        return SUSPECT_WHAT_IS_GONE;
    return j->verdict == VERDICT_PASS ? SUSPECT_NOTHING : SUSPECT_WHAT_GREW;
}

static bool can_judge(const measured_runs *s, const rule_state *own)
{
    const size_t runs = own->values[SIDE_NEW].count, base_runs = own->values[SIDE_BASE].count;
    return !rule_needs_significance(own->rule) || how_to_judge(s) == JUDGE_WITHOUT_TEST ||
           min_size(runs, base_runs) >= FEWEST_RUNS_TO_TEST ||
           fail_rule(s, own->rule,
                     pool_printf(s->query->pool,
                                 "telling a change in %s from noise takes at least %d runs a "
                                 "side, but there are %zu new and %zu in the base",
                                 s->query->result.is_in_bytes ? "size" : "time",
                                 FEWEST_RUNS_TO_TEST, runs, base_runs));
}

/* Adds the rule's suspects, and says which topic they are from. */
static topic explain(check_state *s, const rule_state *own, const judgement *j)
{
    const rule *r = own->rule;
    const percentile *found = &own->longest;
    if (!rule_is_of_percentile(r) || own->is_of_steps)
        return suspects_find(&s->measured.scopes.items[own->scope].suspects, r, suspicion_of(r, j),
                             s->found_suspects);
    if (found->name && suspicion_of(r, j) == SUSPECT_WHAT_GREW)
        suspects_add_longest(s->found_suspects, r, found);
    if (found->kind == LENGTHS_OF_SPANS && found->name && *found->route)
        return ABOUT_REQUESTS;
    return found->kind == LENGTHS_OF_ROUTES  ? ABOUT_ROUTES
           : found->kind == LENGTHS_OF_SPANS ? ABOUT_SPANS
                                             : ABOUT_EVENTS;
}

/* What the verdict alone would hide. It has no pointer if there is nothing. */
static str caution_for(const measured_runs *m, const rule_state *own, const judgement *j,
                       size_t typical)
{
    const rule *r = own->rule;
    const run_side *later = &m->sides[SIDE_NEW];
    const bool passes = j->verdict == VERDICT_PASS;
    const char *list = list_behind(r);
    const int off_cpu = m->scopes.items[own->scope].off_cpu.items[typical];
    buffer text = {.pool = m->query->pool};
    if (r->metric_index == STAT_WALL && r->section && !r->section->own.ranges.count) {
        buffer_add_str(&text, STR("selectors do not change wall; [] ends their section"));
    } else if (passes && !r->relative && later->may_lack_freed) {
        buffer_add_str(&text, STR("perhaps only what was still alive"));
    } else if (passes && !r->is_floor && later->build.steps < later->build.logged_steps) {
        buffer_add_str(&text, STR("the build ran "));
        describe_steps_run(&text, later->build);
    } else if (!passes && !r->is_floor && list && strcmp(list, "tasks") == 0 && off_cpu > 50) {
        buffer_printf(&text,
                      "the longest task was %d%% off the CPU, so the machine may have been busy",
                      off_cpu);
    }
    return text.len ? buffer_str(&text) : (str){0};
}

static double median_or_zero(measurements *values)
{
    sort_numbers(values->items, values->count);
    return values->count ? median_of(values->items, values->count) : 0;
}

/* What the base lacks as well is taken to cancel out. */
static bool report_if_unseen_time_matters(query *q, rule_state *own, const judgement *j)
{
    const double unseen =
        median_or_zero(&own->unseen[SIDE_NEW]) - median_or_zero(&own->unseen[SIDE_BASE]);
    if (j->verdict != VERDICT_PASS || own->rule->is_floor || own->rule->only_warns ||
        !(j->value + unseen > j->limit))
        return true;
    const char *detail = pool_printf(
        q->pool, "%s may lack %s; limit self(), or --ignore the recursion if it is elsewhere",
        own->rule->text, format_time((int64_t)unseen).text);
    return detail && query_warn(q, WARN_TRUNCATED_STACKS, NULL, detail, 1, NO_OFFSET);
}

static bool judge(check_state *s, rule_state *own)
{
    measured_runs *m = &s->measured;
    query *q = m->query;
    const rule *r = own->rule;
    measurements *runs = &own->values[SIDE_NEW], *base = &own->values[SIDE_BASE];
    double *by_run = POOL_ARRAY(q->pool, double, runs->count);
    if (!by_run || !rule_was_measured(m, own) || !can_judge(m, own))
        return false;
    memcpy(by_run, runs->items, runs->count * sizeof *by_run);
    judgement j = rule_judge(q->pool, r, runs, base, how_to_judge(m));
    /* A function that was renamed, inlined or minified would otherwise pass at any cost. */
    const bool vanished = !own->recorded[SIDE_NEW];
    if (vanished)
        j.verdict = verdict_of_broken(r);
    const bool fails = j.verdict == VERDICT_FAIL ||
                       (j.verdict == VERDICT_UNSURE && q->options.fail_unsure && !r->only_warns);
    q->result.budget_exceeded |= fails;
    s->has_unsure_rule |= j.verdict == VERDICT_UNSURE && !fails && !r->only_warns;
    s->has_odd_runs |= !fails && !r->only_warns && j.broken_by > 1;
    const uint64_t known = table_row_count(s->found_suspects);
    const topic explained = explain(s, own, &j),
                cause = own->is_of_steps ? ABOUT_LOGGED_STEPS : explained;
    const size_t typical = typical_run(m, by_run, j.value);
    const cell evidence = j.verdict != VERDICT_PASS || table_row_count(s->found_suspects) > known
                              ? cell_text(evidence_command(q, r, cause, &m->sources.items[typical],
                                                           m->has_summary[SIDE_BASE]))
                              : NULL_CELL;
    pool_free(q->pool, by_run);
    const cell row[RULE_COLUMNS] = {
        [RULE_TEXT] = cell_text(str_of(r->text)),
        [RULE_RANGE] = r->range ? cell_text(str_of(r->range->text)) : NULL_CELL,
        [RULE_VALUE] = amount_cell(r, j.value),
        [RULE_BASE] = amount_cell(r, j.base),
        [RULE_LIMIT] = amount_cell(r, j.limit),
        [RULE_VERDICT] = cell_text(str_of(verdict_name(j.verdict))),
        [RULE_FAILS] = cell_number(fails),
        [RULE_METRIC] = cell_text(str_of(r->metric.name)),
        [RULE_P_VALUE] = isnan(j.p_value) ? NULL_CELL : cell_real(j.p_value),
        [RULE_RUNS] = cell_number((int64_t)runs->count),
        [RULE_BASE_RUNS] = r->relative ? cell_number((int64_t)base->count) : NULL_CELL,
        [RULE_BUDGET_LINE] = cell_number((int64_t)r->line),
        [RULE_EVIDENCE] = evidence,
        [RULE_TESTED] = rule_needs_significance(r) ? cell_number(!isnan(j.p_value)) : NULL_CELL,
        [RULE_VANISHED] = cell_number(vanished),
        [RULE_SECTION] = r->section ? cell_text(str_of(r->section->text)) : NULL_CELL,
        [RULE_CAUTION] = cell_text(caution_for(m, own, &j, typical)),
    };
    return table_add(q->result.rows, row) && report_if_unseen_time_matters(q, own, &j);
}

static bool run_check(query *q)
{
    const options *o = &q->options;
    if (o->inputs.count < (o->files_from ? 1 : 2))
        return job_fail(&q->job, FAIL_USAGE,
                        "name a budget, then the runs to hold to it (see: hotspan check --help)");
    check_state s = {{q, o->inputs.items[0]}, suspects_table(&q->job)};
    const run_side *base = &s.measured.sides[SIDE_BASE], *later = &s.measured.sides[SIDE_NEW];
    q->result.title = s.measured.budget_path;
    q->result.rows = table_create(&q->job, columns, COUNT_OF(columns), NULL);
    bool ok = q->result.rows && s.found_suspects && measure_runs(&s.measured);
    for (size_t i = 0; ok && i < s.measured.rules.count; i++)
        ok = judge(&s, &s.measured.rules.items[i]);
    if (ok && (base->mixes_series || later->mixes_series) && s.has_odd_runs)
        ok = query_warn(q, WARN_NOT_REPEATS, NULL, NULL, 1, NO_OFFSET);
    return ok && sides_end_alike(q, base, later) &&
           (!s.has_unsure_rule || sides_allow_unsure(q, base, later)) &&
           query_add_section(q, (section){CHECK_SUSPECTS, "suspects", s.found_suspects}) &&
           runs_add_section(q);
}

const command check_command = {
    .name = "check",
    .usage = "BUDGET FILE... [--base BASE]",
    .summary = "whether the runs keep a budget, with noise told from regression",
    .examples = "hotspan check budget.txt trace.json.gz\n"
                "hotspan check budget.txt runs/ --base main.json\n"
                "hotspan check budget.txt --runs folder runs/new --base runs/base\n"
                "hotspan check budget.txt runs/ -f md --base main/\n"
                "hotspan check budget.txt runs/ -o junit.xml --base main/\n",
    .more_help = "A budget has a rule to a line, on the metrics of stat. A section is a range,\n"
                 "or holds selectors:\n"
                 "  long_tasks <= 3\n"
                 "  self(^tokenize$) <= 150ms\n"
                 "  max(jsHeapSizeUsed) <= 100MB\n"
                 "  [app/willOpen..app/didOpen]\n"
                 "  wall <= base +10% +20ms\n"
                 "  wall >= base -50%\n"
                 "  warn gc <= base +25%\n"
                 "  [--where name=Source --where 'arg:detail=*/regex']\n"
                 "  busy <= 0\n"
                 "  []\n"
                 "  p100(^ExecuteCompiler$) <= 30s\n",
    .own_flags = TAKES_RUNS | TAKES_BASE | TAKES_BASE_MAPS | TAKES_ALLOW_FEWER | TAKES_FAIL_UNSURE,
    .prints_too = true,
    .run = run_check,
    .in_library = true,
    .gather_summary = summary_gather,
    .flags_for_save = " --budget BUDGET",
    .layouts = {[FORMAT_TEXT] = {put_check_text},
                [FORMAT_MARKDOWN] = {put_check_markdown},
                [FORMAT_HTML] = {put_check_html},
                [FORMAT_JUNIT] = {put_check_junit, put_check_junit_failure}},
};
