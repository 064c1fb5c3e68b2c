/* What waits and the critical path both go by: the things that reached a thread, in time order. */
#ifndef ANALYSIS_TASKS_WAKE_UPS_H
#define ANALYSIS_TASKS_WAKE_UPS_H

#include "replay/analysis.h"
#include "trace/wait_lanes.h"

typedef enum {
    CAUSE_UNKNOWN,
    CAUSE_NETWORK,
    CAUSE_COMPILE,
    CAUSE_TIMER,
    CAUSE_MESSAGE,
    CAUSE_INPUT,
    CAUSE_FRAME,

    /* Only a path has these. */
    CAUSE_RUN,
    CAUSE_QUEUE,
    CAUSES
} wait_cause;

extern const char *const cause_names[CAUSES];

/* All zero is ready for the first thread. */
typedef struct {
    spool_cursor lane;
    const record *next;
    int64_t next_time; /* INT64_MAX after the thread's last */
    uint32_t thread_rank;
    buffer url;
} wake_up_reader;

/* Threads that come in the order of the replay cost one reading in all. */
void wake_ups_begin_thread(wake_up_reader *r, aggregator *agg, uint32_t thread);

/* The URL lasts until the next is taken. */
wake_up wake_ups_take(wake_up_reader *r);

static inline bool wake_ups_has_until(const wake_up_reader *r, int64_t time)
{
    return r->next_time <= time && r->next_time != INT64_MAX;
}

/* The type of event that the slice dispatches; or empty. */
str dispatched_type(const trace *t, const slice *s);

/* Whether that is one of a key, a mouse, a pointer, a touch or a wheel. */
bool is_input_type(str type);

#endif
