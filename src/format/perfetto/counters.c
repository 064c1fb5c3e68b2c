/* Turns the values of counter tracks into C events, and into the CPU time of other events. */

#include <math.h>

#include "format/perfetto/state.h"
#include "json/number.h"

enum { COUNTER_TYPE = 1, COUNTER_MULTIPLIER = 4, COUNTER_IS_INCREMENTAL = 5 };
enum { TYPE_THREAD_TIME = 1, TYPE_INSTRUCTIONS = 2 };

/* A value that waits. It is the args of an event without a phase. */
typedef struct {
    double value;
    uint64_t clears; /* of its sequence until then */
    bool is_as_written;
} waiting_value;

/* A series is known by its process, name and id, so a second of one name needs the id. */
static void place_in_process(perfetto_reader *r, counter *c, uint32_t thread)
{
    const size_t names = dict_count(&r->counter_names);
    const dict_key key = {dict_str(&r->names, c->name), dict_get(&r->threads, thread).a, 0};
    c->has_namesake = dict_add(&r->counter_names, key) < names;
    c->is_placed = true;
}

uint32_t perfetto_add_counter(perfetto_reader *r, uint64_t uuid, const track *on, str name,
                              str descriptor)
{
    const uint64_t type = wire_number_in(descriptor, COUNTER_TYPE);
    const int64_t multiplier = (int64_t)wire_number_in(descriptor, COUNTER_MULTIPLIER);
    r->name.len = 0;
    add_valid_text(&r->name, name.len ? name : STR("(counter)"));
    counter added = {.kind = type == TYPE_THREAD_TIME    ? COUNTS_CPU_TIME
                             : type == TYPE_INSTRUCTIONS ? COUNTS_INSTRUCTIONS
                                                         : COUNTS_VALUES,
                     .is_incremental = wire_number_in(descriptor, COUNTER_IS_INCREMENTAL),
                     .may_be_late = perfetto_would_overtake(r, uuid, NULL, INT64_MAX),
                     .name = dict_add_str(&r->names, buffer_str(&r->name)),
                     .multiplier = multiplier ? multiplier : 1,
                     .uuid = uuid};
    if (added.name == NO_ID || !VEC_PUSH(r->tables, r->counters, added))
        return NO_ID;
    if (!on->missing_ancestor)
        place_in_process(r, &VEC_LAST(r->counters), on->thread);
    return (uint32_t)r->counters.count - 1;
}

/* Each writer keeps its own total. */
static uint32_t total_of(perfetto_reader *r, uint32_t index)
{
    sequence *s = r->sequence;
    const uint32_t place = map_get(&s->total_places, index);
    if (place != NO_ID || !VEC_PUSH(r->tables, s->totals, 0))
        return place;
    return map_set(&s->total_places, r->tables, index, (uint32_t)s->totals.count - 1);
}

void perfetto_forget_totals(perfetto_reader *r, sequence *s)
{
    map_clear(&s->total_places, r->tables);
    s->totals.count = 0;
}

static double value_meant(perfetto_reader *r, uint32_t index, double written)
{
    const counter *c = &r->counters.items[index];
    const uint32_t total = c->is_incremental ? total_of(r, index) : NO_ID;
    const double value = written * (double)c->multiplier;
    return total == NO_ID ? value : (r->sequence->totals.items[total] += value);
}

static void push_value(perfetto_reader *r, const track *on, track_event e, double value)
{
    counter *c = &r->counters.items[on->counter];
    buffer *args = &r->merged_args;
    if (!buffer_set(args, STR("{\"value\":")) || !json_add_double(args, value) ||
        !buffer_add_char(args, '}'))
        return;
    if (!c->is_placed)
        place_in_process(r, c, on->thread);
    e.phase = 'C';
    e.thread = on->thread;
    e.name = dict_str(&r->names, c->name);
    e.args = buffer_str(args);
    e.id_kind = c->has_namesake ? ID_UNSCOPED : ID_NONE;
    e.id = c->uuid;
    perfetto_push(r, &e);
}

/* `of` is NULL if the counter has not been described. */
NEVER_INLINE static void take_value(perfetto_reader *r, uint64_t uuid, const track *of,
                                    clock_time time, double value, uint64_t bytes)
{
    sequence *s = r->sequence;
    /* A total must be added up in the order of the file, so none of its steps may go first. */
    const bool is_late = !of || r->counters.items[of->counter].may_be_late;
    const waiting_value held = {is_late ? value : value_meant(r, of->counter, value), s->clears,
                                is_late};
    track_event e =
        track_event_at('\0', NO_ID, is_late ? UNKNOWN : clocks_convert(&s->machine->clocks, time));
    e.in_micros = time.in_micros;
    e.bytes = bytes;
    e.args = (str){(const char *)&held, sizeof held};
    if (time.ns == UNKNOWN)
        perfetto_push_overhead(r, "(skipped packets)", bytes);
    else if (e.ts == UNKNOWN || of->missing_ancestor || perfetto_would_overtake(r, uuid, of, e.ts))
        perfetto_wait(r, &e, time, uuid, of ? of : &UNDESCRIBED_TRACK(r, uuid));
    else
        push_value(r, of, e, held.value);
}

void perfetto_release_value(perfetto_reader *r, const track_event *e, const track *on)
{
    waiting_value held;
    memcpy(&held, e->args.ptr, sizeof held);
    if (on->counter == NO_ID)
        perfetto_warn(r, WARN_UNKNOWN_INTERNED_ID);
    if (on->counter == NO_ID || r->counters.items[on->counter].kind != COUNTS_VALUES) {
        perfetto_push_overhead(r, "(skipped packets)", e->bytes);
        return;
    }
    if (held.clears != r->sequence->clears)
        perfetto_forget_totals(r, r->sequence);
    r->sequence->clears = held.clears;
    push_value(r, on, *e,
               held.is_as_written ? value_meant(r, on->counter, held.value) : held.value);
}

int64_t perfetto_count(perfetto_reader *r, uint64_t uuid, clock_time time, double value,
                       uint64_t bytes)
{
    const track *of = perfetto_track(r, uuid);
    const counter *c = of && of->counter != NO_ID ? &r->counters.items[of->counter] : NULL;
    if (!c || c->kind == COUNTS_VALUES) {
        take_value(r, uuid, c ? of : NULL, time, value, bytes);
        return UNKNOWN;
    }
    perfetto_push_overhead(r, "(skipped packets)", bytes);
    if (c->kind != COUNTS_CPU_TIME)
        return UNKNOWN;
    const int64_t ns =
        fabs(value) < (double)TIME_LIMIT ? time_scaled((int64_t)value, c->multiplier) : UNKNOWN;
    return c->is_incremental ? (r->sequence->cpu_ns = time_shifted(r->sequence->cpu_ns, ns)) : ns;
}
