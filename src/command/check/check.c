/* check: holds the runs to the rules of a budget, and says who broke one and where to look. */
#include <math.h>

#include "command/check/evidence.h"
#include "command/check/layouts.h"
#include "command/check/suspects.h"
#include "command/check/verdict.h"
#include "command/commands.h"
#include "query/unused_flags.h"
#include "render/cells.h"
#include "runs/sides.h"
#include "statistics/statistics.h"
#include "summary/summary.h"

typedef struct {
    const rule *rule;
    size_t range_index;
    measurements values[SIDES]; /* by run, until they are judged */
    bool recorded[SIDES];       /* by any run */
} rule_state;

typedef struct {
    query *query;
    const char *budget_path;
    VEC(rule_state) rules;
    VEC(question) questions;    /* by range, then by topic */
    VEC(suspects) suspects;     /* by range */
    size_t base_question_count; /* the base is asked only these, since it may lack other ranges */
    side side_being_read;
    VEC(run_source) sources; /* of the new runs */
    table *found_suspects;
    run_side sides[SIDES];
    dict unmatched_flags;
    VEC(uint64_t) unmatched_files; /* for each of those, how many new files it matched nothing in */
    uint64_t new_files;
    bool has_unsure_rule; /* some rule passes only as unsure */
    bool has_odd_runs;    /* some rule passes by a median that hides runs past its limit */
} check_state;

static bool fail_rule(check_state *s, const rule *r, const char *cause)
{
    return cause && job_fail(&s->query->job, FAIL_USAGE, "%s:%zu: %s: %s", s->budget_path, r->line,
                             r->text, cause);
}

/* Planning */

static bool ask_about(check_state *s, rule_state *own)
{
    pool *p = s->query->pool;
    while (own->range_index < s->suspects.count &&
           s->questions.items[own->range_index * TOPICS].range != own->rule->range)
        own->range_index++;
    if (own->range_index == s->suspects.count) {
        for (topic what = 0; what < TOPICS; what++)
            if (!VEC_PUSH(p, s->questions,
                          question_about(what, &s->query->options, own->rule->range)))
                return false;
        if (!VEC_PUSH(p, s->suspects, (suspects){.pool = p}))
            return false;
    }
    return suspects_expect(&s->suspects.items[own->range_index], own->rule);
}

static void warn_of_what_no_rule_uses(check_state *s, const range_spec *outside_sections)
{
    query *q = s->query;
    bool uses_range = false;
    for (size_t i = 0; i < s->rules.count; i++)
        uses_range |= s->rules.items[i].rule->range == outside_sections;
    if (outside_sections && !uses_range)
        warn_of_unused_flag(q, "range", "every rule is in a section");
    if (q->options.base && s->base_question_count == 0)
        warn_of_unused_flag(q, "base", "no rule compares with 'base'");
    if (q->options.base_maps && s->base_question_count == 0)
        warn_of_unused_flag(q, "base-maps", "no rule compares with 'base'");
    if (q->options.name)
        warn_of_unused_flag(q, "name", "check shows every rule");
    if (q->options.analysis.min != UNKNOWN)
        warn_of_unused_flag(q, "min", "check shows every rule");
}

static bool make_plan(check_state *s)
{
    query *q = s->query;
    options *o = &q->options;
    const range_spec *outside_sections;
    budget rules = {0};
    if (!query_single_range(q, &outside_sections) || !budget_read(&rules, o, s->budget_path))
        return false;
    for (rule *r = rules.items; r < rules.items + rules.count; r++) {
        rule_state own = {.rule = r};
        r->range = r->range ? r->range : outside_sections;
        if (r->relative && !o->base)
            return fail_rule(s, r, "name the runs to compare with: --base PATH");
        if ((r->relative && !ask_about(s, &own)) || !VEC_PUSH(q->pool, s->rules, own))
            return false;
    }
    s->base_question_count = s->questions.count;
    warn_of_what_no_rule_uses(s, outside_sections);
    for (size_t i = 0; i < s->rules.count; i++)
        if (!ask_about(s, &s->rules.items[i]))
            return false;
    return true;
}

/* Reading */

static bool measure(check_state *s, rule_state *own, const whole_run *run)
{
    const rule *r = own->rule;
    table *stat = run->answers[own->range_index * TOPICS + ABOUT_METRICS];
    const cell *row = table_first_row(stat);
    const cell value = row ? row[r->metric_index] : NULL_CELL;
    own->recorded[s->side_being_read] |= !cell_is_null(value);
    if (cell_is_null(value) && !rule_takes_null_as_zero(r))
        return fail_rule(
            s, r,
            pool_printf(s->query->pool, "%s did not record %.*s%s (%s shows what it has)",
                        run->name, STR_ARG(column_title(&r->metric)),
                        r->range ? " in that range" : "", r->pattern ? "list counters" : "stat"));
    return VEC_PUSH(s->query->pool, own->values[s->side_being_read],
                    cell_is_null(value) ? 0 : number_in(&r->metric, value));
}

static bool take_run(const plan *asked, const whole_run *run)
{
    check_state *s = asked->state;
    pool *p = s->query->pool;
    for (rule_state *own = s->rules.items; own < s->rules.items + s->rules.count; own++)
        if ((s->side_being_read == SIDE_NEW || own->rule->relative) && !measure(s, own, run))
            return false;
    for (size_t i = 0; i * TOPICS < asked->question_count; i++)
        if (!suspects_add(&s->suspects.items[i], s->side_being_read, run->answers + i * TOPICS))
            return false;
    run_source named;
    return s->side_being_read == SIDE_BASE ||
           (run_source_init(&named, s->query, run) && VEC_PUSH(p, s->sources, named));
}

static bool count_unmatched_flags(const plan *asked, const file_answers *answered)
{
    check_state *s = asked->state;
    s->new_files++;
    for (size_t i = 0; i < answered->unmatched_flags.count; i++) {
        const uint32_t id =
            dict_add_str(&s->unmatched_flags, str_of(answered->unmatched_flags.items[i]));
        if (id == NO_ID || !VEC_COVER(s->query->pool, s->unmatched_files, id))
            return false;
        s->unmatched_files.items[id]++;
    }
    return true;
}

static bool measured_anything(check_state *s)
{
    for (uint32_t id = 0; id < s->unmatched_files.count; id++)
        if (s->unmatched_files.items[id] >= s->new_files)
            return job_fail(
                &s->query->job, FAIL_USAGE,
                "%s matches nothing in any new run, so nothing would be measured (top --by "
                "event,category shows what there is)",
                dict_str(&s->unmatched_flags, id).ptr);
    return true;
}

static bool read_sides(check_state *s)
{
    query *q = s->query;
    plan asked = {.query = q,
                  .questions = s->questions.items,
                  .question_count = s->questions.count,
                  .finds_unmatched_flags = true,
                  .state = s};
    const bool needs_base = s->base_question_count > 0;
    run_side *base = &s->sides[SIDE_BASE], *later = &s->sides[SIDE_NEW];
    grouping_choice grouping = {0};
    input_list files = {0}, base_files = {0};
    if (!query_list_inputs(q, 1, &files) ||
        (needs_base && !(inputs_add(q->pool, &base_files, q->options.base) &&
                         sides_are_apart(q, &base_files, &files))) ||
        !runs_read(&asked, &files, (run_callbacks){count_unmatched_flags, take_run}, &grouping,
                   later) ||
        !measured_anything(s))
        return false;
    q->result.runs = later->census;
    s->side_being_read = SIDE_BASE;
    asked.question_count = s->base_question_count;
    asked.finds_unmatched_flags = false;
    asked.is_of_base = true;
    return !needs_base ||
           (runs_read(&asked, &base_files, (run_callbacks){.take_run = take_run}, &grouping,
                      base) &&
            sides_are_comparable(q, base, later) && sides_count_files(q, base, later));
}

/* Explaining */

/* The run nearest to the median among those at or above it. */
static const run_source *typical_run(const check_state *s, const double *by_run, double median)
{
    size_t best = 0;
    for (size_t i = 1; i < s->sources.count; i++)
        if (by_run[best] < median ? by_run[i] > by_run[best]
                                  : by_run[i] >= median && by_run[i] < by_run[best])
            best = i;
    return &s->sources.items[best];
}

/* Judging */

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
};

static cell amount_cell(const rule *r, double amount)
{
    return isnan(amount) ? NULL_CELL
                         : cell_real(r->metric.type == COLUMN_TIME ? amount / US : amount);
}

/* A build is seldom repeated, so a few of them are judged by the limit alone. */
static judging how_to_judge(const check_state *s)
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

static bool can_judge(check_state *s, const rule_state *own)
{
    const size_t runs = own->values[SIDE_NEW].count, base_runs = own->values[SIDE_BASE].count;
    if (!own->recorded[SIDE_NEW] && !own->recorded[SIDE_BASE])
        return fail_rule(s, own->rule, "no function or slice matches that in any run");
    return !rule_needs_significance(own->rule) || how_to_judge(s) == JUDGE_WITHOUT_TEST ||
           min_size(runs, base_runs) >= FEWEST_RUNS_TO_TEST ||
           fail_rule(s, own->rule,
                     pool_printf(s->query->pool,
                                 "telling a change in time from noise takes at least %d runs a "
                                 "side, but there are %zu new and %zu in the base",
                                 FEWEST_RUNS_TO_TEST, runs, base_runs));
}

static bool judge(check_state *s, rule_state *own)
{
    query *q = s->query;
    const rule *r = own->rule;
    measurements *runs = &own->values[SIDE_NEW], *base = &own->values[SIDE_BASE];
    double *by_run = POOL_ARRAY(q->pool, double, runs->count);
    if (!by_run || !can_judge(s, own))
        return false;
    memcpy(by_run, runs->items, runs->count * sizeof *by_run);
    judgement j = rule_judge(q->pool, r, runs, base, how_to_judge(s));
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
    const topic cause = suspects_find(&s->suspects.items[own->range_index], r, suspicion_of(r, &j),
                                      s->found_suspects);
    const cell evidence =
        j.verdict != VERDICT_PASS || table_row_count(s->found_suspects) > known
            ? cell_text(evidence_command(q, r, cause, typical_run(s, by_run, j.value)))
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
    };
    return table_add(q->result.rows, row);
}

static bool run_check(query *q)
{
    const options *o = &q->options;
    if (o->inputs.count < (o->files_from ? 1 : 2))
        return job_fail(&q->job, FAIL_USAGE,
                        "name a budget, then the runs to hold to it (see: hotspan check --help)");
    check_state s = {.query = q,
                     .side_being_read = SIDE_NEW,
                     .budget_path = o->inputs.items[0],
                     .unmatched_flags.pool = q->pool};
    q->result.title = s.budget_path;
    q->result.rows = table_create(&q->job, columns, COUNT_OF(columns), NULL);
    s.found_suspects = suspects_table(&q->job);
    bool ok = q->result.rows && s.found_suspects && make_plan(&s) && read_sides(&s);
    for (size_t i = 0; ok && i < s.rules.count; i++)
        ok = judge(&s, &s.rules.items[i]);
    const bool mixes_series = s.sides[SIDE_BASE].mixes_series || s.sides[SIDE_NEW].mixes_series;
    if (ok && mixes_series && s.has_odd_runs)
        ok = query_warn(q, WARN_NOT_REPEATS, NULL, NULL, 1, NO_OFFSET);
    return ok && sides_end_alike(q, &s.sides[SIDE_BASE], &s.sides[SIDE_NEW]) &&
           (!s.has_unsure_rule || sides_allow_unsure(q, &s.sides[SIDE_BASE], &s.sides[SIDE_NEW])) &&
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
    .more_help = "A budget has a rule to a line, on the metrics of stat. A section is a range:\n"
                 "  long_tasks <= 3\n"
                 "  self(^tokenize$) <= 150ms\n"
                 "  max(jsHeapSizeUsed) <= 100MB\n"
                 "  [app/willOpen..app/didOpen]\n"
                 "  wall <= base +10% +20ms\n"
                 "  wall >= base -50%\n"
                 "  warn gc <= base +25%\n",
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
