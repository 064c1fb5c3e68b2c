#include "analysis/registry.h"

#include "analysis/build/concurrency.h"
#include "analysis/build/phases.h"
#include "analysis/build/ranks.h"
#include "analysis/build/steps.h"
#include "analysis/tracks.h"

/* clang-format off */
const analysis *const named_analyses[] = {
    &top_functions, &top_lines, &top_files, &top_packages, &top_extensions, &top_events,
    &top_categories, &top_args, &top_spans, &top_timings, &top_routes,
    &top_activities, &top_processes,
    &top_threads, &top_sizes, &top_sources, &top_includers, &top_steps,

    &list_threads, &list_tracks, &list_tasks, &list_waits, &list_path, &list_calls, &list_layouts, &list_reflows,
    &list_invalidations, &list_selectors,
    &list_gc, &list_handlers, &list_inputs, &list_frames, &list_marks,
    &list_spans, &list_shifts, &list_navigations, &list_requests, &list_counters, &list_regions,
    &list_stacks, &list_timeline, &list_events, &list_phases, &list_ranks, &list_concurrency,
    &list_steps,

    NULL,
};
/* clang-format on */

const analysis *analysis_named(const char *command, str name)
{
    if (str_starts(name, "arg:") && name.len > strlen("arg:"))
        name = str_of(top_args.name);
    for (const analysis *const *a = named_analyses; *a; a++)
        if (strcmp((*a)->command, command) == 0 && str_is(name, (*a)->name))
            return *a;
    return NULL;
}

question question_falling_back(const question *asked, bool has_only_spans)
{
    const analysis *a = asked->analysis;
    question q = *asked;
    if (asked->fallback == FALL_TO_SPANS && has_only_spans) {
        q.analysis = a->only_for_medians ? &span_lengths : &top_spans;
        q.by = NULL;
    } else if (asked->fallback && !a->only_for_medians) {
        q.analysis = a->combine == COMBINE_TREE ? &slice_tree : &top_events;
    }
    q.native = asked->fallback ? NATIVE_NOWHERE : q.native;
    return q;
}

question question_of_lengths(const question *asked)
{
    question q = *asked;
    q.sink = NULL;
    q.has_percentiles = false;
    q.keys = question_keys(asked);
    q.by = q.keys.count ? question_name(asked) : NULL;
    q.analysis = asked->analysis == &top_timings         ? &timing_lengths
                 : asked->analysis == &top_routes        ? &route_lengths
                 : !asked->has_percentiles               ? NULL
                 : q.keys.count == 0                     ? &span_lengths
                 : asked->analysis == &top_spans_by_keys ? &span_lengths_by_keys
                 : q.keys.count == 1                     ? &slice_lengths
                                                         : &slice_lengths_by_keys;
    return q;
}
