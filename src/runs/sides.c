#include "runs/sides.h"

#include <math.h>
#include <stdlib.h>

#include "runs/logged_builds.h"

static int compare_identities(const void *a, const void *b)
{
    const input_file *x = a, *y = b;
    return x->device != y->device ? ORDER_OF(x->device, y->device) : ORDER_OF(x->inode, y->inode);
}

static bool holds_all_of(pool *p, const input_list *outer, const input_list *inner)
{
    input_file *sorted = POOL_ARRAY(p, input_file, outer->count);
    if (!sorted)
        return false;
    memcpy(sorted, outer->items, outer->count * sizeof *sorted);
    qsort(sorted, outer->count, sizeof *sorted, compare_identities);
    bool all = true;
    /* A file that could not be looked at has no inode, and is the same as no other. */
    for (const input_file *file = inner->items; all && file < inner->items + inner->count; file++)
        all =
            file->inode && bsearch(file, sorted, outer->count, sizeof *sorted, compare_identities);
    pool_free(p, sorted);
    return all;
}

bool sides_are_apart(query *q, const input_list *base, const input_list *later)
{
    const input_list *inner = base->count < later->count ? base : later,
                     *outer = inner == base ? later : base;
    if (inner->count && inner->count < outer->count && holds_all_of(q->pool, outer, inner))
        job_fail(&q->job, FAIL_USAGE,
                 "%s is both in the base and among the new runs, which would hide a change; keep "
                 "the two sides in separate folders",
                 inner->items[0].path);
    return !job_failed(&q->job);
}

static bool are_grouped_alike(query *q, const run_side *own, const run_side *other)
{
    return !own->older_summary || !other->is_grouped_by_identity ||
           job_fail(
               &q->job, FAIL_USAGE,
               "%s: an earlier version saved this summary, without the projects, ranks or "
               "child processes that the other side is grouped by; give --runs, or save it again",
               own->older_summary);
}

static bool have_maps_of_their_own(query *q, const run_side *base, const run_side *later)
{
    const bool are_same_files = base->files->count == later->files->count &&
                                dict_count(&base->maps) &&
                                holds_all_of(q->pool, base->files, later->files);
    for (uint32_t id = 0; !are_same_files && !q->options.base_maps && id < dict_count(&base->maps);
         id++)
        if (dict_find(&later->maps, dict_get(&base->maps, id)) != NO_ID)
            return job_fail(&q->job, FAIL_USAGE,
                            "%s would serve both sides, but another build's map gives wrong names; "
                            "say where the base's maps are with --base-maps, even if that is the "
                            "same folder",
                            dict_str(&base->maps, id).ptr);
    return !job_failed(&q->job);
}

bool sides_are_comparable(query *q, const run_side *base, const run_side *later)
{
    q->result.base_runs = base->census;
    q->result.runs = later->census;
    return are_grouped_alike(q, base, later) && are_grouped_alike(q, later, base) &&
           have_maps_of_their_own(q, base, later) &&
           (base->may_lack_freed == later->may_lack_freed ||
            query_warn(q, WARN_MAY_LACK_FREED, NULL,
                       base->may_lack_freed ? "only the base has such a profile"
                                            : "only the new side has such a profile",
                       1, NO_OFFSET));
}

static bool is_incremental(const run_side *side)
{
    return side->build.steps < side->build.logged_steps - side->build.steps;
}

static bool built_as_much(query *q, const run_side *base, const run_side *later)
{
    if (!base->runs_with_log || !later->runs_with_log ||
        is_incremental(base) == is_incremental(later))
        return true;
    buffer detail = {.pool = q->pool};
    buffer_add_str(&detail, STR("the new one ran "));
    describe_steps_run(&detail, later->build);
    buffer_add_str(&detail, STR(", and the base "));
    describe_steps_run(&detail, base->build);
    return query_warn(q, WARN_UNLIKE_BUILDS, NULL, buffer_str(&detail).ptr, 1, NO_OFFSET);
}

/* Ninja logs no step that failed or never ran. A source that was removed takes its trace with it.
 */
static bool built_to_the_end(query *q, const run_side *base, const run_side *later)
{
    const bool has_traces = !base->has_only_logs && !later->has_only_logs;
    const double allowed = has_traces ? fmax(0, base->median_files - later->median_files) : 0;
    if (!base->runs_with_log || !later->build.logged_steps || q->options.allow_fewer ||
        (double)(base->build.steps - later->build.logged_steps) <= allowed)
        return true;
    const char *detail = pool_printf(
        q->pool,
        "%s against %s in the base; if the change is meant to drop some, give --allow-fewer",
        format_count(later->build.logged_steps).text, format_count(base->build.steps).text);
    return detail && query_warn(q, WARN_FEWER_STEPS, NULL, detail, 1, NO_OFFSET);
}

bool side_warn_if_incremental(query *q, const run_side *side, const char *path)
{
    if (!side->runs_with_log || !is_incremental(side))
        return true;
    buffer detail = {.pool = q->pool};
    buffer_add_str(&detail, STR("it ran "));
    describe_steps_run(&detail, side->build);
    return query_warn(q, WARN_PARTIAL_BUILD, path, buffer_str(&detail).ptr, 1, NO_OFFSET);
}

const char *sides_refuse_metric(const run_side *base, const run_side *later, bool is_wall)
{
    if (!is_wall && base->has_only_logs == later->has_only_logs)
        return NULL;
    if (!is_wall)
        return base->has_only_logs ? "the base has only Ninja's log, whose steps cannot be "
                                     "compared with the new side's traces"
                                   : "the new side has only Ninja's log, whose steps cannot be "
                                     "compared with the base's traces";
    const uint64_t logs = base->runs_with_log + later->runs_with_log;
    if (logs == 0 || logs == base->census.runs + later->census.runs)
        return NULL;
    return !later->runs_with_log  ? "only the base has Ninja's log, which gives the wall time of a "
                                    "whole build; keep .ninja_log on both sides"
           : !base->runs_with_log ? "only the new side has Ninja's log, which gives the wall time "
                                    "of a whole build; keep .ninja_log on both sides"
                                  : "only some runs have Ninja's log, which gives the wall time of "
                                    "a whole build; keep .ninja_log in each";
}

bool sides_count_files(query *q, const run_side *base, const run_side *later)
{
    if (!built_as_much(q, base, later) || !built_to_the_end(q, base, later))
        return false;
    /* Only the wall time is compared then, and the logs have that. */
    if (base->has_only_logs != later->has_only_logs)
        return true;
    /* Under --runs all, a side may well be ten repeats of one compilation. */
    const bool may_lose_some =
        base->are_builds && later->are_builds && base->census.unit != RUN_IS_ALL;
    const double allowed = may_lose_some ? fmax(1, base->median_files / 10) : 0;
    if (q->options.allow_fewer || base->median_files - later->median_files <= allowed)
        return true;
    const char *detail = pool_printf(q->pool,
                                     "%s in the median new run, against %s in the base; if the "
                                     "change is meant to drop some, give --allow-fewer",
                                     format_number(later->median_files).text,
                                     format_number(base->median_files).text);
    return detail && query_warn(q, WARN_FEWER_FILES, NULL, detail, 1, NO_OFFSET);
}

bool sides_allow_unsure(query *q, const run_side *base, const run_side *later)
{
    return q->options.allow_fewer || !(base->is_ragged || later->is_ragged) ||
           query_warn(q, WARN_FEWER_FILES, NULL,
                      "so a broken limit cannot be put down to noise; stat --runs auto shows the "
                      "runs, and "
                      "--allow-fewer accepts them",
                      1, NO_OFFSET);
}

bool sides_end_alike(query *q, const run_side *base, const run_side *later)
{
    return !later->stopped_early || base->stopped_early ||
           query_warn(q, WARN_STOPPED_EARLY, later->stopped_early, NULL, 1, NO_OFFSET);
}
