/* The levels of detail of a thread's flame chart. Each has the bars as a bar_merger of its grain
 * gives them, in segments with a directory, so that a stretch of time reads only its own. */
#ifndef INDEX_CHART_LEVELS_H
#define INDEX_CHART_LEVELS_H

#include "index/index.h"
#include "index/runs.h"
#include "table/merged_bars.h"

typedef struct {
    int64_t grain;
    VEC(directory_entry) segments;
} chart_level;

/* Writing */

/* A level waits in a store until it is known to be small enough to keep. */
typedef struct {
    chart_level level;
    store *waiting;
    buffer segment;
    time_window touches;
    int64_t last_start;
    uint64_t bars;
} level_writer;

void level_writer_init(level_writer *w, pool *p, store *waiting, int64_t grain);
void level_writer_add(level_writer *w, const merged_bar *bar);

/* The levels go from fine to coarse, and their bars name the frames by id. Threads may call
 * this at once. */
bool chart_levels_keep(trace_index *x, uint32_t thread, level_writer *const *levels, size_t count,
                       dict *frames);

/* Reading */

/* The coarsest level of at most that grain, or else the finest; and the frames, into an empty dict.
 * False if the thread has no levels, and on failure. */
bool chart_level_open(trace_index *x, uint32_t thread, int64_t grain, chart_level *out,
                      dict *frames);

/* Gives the bars that touch the window, which counts from time zero. */
bool chart_level_read(const trace_index *x, const chart_level *level, const dict *frames,
                      time_window wanted, merged_bar_visitor *give, void *state);

#endif
