/* Gives each event its offset, counts it, and sends it on its way to the sink. */
#include "format/perfetto/giver.h"
#include "json/merge.h"

static uint64_t next_offset(perfetto_reader *r)
{
    const uint64_t offset = max_size(r->next_offset, r->offset);
    r->next_offset = offset + 1;
    return offset;
}

ALWAYS_INLINE bool is_end(const track_event *e)
{
    return e->phase == 'E' || (e->is_half && e->phase == 'e');
}

ALWAYS_INLINE void push_at(perfetto_reader *r, const track_event *e, uint64_t offset)
{
    r->tally->events += !e->is_derived && !is_end(e);
    r->has_timed_event |= e->phase != 'M';
    if (r->relay && perfetto_relay_event(r, e, offset))
        return;
    const dict_key thread = dict_get(&r->threads, e->thread);
    perfetto_give_event(r->giver, e, thread.a, thread.b, offset);
}

/* Makes a begin the whole slice or span that the first pass found, and leaves its end out. */
NEVER_INLINE static void push_half_again(perfetto_reader *r, track_event e, uint64_t offset)
{
    while (r->next_whole && whole_slice_unpack(r->next_whole).offset < offset)
        r->next_whole = spool_cursor_next(&r->whole_slices);
    const whole_slice whole =
        r->next_whole ? whole_slice_unpack(r->next_whole) : (whole_slice){NO_OFFSET};
    const bool is_span = is_half_of_span(&e);
    if (whole.offset != offset && e.phase != 'B')
        return;
    if (whole.offset == offset && e.phase != 'E') {
        e.phase = whole.is_instant ? 'I' : 'X';
        e.instant_scope = whole.is_instant ? 't' : '\0';
        e.is_half = e.in_micros = false;
        e.ts = whole.start;
        e.dur = whole.is_instant ? UNKNOWN : whole.dur;
        e.cpu_dur = whole.is_instant ? UNKNOWN : whole.cpu_dur;
        r->merged_args.len = 0;
        if (whole.args_of_end.len && e.args.len == 0)
            e.args = whole.args_of_end;
        else if (whole.args_of_end.len &&
                 json_add_merged(&r->merged_args, e.args, whole.args_of_end))
            e.args = buffer_str(&r->merged_args);
    }
    if (is_span)
        perfetto_defer_span(r, &e, whole.span_offset);
    else
        push_at(r, &e, offset);
}

void perfetto_push(perfetto_reader *r, const track_event *e)
{
    if (UNLIKELY(job_failed(r->job)))
        return;
    if (is_half_of_span(e))
        r->span_halves++;
    else
        r->after_others = max_size(r->after_others, r->offset) + 1;
    if (r->sink.whole_slices && e->is_half)
        push_half_again(r, *e, next_offset(r));
    else
        push_at(r, e, next_offset(r));
}

void perfetto_push_overhead(perfetto_reader *r, const char *name, uint64_t bytes)
{
    if (bytes == 0 || !r->sink.calls->overhead)
        return;
    if (!r->relay || !perfetto_relay_overhead(r, name, bytes))
        perfetto_give_overhead(r->giver, name, r->offset, bytes);
}

void perfetto_push_track(perfetto_reader *r, uint64_t uuid, uint64_t parent, str name)
{
    if (!r->relay || !perfetto_relay_track(r, uuid, parent, name))
        r->sink.calls->track(r->sink.target, uuid, parent, name, r->offset);
}
