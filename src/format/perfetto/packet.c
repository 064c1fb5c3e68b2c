/* Reads one packet: brings its sequence's state up to date, and hands on what it carries. */
#include "format/perfetto/state.h"

enum {
    PACKET_TRUSTED_UID = 3,
    PACKET_CLOCK_SNAPSHOT = 6,
    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE_ID = 10,
    PACKET_TRACK_EVENT = 11,
    PACKET_INTERNED_DATA = 12,
    PACKET_SEQUENCE_FLAGS = 13,
    PACKET_TRACE_STATS = 35,
    PACKET_STATE_CLEARED = 41,
    PACKET_PREVIOUS_DROPPED = 42,
    PACKET_PROCESS_DESCRIPTOR = 43,
    PACKET_THREAD_DESCRIPTOR = 44,
    PACKET_ZLIB_PACKETS = 50,
    PACKET_CLOCK_ID = 58,
    PACKET_DEFAULTS = 59,
    PACKET_TRACK_DESCRIPTOR = 60,
    PACKET_FIRST_ON_SEQUENCE = 87,
    PACKET_MACHINE_ID = 98,
    PACKET_ZSTD_PACKETS = 133,
};

enum { STATE_IS_CLEARED = 1, NEEDS_STATE = 2 };
enum {
    DEFAULTS_OF_EVENTS = 11,
    DEFAULT_TRACK = 11,
    DEFAULT_COUNTERS = 31,
    DEFAULT_DOUBLE_COUNTERS = 45
};
enum { STATS_OF_BUFFER = 1, CHUNKS_OVERWRITTEN = 3, BYTES_OVERWRITTEN = 13, CHUNKS_DISCARDED = 18 };

typedef struct {
    uint64_t sequence_id, flags, timestamp, clock;
    bool has_timestamp, follows_loss, is_first, is_of_other_machine;
    str event, interned, defaults, snapshot, track, thread, process, stats;
    wire compressed;
    left_out_kind left_out;
} packet_fields;

void perfetto_warn_of_damage(perfetto_reader *r, const char *cause)
{
    job_warn_detail(r->job, WARN_BROKEN_PACKET, r->offset, "%s", cause);
}

NEVER_INLINE static void take_rare_field(packet_fields *p, const wire *w)
{
    switch (w->tag) {
    case NUMBER_FIELD(PACKET_STATE_CLEARED):
        p->flags |= w->number ? STATE_IS_CLEARED : 0;
        break;
    case NUMBER_FIELD(PACKET_PREVIOUS_DROPPED):
        p->follows_loss = w->number;
        break;
    case NUMBER_FIELD(PACKET_FIRST_ON_SEQUENCE):
        p->is_first = w->number;
        break;
    case NUMBER_FIELD(PACKET_MACHINE_ID):
        p->is_of_other_machine = w->number;
        break;
    case BYTES_FIELD(PACKET_DEFAULTS):
        p->defaults = wire_bytes(w);
        break;
    case BYTES_FIELD(PACKET_CLOCK_SNAPSHOT):
        p->snapshot = wire_bytes(w);
        break;
    case BYTES_FIELD(PACKET_TRACK_DESCRIPTOR):
        p->track = wire_bytes(w);
        break;
    case BYTES_FIELD(PACKET_THREAD_DESCRIPTOR):
        p->thread = wire_bytes(w);
        break;
    case BYTES_FIELD(PACKET_PROCESS_DESCRIPTOR):
        p->process = wire_bytes(w);
        break;
    case BYTES_FIELD(PACKET_TRACE_STATS):
        p->stats = wire_bytes(w);
        break;
    case BYTES_FIELD(PACKET_ZLIB_PACKETS):
    case BYTES_FIELD(PACKET_ZSTD_PACKETS):
        p->compressed = *w;
        break;
    default:
        if (p->left_out == LEFT_OUT_KINDS)
            p->left_out = left_out_kind_of(w->tag);
    }
}

static bool read_fields(packet_fields *p, str packet)
{
    wire w = wire_over(packet);
    while (wire_next(&w)) {
        if (w.tag == NUMBER_FIELD(PACKET_TIMESTAMP)) {
            p->timestamp = w.number;
            p->has_timestamp = true;
        } else if (w.tag == BYTES_FIELD(PACKET_TRACK_EVENT)) {
            p->event = wire_bytes(&w);
        } else if (w.tag == NUMBER_FIELD(PACKET_SEQUENCE_FLAGS)) {
            p->flags |= w.number;
        } else if (w.tag == NUMBER_FIELD(PACKET_SEQUENCE_ID)) {
            p->sequence_id = w.number;
        } else if (w.tag == BYTES_FIELD(PACKET_INTERNED_DATA)) {
            p->interned = wire_bytes(&w);
        } else if (w.tag == NUMBER_FIELD(PACKET_CLOCK_ID)) {
            p->clock = w.number;
        } else if (w.tag != NUMBER_FIELD(PACKET_TRUSTED_UID)) {
            const wire field = w;
            take_rare_field(p, &field);
        }
    }
    return !wire_is_broken(&w);
}

NEVER_INLINE static sequence *add_sequence(perfetto_reader *r, uint64_t id)
{
    sequence *s = POOL_NEW(r->tables, sequence);
    const uint32_t index = (uint32_t)r->sequences.count;
    if (!s || !VEC_PUSH(r->tables, r->sequences, s))
        return NULL;
    *s = (sequence){index, .texts.pool = r->tables, .thread = NO_ID, .time_us = UNKNOWN,
                    .cpu_us = UNKNOWN};
    return map_set(&r->sequence_places, r->tables, id, index) == NO_ID ? NULL : s;
}

static void clear_state(perfetto_reader *r, sequence *s)
{
    for (int table = 0; table < INTERNED_TABLES; table++)
        map_clear(&s->interned[table], r->tables);
    map_clear(&s->total_places, r->tables);
    s->texts.len = s->totals.count = s->default_counters[0].count = s->default_counters[1].count =
        0;
    s->default_clock = s->default_track = 0;
    s->is_valid = true;
}

static void take_defaults(perfetto_reader *r, sequence *s, str defaults)
{
    const str of_events = wire_bytes_in(defaults, DEFAULTS_OF_EVENTS);
    s->default_clock = wire_number_in(defaults, PACKET_CLOCK_ID);
    s->default_track = wire_number_in(of_events, DEFAULT_TRACK);
    s->default_counters[0].count = s->default_counters[1].count = 0;
    for (wire w = wire_over(of_events); wire_next(&w);) {
        const bool is_double = w.tag >> 3 == DEFAULT_DOUBLE_COUNTERS;
        if (is_double || w.tag >> 3 == DEFAULT_COUNTERS)
            uuid_list_add(r->tables, &s->default_counters[is_double], &w, WIRE_NUMBER);
    }
}

/* A ring buffer loses its oldest chunks, and a buffer that stops when it is full the newest. */
static void take_stats(perfetto_reader *r, str stats)
{
    uint64_t chunks = 0, bytes = 0;
    for (wire w = wire_over(stats); wire_find(&w, BYTES_FIELD(STATS_OF_BUFFER));) {
        chunks += wire_number_in(wire_bytes(&w), CHUNKS_OVERWRITTEN) +
                  wire_number_in(wire_bytes(&w), CHUNKS_DISCARDED);
        bytes += wire_number_in(wire_bytes(&w), BYTES_OVERWRITTEN);
    }
    if (chunks) {
        r->dropped.chunks = chunks;
        r->dropped.bytes = bytes;
        r->dropped.offset = r->offset;
    }
}

/* False if the packet cannot be used, for lack of what came before it. */
static bool update_sequence(perfetto_reader *r, const packet_fields *p)
{
    const uint32_t index = map_get(&r->sequence_places, p->sequence_id);
    sequence *s = r->sequence =
        LIKELY(index != NO_ID) ? r->sequences.items[index] : add_sequence(r, p->sequence_id);
    if (UNLIKELY(!s))
        return false;
    /* Every healthy sequence says that it follows a loss on its first packet. */
    if (UNLIKELY(p->follows_loss) && index != NO_ID && !p->is_first)
        perfetto_warn(r, WARN_PACKETS_DROPPED);
    if (UNLIKELY(p->flags & STATE_IS_CLEARED))
        clear_state(r, s);
    else if (UNLIKELY(p->follows_loss))
        s->is_valid = false;
    if (UNLIKELY(p->defaults.ptr))
        take_defaults(r, s, p->defaults);
    return s->is_valid || !(p->flags & NEEDS_STATE);
}

NEVER_INLINE static void take_descriptions(perfetto_reader *r, const packet_fields *p)
{
    if (p->track.ptr)
        perfetto_take_track(r, p->track);
    if (p->process.ptr)
        perfetto_take_bare_process(r, p->process);
    if (p->thread.ptr)
        perfetto_take_bare_thread(r, p->thread);
    if (p->stats.ptr)
        take_stats(r, p->stats);
    if (p->left_out != LEFT_OUT_KINDS)
        perfetto_leave_out(r, p->left_out);
    else if (!p->event.ptr)
        perfetto_push_overhead(r,
                               p->track.ptr || p->thread.ptr || p->process.ptr
                                   ? "(track descriptors)"
                                   : "(bookkeeping)",
                               r->bytes);
}

/* False if it is damaged. */
static bool take_contents(perfetto_reader *r, const packet_fields *p)
{
    sequence *s = r->sequence;
    if ((p->interned.ptr && !perfetto_intern(r, p->interned)) ||
        (UNLIKELY(p->snapshot.ptr) && !clocks_take_snapshot(&r->clocks, &s->clocks, p->snapshot)))
        return false;
    const uint64_t clock = p->clock           ? p->clock
                           : s->default_clock ? s->default_clock
                                              : CLOCK_ID_BOOTTIME;
    const clock_time time = p->has_timestamp
                                ? clocks_read(&r->clocks, &s->clocks, clock, p->timestamp)
                                : (clock_time){clock, UNKNOWN};
    if (UNLIKELY(!p->event.ptr || p->track.ptr))
        take_descriptions(r, p);
    return !p->event.ptr || perfetto_take_event(r, p->event, time);
}

wire perfetto_take_packet(perfetto_reader *r, str packet)
{
    packet_fields p = {.left_out = LEFT_OUT_KINDS};
    const bool is_whole = read_fields(&p, packet);
    if (UNLIKELY(p.compressed.tag) && is_whole)
        return p.compressed;
    r->packet_bytes += r->bytes;
    r->has_known_packet |=
        is_whole && (p.sequence_id || p.event.ptr || p.track.ptr || p.left_out == LEFT_OUT_FTRACE);
    const uint64_t guesses = r->clocks.guesses;
    if (UNLIKELY(p.is_of_other_machine)) {
        perfetto_leave_out(r, LEFT_OUT_MACHINES);
    } else if (UNLIKELY(!update_sequence(r, &p)) && is_whole) {
        if (p.left_out == LEFT_OUT_KINDS)
            perfetto_warn(r, WARN_PACKETS_WITHOUT_STATE);
        perfetto_push_overhead(r, "(skipped packets)", r->bytes);
    } else if (r->sequence && UNLIKELY(!is_whole || !take_contents(r, &p))) {
        perfetto_warn_of_damage(r, "a length in it is wrong, or a field is of no known type");
        perfetto_push_overhead(r, "(skipped packets)", r->bytes);
        /* Its texts or its step of the clock may be missing. */
        r->sequence->is_valid &= is_whole && !p.interned.ptr;
    }
    if (UNLIKELY(r->clocks.guesses != guesses))
        perfetto_warn(r, WARN_UNKNOWN_CLOCK);
    return (wire){0};
}
