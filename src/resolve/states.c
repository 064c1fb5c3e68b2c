/* Gives each state of a track its length: until the track gets another or none, or else until the
 * recording ends. */
#include "resolve/steps.h"

typedef struct {
    trace *trace;
    buffer blob;
    record begin; /* of the state that is open */
    bool is_open;
} state_pairing;

static void end_state(state_pairing *p, int64_t end, uint64_t end_offset)
{
    trace *t = p->trace;
    if (!p->is_open)
        return;
    p->is_open = false;
    const async_half begin = async_half_unpack(&p->begin);
    track_span s = {begin.begun, end_offset == NO_OFFSET ? begin.begun.offset : end_offset, true};
    s.span.dur = max64(0, end - s.span.start);
    if (begin.flags & HALF_IS_ON_TRACK) {
        note_for_second_pass(t, (whole_slice){s.span.offset, s.span.start, s.span.dur, UNKNOWN,
                                              .span_offset = t->next_span_offset});
        s.span.offset = t->next_span_offset++;
        s.end_offset = t->next_span_offset++;
    }
    note_pair(t, (event_pair){s.span.start, s.span.dur, s.span.offset, s.end_offset, s.span.thread,
                              .label = s.span.label, .args = span_args(&s.span)});
    if (trace_wants_binary_tracks(t))
        put_on_track(t, s, begin.key);
}

static bool goes_on(const state_pairing *p, const async_half *next)
{
    const trace *t = p->trace;
    return p->is_open && !(next->flags & HALF_IS_END) &&
           str_equal(trace_label_name(t, async_half_unpack(&p->begin).begun.label),
                     trace_label_name(t, next->begun.label));
}

bool resolve_states(trace *t)
{
    spool_cursor all = open_lane_to_resolve(t, LANE_STATES, "merge buffers");
    state_pairing p = {t, {.pool = all.pool}};
    for (const record *r; (r = spool_cursor_next(&all));) {
        const async_half next = async_half_unpack(r);
        const span *at = &next.begun;
        if (next.flags & HALF_IS_ON_TRACK)
            note_binary_size(t, (event_size){at->start, 0, next.extras.bytes, at->offset,
                                             at->thread, at->label});
        if (p.is_open && async_half_unpack(&p.begin).key != next.key)
            end_state(&p, t->end, NO_OFFSET);
        if (goes_on(&p, &next))
            continue;
        end_state(&p, at->start, at->offset);
        p.is_open = !(next.flags & HALF_IS_END) && buffer_set(&p.blob, record_blob(r));
        p.begin = with_blob(*r, buffer_str(&p.blob));
    }
    end_state(&p, t->end, NO_OFFSET);
    pool_destroy(all.pool);
    return !job_failed(t->job);
}
