/* What the flame graph of a diff is made from: each side's call tree, and a comparison of its own.
 * So no flag that chooses or groups the rows of the table changes which frames are noise. */
#ifndef COMMAND_DIFF_HTML_GRAPH_H
#define COMMAND_DIFF_HTML_GRAPH_H

#include "combine/minified.h"
#include "combine/sum.h"
#include "command/diff/metric_changes.h"
#include "query/picture_questions.h"

/* These are asked in each of the ways of a picture. */
enum { GRAPH_ASKS_TREE, GRAPH_ASKS_FRAMES, ASKED_IN_A_WAY };
enum { GRAPH_QUESTIONS = PICTURE_WAYS * ASKED_IN_A_WAY };

typedef struct {
    combiner trees[SIDES];
    comparison frames;
    minified_scripts *minified;
    size_t empty_runs[SIDES]; /* read before any file said what to compare by */
} graph_way;

/* Start with `query` set. */
typedef struct {
    query *query;
    graph_way ways[PICTURE_WAYS];
    uint64_t most_events;
    bool lacks_trees; /* a summary keeps none */
} diff_graph;

/* `top` is the question of the table. */
void diff_graph_begin(diff_graph *g, const question *top, question out[GRAPH_QUESTIONS]);

/* `asked` and `answers` start at those of the graph. */
bool diff_graph_take_file(diff_graph *g, side to, const question *asked,
                          const file_answers *answered, table *const *answers);
bool diff_graph_take_run(diff_graph *g, side to, table *const *answers);

/* Adds DIFF_BASE_TREE, DIFF_NEW_TREE and DIFF_FRAMES. `of_table` has the test of the table's rows,
 * if there is one. `sample_interval` may be 0. */
bool diff_graph_finish(diff_graph *g, const metric_changes *of_table, int64_t sample_interval);

#endif
