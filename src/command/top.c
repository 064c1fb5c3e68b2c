/* The commands that make one table: top, tree and list. */
#include "analysis/registry.h"
#include "command/commands.h"
#include "query/idle_flags.h"
#include "query/totals.h"

static bool run_one(query *q, const analysis *a, bool may_fall_back)
{
    if (!a)
        return false;
    total only = {.question = {.analysis = a,
                               .may_fall_back = may_fall_back,
                               .may_rank_spans = a->without_slices != NULL},
                  .callers = q->options.callers};
    if (!query_single_range(q, &only.question.range) ||
        !query_choose_rows(q, a, &only.question.choice))
        return false;
    /* A timeline with holes would mislead. */
    if (a->is_series && q->options.rows == UNKNOWN)
        only.question.choice.limit = 0;
    if (a->is_series && options_has(&q->options, "bucket"))
        q->options.analysis.timeline_buckets = 0;
    const plan base = {
        .query = q, .arg_path = arg_path_of(q->options.subject), .all_threads = a->all_threads};
    if (!totals_run(base, &only, 1))
        return false;
    if (q->options.sort && table_column(only.rows, only.question.choice.sort) < 0)
        warn_of_idle_flag(q, "sort", "without samples, the rows have no such column");
    q->result.rows = only.rows;
    q->result.subject = base.arg_path ? base.arg_path : only.used->name;
    q->result.nothing_found = only.used->recorded_by;
    return true;
}

static bool run_top(query *q)
{
    const char *key = q->options.subject;
    return run_one(
        q, query_with_stacks(q, key ? query_find_analysis(q, "top", key) : &top_functions), !key);
}

const command top_command = {
    .name = "top",
    .usage = "[--by KEY] [--sort COLUMN] FILE...",
    .summary = "where the time went, ranked",
    .examples = "hotspan top app.cpuprofile\n"
                "hotspan top --by package --sort total app.cpuprofile\n"
                "hotspan top --native -r task@max trace.json.gz\n"
                "hotspan top --by event -t all trace.json.gz\n"
                "hotspan top --by arg:detail build/\n",
    .own_flags = TAKES_BY | TAKES_SORT | TAKES_NATIVE,
    .run = run_top,
    .in_library = true,
    .reads_summaries = true,
};

static bool run_tree(query *q)
{
    return run_one(q, query_with_stacks(q, &sample_tree), true);
}

const command tree_command = {
    .name = "tree",
    .usage = "[--callers] FILE...",
    .summary = "the call tree, top-down or bottom-up, heaviest first",
    .examples = "hotspan tree app.cpuprofile --hide '^node:'\n"
                "hotspan tree trace.json.gz -r task@max\n"
                "hotspan tree --callers --focus '^parse' app.cpuprofile\n",
    .own_flags = TAKES_CALLERS | TAKES_NATIVE,
    .run = run_tree,
    .in_library = true,
};

static bool run_list(query *q)
{
    return run_one(q, query_find_analysis(q, "list", q->options.subject), false);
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
