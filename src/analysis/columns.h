/* The columns of the analyses whose rows a command reads, to index a row with. Code that works on
 * the rows of any analysis asks for a column's role instead. */
#ifndef ANALYSIS_COLUMNS_H
#define ANALYSIS_COLUMNS_H

#include "analysis/tasks/tasks.h"
#include "table/table.h"

/* stat_row. A column for each -m follows these. */
typedef enum {
    STAT_PATH,
    STAT_RANGE,
    STAT_WALL,
    STAT_BUSY,
    STAT_IDLE,
    STAT_CPU,
    STAT_SCRIPTING,
    STAT_RENDERING,
    STAT_PAINTING,
    STAT_LOADING,
    STAT_MESSAGING,
    STAT_SYSTEM,
    STAT_LONG_TASKS,
    STAT_LONGEST_TASK,
    STAT_BLOCKING,
    STAT_GC_PAUSES,
    STAT_GC,
    STAT_LONGEST_GC,
    STAT_LAYOUTS,
    STAT_REFLOWS,
    STAT_REFLOW,
    STAT_INP,
    STAT_CLS,
    STAT_FCP,
    STAT_LCP,
    STAT_DROPPED_FRAMES,
    STAT_REQUESTS,
    STAT_OCCURRENCES,
    STAT_MEDIAN_OCCURRENCE,
    STAT_LONGEST_OCCURRENCE,
    STAT_DEEPEST_STACK,
    STAT_PARTIAL_FRAMES,
    STAT_ACTIVE,
    STAT_RECORDER,
    STAT_ALLOCATED,
    STAT_COLUMNS
} stat_column;

extern const column stat_columns[STAT_COLUMNS];

/* For the descriptor of a part of stat_row, which gives the columns from `first` to `last`. */
#define STAT_COMPONENT(first, last)                                                                \
    .columns = &stat_columns[first], .column_count = (last) - (first) + 1, .first_column = (first)

static inline bool stat_is_about_occurrences(size_t index)
{
    return index == STAT_OCCURRENCES || index == STAT_MEDIAN_OCCURRENCE ||
           index == STAT_LONGEST_OCCURRENCE;
}

/* list_inputs */
enum {
    INTERACTION_PATH,
    INTERACTION_ID,
    INTERACTION_START,
    INTERACTION_DUR,
    INTERACTION_TYPE,
    INTERACTION_DELAY,
    INTERACTION_PROCESSING,
    INTERACTION_PRESENTATION,
    INTERACTION_FUNCTION,
    INTERACTION_URL,
    INTERACTION_LINE,
    INTERACTION_COLUMN,
    INTERACTION_RECORDER,
    INTERACTION_COLUMNS
};

/* top_timings */
enum { TIMING_NAME, TIMING_COUNT, TIMING_TOTAL, TIMING_MEDIAN, TIMING_MAX, TIMING_COLUMNS };

/* list_threads */
enum {
    THREAD_PATH,
    THREAD_PID,
    THREAD_TID,
    THREAD_PROCESS,
    THREAD_NAME,
    THREAD_URL,
    THREAD_MAIN,
    THREAD_EVENTS,
    THREAD_SAMPLES,
    THREAD_BUSY,
    THREAD_CPU,
    THREAD_COLUMNS
};

/* indexed_threads has one more: the thread's index in the trace. */
enum { THREAD_INDEX = THREAD_COLUMNS };

/* list_timeline */
enum {
    BUCKET_PATH,
    BUCKET_START,
    BUCKET_DUR,
    BUCKET_BUSY,
    BUCKET_SCRIPTING,
    BUCKET_GC,
    BUCKET_RENDERING,
    BUCKET_PAINTING,
    BUCKET_COLUMNS
};

/* By the name that the profile of a Node worker gives its thread. */
static inline bool thread_is_node_worker(str name)
{
    return str_is(name, "worker");
}

#endif
