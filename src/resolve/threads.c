/* Names the threads and processes, and puts them in an order that does not depend on timing. */
#include "base/sort.h"
#include "resolve/steps.h"
#include "trace/file_lanes.h"

/* Shorter ids come first, which puts whole numbers in the order of their values. */
static int compare_ids(str a, str b)
{
    return a.len != b.len ? ORDER_OF(a.len, b.len) : str_compare(a, b);
}

static int compare_threads(uint32_t a, uint32_t b, const void *context)
{
    const int by_process = compare_ids(trace_pid(context, a), trace_pid(context, b));
    return by_process ? by_process : compare_ids(trace_tid(context, a), trace_tid(context, b));
}

static bool apply_names(trace *t)
{
    spool_cursor names = open_lane_to_resolve(t, LANE_NAMES, "merge buffers");
    for (const record *r; (r = spool_cursor_next(&names));) {
        const name_event named = name_event_unpack(r);
        thread_info *thread = &t->threads.items[named.thread];
        if (named.kind == NAMES_SCRIPT && thread->script.len)
            continue;
        str *name = named.kind == NAMES_PROCESS  ? &t->processes.items[thread->process].name
                    : named.kind == NAMES_SCRIPT ? &thread->script
                                                 : &thread->name;
        *name = trace_keep_text(t, named.name);
        thread->named |= named.kind == NAMES_THREAD;
    }
    pool_destroy(names.pool);
    return !job_failed(t->job);
}

static bool only_sums_up(const trace *t, uint32_t id)
{
    const thread_info *thread = &t->threads.items[id];
    if (str_is(thread->name, "Critical Path") && thread->critical_path_steps == thread->events)
        return true;
    if (thread->events == 1 && thread->llvm_totals == 1)
        return true;
    return thread->events &&
           (thread->torch_spans == thread->events ||
            (trace_traits(t)->writes_totals && thread->clang_totals == thread->events));
}

/* LLVM's tools, PyTorch and Bazel each repeat the work of the real threads on made-up ones. */
static void mark_repeated_work(trace *t)
{
    if (t->cut.json.len)
        return;
    bool has_real_work = false;
    for (uint32_t id = 0; id < t->threads.count; id++)
        has_real_work |= t->threads.items[id].recorded.events && !only_sums_up(t, id);
    for (uint32_t id = 0; id < t->threads.count; id++)
        t->threads.items[id].repeats_work |= has_real_work && only_sums_up(t, id);
}

bool resolve_threads(trace *t)
{
    const size_t count = dict_count(&t->thread_ids);
    for (uint32_t id = 0; id < count; id++) {
        thread_info *thread = &t->threads.items[id];
        thread->process = dict_add_str(&t->process_ids, trace_pid(t, id));
        thread->name = thread->named ? thread->name : STR("");
        thread->url = STR("");
        thread->recorded.events = max_size(thread->recorded.events, thread->events);
        thread->recorded.samples = max_size(thread->recorded.samples, thread->samples);
        t->has_timeline |=
            ((thread->slice_classes | thread->recorded.lost_classes) & IS_TIMELINE) != 0;
        if (thread->process == NO_ID || !VEC_COVER(t->pool, t->processes, thread->process))
            return false;
        t->processes.items[thread->process] =
            (process_info){.name = format_is_profile(t->facts.format)
                                       ? trace_keep_text(t, t->facts.metadata[METADATA_COMMAND])
                                       : STR(""),
                           .url = STR("")};
    }
    if (!apply_names(t))
        return false;
    mark_repeated_work(t);
    for (uint32_t id = 0; id < count; id++)
        if (trace_has_thread(t, id) && !VEC_PUSH(t->pool, t->thread_order, id))
            return false;
    return sort_ids(t->pool, t->thread_order.items, t->thread_order.count, compare_threads, t);
}
