/* stat: one row of metrics for each file, or with --runs for each run, and for each range. */
#include "analysis/occurrences.h"
#include "analysis/registry.h"
#include "combine/distribution.h"
#include "command/check/budget.h"
#include "command/commands.h"
#include "command/stat/layouts.h"
#include "query/percentiles.h"
#include "runs/runs.h"
#include "summary/summary.h"
#include "table/weights.h"

enum { ASK_METRICS, ASK_OCCURRENCES, MOST_ASKED };

typedef struct {
    table *rows;
    distribution distribution;
    size_t asked_of_each; /* how many questions each range has */
} stat_state;

static bool add_rows(const plan *asked, table *const *answers)
{
    stat_state *state = asked->state;
    for (size_t i = 0; i < state->distribution.range_count; i++) {
        const cell *row =
            metrics_with_percentiles(asked, answers, i * state->asked_of_each + ASK_METRICS);
        if (!row || !table_add(state->rows, row) || !distribution_add(&state->distribution, i, row))
            return false;
    }
    return true;
}

static bool take_file(const plan *asked, const file_answers *answered)
{
    return add_rows(asked, answered->answers);
}

static bool take_run(const plan *asked, const whole_run *run)
{
    return add_rows(asked, run->answers);
}

static bool read_inputs(query *q, stat_state *state)
{
    const options *o = &q->options;
    const size_t count = state->distribution.range_count * state->asked_of_each;
    question *questions = POOL_ARRAY(q->pool, question, count);
    if (!questions)
        return false;
    for (size_t i = 0; i < count; i++)
        questions[i] = (question){
            i % state->asked_of_each == ASK_METRICS ? &stat_row : &occurrence_lengths, &o->analysis,
            o->ranges.count ? o->ranges.items[i / state->asked_of_each] : NULL};
    plan asked = {.query = q,
                  .questions = questions,
                  .question_count = count,
                  .measures_runs = true,
                  .gather = take_file,
                  .state = state};
    if (!percentiles_ask(&asked))
        return false;
    if (o->runs == RUNS_UNSAID)
        return plan_run_on_inputs(&asked);
    input_list files = {0};
    run_side side;
    if (!query_list_inputs(q, 0, &files) ||
        !runs_read(&asked, &files, (run_callbacks){.take_run = take_run}, &(grouping_choice){0},
                   &side))
        return false;
    q->result.runs = side.census;
    return true;
}

static bool choose_metrics(query *q)
{
    named_metrics *named = POOL_NEW(q->pool, named_metrics);
    q->result.for_layouts = named;
    for (size_t i = 0; named && i < q->options.metric_names.count; i++) {
        const char *name = q->options.metric_names.items[i];
        rule found = {0};
        if (strchr(name, '('))
            continue;
        if (!budget_parse_metric(&q->options, name, &found))
            return false;
        named->columns |= UINT64_C(1) << found.metric_index;
    }
    return named != NULL;
}

static bool run_stat(query *q)
{
    const options *o = &q->options;
    const size_t range_count = max_size(o->ranges.count, 1);
    const bool grouped = o->runs != RUNS_UNSAID;
    question all = {&stat_row, &o->analysis};
    if (!choose_metrics(q) || !query_choose_rows(q, o, &all))
        return false;
    all.choice.keep_heaviest = false;
    stat_state state = {.rows = question_table(&q->job, &all, &all.choice),
                        .asked_of_each = grouped ? MOST_ASKED : 1};
    if (!state.rows || !distribution_init(&state.distribution, state.rows, range_count) ||
        !read_inputs(q, &state))
        return false;
    q->result.rows = state.rows;
    if (q->result.is_in_bytes)
        table_weigh_in_bytes(state.rows);
    if (state.distribution.row_count > range_count &&
        !(query_add_section(q, (section){STAT_SECTION_SPREAD, "spread",
                                         distribution_summary(&state.distribution)}) &&
          query_add_section(q, (section){STAT_SECTION_OUTLIERS, "outliers",
                                         distribution_outliers(&state.distribution)})))
        return false;
    return !grouped || runs_add_section(q);
}

const command stat_command = {
    .name = "stat",
    .usage = "[-m METRIC]... FILE...",
    .summary = "one row of metrics for each file and range",
    .examples = "hotspan stat trace.json.gz\n"
                "hotspan stat -r shop/priceCart -r task@max trace.json.gz\n"
                "hotspan stat -m 'self(^parse)' -f csv runs/\n"
                "hotspan stat -m 'max(jsHeapSizeUsed)' -m 'growth(nodes)' trace.json.gz\n"
                "hotspan stat -m busy -m 'p95(^Layout$)' runs/\n"
                "hotspan stat --runs folder runs/\n",
    .own_flags = TAKES_SORT | TAKES_METRIC | TAKES_RUNS,
    .names_any_metric = true,
    .run = run_stat,
    .in_library = true,
    .gather_summary = summary_gather,
    .layouts = {[FORMAT_TEXT] = {put_stat_text}},
};
