/* Decodes a track event, finds whose it is, and hands it on as a slice, span, instant or counter.
 */
#include "format/perfetto/decoded.h"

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

void uuid_list_add(pool *p, uuid_list *list, const wire *field, unsigned type)
{
    if (LIKELY((field->tag & 7) != WIRE_BYTES)) {
        (void)VEC_PUSH(p, *list, field->number);
        return;
    }
    uint64_t value;
    for (const char *at = wire_bytes(field).ptr; at && at != field->at;) {
        if (type == WIRE_NUMBER) {
            at = wire_varint(at, &value);
            at = at <= field->at ? at : NULL;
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

NEVER_INLINE static void join_category(perfetto_reader *r, decoded *d, str category,
                                       bool is_interned)
{
    if (d->event.categories.ptr != r->categories.bytes || d->event.categories.len == 0)
        buffer_set(&r->categories, d->event.categories);
    if (d->event.categories.len)
        buffer_add_char(&r->categories, ',');
    (is_interned ? buffer_add_str : add_valid_text)(&r->categories, category);
    d->event.categories = buffer_str(&r->categories);
}

/* One interned category needs no copy. */
ALWAYS_INLINE void add_category(perfetto_reader *r, decoded *d, str category, bool is_interned)
{
    if (is_interned && d->event.categories.len == 0)
        d->event.categories = category;
    else
        join_category(r, d, category, is_interned);
}

static clock_time legacy_time(int64_t micros)
{
    return (clock_time){micros < 0 ? UNKNOWN : time_scaled(micros, US), CLOCK_ID_MONOTONIC};
}

NEVER_INLINE static void take_rare_field(perfetto_reader *r, decoded *d, const wire *w)
{
    sequence *s = r->sequence;
    const bool is_number = (w->tag & 7) == WIRE_NUMBER;
    if (!d->has_lists) {
        for (int i = 0; i < 2; i++)
            r->counter_tracks[i].count = r->counter_values[i].count = r->flows[i].count = 0;
        d->has_lists = true;
    }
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
    }
}

ALWAYS_INLINE bool decode(perfetto_reader *r, decoded *d, wire w)
{
    while (w.at < w.end) {
        const char tag = *w.at;
        if (tag == NUMBER_FIELD(EVENT_TYPE)) {
            d->type = wire_take_number(&w);
        } else if (tag == NUMBER_FIELD(EVENT_COUNTER_VALUES) && !d->has_cpu_step && !d->has_lists) {
            d->cpu_step = wire_take_step(&w);
            d->has_cpu_step = true;
        } else if (tag == NUMBER_FIELD(EVENT_CATEGORY_ID)) {
            add_category(r, d, perfetto_interned(r, INTERNED_CATEGORIES, wire_take_number(&w)),
                         true);
        } else if (tag == NUMBER_FIELD(EVENT_NAME_ID)) {
            d->event.name = perfetto_interned(r, INTERNED_NAMES, wire_take_number(&w));
        } else if (tag == BYTES_FIELD(EVENT_ANNOTATION) ||
                   tag == BYTES_FIELD(EVENT_TASK_EXECUTION)) {
            d->first_arg = d->first_arg ? d->first_arg : w.at;
            wire_take_bytes(&w);
        } else if (tag == NUMBER_FIELD(EVENT_TRACK)) {
            d->track = wire_take_number(&w);
            d->has_track = true;
        } else if (!wire_next(&w)) {
            break;
        } else if (w.tag >> 3 < EVENT_FLOWS ||
                   (w.tag >> 3 <= EVENT_ENDING_FLOWS && !r->sink.skips_flows)) {
            const wire field = w;
            take_rare_field(r, d, &field);
        }
    }
    return !wire_is_broken(&w);
}

/* `fields` start with the event's first arg. Damage costs the args, and leaves the event. */
static str write_args(perfetto_reader *r, str fields)
{
    bool ok = buffer_set(&r->args, STR("{"));
    for (wire w = wire_over(fields); ok && wire_next(&w);) {
        const uint64_t place = w.tag == BYTES_FIELD(EVENT_TASK_EXECUTION)
                                   ? wire_number_in(wire_bytes(&w), TASK_POSTED_FROM)
                                   : 0;
        if (w.tag == BYTES_FIELD(EVENT_ANNOTATION))
            ok = perfetto_add_annotation(r, wire_bytes(&w));
        else if (place)
            buffer_add_str(&r->args, perfetto_interned(r, INTERNED_LOCATIONS, place));
    }
    if (!ok)
        perfetto_warn_of_damage(r, "a length in its args is wrong, so only the event is kept");
    close_json_container(&r->args, '}');
    return ok && !job_failed(r->job) ? buffer_str(&r->args) : (str){0};
}

NEVER_INLINE static void take_extra_counters(perfetto_reader *r, decoded *d)
{
    track_event *e = &d->event;
    for (int is_double = 0; is_double < 2; is_double++) {
        const uuid_list *own = &r->counter_tracks[is_double],
                        *values = &r->counter_values[is_double];
        const uuid_list *tracks =
            d->has_lists && own->count ? own : &r->sequence->default_counters[is_double];
        const size_t first = !is_double && d->has_cpu_step,
                     count = first + (d->has_lists ? values->count : 0);
        for (size_t i = 0; i < min_size(count, tracks->count); i++) {
            const uint64_t bits = i < first ? d->cpu_step : values->items[i - first];
            const int64_t cpu = perfetto_count(
                r, tracks->items[i], e, is_double ? wire_double(bits) : (double)(int64_t)bits, 0);
            e->cpu_ts = cpu == UNKNOWN ? e->cpu_ts : cpu;
        }
    }
}

ALWAYS_INLINE int64_t step_cpu_time(sequence *s, uint64_t step)
{
    return s->cpu_ns = time_shifted(s->cpu_ns, time_scaled((int64_t)step, s->usual.cpu_unit_ns));
}

ALWAYS_INLINE void take_counters(perfetto_reader *r, decoded *d)
{
    if (UNLIKELY(r->sequence->usual.cpu_unit_ns == 0 ||
                 (d->has_lists && (r->counter_tracks[0].count | r->counter_values[0].count |
                                   r->counter_values[1].count))))
        take_extra_counters(r, d);
    else if (d->has_cpu_step)
        d->event.cpu_ts = step_cpu_time(r->sequence, d->cpu_step);
}

/* A flow that an end names belongs to its slice. */
static void take_flows(perfetto_reader *r, const track_event *e, const slice_stack *stack)
{
    track_event at = *e;
    if (e->phase == 'E' && innermost_of(stack))
        at = perfetto_begin_of(stack, innermost_of(stack));
    for (int terminates = 0; terminates < 2; terminates++)
        for (size_t i = 0; i < r->flows[terminates].count; i++)
            perfetto_defer_flow(r, &at, r->flows[terminates].items[i], terminates);
}

ALWAYS_INLINE void take_args(perfetto_reader *r, decoded *d, str message, const slice_stack *stack)
{
    track_event *e = &d->event;
    const sink_calls *calls = r->sink.calls;
    if (e->phase == 'E') {
        e->skips_args = innermost_of(stack) && innermost_of(stack)->skips_args &&
                        (e->name.len | e->categories.len) == 0;
    } else if (d->first_arg && calls->reads_args && !d->legacy.ptr) {
        e->skips_args = !calls->reads_args(r->sink.target, padded_or_empty(e->name),
                                           padded_or_empty(e->categories));
    }
    if (d->first_arg && !e->skips_args)
        e->args = write_args(r, str_between(d->first_arg, str_end(message)));
}

/* `stack` is that of the track's thread, or NO_ID if it has not been looked up. */
ALWAYS_INLINE void hand_on(perfetto_reader *r, decoded *d, str message, const track *on,
                           uint32_t stack_index)
{
    track_event *e = &d->event;
    const bool is_half = e->phase == 'B' || e->phase == 'E',
               is_instant = e->phase == 'I' || e->phase == 'i';
    const bool is_async =
        (is_half && on->scope != TRACK_OF_THREAD) || ((is_half || is_instant) && on->is_child);
    const bool is_global = is_instant && !is_async && on->scope == TRACK_GLOBAL;
    e->thread =
        is_global || on->scope == TRACK_OF_THREAD ? on->thread : perfetto_thread_of_event(r, on);
    slice_stack *stack = NULL;
    if (is_half && !is_async) {
        if (UNLIKELY(stack_index == NO_ID) &&
            (stack_index = perfetto_stack_of(r, e->thread)) == NO_ID)
            return;
        stack = &r->stacks.items[stack_index];
    }
    take_args(r, d, message, stack);
    if (d->has_lists && !r->sink.skips_flows)
        take_flows(r, e, stack);
    if (is_async) {
        e->id_kind = on->scope == TRACK_GLOBAL ? ID_UNSCOPED : ID_LOCAL;
        e->id = d->track;
    }
    if (stack && e->phase == 'B') {
        perfetto_begin(r, stack, e);
    } else if (stack) {
        perfetto_end(r, stack, e);
    } else if (is_half) {
        perfetto_defer_half(r, e, on);
    } else {
        if (is_instant)
            e->phase = is_async ? 'n' : 'I';
        if (e->phase == 'I' && !e->instant_scope)
            e->instant_scope = "gpt"[on->scope];
        perfetto_push(r, e);
    }
}

/* False if the end needs more than the sequence's defaults. */
ALWAYS_INLINE bool take_plain_end(perfetto_reader *r, clock_time time, uint64_t cpu_step)
{
    sequence *s = r->sequence;
    if (s->usual.stack == NO_ID || s->usual.cpu_unit_ns == 0 || time.ns == UNKNOWN ||
        !clocks_is_of_trace(&r->clocks, time))
        return false;
    track_event end = track_event_at('E', s->usual.writer, time.ns);
    end.in_micros = time.in_micros;
    end.cpu_ts = step_cpu_time(s, cpu_step);
    end.bytes = r->bytes;
    perfetto_end(r, &r->stacks.items[s->usual.stack], &end);
    return true;
}

bool perfetto_take_event(perfetto_reader *r, str message, clock_time time)
{
    sequence *s = r->sequence;
    /* The SDK writes these two first, and for most ends nothing else. */
    wire w = wire_over(message);
    const uint64_t type =
        w.at < w.end && *w.at == NUMBER_FIELD(EVENT_TYPE) ? wire_take_number(&w) : 0;
    const bool has_cpu_step = w.at < w.end && *w.at == NUMBER_FIELD(EVENT_COUNTER_VALUES);
    const uint64_t cpu_step = has_cpu_step ? wire_take_step(&w) : 0;
    if (UNLIKELY(s->usual.version != r->tracks_version))
        perfetto_look_up_defaults(r, s);
    if (w.at == w.end && type == TYPE_END && has_cpu_step && take_plain_end(r, time, cpu_step))
        return true;

    decoded d;
    track_event *e = &d.event;
    *e = track_event_at('\0', NO_ID, UNKNOWN);
    d.type = type;
    d.has_cpu_step = has_cpu_step;
    d.cpu_step = cpu_step;
    d.track = s->default_track;
    d.has_track = d.has_lists = false;
    d.first_arg = d.legacy.ptr = NULL;
    d.value = 0;
    d.time = time;
    d.pid = d.tid = UNKNOWN;
    if (!decode(r, &d, w) || (d.legacy.ptr && !perfetto_decode_legacy(r, &d)))
        return false;
    e->ts = clocks_convert(&r->clocks, d.time);
    e->in_micros = d.time.in_micros;
    e->bytes = r->bytes;
    if (!e->phase && d.type <= TYPE_INSTANT)
        e->phase = "\0BEI"[d.type];
    if (UNLIKELY(e->ts == UNKNOWN || r->clocks.has_new_pin)) {
        perfetto_warn(r, e->ts == UNKNOWN ? WARN_BAD_TIME : WARN_UNKNOWN_CLOCK);
        r->clocks.has_new_pin = false;
    }
    take_counters(r, &d);

    if (LIKELY(e->phase && e->ts != UNKNOWN)) {
        const bool is_usual = d.track == s->default_track && s->usual.has_track;
        track other;
        const track *on = is_usual ? &s->usual.track : (other = perfetto_find_track(r, &d), &other);
        if (on->thread != NO_ID)
            hand_on(r, &d, message, on, is_usual ? s->usual.stack : NO_ID);
    } else if (d.type == TYPE_COUNTER && !e->phase) {
        perfetto_count(r, d.track, e, d.value, e->bytes);
    } else {
        if (!e->phase)
            perfetto_warn(r, WARN_UNKNOWN_PHASE);
        perfetto_push_overhead(r, "(skipped packets)", e->bytes);
    }
    return true;
}
