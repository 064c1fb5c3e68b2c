/* The commands that make one table: top, tree and list. */
#include "command/commands.h"
#include "query/asking.h"
#include "query/unused_flags.h"
#include "summary/summary.h"

/* The events of a whole file are as large as the file, so they should not wait on disk. They need
 * not if nothing comes before them, and nothing could still change their order or refuse them. */
static bool rows_can_go_straight_out(const query *q, const question *asked)
{
    const options *o = &q->options;
    return asked->analysis == &list_events && o->for_lines && !asked->choice.sort &&
           !asked->choice.limit && !o->strict && !asked->range && !o->selectors.focus &&
           !o->selectors.ignore;
}

static bool run_one(query *q, bool (*ask)(query *q, const options *o, total *out))
{
    total only;
    if (!ask(q, &q->options, &only))
        return false;
    const analysis *a = only.question.analysis;
    if (a->is_series && options_has(&q->options, "bucket"))
        q->options.analysis.timeline_buckets = 0;
    json_rows lines;
    const row_taker taker = json_lines_taker(&lines);
    if (rows_can_go_straight_out(q, &only.question)) {
        const table empty = {.columns = (column *)a->columns, .column_count = a->column_count};
        only.question.taker = json_rows_init(&lines, q->out, &empty, q->pool) ? &taker : NULL;
    }
    if (!totals_run((plan){.query = q, .all_threads = question_takes_all_threads(&only.question)},
                    NULL, &only, 1))
        return false;
    if (q->options.sort && table_column(only.rows, only.question.choice.sort) < 0)
        warn_of_unused_flag(q, "sort", "without samples, the rows have no such column");
    q->result.rows = only.rows;
    q->result.subject = question_subject(&only.used);
    q->result.nothing_found = question_recorded_by(&only.used);
    return warn_of_unused_grouping(q, &only.used);
}

static bool run_top(query *q)
{
    return run_one(q, total_of_top);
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
    return run_one(q, total_of_tree);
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
    return run_one(q, total_of_list);
}

const command list_command = {
    .name = "list",
    .usage = "KIND [--sort COLUMN] FILE...",
    .summary = "tasks, inputs, marks, threads and more, in time order",
    .examples = "hotspan list threads trace.json.gz\n"
                "hotspan list tasks trace.json.gz\n"
                "hotspan list gc --min 5ms --sort dur trace.json.gz\n"
                "hotspan list events --name '^Layout$' -f jsonl trace.json.gz\n",
    .own_flags = TAKES_SORT,
    .takes_kind = true,
    .run = run_list,
    .in_library = true,
};
