/* Decodes a track event, finds whose it is, and hands it on as a slice, span, instant or counter.
 */
#include "format/perfetto/state.h"

enum {
    EVENT_TIME_DELTA_US = 1,
    EVENT_CPU_DELTA_US = 2,
    EVENT_CATEGORY_ID = 3,
    EVENT_ANNOTATION = 4,
    EVENT_TASK_EXECUTION = 5,
    EVENT_LEGACY = 6,
    EVENT_TYPE = 9,
    EVENT_NAME_ID = 10,
    EVENT_TRACK = 11,
    EVENT_COUNTER_VALUES = 12,
    EVENT_TIME_US = 16,
    EVENT_CPU_US = 17,
    EVENT_CATEGORY = 22,
    EVENT_NAME = 23,
    EVENT_COUNTER_VALUE = 30,
    EVENT_COUNTER_TRACKS = 31,
    EVENT_OLD_FLOWS = 36,
    EVENT_OLD_ENDING_FLOWS = 42,
    EVENT_DOUBLE_VALUE = 44,
    EVENT_DOUBLE_TRACKS = 45,
    EVENT_DOUBLE_VALUES = 46,
    EVENT_FLOWS = 47,
    EVENT_ENDING_FLOWS = 48,
};

enum { TYPE_BEGIN = 1, TYPE_END = 2, TYPE_INSTANT = 3, TYPE_COUNTER = 4 };
enum { TASK_POSTED_FROM = 1 };

/* An event as Chrome's JSON would have it, inside a track event. */
enum {
    LEGACY_NAME_ID = 1,
    LEGACY_PHASE = 2,
    LEGACY_DURATION_US = 3,
    LEGACY_CPU_DURATION_US = 4,
    LEGACY_UNSCOPED_ID = 6,
    LEGACY_ID_SCOPE = 7,
    LEGACY_BIND_ID = 8,
    LEGACY_LOCAL_ID = 10,
    LEGACY_GLOBAL_ID = 11,
    LEGACY_FLOW_DIRECTION = 13,
    LEGACY_INSTANT_SCOPE = 14,
    LEGACY_PID = 18,
    LEGACY_TID = 19,
};
enum { FLOW_IN = 1 };

typedef struct {
    track_event event;
    uint64_t type, track;
    bool has_track;
    size_t category_count;
    double value;
    clock_time time;
    str legacy;
    int64_t pid, tid; /* that it asks for; or UNKNOWN */
} decoded;

void uuid_list_add(pool *p, uuid_list *list, const wire *field, unsigned type)
{
    if (LIKELY((field->tag & 7) != WIRE_BYTES)) {
        (void)VEC_PUSH(p, *list, field->number);
        return;
    }
    uint64_t value;
    for (const char *at = wire_bytes(field).ptr; at && at != field->at;) {
        if (type == WIRE_NUMBER) {
            at = wire_varint(at, field->at, &value);
        } else if (field->at - at >= 8) {
            value = load64(at);
            at += 8;
        } else {
            at = NULL;
        }
        if (at && !VEC_PUSH(p, *list, value))
            return;
    }
}

/* One interned category needs no copy. */
static void add_category(perfetto_reader *r, decoded *d, str category, bool is_interned)
{
    if (d->category_count++ == 0 && is_interned) {
        d->event.categories = category;
        return;
    }
    if (r->categories.len == 0)
        buffer_add_str(&r->categories, d->event.categories);
    if (d->category_count > 1)
        buffer_add_char(&r->categories, ',');
    (is_interned ? buffer_add_str : add_valid_text)(&r->categories, category);
    d->event.categories = buffer_str(&r->categories);
}

static str valid_text(buffer *scratch, str bytes)
{
    scratch->len = 0;
    add_valid_text(scratch, bytes);
    return buffer_str(scratch);
}

static clock_time legacy_time(int64_t micros)
{
    return (clock_time){CLOCK_ID_MONOTONIC, micros < 0 ? UNKNOWN : time_scaled(micros, US)};
}

NEVER_INLINE static void take_rare_field(perfetto_reader *r, decoded *d, const wire *w)
{
    sequence *s = r->sequence;
    const bool is_number = (w->tag & 7) == WIRE_NUMBER;
    switch (w->tag >> 3) {
    case EVENT_COUNTER_TRACKS:
    case EVENT_DOUBLE_TRACKS:
        uuid_list_add(r->pool, &r->counter_tracks[w->tag >> 3 == EVENT_DOUBLE_TRACKS], w,
                      WIRE_NUMBER);
        break;
    case EVENT_COUNTER_VALUES:
        uuid_list_add(r->pool, &r->counter_values[0], w, WIRE_NUMBER);
        break;
    case EVENT_DOUBLE_VALUES:
        uuid_list_add(r->pool, &r->counter_values[1], w, WIRE_FIXED64);
        break;
    case EVENT_FLOWS:
    case EVENT_ENDING_FLOWS:
        uuid_list_add(r->pool, &r->flows[w->tag >> 3 == EVENT_ENDING_FLOWS], w, WIRE_FIXED64);
        break;
    case EVENT_OLD_FLOWS:
    case EVENT_OLD_ENDING_FLOWS:
        uuid_list_add(r->pool, &r->flows[w->tag >> 3 == EVENT_OLD_ENDING_FLOWS], w, WIRE_NUMBER);
        break;
    case EVENT_COUNTER_VALUE:
    case EVENT_DOUBLE_VALUE:
        d->value = is_number ? (double)(int64_t)w->number : wire_double(w->number);
        break;
    case EVENT_TIME_DELTA_US:
        s->time_us = time_shifted(s->time_us, (int64_t)w->number);
        d->time = legacy_time(s->time_us);
        break;
    case EVENT_TIME_US:
        d->time = legacy_time((int64_t)w->number);
        break;
    case EVENT_CPU_DELTA_US:
        s->cpu_us = time_shifted(s->cpu_us, (int64_t)w->number);
        d->event.cpu_ts = time_scaled(s->cpu_us, US);
        break;
    case EVENT_CPU_US:
        d->event.cpu_ts = time_scaled((int64_t)w->number, US);
        break;
    default:
        if (w->tag == BYTES_FIELD(EVENT_NAME))
            d->event.name = valid_text(&r->name, wire_bytes(w));
        else if (w->tag == BYTES_FIELD(EVENT_CATEGORY))
            add_category(r, d, wire_bytes(w), false);
        else if (w->tag == BYTES_FIELD(EVENT_LEGACY))
            d->legacy = wire_bytes(w);
        else if (w->tag == BYTES_FIELD(EVENT_TASK_EXECUTION) &&
                 wire_number_in(wire_bytes(w), TASK_POSTED_FROM))
            buffer_add_str(&r->args,
                           perfetto_interned(r, INTERNED_LOCATIONS,
                                             wire_number_in(wire_bytes(w), TASK_POSTED_FROM)));
    }
}

static bool decode(perfetto_reader *r, decoded *d, str message)
{
    r->categories.len = 0;
    for (int i = 0; i < 2; i++)
        r->counter_tracks[i].count = r->counter_values[i].count = r->flows[i].count = 0;
    buffer_set(&r->args, STR("{"));
    wire w = wire_over(message);
    while (wire_next(&w)) {
        if (w.tag == NUMBER_FIELD(EVENT_TYPE)) {
            d->type = w.number;
        } else if (w.tag == NUMBER_FIELD(EVENT_COUNTER_VALUES)) {
            (void)VEC_PUSH(r->pool, r->counter_values[0], w.number);
        } else if (w.tag == NUMBER_FIELD(EVENT_CATEGORY_ID)) {
            add_category(r, d, perfetto_interned(r, INTERNED_CATEGORIES, w.number), true);
        } else if (w.tag == NUMBER_FIELD(EVENT_NAME_ID)) {
            d->event.name = perfetto_interned(r, INTERNED_NAMES, w.number);
        } else if (w.tag == BYTES_FIELD(EVENT_ANNOTATION)) {
            if (!perfetto_add_annotation(r, wire_bytes(&w)))
                return false;
        } else if (w.tag == NUMBER_FIELD(EVENT_TRACK)) {
            d->track = w.number;
            d->has_track = true;
        } else {
            const wire field = w;
            take_rare_field(r, d, &field);
        }
    }
    if (r->args.len > 1) {
        close_json_container(&r->args, '}');
        d->event.args = buffer_str(&r->args);
    }
    return !wire_is_broken(&w);
}

static bool decode_legacy(perfetto_reader *r, decoded *d)
{
    track_event *e = &d->event;
    wire w = wire_over(d->legacy);
    while (wire_next(&w)) {
        switch (w.tag) {
        case NUMBER_FIELD(LEGACY_NAME_ID):
            e->name = perfetto_interned(r, INTERNED_NAMES, w.number);
            break;
        case NUMBER_FIELD(LEGACY_PHASE):
            e->phase = (char)(w.number > ' ' && w.number < 0x7F ? w.number : '?');
            break;
        case NUMBER_FIELD(LEGACY_DURATION_US):
            e->dur = time_scaled((int64_t)w.number, US);
            break;
        case NUMBER_FIELD(LEGACY_CPU_DURATION_US):
            e->cpu_dur = time_scaled((int64_t)w.number, US);
            break;
        case NUMBER_FIELD(LEGACY_UNSCOPED_ID):
        case NUMBER_FIELD(LEGACY_LOCAL_ID):
        case NUMBER_FIELD(LEGACY_GLOBAL_ID):
            e->id = w.number;
            e->id_kind = w.tag >> 3 == LEGACY_LOCAL_ID    ? ID_LOCAL
                         : w.tag >> 3 == LEGACY_GLOBAL_ID ? ID_GLOBAL
                                                          : ID_UNSCOPED;
            break;
        case BYTES_FIELD(LEGACY_ID_SCOPE):
            e->id_scope = valid_text(&r->id_scope, wire_bytes(&w));
            break;
        case NUMBER_FIELD(LEGACY_BIND_ID):
            (void)VEC_PUSH(r->pool,
                           r->flows[wire_number_in(d->legacy, LEGACY_FLOW_DIRECTION) == FLOW_IN],
                           w.number);
            break;
        case NUMBER_FIELD(LEGACY_INSTANT_SCOPE):
            e->instant_scope = "tgpt"[w.number & 3];
            break;
        case NUMBER_FIELD(LEGACY_PID):
        case NUMBER_FIELD(LEGACY_TID):
            *(w.tag >> 3 == LEGACY_PID ? &d->pid : &d->tid) = (int32_t)w.number;
            break;
        default:
            break;
        }
    }
    return !wire_is_broken(&w);
}

/* Or NO_ID. */
static uint32_t writer_of_sequence(const perfetto_reader *r)
{
    const track *usual = perfetto_track(r, r->sequence->default_track);
    return usual && usual->scope == TRACK_OF_THREAD ? usual->thread : r->sequence->thread;
}

/* Without a track, an event goes by the ids that it asks for, and else by its writer's. */
NEVER_INLINE static track track_by_ids(perfetto_reader *r, const decoded *d)
{
    const uint32_t writer = writer_of_sequence(r);
    if (d->pid != UNKNOWN) {
        const bool has_tid = d->tid != UNKNOWN;
        return (track){perfetto_numbered_thread(r, d->pid, has_tid ? d->tid : d->pid),
                       has_tid ? TRACK_OF_THREAD : TRACK_OF_PROCESS};
    }
    if (writer != NO_ID && d->tid != UNKNOWN)
        return (track){perfetto_thread(r, dict_get(&r->threads, writer).a,
                                       str_of(format_micros(d->tid * US).text)),
                       TRACK_OF_THREAD};
    return writer != NO_ID && (!d->has_track || d->type == 0)
               ? (track){writer, TRACK_OF_THREAD}
               : (track){r->global_thread, TRACK_GLOBAL};
}

/* What is on no thread's track counts as its writer's, if that is in the same process. */
static uint32_t thread_of_event(const perfetto_reader *r, const track *on)
{
    const uint32_t writer = on->scope == TRACK_OF_THREAD ? NO_ID : writer_of_sequence(r);
    if (writer == NO_ID)
        return on->thread;
    const bool is_writers =
        on->scope == TRACK_GLOBAL ||
        str_equal(dict_get(&r->threads, writer).a, dict_get(&r->threads, on->thread).a);
    return is_writers ? writer : on->thread;
}

static void take_extra_counters(perfetto_reader *r, track_event *e)
{
    for (int is_double = 0; is_double < 2; is_double++) {
        const uuid_list *values = &r->counter_values[is_double];
        const uuid_list *tracks = r->counter_tracks[is_double].count
                                      ? &r->counter_tracks[is_double]
                                      : &r->sequence->default_counters[is_double];
        for (size_t i = 0; i < min_size(values->count, tracks->count); i++) {
            const double value =
                is_double ? wire_double(values->items[i]) : (double)(int64_t)values->items[i];
            const int64_t cpu = perfetto_count(r, tracks->items[i], e, value, 0);
            e->cpu_ts = cpu == UNKNOWN ? e->cpu_ts : cpu;
        }
    }
}

/* A flow that an end names belongs to its slice. */
static void take_flows(perfetto_reader *r, const track_event *e, const slice_stack *stack)
{
    track_event at = *e;
    if (stack && e->phase == 'E')
        perfetto_innermost(stack, &at);
    for (int terminates = 0; terminates < 2; terminates++)
        for (size_t i = 0; i < r->flows[terminates].count; i++)
            perfetto_defer_flow(r, &at, r->flows[terminates].items[i], terminates);
}

static void hand_on(perfetto_reader *r, track_event *e, const track *on, uint64_t uuid)
{
    const bool is_half = e->phase == 'B' || e->phase == 'E',
               is_instant = e->phase == 'I' || e->phase == 'i';
    const bool is_async =
        (is_half && on->scope != TRACK_OF_THREAD) || ((is_half || is_instant) && on->is_child);
    const bool is_global = is_instant && !is_async && on->scope == TRACK_GLOBAL;
    e->thread = is_global ? on->thread : thread_of_event(r, on);
    slice_stack *stack = is_half && !is_async ? perfetto_stack_of(r, e->thread) : NULL;
    if (UNLIKELY(job_failed(r->job)))
        return;
    if (r->flows[0].count | r->flows[1].count)
        take_flows(r, e, stack);
    if (is_async) {
        e->id_kind = on->scope == TRACK_GLOBAL ? ID_UNSCOPED : ID_LOCAL;
        e->id = uuid;
    }
    if (stack) {
        (e->phase == 'B' ? perfetto_begin : perfetto_end)(r, stack, e);
    } else if (is_half) {
        perfetto_defer_half(r, e);
    } else {
        if (is_instant)
            e->phase = is_async ? 'n' : 'I';
        if (e->phase == 'I' && !e->instant_scope)
            e->instant_scope = "gpt"[on->scope];
        perfetto_push(r, e);
    }
}

bool perfetto_take_event(perfetto_reader *r, str message, clock_time time)
{
    decoded d = {track_event_at('\0', NO_ID, UNKNOWN), .time = time, .pid = UNKNOWN,
                 .tid = UNKNOWN};
    track_event *e = &d.event;
    if (!decode(r, &d, message) || (d.legacy.ptr && !decode_legacy(r, &d)))
        return false;
    e->ts = clocks_convert(&r->clocks, d.time);
    e->in_micros = d.time.in_micros;
    e->bytes = r->bytes;
    if (!e->phase && d.type <= TYPE_INSTANT)
        e->phase = "\0BEI"[d.type];
    if (UNLIKELY(e->ts == UNKNOWN))
        perfetto_warn(r, WARN_BAD_TIME);
    take_extra_counters(r, e);

    const uint64_t uuid = d.has_track ? d.track : r->sequence->default_track;
    if (d.type == TYPE_COUNTER && !e->phase) {
        perfetto_count(r, uuid, e, d.value, e->bytes);
    } else if (UNLIKELY(!e->phase || e->ts == UNKNOWN)) {
        if (!e->phase)
            perfetto_warn(r, WARN_UNKNOWN_PHASE);
        perfetto_push_overhead(r, "(skipped packets)", e->bytes);
    } else {
        const track *known = perfetto_track(r, uuid);
        const track on = known  ? *known
                         : uuid ? (track){r->global_thread, TRACK_GLOBAL, true}
                                : track_by_ids(r, &d);
        if (on.thread != NO_ID)
            hand_on(r, e, &on, uuid);
    }
    return true;
}
