/* What the HTML report shows beyond the text: a timeline, flame charts, and a panel for the longest
 * things on the timeline. A panel is a call tree and a table of functions. A trace does not fit in
 * the document, so all this is worked out beforehand, by replaying it. */
#ifndef COMMAND_REPORT_HTML_PANELS_H
#define COMMAND_REPORT_HTML_PANELS_H

#include "analysis/build/slice_subjects.h"
#include "query/summing.h"
#include "render/html_data.h"

/* The page's menu of threads has the chosen ones together, and then the busiest one by one. */
enum { MOST_OTHER_THREADS = 8 };

typedef enum { LIST_OF_TASKS, LIST_OF_INPUTS, LIST_OF_TIMINGS, THREAD_LISTS } thread_list;

/* Of one section of a producer's report. */
typedef struct {
    const summed_question *own;
    const summed_question *frames; /* see analysis/row_frames.h; or NULL */
} section_questions;

typedef struct {
    html_timeline timeline;
    table *lists[MOST_OTHER_THREADS][THREAD_LISTS]; /* of the other threads */
    table *stalls; /* the chosen threads' tasks, if they are Node's */
    bool has_stalls;
    bool visited;
    bool is_live; /* the page asks `view` for its bars and panels */

    /* While the files of a folder with a Ninja log are visited; see html_files.c. */
    struct trace_starts *traces;
    int64_t shift; /* when the file's step began */

    /* For a build: what stands in for the report's own ranking and tree. */
    bool by_subject;
    uint64_t most_events; /* that a file may have with all their subjects in the tree */
    summed_question *ranking, *tree;

    section_questions *sections; /* by section, if there is a producer */
} html_panels;

/* Makes the plan fill `panels`, if it has a single file. It takes the query's `state`. */
bool html_panels_ask(html_panels *panels, plan *asked);

/* Adds to the pass for a producer, whose `count` sections are asked in `summed`: the frames of
 * their rows, and a build's slices with their subjects. There must be room for
 * HTML_PRODUCER_QUESTIONS more. Says how many it added. */
enum { HTML_PRODUCER_QUESTIONS = 16 };
size_t html_panels_ask_of_producer(plan *again, summed_question *summed, size_t count);

/* html_files.c: call it last. Of several files, it reads the longest again for their charts. */
bool html_panels_finish(html_panels *panels, query *q);

/* For the lists and panels of the worst tasks, inputs and the like. */
static inline row_choice longest_rows(const char *column_name, size_t limit)
{
    return (row_choice){.sort = column_name, .limit = limit, .discounts_recorder = true};
}

#endif
