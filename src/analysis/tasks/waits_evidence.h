/* Gathers what reached a thread around the work that ended a wait, and says which of it was the
 * cause. */
#ifndef ANALYSIS_TASKS_WAITS_EVIDENCE_H
#define ANALYSIS_TASKS_WAITS_EVIDENCE_H

#include "analysis/tasks/wake_ups.h"

typedef struct {
    wait_cause cause;
    str detail;         /* without a pointer if there is none; lasts until more is read */
    int64_t since;      /* when the request was sent or the timer set; or UNKNOWN */
    int64_t downloaded; /* or UNKNOWN */
    bool is_only_a_flow;
} wait_reason;

static inline bool wait_reason_was_fetching(const wait_reason *why, int64_t wait_start)
{
    return why->cause == CAUSE_COMPILE && why->downloaded != UNKNOWN &&
           why->downloaded > wait_start;
}

/* From the strongest to the weakest. */
typedef enum {
    EVIDENCE_IN_WORK,  /* the work handled data, a timer, a message or an input */
    EVIDENCE_OF_FRAME, /* it drew a frame; input is often handled as part of one */
    EVIDENCE_BEFORE,   /* data came, or a script was parsed, just before it */
    EVIDENCE_OF_FLOW,  /* a flow from another thread leads into it */
    EVIDENCE_OF_EVENT, /* it dispatched a "message" event, as a WebSocket does too */
    EVIDENCE_RANKS
} evidence_rank;

/* All zero is ready for the first thread. */
typedef struct {
    wake_up_reader wake_ups;
    int64_t work_start;
    struct {
        bool is_there;
        wake_up what; /* its URL is in `url` */
        buffer url;
    } by_rank[EVIDENCE_RANKS];
} wait_evidence;

/* Threads must come in the order of the replay. */
void wait_evidence_begin_thread(wait_evidence *e, aggregator *agg);

/* Forgets what belonged to earlier work. */
void wait_evidence_begin_work(wait_evidence *e, int64_t start);

/* Takes in what reached the thread up to `time`. What lies before `script_until` was caused by the
 * script, and so is left out. */
void wait_evidence_read(wait_evidence *e, int64_t time, int64_t script_until);

/* A slice of the work that lies in no script. */
void wait_evidence_add_slice(wait_evidence *e, const aggregator *agg, const slice *s);

wait_reason wait_evidence_weigh(const wait_evidence *e, const aggregator *agg, int64_t wait_start,
                                int64_t wait_end);

#endif
