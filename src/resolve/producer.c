/* Tells which program wrote the trace, once the threads are named and the page is found. */
#include "resolve/steps.h"

static bool is_typescripts(str process)
{
    return str_is(process, "tsc") || str_is(process, "tsgo");
}

static producer_id producer_by_names(const trace *t, uint32_t id)
{
    const str thread = t->threads.items[id].name;
    return str_is(thread, "JavaScriptMainThread")          ? PRODUCER_NODE
           : trace_is_clangs(t)                            ? PRODUCER_CLANG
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
}
