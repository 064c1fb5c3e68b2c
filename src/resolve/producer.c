/* Tells which program wrote the trace: by its events, or else once the threads are named and the
 * page is found. */
#include "resolve/steps.h"

/* By the pid that its reader gives, so that a cut of a log is one too. */
static bool is_ninjas_log(const trace *t)
{
    bool found = false;
    for (uint32_t id = 0; id < t->threads.count; id++) {
        if (t->threads.items[id].events && !str_is(trace_pid(t, id), NINJA_LOG_NAME))
            return false;
        found |= t->threads.items[id].events > 0;
    }
    return found;
}

void resolve_producer_by_events(trace *t)
{
    if (is_ninjas_log(t))
        t->producer = PRODUCER_NINJA;
    if (!t->producer && trace_saw(t, EVENT_COMPILATION))
        t->producer = PRODUCER_CLANG;
}

static bool is_typescripts(str process)
{
    return str_is(process, "tsc") || str_is(process, "tsgo");
}

static producer_id producer_by_names(const trace *t, uint32_t id)
{
    const str thread = t->threads.items[id].name;
    return str_is(thread, "JavaScriptMainThread")          ? PRODUCER_NODE
           : str_is(thread, "CrBrowserMain")               ? PRODUCER_CHROME
           : is_typescripts(trace_process_of(t, id)->name) ? PRODUCER_TSC
                                                           : PRODUCER_UNKNOWN;
}

/* Each adds a made-up thread to every trace. Bazel names its own even if nothing was built. */
static producer_id producer_by_made_up_thread(const trace *t, uint32_t id)
{
    const thread_info *thread = &t->threads.items[id];
    if (str_is(thread->name, "Critical Path") && thread->critical_path_steps == thread->events)
        return PRODUCER_BAZEL;
    const str pid = trace_pid(t, id);
    return thread->torch_spans && (str_is(pid, "Spans") || str_is(pid, "Traces"))
               ? PRODUCER_PYTORCH
               : PRODUCER_UNKNOWN;
}

static bool has_chromes_tracing(const trace *t)
{
    /* tsc writes Chrome's first event too, so that DevTools opens its traces. */
    bool found = trace_has_tracing_start(t) && t->producer != PRODUCER_TSC;
    for (size_t i = 0; !found && i < t->thread_order.count; i++) {
        const str name = t->threads.items[t->thread_order.items[i]].name;
        found = str_is(name, "CrRendererMain") || str_is(name, "CrBrowserMain");
    }
    return found;
}

void resolve_producer(trace *t)
{
    producer_id found =
        !t->producer && t->page.main_thread != NO_ID ? PRODUCER_CHROME : t->producer;
    for (size_t i = 0; !found && i < t->thread_order.count; i++)
        found = producer_by_names(t, t->thread_order.items[i]);
    for (size_t i = 0; !found && i < t->thread_order.count; i++)
        found = producer_by_made_up_thread(t, t->thread_order.items[i]);
    if (!found && (t->facts.has_torch_members || t->facts.rank != UNKNOWN))
        found = PRODUCER_PYTORCH;
    t->producer = found;
    t->loses_ends = has_chromes_tracing(t);
}
