#include "query/recording_advice.h"

#include "analysis/registry.h"
#include "replay/stack_times.h"

/* NULL for what Node cannot record. */
static const char *advice_for_node(const analysis *a, const char *for_chrome)
{
    if (strcmp(for_chrome, SAMPLES_RECORDED_BY) == 0)
        return "CPU samples: hotspan record, or node --cpu-prof";
    if (a == &list_tasks)
        return "a stall of over 50 ms; hotspan record also keeps the event loop's turns";
    if (a == &list_gc)
        return "to be a trace by node --trace-event-categories v8";
    if (a == &list_waits)
        return "a thread that was idle for over 10 ms";
    if (a == &list_spans)
        return "calls of performance.measure or console.time, and hotspan record to keep them. For "
               "requests, see top --by route";
    if (a == &list_counters)
        return "C events";
    return a->needs & NEED_TIMINGS ? "calls of performance.mark, performance.measure or "
                                     "console.time, and hotspan record to keep them"
                                   : NULL;
}

const char *recording_advice(query *q, const question *asked)
{
    const char *usual = question_recorded_by(asked);
    if (!usual || q->options.selectors.conditions.count)
        return NULL;
    table *inputs = q->result.inputs;
    const producer_id writer = producer_named(input_text(inputs, INPUT_PRODUCER));
    const bool is_profile =
        str_is(input_text(inputs, INPUT_FORMAT), format_name(FORMAT_CPUPROFILE));
    const bool is_node = writer == PRODUCER_NODE || (is_profile && writer != PRODUCER_CHROME);
    if (!strstr(usual, "categor") || (!is_node && (!writer || writer == PRODUCER_CHROME)))
        return usual;
    const char *own = is_node ? advice_for_node(asked->analysis, usual) : NULL;
    return own ? own : "to be a browser's trace";
}
