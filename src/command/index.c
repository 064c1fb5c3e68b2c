/* index: reads each file once, so that later questions need not. */
#include "command/commands.h"
#include "command/cut/surroundings.h"
#include "command/report/report.h"
#include "query/range_names.h"

static const column columns[] = {
    PATH_COLUMN,
    {"index", COLUMN_TEXT},
    {"index_bytes", COLUMN_BYTES},
};

static bool add_row(const plan *asked, const file_answers *answered)
{
    return table_add(asked->query->result.rows,
                     (cell[]){cell_text(str_of(answered->path)),
                              cell_text(str_of(answered->index_path)),
                              cell_number((int64_t)answered->index_bytes)});
}

static bool refuse_flags(query *q)
{
    const options *o = &q->options;
    for (const flag *f = flags; f->name; f++)
        if (f->is_selector && options_has(o, f->name))
            return job_fail(&q->job, FAIL_USAGE,
                            "index does not take --%s: an index is of the whole file, and each "
                            "question has its own selectors",
                            f->name);
    return !o->no_index || job_fail(&q->job, FAIL_USAGE, "index does not take --no-index");
}

static bool create_rows(query *q)
{
    row_choice choice;
    const table model = {.columns = (column *)columns, .column_count = COUNT_OF(columns)};
    return query_row_choice(q, &model, NULL, NULL, &choice) &&
           (q->result.rows = table_create(&q->job, columns, COUNT_OF(columns), &choice));
}

static bool run_index(query *q)
{
    plan asked = {.query = q, .gather = add_row, .writes_index = true};
    if (!refuse_flags(q) || !create_rows(q))
        return false;
    /* The answers are those for a command line without flags. */
    options plain;
    options_init(&plain, q->pool);
    q->options.analysis = plain.analysis;
    summed_question summed[REPORT_QUESTIONS];
    report_ask(&plain, NULL, summed);
    /* Of what only a page shows, `view` starts with the list of tasks. */
    for (size_t i = REPORT_HTML_TOP; i < REPORT_QUESTIONS; i++)
        summed[i].is_skipped |= i != REPORT_HTML_TASKS;
    question timed[LISTS_OF_RANGES + 1];
    for (size_t i = 0; i < COUNT_OF(timed); i++)
        timed[i] = (question){i ? lists_of_ranges[i - 1] : &shown_waits, &plain.analysis,
                              .only_for_times = true};
    asked.timed = timed;
    asked.timed_count = COUNT_OF(timed);
    q->result.title = "indexes";
    return plan_ask_summed(&asked, summed, REPORT_QUESTIONS) && plan_run_on_inputs(&asked);
}

const command index_command = {
    .name = "index",
    .usage = "[--index-dir DIR] FILE...",
    .summary = "read a large file once, so that further questions are answered at once",
    .examples = "hotspan index huge.json\n"
                "hotspan index --index-dir ~/.cache/hotspan traces/\n",
    .more_help = "It writes FILE.hotspan, which every command then uses. Output stays the same.\n",
    .run = run_index,
};
