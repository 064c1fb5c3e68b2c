/* The commands that make one table: top, tree and list. */
#include "command/commands.h"
#include "query/asking.h"
#include "query/recording_advice.h"
#include "query/unused_flags.h"
#include "summary/summary.h"

/* A list can be as large as its file, so it should not wait on disk. It need not if the format
 * allows that, and --strict cannot refuse it in the end. */
static bool offer_writer(query *q, question *asked, row_writer *writer)
{
    if (!q->row_format || q->options.strict || asked->analysis->combine != COMBINE_APPEND)
        return true;
    table *empty = question_table(&q->job, asked, NULL);
    table_drop_text_only_columns(empty);
    asked->sink = &writer->sink;
    return empty && row_writer_init(writer, q->pool, q->out, q->row_format, empty, NULL);
}

static bool run_one(query *q, bool (*ask)(query *q, const options *o, summed_question *out))
{
    summed_question only;
    if (!ask(q, &q->options, &only))
        return false;
    const analysis *a = only.question.analysis;
    if (a->is_series && options_has(&q->options, "bucket"))
        q->options.analysis.timeline_buckets = 0;
    row_writer writer = {0};
    if (!offer_writer(q, &only.question, &writer) ||
        !sum_over_files(
            (plan){.query = q, .all_threads = question_takes_all_threads(&only.question)}, NULL,
            &only, 1))
        return false;
    if (q->options.sort && table_column(only.rows, only.question.choice.sort) < 0)
        warn_of_unused_flag(q, "sort", "without samples, the rows have no such column");
    q->result.rows = writer.written ? NULL : only.rows;
    q->result.title = question_title(&only.used);
    /* It is then the range or the selectors that leave nothing. */
    const bool is_recorded = only.had_samples && only.used.analysis->needs == NEED_SAMPLES;
    q->result.nothing_found = is_recorded ? NULL : recording_advice(q, &only.used);
    return warn_of_unused_grouping(q, &only.used);
}

static bool run_top(query *q)
{
    return run_one(q, summed_top);
}

const command top_command = {
    .name = "top",
    .usage = "[--by KEY] [--sort COLUMN] FILE...",
    .summary = "where the time went, ranked",
    .examples = "hotspan top app.cpuprofile\n"
                "hotspan top --by package --sort total app.cpuprofile\n"
                "hotspan top --native -r task@max trace.json.gz\n"
                "hotspan top --by event -t all trace.json.gz\n"
                "hotspan top --by arg:detail build/\n"
                "hotspan top --where 'name=Instantiate*' --by arg:detail --fold build/\n"
                "hotspan top --where 'dur>1ms' --by thread,event --percentiles trace.json.gz\n",
    .own_flags = TAKES_BY | TAKES_SORT | TAKES_NATIVE | TAKES_FOLD | TAKES_PERCENTILES,
    .run = run_top,
    .in_library = true,
    .gather_summary = summary_gather,
};

static bool run_tree(query *q)
{
    return run_one(q, summed_tree);
}

const command tree_command = {
    .name = "tree",
    .usage = "[--by KEY] [--callers] FILE...",
    .summary = "the call tree, top-down or bottom-up, heaviest first",
    .examples = "hotspan tree app.cpuprofile --hide '^node:'\n"
                "hotspan tree trace.json.gz -r task@max\n"
                "hotspan tree --callers --focus '^parse' app.cpuprofile\n"
                "hotspan tree --where name=Source --by arg:detail build/main.json\n",
    .own_flags = TAKES_BY | TAKES_CALLERS | TAKES_NATIVE | TAKES_FOLD,
    .run = run_tree,
    .in_library = true,
};

static bool run_list(query *q)
{
    return run_one(q, summed_list);
}

const command list_command = {
    .name = "list",
    .usage = "KIND [--sort COLUMN] FILE...",
    .summary = "tasks, inputs, marks, threads and more, with a row for each",
    .examples = "hotspan list threads trace.json.gz\n"
                "hotspan list tasks trace.json.gz\n"
                "hotspan list gc --min 5ms --sort dur trace.json.gz\n"
                "hotspan list events --name '^Layout$' -f jsonl trace.json.gz\n",
    .own_flags = TAKES_SORT,
    .takes_kind = true,
    .run = run_list,
    .in_library = true,
};
