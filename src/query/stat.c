/* stat: one row of metrics for each file and range. */
#include "analysis/registry.h"
#include "query/reading.h"
#include "query/spread.h"

typedef struct {
    table *rows;
    spread spread;
} stat_state;

static bool gather_stat(const request *asked, const recording *answered)
{
    stat_state *state = asked->state;
    for (size_t i = 0; i < asked->question_count; i++) {
        const cell *row = table_first_row(answered->answers[i]);
        if (!row || !table_add(state->rows, row) || !spread_add(&state->spread, i, row))
            return false;
    }
    return true;
}

static bool run_stat(query *q)
{
    const options *o = &q->options;
    const size_t count = max_size(o->ranges.count, 1);
    question *questions = POOL_ARRAY(q->pool, question, count);
    row_choice choice;
    if (!questions || !query_choose_rows(q, &stat_row, &choice))
        return false;
    choice.keep_heaviest = false;
    for (size_t i = 0; i < count; i++)
        questions[i] =
            (question){.analysis = &stat_row, .range = o->ranges.count ? o->ranges.items[i] : NULL};
    stat_state state = {.rows = analysis_table(&q->job, &stat_row, &o->analysis, &choice)};
    if (!state.rows || !spread_init(&state.spread, state.rows, count) ||
        !request_run_on_inputs(&(request){.query = q,
                                          .questions = questions,
                                          .question_count = count,
                                          .gather = gather_stat,
                                          .state = &state}))
        return false;
    q->result.rows = state.rows;
    return table_row_count(q->result.inputs) == 1 ||
           (query_add_section(q, "spread", spread_summary(&state.spread)) &&
            query_add_section(q, "outliers", spread_outliers(&state.spread)));
}

const command stat_command = {
    .name = "stat",
    .usage = "[-m METRIC]... FILE...",
    .summary = "one row of metrics for each file and range",
    .examples = "hotspan stat trace.json.gz\n"
                "hotspan stat -r shop/priceCart -r task@max trace.json.gz\n"
                "hotspan stat -m 'self(^parse)' -f csv runs/\n",
    .run = run_stat,
};
