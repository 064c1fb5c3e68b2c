/* Decodes a track event, finds whose it is, and hands it on as a slice, span, instant or counter.
 */
#include "format/perfetto/decoded.h"
#include "json/merge.h"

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
    EVENT_SOURCE = 33,
    EVENT_SOURCE_ID = 34,
    EVENT_OLD_FLOWS = 36,
    EVENT_OLD_ENDING_FLOWS = 42,
    EVENT_DOUBLE_VALUE = 44,
    EVENT_DOUBLE_TRACKS = 45,
    EVENT_DOUBLE_VALUES = 46,
    EVENT_FLOWS = 47,
    EVENT_ENDING_FLOWS = 48,
};

enum { TYPE_BEGIN = 1, TYPE_END = 2, TYPE_INSTANT = 3, TYPE_COUNTER = 4, TYPE_STATE = 5 };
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
        const char *const start = w.at, tag = *start;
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
            d->first_arg = d->first_arg ? d->first_arg : start;
            wire_take_bytes(&w);
        } else if (tag == NUMBER_FIELD(EVENT_TRACK)) {
            d->track = perfetto_uuid(r, wire_take_number(&w));
            d->has_track = true;
        } else if (!wire_next(&w)) {
            break;
        } else if (w.tag == BYTES_FIELD(EVENT_SOURCE) || w.tag == NUMBER_FIELD(EVENT_SOURCE_ID)) {
            d->first_arg = d->first_arg ? d->first_arg : start;
        } else if (w.tag >> 3 < EVENT_FLOWS ||
                   (w.tag >> 3 <= EVENT_ENDING_FLOWS && !r->sink.skips_flows)) {
            const wire field = w;
            take_rare_field(r, d, &field);
        }
    }
    return !wire_is_broken(&w);
}

/* Cheap, and wrong only in saying yes: each name sets one bit of `seen`, by a hash. */
static bool may_repeat_name(uint64_t seen[4], str member)
{
    const char *end = member.len > 1 ? memchr(member.ptr + 1, '"', member.len - 1) : NULL;
    uint64_t hash = 0;
    for (const char *at = member.ptr; end && at < end; at++)
        hash = (hash + (unsigned char)*at) * UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t bit = UINT64_C(1) << (hash >> 58), before = seen[hash >> 56 & 3];
    seen[hash >> 56 & 3] |= bit;
    return end && (before & bit);
}

/* `fields` start with the event's first arg. Damage costs the args, and leaves the event. */
static str write_args(perfetto_reader *r, str fields)
{
    buffer *out = &r->args;
    uint64_t seen[4] = {0};
    bool ok = buffer_set(out, STR("{")), may_repeat = false, has_location = false;
    for (wire w = wire_over(fields); ok && wire_next(&w);) {
        const size_t before = out->len;
        const uint64_t place = w.tag == BYTES_FIELD(EVENT_TASK_EXECUTION)
                                   ? wire_number_in(wire_bytes(&w), TASK_POSTED_FROM)
                               : w.tag == NUMBER_FIELD(EVENT_SOURCE_ID) ? w.number
                                                                        : 0;
        if (w.tag == BYTES_FIELD(EVENT_ANNOTATION)) {
            ok = perfetto_add_annotation(r, wire_bytes(&w));
            may_repeat |= may_repeat_name(seen, str_from(buffer_str(out), before));
            continue;
        }
        if (w.tag == BYTES_FIELD(EVENT_SOURCE))
            add_location_members(out, wire_bytes(&w));
        else if (place)
            buffer_add_str(out, perfetto_interned(r, INTERNED_LOCATIONS, place));
        may_repeat |= has_location && out->len > before;
        has_location |= out->len > before;
    }
    if (!ok)
        perfetto_warn_of_damage(r, "a length in its args is wrong, so only the event is kept");
    close_json_container(out, '}');
    if (ok && may_repeat && !job_failed(r->job)) {
        r->merged_args.len = 0;
        json_add_merged(&r->merged_args, buffer_str(out), STR(""));
        buffer_set(out, buffer_str(&r->merged_args));
    }
    return ok && !job_failed(r->job) ? buffer_str(out) : (str){0};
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
            const int64_t cpu =
                perfetto_count(r, perfetto_uuid(r, tracks->items[i]), d->time,
                               is_double ? wire_double(bits) : (double)(int64_t)bits, 0);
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

/* An end does not say what it ends, so its args are always written. */
ALWAYS_INLINE bool are_args_read(const perfetto_reader *r, const decoded *d)
{
    const track_event *e = &d->event;
    const sink_calls *calls = r->sink.calls;
    return e->phase == 'E' || !calls->reads_args || d->legacy.ptr || perfetto_is_of_profile(e) ||
           calls->reads_args(r->sink.target, padded_or_empty(e->name),
                             padded_or_empty(e->categories));
}

ALWAYS_INLINE void hand_on_or_wait(perfetto_reader *r, decoded *d, const track *on)
{
    const sequence *s = r->sequence;
    track_event *e = &d->event;
    const bool lacks_writer =
        on->scope != TRACK_OF_THREAD && s->default_track && !s->usual.has_track;
    if (UNLIKELY(e->ts == UNKNOWN || on->missing_ancestor || lacks_writer ||
                 perfetto_would_overtake(r, d->track, on, e->ts)))
        perfetto_wait(r, e, d->time, d->track, on);
    else
        perfetto_hand_on(r, e, on, d->track, s->usual.writer);
}

/* False if the end needs more than the sequence's defaults. */
ALWAYS_INLINE bool take_plain_end(perfetto_reader *r, clock_time time, uint64_t cpu_step)
{
    sequence *s = r->sequence;
    if (!s->usual.is_threads_own || s->usual.cpu_unit_ns == 0 || time.ns == UNKNOWN ||
        !clocks_is_of_trace(&s->machine->clocks, time) ||
        perfetto_would_overtake(r, s->default_track, &s->usual.track, time.ns))
        return false;
    track_event end = track_event_at('E', s->usual.writer, time.ns);
    end.is_half = true;
    end.in_micros = time.in_micros;
    end.cpu_ts = step_cpu_time(s, cpu_step);
    end.bytes = r->bytes;
    perfetto_push(r, &end);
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
    e->ts = clocks_convert(&s->machine->clocks, d.time);
    e->in_micros = d.time.in_micros;
    e->bytes = r->bytes;
    if (!e->phase && d.type <= TYPE_INSTANT)
        e->phase = "\0BEI"[d.type];
    if (UNLIKELY(!e->phase && d.type == TYPE_STATE && d.track)) {
        e->phase = e->name.len ? 'B' : 'E';
        e->is_state = true;
    }
    if (UNLIKELY(d.time.ns == UNKNOWN))
        perfetto_warn(r, WARN_BAD_TIME);
    take_counters(r, &d);

    if (LIKELY(e->phase && d.time.ns != UNKNOWN)) {
        const bool is_usual = d.track == s->default_track && s->usual.has_track;
        track other;
        const track *on = is_usual ? &s->usual.track : (other = perfetto_find_track(r, &d), &other);
        if (d.first_arg && are_args_read(r, &d))
            e->args = write_args(r, str_between(d.first_arg, str_end(message)));
        e->has_flows = d.has_lists && !r->sink.skips_flows;
        if (on->thread != NO_ID)
            hand_on_or_wait(r, &d, on);
    } else if (d.type == TYPE_COUNTER && !e->phase) {
        perfetto_count(r, d.track, d.time, d.value, e->bytes);
    } else {
        if (!e->phase)
            perfetto_warn(r, WARN_UNKNOWN_PHASE);
        perfetto_push_overhead(r, "(skipped packets)", e->bytes);
    }
    return true;
}
