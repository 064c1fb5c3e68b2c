#include "command/diff/html_graph.h"

#include "command/diff/layouts.h"
#include "replay/stack_times.h"

enum { FRAMES_OF_SIDE = 4000 };

void diff_graph_ask(const question *top, question out[GRAPH_QUESTIONS])
{
    const bool of_samples = top->analysis->needs & NEED_SAMPLES;
    const question own = {.settings = top->settings,
                          .native = top->native,
                          .fallback = top->native ? NO_FALLBACK : FALL_TO_SLICES};
    out[GRAPH_ASKS_TREE] = out[GRAPH_ASKS_FRAMES] = own;
    out[GRAPH_ASKS_TREE].analysis = of_samples ? &sample_tree : &slice_tree;
    out[GRAPH_ASKS_FRAMES].analysis = of_samples ? &top_functions : &top_events;
}

static bool start_comparison(diff_graph *g, question used)
{
    query *q = g->query;
    if (!comparison_init(&g->frames, &q->job, &used) || !(g->minified = minified_create(q->pool)))
        return false;
    memcpy(g->frames.runs, g->empty_runs, sizeof g->empty_runs);
    g->frames.matcher.minified = g->minified;
    return true;
}

/* The graph shows means, so its trees are added up over all files, whichever run they are of. */
bool diff_graph_take_file(diff_graph *g, side to, const question *asked,
                          const file_answers *answered, table *const *answers)
{
    g->lacks_trees |= answered->summary_path != NULL;
    if (g->lacks_trees || !table_row_count(answers[GRAPH_ASKS_TREE]))
        return true;
    const question tree = question_answered(&asked[GRAPH_ASKS_TREE], answered),
                   frames = question_answered(&asked[GRAPH_ASKS_FRAMES], answered);
    if (!g->frames.pool && !start_comparison(g, frames))
        return false;
    table *rows = answers[GRAPH_ASKS_TREE];
    const row_choice pruned = {.weight = rows->columns[role_column(rows, ROLE_TOTAL)].name,
                               .limit = FRAMES_OF_SIDE,
                               .keep_heaviest = true};
    return minified_note_file(g->minified, answers[GRAPH_ASKS_FRAMES]) &&
           (g->trees[to].pool || combiner_init(&g->trees[to], COMBINE_TREE,
                                               question_table(&g->query->job, &tree, &pruned))) &&
           combiner_add(&g->trees[to], rows);
}

bool diff_graph_take_run(diff_graph *g, side to, table *const *answers)
{
    if (!g->frames.pool)
        g->empty_runs[to]++;
    return g->lacks_trees || !g->frames.pool ||
           comparison_add(&g->frames, to, answers[GRAPH_ASKS_FRAMES]);
}

/* The metrics are in this test as in the table's, so both agree where their rows are the same. */
static table *test_frames(diff_graph *g, metric_changes metrics, int64_t sample_interval)
{
    const size_t *runs = g->frames.runs;
    const char *delta;
    noise_test test = {.sample_interval =
                           g->frames.question.analysis->needs & NEED_SAMPLES ? sample_interval : 0};
    metrics.test = &test;
    table *rows = comparison_table(&g->frames, NULL, &delta);
    return rows &&
                   permutation_init(&test.permutations, g->query->pool, runs[SIDE_BASE],
                                    runs[SIDE_NEW]) &&
                   metric_changes_begin(&metrics) && comparison_finish(&g->frames, &test, rows)
               ? rows
               : NULL;
}

bool diff_graph_finish(diff_graph *g, const metric_changes *of_table, int64_t sample_interval)
{
    static const section sections[SIDES] = {
        [SIDE_BASE] = {DIFF_BASE_TREE, "tree base"}, [SIDE_NEW] = {DIFF_NEW_TREE, "tree new"}};
    query *q = g->query;
    for (side s = SIDE_BASE; s < SIDES && !g->lacks_trees; s++) {
        section own = sections[s];
        const bool has_rows = g->trees[s].pool != NULL;
        if (has_rows && !combiner_finish(&g->trees[s], false))
            return false;
        own.rows = has_rows ? g->trees[s].out
                            : analysis_table(&q->job, &slice_tree, &q->options.analysis, NULL);
        if (!query_add_section(q, own))
            return false;
    }
    return g->lacks_trees || !of_table->test || !g->frames.pool ||
           query_add_section(
               q, (section){DIFF_FRAMES, "frames", test_frames(g, *of_table, sample_interval)});
}
