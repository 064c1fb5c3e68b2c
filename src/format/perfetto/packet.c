/* Reads one packet: brings its sequence's state up to date, and hands on what it carries. */
#include "format/perfetto/state.h"

enum {
    PACKET_PROCESS_TREE = 2,
    PACKET_TRUSTED_UID = 3,
    PACKET_CLOCK_SNAPSHOT = 6,
    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE_ID = 10,
    PACKET_TRACK_EVENT = 11,
    PACKET_INTERNED_DATA = 12,
    PACKET_SEQUENCE_FLAGS = 13,
    PACKET_TRACE_CONFIG = 33,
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

/* What nearly every packet has. */
typedef struct {
    uint64_t sequence_id, flags, timestamp;
    uint32_t clock;
    bool has_timestamp;
    str event, interned;
} packet_fields;

typedef struct {
    bool clears_state, follows_loss, is_first;
    uint32_t machine_id;
    str defaults, snapshot, track, thread, process, process_tree, config, stats;
    wire compressed;
    left_out_kind left_out;
} rare_fields;

void perfetto_warn_of_damage(perfetto_reader *r, const char *cause)
{
    /* The sink adds to the job's warnings too. */
    if (r->relay)
        relay_drain(r->relay);
    if (!r->sink.is_second_pass)
        job_warn_detail(r->job, WARN_BROKEN_PACKET, r->offset, "%s", cause);
}

NEVER_INLINE static void take_rare_field(rare_fields *p, const wire *w)
{
    switch (w->tag) {
    case NUMBER_FIELD(PACKET_STATE_CLEARED):
        p->clears_state = w->number;
        break;
    case NUMBER_FIELD(PACKET_PREVIOUS_DROPPED):
        p->follows_loss = w->number;
        break;
    case NUMBER_FIELD(PACKET_FIRST_ON_SEQUENCE):
        p->is_first = w->number;
        break;
    case NUMBER_FIELD(PACKET_MACHINE_ID):
        p->machine_id = (uint32_t)w->number;
        break;
    case BYTES_FIELD(PACKET_PROCESS_TREE):
        p->process_tree = wire_bytes(w);
        break;
    case BYTES_FIELD(PACKET_TRACE_CONFIG):
        p->config = wire_bytes(w);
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

/* Stops at the first rare field, which it leaves in `w`, and then returns true. */
ALWAYS_INLINE bool read_usual_fields(packet_fields *p, wire *w)
{
    /* The order in which the SDK writes them comes first, without a loop. */
    if (w->at < w->end && *w->at == NUMBER_FIELD(PACKET_TIMESTAMP)) {
        p->timestamp = wire_take_step(w);
        p->has_timestamp = true;
    }
    if (w->at < w->end && *w->at == NUMBER_FIELD(PACKET_SEQUENCE_FLAGS))
        p->flags = wire_take_number(w);
    if (w->at < w->end && *w->at == BYTES_FIELD(PACKET_TRACK_EVENT))
        p->event = wire_take_bytes(w);
    if (w->at < w->end && *w->at == BYTES_FIELD(PACKET_INTERNED_DATA))
        p->interned = wire_take_bytes(w);
    if (w->at < w->end && *w->at == NUMBER_FIELD(PACKET_TRUSTED_UID))
        wire_take_number(w);
    if (w->at < w->end && *w->at == NUMBER_FIELD(PACKET_SEQUENCE_ID))
        p->sequence_id = wire_take_number(w);
    while (w->at < w->end) {
        const char tag = *w->at;
        if (tag == NUMBER_FIELD(PACKET_TIMESTAMP)) {
            p->timestamp = wire_take_step(w);
            p->has_timestamp = true;
        } else if (tag == NUMBER_FIELD(PACKET_SEQUENCE_FLAGS)) {
            p->flags = wire_take_number(w);
        } else if (tag == BYTES_FIELD(PACKET_TRACK_EVENT)) {
            p->event = wire_take_bytes(w);
        } else if (tag == NUMBER_FIELD(PACKET_TRUSTED_UID)) {
            wire_take_number(w);
        } else if (tag == NUMBER_FIELD(PACKET_SEQUENCE_ID)) {
            p->sequence_id = wire_take_number(w);
        } else if (tag == BYTES_FIELD(PACKET_INTERNED_DATA)) {
            p->interned = wire_take_bytes(w);
        } else if (!wire_next(w)) {
            return false;
        } else if (w->tag == NUMBER_FIELD(PACKET_CLOCK_ID)) {
            p->clock = (uint32_t)w->number;
        } else {
            return true;
        }
    }
    return false;
}

static machine *machine_with_id(perfetto_reader *r, uint32_t id)
{
    uint32_t index = map_get(&r->machine_places, id);
    if (index != NO_ID)
        return r->machines.items[index];
    machine *added = POOL_NEW(r->tables, machine);
    index = (uint32_t)r->machines.count;
    if (!added || !VEC_PUSH(r->tables, r->machines, added))
        return NULL;
    *added = (machine){index, id * UINT64_C(0x9e3779b97f4a7c15), .clocks.pool = r->tables};
    return map_set(&r->machine_places, r->tables, id, index) == NO_ID ? NULL : added;
}

NEVER_INLINE static sequence *add_sequence(perfetto_reader *r, uint64_t id, uint32_t machine_id)
{
    machine *writes_on = machine_with_id(r, machine_id);
    sequence *s = writes_on ? POOL_NEW(r->tables, sequence) : NULL;
    const uint32_t index = (uint32_t)r->sequences.count;
    if (!s || !VEC_PUSH(r->tables, r->sequences, s))
        return NULL;
    *s = (sequence){id,
                    index,
                    writes_on,
                    .texts.pool = r->tables,
                    .default_clock = CLOCK_ID_BOOTTIME,
                    .thread = NO_ID,
                    .time_us = UNKNOWN,
                    .cpu_us = UNKNOWN};
    return map_set(&r->sequence_places, r->tables, id, index) == NO_ID ? NULL : s;
}

static void clear_state(perfetto_reader *r, sequence *s)
{
    for (int table = 0; table < INTERNED_TABLES; table++) {
        s->interned[table].by_small_id.count = 0;
        map_clear(&s->interned[table].by_large_id, r->tables);
    }
    perfetto_forget_totals(r, s);
    s->clears++;
    s->texts.len = s->default_counters[0].count = s->default_counters[1].count = 0;
    s->default_clock = CLOCK_ID_BOOTTIME;
    s->default_track = 0;
    s->cpu_ns = 0;
    s->is_valid = true;
    s->usual.version = 0;
}

static void take_defaults(perfetto_reader *r, sequence *s, str defaults)
{
    const str of_events = wire_bytes_in(defaults, DEFAULTS_OF_EVENTS);
    const uint32_t clock = (uint32_t)wire_number_in(defaults, PACKET_CLOCK_ID);
    s->default_clock = clock ? clock : CLOCK_ID_BOOTTIME;
    s->default_track = perfetto_uuid(r, wire_number_in(of_events, DEFAULT_TRACK));
    s->usual.version = 0;
    s->default_counters[0].count = s->default_counters[1].count = 0;
    for (wire w = wire_over(of_events); wire_next(&w);) {
        const bool is_double = w.tag >> 3 == DEFAULT_DOUBLE_COUNTERS;
        if (is_double || w.tag >> 3 == DEFAULT_COUNTERS)
            uuid_list_add(r->tables, &s->default_counters[is_double], &w, WIRE_NUMBER);
    }
}

/* False if the packet cannot be used, for lack of what came before it. */
static bool update_sequence(perfetto_reader *r, const packet_fields *p, const rare_fields *rare)
{
    const uint64_t id = p->sequence_id ^ (uint64_t)rare->machine_id << 32;
    const uint32_t index = map_get(&r->sequence_places, id);
    sequence *s = r->sequence =
        index != NO_ID ? r->sequences.items[index] : add_sequence(r, id, rare->machine_id);
    if (!s)
        return false;
    /* Every healthy sequence says that it follows a loss on its first packet. */
    if (rare->follows_loss && index != NO_ID && !rare->is_first)
        perfetto_warn(r, WARN_PACKETS_DROPPED);
    if ((p->flags & STATE_IS_CLEARED) || rare->clears_state)
        clear_state(r, s);
    else if (rare->follows_loss)
        s->is_valid = false;
    if (rare->defaults.ptr)
        take_defaults(r, s, rare->defaults);
    return s->is_valid || !(p->flags & NEEDS_STATE);
}

static void take_descriptions(perfetto_reader *r, const rare_fields *rare, bool has_event)
{
    if (rare->track.ptr)
        perfetto_take_track(r, rare->track);
    if (rare->process.ptr)
        perfetto_take_bare_process(r, rare->process);
    if (rare->thread.ptr)
        perfetto_take_bare_thread(r, rare->thread);
    if (rare->stats.ptr)
        perfetto_take_stats(r, rare->stats);
    if (rare->config.ptr)
        perfetto_take_config(r, rare->config);
    if (rare->process_tree.ptr)
        perfetto_take_process_tree(r, rare->process_tree);
    const bool describes =
        rare->track.ptr || rare->thread.ptr || rare->process.ptr || rare->process_tree.ptr;
    if (rare->left_out != LEFT_OUT_KINDS && !has_event)
        perfetto_leave_out(r, rare->left_out);
    else if (!has_event)
        perfetto_push_overhead(r, describes ? "(track descriptors)" : "(bookkeeping)", r->bytes);
}

ALWAYS_INLINE clock_time time_of(perfetto_reader *r, const packet_fields *p)
{
    sequence *s = r->sequence;
    const uint32_t clock = p->clock ? p->clock : s->default_clock;
    return p->has_timestamp ? clocks_read(&s->machine->clocks, &s->clocks, clock, p->timestamp)
                            : (clock_time){UNKNOWN, clock};
}

NEVER_INLINE static void skip_damaged(perfetto_reader *r, bool spoils_state)
{
    perfetto_warn_of_damage(r, "a length in it is wrong, or a field is of no known type");
    perfetto_push_overhead(r, "(skipped packets)", r->bytes);
    r->sequence->is_valid &= !spoils_state;
}

NEVER_INLINE static wire take_unusual(perfetto_reader *r, str packet)
{
    packet_fields p = {0};
    wire w = wire_over(packet);
    rare_fields rare = {.left_out = LEFT_OUT_KINDS};
    while (read_usual_fields(&p, &w))
        take_rare_field(&rare, &w);
    const bool is_whole = !wire_is_broken(&w);
    if (rare.compressed.tag && is_whole)
        return rare.compressed;
    r->packet_bytes += r->bytes;
    r->has_known_packet |= is_whole && (p.sequence_id || p.event.ptr || rare.track.ptr ||
                                        rare.left_out == LEFT_OUT_FTRACE);
    const bool has_state = update_sequence(r, &p, &rare);
    if (job_failed(r->job))
        return (wire){0};
    if (is_whole && !has_state && rare.left_out == LEFT_OUT_KINDS) {
        perfetto_warn(r, WARN_PACKETS_WITHOUT_STATE);
        perfetto_push_overhead(r, "(skipped packets)", r->bytes);
    } else if (!is_whole || !perfetto_intern(r, p.interned) ||
               (rare.snapshot.ptr && !clocks_take_snapshot(&r->sequence->machine->clocks,
                                                           &r->sequence->clocks, rare.snapshot))) {
        skip_damaged(r, true);
    } else {
        clock_table *clocks = &r->sequence->machine->clocks;
        if (clocks->has_new_pin)
            perfetto_warn(r, WARN_UNKNOWN_CLOCK);
        clocks->has_new_pin = false;
        /* A snapshot has just set the clocks, so its own stamp is no step. */
        p.has_timestamp &= !rare.snapshot.ptr || p.event.ptr;
        const clock_time time = time_of(r, &p);
        take_descriptions(r, &rare, p.event.ptr != NULL);
        if (p.event.ptr && !job_failed(r->job) && !perfetto_take_event(r, p.event, time))
            skip_damaged(r, false);
    }
    return (wire){0};
}

/* Most packets are an event, and go on with the healthy sequence of the packet before. */
wire perfetto_take_packet(perfetto_reader *r, str packet)
{
    packet_fields p = {0};
    wire w = wire_over(packet);
    const bool at_rare_field = read_usual_fields(&p, &w);
    const sequence *s = r->sequence;
    if (UNLIKELY(at_rare_field || wire_is_broken(&w) || !p.event.ptr ||
                 (p.flags & STATE_IS_CLEARED) || !s || s->id != p.sequence_id || !s->is_valid))
        return take_unusual(r, packet);
    r->packet_bytes += r->bytes;
    if (p.interned.ptr && !perfetto_intern(r, p.interned))
        skip_damaged(r, true);
    else if (!perfetto_take_event(r, p.event, time_of(r, &p)))
        skip_damaged(r, false);
    return (wire){0};
}
