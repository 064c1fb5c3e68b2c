#include "command/check/measure.h"

#include "analysis/tasks/tasks.h"
#include "command/check/logged_steps.h"
#include "query/ninja_logs.h"
#include "query/unused_flags.h"
#include "runs/sides.h"

bool fail_rule(const measured_runs *m, const rule *r, const char *cause)
{
    return cause && job_fail(&m->query->job, FAIL_USAGE, "%s:%zu: %s: %s", m->budget_path, r->line,
                             r->text, cause);
}

/* Planning */

static bool ask_about(measured_runs *m, rule_state *own)
{
    pool *p = m->query->pool;
    const rule *r = own->rule;
    while (own->scope < m->scopes.count && (m->scopes.items[own->scope].range != r->range ||
                                            m->scopes.items[own->scope].section != r->section))
        own->scope++;
    const scope added = {r->range, r->section, m->questions.count, {.pool = p}, {.pool = p}};
    return (own->scope < m->scopes.count ||
            (VEC_PUSH(p, m->scopes, added) &&
             ask_about_topics(&m->questions, m->query, r->range, r->section))) &&
           suspects_expect(&m->scopes.items[own->scope].suspects, r);
}

static void warn_of_what_no_rule_uses(measured_runs *m, const range_spec *outside_sections)
{
    query *q = m->query;
    bool uses_range = false;
    for (size_t i = 0; i < m->rules.count; i++)
        uses_range |= m->rules.items[i].rule->range == outside_sections;
    if (outside_sections && !uses_range)
        warn_of_unused_flag(q, "range", "every rule is in a section");
    if (q->options.base && m->base_scope_count == 0)
        warn_of_unused_flag(q, "base", "no rule compares with 'base'");
    if (q->options.base_maps && m->base_scope_count == 0)
        warn_of_unused_flag(q, "base-maps", "no rule compares with 'base'");
    if (q->options.name)
        warn_of_unused_flag(q, "name", "check shows every rule");
    if (q->options.analysis.min != UNKNOWN)
        warn_of_unused_flag(q, "min", "check shows every rule");
}

static bool make_plan(measured_runs *m)
{
    query *q = m->query;
    options *o = &q->options;
    const range_spec *outside_sections;
    budget rules = {0};
    if (!query_single_range(q, &outside_sections) || !budget_read(&rules, o, m->budget_path))
        return false;
    for (rule *r = rules.items; r < rules.items + rules.count; r++) {
        rule_state own = {.rule = r, .longest.longest = UNKNOWN};
        r->range = r->range ? r->range : outside_sections;
        if (r->relative && !o->base)
            return fail_rule(m, r, "name the runs to compare with: --base PATH");
        if ((r->relative && !ask_about(m, &own)) || !VEC_PUSH(q->pool, m->rules, own))
            return false;
    }
    m->base_scope_count = m->scopes.count;
    m->base_question_count = m->questions.count;
    warn_of_what_no_rule_uses(m, outside_sections);
    for (size_t i = 0; i < m->rules.count; i++)
        if (!ask_about(m, &m->rules.items[i]))
            return false;
    return true;
}

/* Reading */

static bool section_matched(const scope *within, const whole_run *run, const char *what)
{
    bool found = false;
    table_cursor c = table_open(run->answers[within->first_question + ABOUT_MATCHES]);
    for (const cell *row; (row = table_next(&c));)
        found |= str_is(text_of(row[0]), what);
    return found;
}

static bool has_conditions(const scope *within)
{
    return within->section && within->section->own.selectors.conditions.count;
}

/* For a rule with an expression. */
static const custom_metric *metric_of(const measured_runs *m, const rule *r)
{
    return &m->query->options.analysis.metrics.items[r->metric_index - STAT_COLUMNS];
}

static bool take_percentile(measured_runs *m, rule_state *own, const plan *asked,
                            const whole_run *run, cell *value)
{
    percentile found;
    if (!percentile_find(m->query->pool, asked, run->answers,
                         m->scopes.items[own->scope].first_question + ABOUT_METRICS,
                         metric_of(m, own->rule), &found))
        return false;
    if (m->side_being_read == SIDE_NEW && found.longest > own->longest.longest)
        own->longest = found;
    *value = cell_number(found.value);
    return true;
}

static table *steps_in(const scope *within, const whole_run *run)
{
    return run->answers[within->first_question + ABOUT_STEPS];
}

static bool asks_for_names(const selectors *own)
{
    bool found = false;
    for (size_t i = 0; i < own->conditions.count; i++)
        found |= own->conditions.items[i].key == TESTS_NAME &&
                 own->conditions.items[i].test != IS_UNLIKE;
    return found;
}

/* The steps are those that meet the section's conditions. Only a name can mean one. */
static bool has_only_steps(const scope *within, const whole_run *run)
{
    return within->section && asks_for_names(&within->section->own.selectors) &&
           !section_matched(within, run, MATCHED_SLICES) && table_row_count(steps_in(within, run));
}

static bool take_steps(measured_runs *m, rule_state *own, const whole_run *run, cell *value)
{
    const rule *r = own->rule;
    table *steps = steps_in(&m->scopes.items[own->scope], run);
    const cell found = measure_steps(steps, r, r->pattern ? metric_of(m, r)->percent : 0);
    if (cell_is_null(found))
        return !job_failed(&m->query->job);
    *value = found;
    own->is_of_steps = true;
    return !steps->dropped.count ||
           fail_rule(m, r, "the summary has only some of the build's steps; check the log itself");
}

static bool measure(measured_runs *m, rule_state *own, const plan *asked, const whole_run *run)
{
    pool *p = m->query->pool;
    const side from = m->side_being_read;
    rule *r = own->rule;
    const scope *within = &m->scopes.items[own->scope];
    const char *misfit = rule_take_unit(r, p, m->query->result.is_in_bytes);
    if (misfit)
        return fail_rule(m, r, misfit);
    const char *chosen = r->section && r->section->all.tracks.count ? "track" : "thread";
    if (r->section && !section_matched(within, run, MATCHED_THREADS))
        return fail_rule(m, r,
                         pool_printf(p, "%s has no %s for [%s] (list %ss shows what it has)",
                                     run->name, chosen, r->section->text, chosen));
    const cell *row = table_first_row(run->answers[within->first_question + ABOUT_METRICS]);
    cell value = row ? row[r->metric_index] : NULL_CELL;
    if (rule_is_of_percentile(r) && !take_percentile(m, own, asked, run, &value))
        return false;
    if (r->metric_index == STAT_BUSY && has_conditions(within) &&
        !section_matched(within, run, MATCHED_SLICES))
        value = cell_number(0);
    own->is_of_traces |= r->pattern && !cell_is_null(value);
    if ((r->pattern ? cell_is_null(value) : has_only_steps(within, run)) &&
        !take_steps(m, own, run, &value))
        return false;
    if (r->pattern && r->kind == METRIC_TOTAL &&
        !VEC_PUSH(p, own->unseen[from],
                  (double)total_may_lack(asked, run->answers,
                                         within->first_question + ABOUT_METRICS, metric_of(m, r))))
        return false;
    own->recorded[from] |= !cell_is_null(value);
    if (cell_is_null(value) && rule_is_of_percentile(r))
        own->lacking[from] = pool_copy(p, str_of(run->name));
    else if (cell_is_null(value) && !rule_takes_null_as_zero(r))
        return fail_rule(m, r,
                         pool_printf(p, "%s did not record %.*s%s (%s shows what it has)",
                                     run->name, STR_ARG(column_title(&r->metric)),
                                     r->range ? " in that range" : "",
                                     r->pattern ? "list counters" : "stat"));
    return VEC_PUSH(p, own->values[from], cell_is_null(value) ? 0 : number_in(&r->metric, value));
}

static bool note_matches(scope *within, const whole_run *run)
{
    table_cursor c = table_open(run->answers[within->first_question + ABOUT_MATCHES]);
    for (const cell *row; (row = table_next(&c));)
        dict_add_str(&within->matched, text_of(row[0]));
    if (has_only_steps(within, run))
        dict_add_str(&within->matched, STR(MATCHED_SLICES));
    return !job_failed(pool_job(within->matched.pool));
}

static bool note_longest_task(scope *within, const whole_run *run)
{
    table *tasks = run->answers[within->first_question + ABOUT_LONGEST_TASKS];
    const cell *task = table_first_row(tasks);
    const int64_t dur = task ? role_number(tasks, task, ROLE_DURATION) : 0,
                  cpu = task ? task[TASK_CPU].number : UNKNOWN;
    return VEC_PUSH(within->matched.pool, within->off_cpu,
                    cpu < 0 || cpu >= dur ? 0 : (int)(100 * (double)(dur - cpu) / (double)dur));
}

static bool take_run(const plan *asked, const whole_run *run)
{
    measured_runs *m = asked->state;
    const bool is_new = m->side_being_read == SIDE_NEW;
    m->has_summary[m->side_being_read] |= run->summary_path != NULL;
    for (rule_state *own = m->rules.items; own < m->rules.items + m->rules.count; own++)
        if ((is_new || own->rule->relative) && !measure(m, own, asked, run))
            return false;
    for (size_t i = 0; i < (is_new ? m->scopes.count : m->base_scope_count); i++) {
        scope *own = &m->scopes.items[i];
        if (!suspects_add(&own->suspects, m->side_being_read,
                          asked->questions + own->first_question,
                          run->answers + own->first_question) ||
            (is_new && own->section && !note_matches(own, run)) ||
            (is_new && !note_longest_task(own, run)))
            return false;
    }
    run_source named;
    return !is_new ||
           (run_source_init(&named, m->query, run) && VEC_PUSH(m->query->pool, m->sources, named));
}

static bool take_file(const plan *asked, const file_answers *answered)
{
    measured_runs *m = asked->state;
    if (m->side_being_read == SIDE_BASE)
        return true;
    flag_tally *tally = is_of_log(answered) ? &m->of_logs : &m->of_traces;
    tally->files++;
    for (size_t i = 0; i < answered->unmatched_flags.count; i++) {
        const uint32_t id =
            dict_add_str(&m->unmatched_flags, str_of(answered->unmatched_flags.items[i]));
        if (id == NO_ID || !VEC_COVER(m->query->pool, tally->unmatched, id))
            return false;
        tally->unmatched.items[id]++;
    }
    return true;
}

/* Beside traces, the steps of a log are not measured. */
static bool measured_anything(measured_runs *m)
{
    const flag_tally *tally = m->of_traces.files ? &m->of_traces : &m->of_logs;
    for (uint32_t id = 0; id < tally->unmatched.count; id++)
        if (tally->unmatched.items[id] >= tally->files)
            return job_fail(
                &m->query->job, FAIL_USAGE,
                "%s matches nothing in any new run, so nothing would be measured (top --by "
                "event,category shows what there is)",
                dict_str(&m->unmatched_flags, id).ptr);
    return true;
}

static bool read_side(measured_runs *m, side which, const input_list *files,
                      grouping_choice *grouping)
{
    plan asked = {.query = m->query,
                  .questions = m->questions.items,
                  .question_count = which == SIDE_NEW ? m->questions.count : m->base_question_count,
                  .finds_unmatched_flags = which == SIDE_NEW,
                  .is_of_base = which == SIDE_BASE,
                  .state = m};
    m->side_being_read = which;
    return percentiles_ask(&asked) && runs_read(&asked, files, (run_callbacks){take_file, take_run},
                                                grouping, &m->sides[which]);
}

/* Without the freed objects, a profile is many times smaller. */
static bool heap_profiles_are_alike(measured_runs *m)
{
    return !m->sides[SIDE_NEW].may_lack_freed || m->sides[SIDE_BASE].may_lack_freed ||
           query_warn(m->query, WARN_UNLIKE_HEAPS, NULL, NULL, 1, NO_OFFSET);
}

/* Against a base, unlike sides are a loss. A fixed limit has nothing to show that it measures less
 * than it was meant for. */
static bool warn_of_what_absolute_limits_miss(measured_runs *m)
{
    const run_side *later = &m->sides[SIDE_NEW];
    bool has_any = false;
    for (size_t i = 0; i < m->rules.count; i++)
        has_any |= !m->rules.items[i].rule->relative;
    return !has_any || (side_warn_if_incremental(m->query, later, NULL) &&
                        (!later->may_lack_freed ||
                         query_warn(m->query, WARN_MAY_LACK_FREED, NULL, NULL, 1, NO_OFFSET)));
}

bool measure_runs(measured_runs *m)
{
    query *q = m->query;
    run_side *base = &m->sides[SIDE_BASE], *later = &m->sides[SIDE_NEW];
    grouping_choice grouping = {0};
    input_list files = {0}, base_files = {0};
    m->unmatched_flags.pool = q->pool;
    if (!make_plan(m) || !query_list_inputs(q, 1, &files) ||
        (m->base_scope_count && !(inputs_add(q->pool, &base_files, q->options.base) &&
                                  sides_are_apart(q, &base_files, &files))) ||
        !read_side(m, SIDE_NEW, &files, &grouping) || !measured_anything(m))
        return false;
    q->result.runs = later->census;
    if (!warn_of_what_absolute_limits_miss(m))
        return false;
    return m->base_scope_count == 0 ||
           (read_side(m, SIDE_BASE, &base_files, &grouping) &&
            sides_are_comparable(q, base, later) && sides_count_files(q, base, later) &&
            heap_profiles_are_alike(m));
}

/* Whether anything was measured */

static bool ever_matched(const scope *within, const char *what)
{
    return dict_find(&within->matched, (dict_key){.a = str_of(what)}) != NO_ID;
}

static bool leaves_nothing(const scope *within)
{
    return has_conditions(within) && !ever_matched(within, MATCHED_SLICES) &&
           !ever_matched(within, MATCHED_SPANS);
}

/* Why the rule's section gave it nothing to measure, or NULL. */
static const char *fault_of_section(pool *p, const scope *within, const rule *r)
{
    string_list own_flags = {0};
    if (!section_list_flags(p, r->section, &own_flags))
        return NULL;
    for (size_t i = 0; i < own_flags.count; i++)
        if (!ever_matched(within, own_flags.items[i]))
            return pool_printf(p, "its section's %s matches nothing in any new run",
                               own_flags.items[i]);
    if (leaves_nothing(within) && !rule_has_limit_of_zero(r))
        return pool_printf(p,
                           "[%s] leaves nothing in any new run; only a limit of 0 may be kept by "
                           "nothing (top --by event shows what there is)",
                           r->section->text);
    if (leaves_nothing(within))
        return ever_matched(within, MATCHED_ANY_RECORDS)
                   ? NULL
                   : "the new runs have no slices or spans that its section's --where could match";
    const bool is_blind_to_spans = !rule_is_of_percentile(r) && r->metric_index != STAT_WALL;
    return has_conditions(within) && !ever_matched(within, MATCHED_SLICES) && is_blind_to_spans
               ? "its section leaves only spans, which add nothing to that metric; use p100(.), or "
                 "name them as a range"
               : NULL;
}

bool rule_was_measured(const measured_runs *m, rule_state *own)
{
    pool *p = m->query->pool;
    const rule *r = own->rule;
    const scope *within = &m->scopes.items[own->scope];
    const char *fault = r->section ? fault_of_section(p, within, r) : NULL;
    if (!fault && own->is_of_steps && own->is_of_traces)
        fault = "it matches slices in some runs, and only steps of Ninja's log in others";
    if (!fault && r->relative)
        fault = sides_refuse_metric(&m->sides[SIDE_BASE], &m->sides[SIDE_NEW],
                                    rule_is_of_whole_wall(r));
    if (fault || job_failed(pool_job(p)))
        return fail_rule(m, r, fault);
    own->recorded[SIDE_NEW] |= leaves_nothing(within);
    if (!own->recorded[SIDE_NEW] && !own->recorded[SIDE_BASE])
        return fail_rule(m, r,
                         rule_is_of_percentile(r) ? "no slice or span matches that in any run"
                                                  : "no function or slice matches that in any run");
    for (side s = SIDE_BASE; s < SIDES; s++)
        if (own->recorded[s] && own->lacking[s] && !leaves_nothing(within))
            return fail_rule(m, r,
                             pool_printf(p,
                                         "no slice or span matches that in %s, unlike the others",
                                         own->lacking[s]));
    return true;
}
