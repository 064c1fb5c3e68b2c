#include "analysis/tasks/waits_evidence.h"

/* What came before the work counts if it came in the last tenth of the wait, within these limits.
 */
#define LEAST_LEAD (2 * MS)
#define MOST_LEAD (50 * MS)

void wait_evidence_begin_thread(wait_evidence *e, aggregator *agg)
{
    wake_ups_begin_thread(&e->wake_ups, agg, agg->thread);
    for (size_t rank = 0; rank < EVIDENCE_RANKS; rank++) {
        e->by_rank[rank].is_there = false;
        e->by_rank[rank].url.pool = agg->pool;
    }
}

static void keep(wait_evidence *e, evidence_rank rank, const wake_up *w)
{
    e->by_rank[rank].is_there = true;
    e->by_rank[rank].what = *w;
    buffer_set(&e->by_rank[rank].url, w->url);
}

static void keep_if_first(wait_evidence *e, evidence_rank rank, const wake_up *w)
{
    if (!e->by_rank[rank].is_there)
        keep(e, rank, w);
}

static bool is_of_request(const wake_up *w)
{
    return w->kind == WAIT_EVENT_DATA_ARRIVED || w->kind == WAIT_EVENT_PARSED;
}

void wait_evidence_begin_work(wait_evidence *e, int64_t start)
{
    /* The work before was too slight to end the wait, but what it received may have led to this. */
    const wake_up *slight = &e->by_rank[EVIDENCE_IN_WORK].what;
    if (e->by_rank[EVIDENCE_IN_WORK].is_there && is_of_request(slight)) {
        wake_up w = *slight;
        w.url = buffer_str(&e->by_rank[EVIDENCE_IN_WORK].url);
        keep(e, EVIDENCE_BEFORE, &w);
    }
    for (size_t rank = 0; rank < EVIDENCE_RANKS; rank++)
        e->by_rank[rank].is_there &= rank == EVIDENCE_BEFORE;
    e->work_start = start;
}

static void take_wake_up(wait_evidence *e, const wake_up *w)
{
    if (w->kind == WAIT_EVENT_CALLED_BACK || w->kind == WAIT_EVENT_SOCKET_SENT)
        return;
    if (w->kind == WAIT_EVENT_FRAME)
        keep_if_first(e, EVIDENCE_OF_FRAME, w);
    else if (w->kind == WAIT_EVENT_FLOW_ARRIVED)
        keep_if_first(e, EVIDENCE_OF_FLOW, w);
    /* A parse ends on another thread, and a cache may answer the work's own request at once. */
    else if (w->kind != WAIT_EVENT_PARSED &&
             (w->origin.first_asked == UNKNOWN || w->origin.first_asked < e->work_start))
        keep_if_first(e, EVIDENCE_IN_WORK, w);
}

void wait_evidence_read(wait_evidence *e, int64_t time, int64_t script_until)
{
    while (wake_ups_has_until(&e->wake_ups, time)) {
        const wake_up w = wake_ups_take(&e->wake_ups);
        if (w.time >= max64(e->work_start, script_until))
            take_wake_up(e, &w);
        else if (w.time < e->work_start && w.time >= e->work_start - MOST_LEAD && is_of_request(&w))
            keep(e, EVIDENCE_BEFORE, &w);
    }
}

static void keep_bare(wait_evidence *e, evidence_rank rank, wait_event_kind kind)
{
    keep_if_first(e, rank, &(wake_up){.kind = kind, .origin = NO_ORIGIN, .url = STR("")});
}

void wait_evidence_add_slice(wait_evidence *e, const aggregator *agg, const slice *s)
{
    const str type = dispatched_type(agg->trace, s);
    if (is_input_type(type))
        keep_bare(e, EVIDENCE_IN_WORK, WAIT_EVENT_INPUT);
    else if (str_is(type, "message"))
        keep_bare(e, EVIDENCE_OF_EVENT, WAIT_EVENT_MESSAGE_HANDLED);
    else if ((s->classes & IS_PAINT) ||
             str_is(trace_label_name(agg->trace, slice_of(s).label), "FireAnimationFrame"))
        keep_bare(e, EVIDENCE_OF_FRAME, WAIT_EVENT_FRAME);
}

/* A script is parsed as it streams in, so the parse always ends last. It is to blame only if it
 * went on for a tenth of the wait after the download. */
static wait_cause cause_of_request(const wake_up *w, int64_t wait_start, int64_t wait_end)
{
    const int64_t parsed = w->origin.parsed, downloaded = w->origin.downloaded;
    if (parsed == UNKNOWN || parsed > w->time)
        return CAUSE_NETWORK;
    const int64_t alone_from = downloaded == UNKNOWN ? wait_start : max64(downloaded, wait_start);
    return parsed > alone_from &&
                   (alone_from == wait_start || parsed - alone_from >= (wait_end - wait_start) / 10)
               ? CAUSE_COMPILE
               : CAUSE_NETWORK;
}

static str unless_empty(str text)
{
    return text.len ? text : (str){NULL, 0};
}

static bool holds_for_wait(evidence_rank rank, const wake_up *w, int64_t start, int64_t end)
{
    const int64_t lead = min64(max64((end - start) / 10, LEAST_LEAD), MOST_LEAD);
    return rank == EVIDENCE_BEFORE ? w->time > start && w->time >= end - lead
           : rank == EVIDENCE_OF_FLOW
               ? w->origin.first_asked >= start && w->origin.first_asked <= end
               : true;
}

wait_reason wait_evidence_weigh(const wait_evidence *e, const aggregator *agg, int64_t wait_start,
                                int64_t wait_end)
{
    wait_reason why = {CAUSE_UNKNOWN, {NULL, 0}, UNKNOWN, UNKNOWN};
    evidence_rank rank = 0;
    while (rank < EVIDENCE_RANKS &&
           !(e->by_rank[rank].is_there &&
             holds_for_wait(rank, &e->by_rank[rank].what, wait_start, wait_end)))
        rank++;
    if (rank == EVIDENCE_RANKS)
        return why;
    const wake_up *w = &e->by_rank[rank].what;
    if (is_of_request(w))
        return (wait_reason){cause_of_request(w, wait_start, wait_end),
                             unless_empty(buffer_str(&e->by_rank[rank].url)), w->origin.first_asked,
                             w->origin.downloaded};
    if (w->kind == WAIT_EVENT_TIMER_FIRED)
        return (wait_reason){CAUSE_TIMER, shown_frame(agg, w->origin.frame).name,
                             w->origin.first_asked, UNKNOWN};
    why.cause = w->kind == WAIT_EVENT_INPUT   ? CAUSE_INPUT
                : w->kind == WAIT_EVENT_FRAME ? CAUSE_FRAME
                                              : CAUSE_MESSAGE;
    why.is_only_a_flow = rank == EVIDENCE_OF_FLOW;
    if (w->origin.thread != NO_ID)
        why.detail = unless_empty(agg->trace->threads.items[w->origin.thread].name);
    return why;
}
