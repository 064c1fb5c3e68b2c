/* Every analysis. To add one, write its file, declare it here, and give it a row in registry.c. */
#ifndef ANALYSIS_REGISTRY_H
#define ANALYSIS_REGISTRY_H

#include "analysis/columns.h"
#include "replay/analysis.h"

extern const analysis top_functions, top_lines, top_files, top_packages, top_events, top_categories,
    top_args, top_spans, top_timings, top_routes, top_activities, top_processes, top_threads,
    top_sizes, top_extensions, top_sources, top_includers;

extern const analysis list_threads, list_tasks, list_calls, list_layouts, list_reflows, list_gc,
    list_handlers, list_inputs, list_marks, list_spans, list_shifts, list_requests, list_regions,
    list_stacks, list_timeline, list_events, list_waits, list_frames, list_invalidations,
    list_navigations, list_counters, list_path, list_selectors;

/* Each length behind --percentiles. */
extern const analysis slice_lengths, slice_lengths_by_keys, span_lengths, span_lengths_by_keys;

/* For --by span,KEY. Its first key is KEY_EVENT. */
extern const analysis top_spans_by_keys;

extern const analysis sample_tree, slice_tree;

/* Each occurrence behind the medians of top_timings and top_routes. */
extern const analysis timing_lengths, route_lengths;

/* `stat`, and the parts that give it its columns. */
extern const analysis stat_row, activity_totals, task_totals, gc_totals, layout_totals, page_totals,
    stack_depth, active_total, custom_totals;

/* For the report: the page that the paints of `stat` belong to, and what a dead writer left open.
 */
extern const analysis painted_page, unfinished_slices;

/* Also for the report: list_tasks and list_threads, each with a column that is never written. */
extern const analysis explained_tasks, indexed_threads;

/* Those that users can name, in the order of --help. Ends with NULL. */
extern const analysis *const named_analyses[];

/* NULL if there is none. */
const analysis *analysis_named(const char *command, str name);

/* The question that a file answers in place of `asked`; see `fallback`. */
question question_falling_back(const question *asked, bool has_only_spans);

/* The question that lists the values behind the medians or percentiles of `asked`. Its analysis is
 * NULL if there are none. */
question question_of_lengths(const question *asked);

#endif
