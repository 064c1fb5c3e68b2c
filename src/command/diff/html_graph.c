#include "command/diff/html_graph.h"

#include "command/diff/layouts.h"
#include "query/ninja_logs.h"
#include "replay/stack_times.h"

enum { FRAMES_OF_SIDE = 4000 };

static uint64_t count_files(query *q)
{
    pool *p = pool_create(&q->job, "files");
    input_list files = {0};
    for (size_t i = 0; p && i < q->options.inputs.count; i++)
        inputs_add(p, &files, q->options.inputs.items[i]);
    pool_destroy(p);
    return files.count;
}

void diff_graph_begin(diff_graph *g, const question *top, question out[GRAPH_QUESTIONS])
{
    const bool of_samples = top->analysis->needs & NEED_SAMPLES;
    question tree = {of_samples ? &sample_tree : &slice_tree, top->settings, .native = top->native,
                     .fallback = top->fallback},
             frames = tree;
    frames.analysis = of_samples ? &top_functions : &top_events;
    if (has_room_for(&g->query->options, ROOM_FOR_CHARTS))
        g->most_events = events_with_subjects(count_files(g->query));
    for (size_t way = 0; way < PICTURE_WAYS; way++, out += ASKED_IN_A_WAY) {
        out[GRAPH_ASKS_TREE] = picture_question(&tree, way, &g->most_events);
        out[GRAPH_ASKS_FRAMES] = picture_question(&frames, way, NULL);
    }
}

static bool start_comparison(query *q, graph_way *w, question used)
{
    if (!comparison_init(&w->frames, &q->job, &used) || !(w->minified = minified_create(q->pool)))
        return false;
    memcpy(w->frames.runs, w->empty_runs, sizeof w->empty_runs);
    w->frames.matcher.minified = w->minified;
    comparison_suit_producer(&w->frames, used.only_for);
    return true;
}

/* The graph shows means, so its trees are added up over all files, whichever run they are of. */
bool diff_graph_take_file(diff_graph *g, side to, const question *asked,
                          const file_answers *answered, table *const *answers)
{
    query *q = g->query;
    g->lacks_trees |= answered->summary_path != NULL;
    for (graph_way *w = g->ways; !g->lacks_trees && w < g->ways + PICTURE_WAYS;
         w++, asked += ASKED_IN_A_WAY, answers += ASKED_IN_A_WAY) {
        table *rows = answers[GRAPH_ASKS_TREE];
        if (!table_row_count(rows))
            continue;
        const question tree = question_answered(&asked[GRAPH_ASKS_TREE], answered);
        const row_choice pruned = {.weight = rows->columns[role_column(rows, ROLE_TOTAL)].name,
                                   .limit = FRAMES_OF_SIDE,
                                   .keep_heaviest = true};
        if ((!w->frames.pool &&
             !start_comparison(q, w, question_answered(&asked[GRAPH_ASKS_FRAMES], answered))) ||
            !minified_note_file(w->minified, answers[GRAPH_ASKS_FRAMES]) ||
            (!w->trees[to].pool && !combiner_init(&w->trees[to], COMBINE_TREE,
                                                  question_table(&q->job, &tree, &pruned))) ||
            !combiner_add(&w->trees[to], rows))
            return false;
    }
    return true;
}

bool diff_graph_take_run(diff_graph *g, side to, table *const *answers)
{
    for (graph_way *w = g->ways; !g->lacks_trees && w < g->ways + PICTURE_WAYS;
         w++, answers += ASKED_IN_A_WAY) {
        if (!w->frames.pool)
            w->empty_runs[to]++;
        else if (!comparison_add(&w->frames, to, answers[GRAPH_ASKS_FRAMES]))
            return false;
    }
    return true;
}

/* The metrics are in this test as in the table's, so both agree where their rows are the same. */
static table *test_frames(query *q, graph_way *w, metric_changes metrics, int64_t sample_interval)
{
    const size_t *runs = w->frames.runs;
    const char *delta;
    noise_test test = {.sample_interval =
                           w->frames.question.analysis->needs & NEED_SAMPLES ? sample_interval : 0};
    metrics.test = &test;
    table *rows = comparison_table(&w->frames, NULL, &delta);
    return rows && permutation_init(&test.permutations, q->pool, runs[SIDE_BASE], runs[SIDE_NEW]) &&
                   metric_changes_begin(&metrics) && comparison_finish(&w->frames, &test, rows)
               ? rows
               : NULL;
}

bool diff_graph_finish(diff_graph *g, const metric_changes *of_table, int64_t sample_interval)
{
    static const section sections[SIDES] = {
        [SIDE_BASE] = {DIFF_BASE_TREE, "tree base"}, [SIDE_NEW] = {DIFF_NEW_TREE, "tree new"}};
    query *q = g->query;
    graph_way *w = &g->ways[picture_way_of(inputs_main_producer(q->result.inputs))];
    for (side s = SIDE_BASE; s < SIDES && !g->lacks_trees; s++) {
        section own = sections[s];
        const bool has_rows = w->trees[s].pool != NULL;
        if (has_rows && !combiner_finish(&w->trees[s], false))
            return false;
        own.rows = has_rows ? w->trees[s].out
                            : analysis_table(&q->job, &slice_tree, &q->options.analysis, NULL);
        if (!query_add_section(q, own))
            return false;
    }
    return g->lacks_trees || !of_table->test || !w->frames.pool ||
           query_add_section(
               q, (section){DIFF_FRAMES, "frames", test_frames(q, w, *of_table, sample_interval)});
}
