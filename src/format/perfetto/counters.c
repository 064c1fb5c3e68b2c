/* Turns the values of counter tracks into C events, and into the CPU time of other events. */

#include <math.h>

#include "format/perfetto/state.h"
#include "json/number.h"

enum { COUNTER_TYPE = 1, COUNTER_MULTIPLIER = 4, COUNTER_IS_INCREMENTAL = 5 };
enum { TYPE_THREAD_TIME = 1, TYPE_INSTRUCTIONS = 2 };

uint32_t perfetto_add_counter(perfetto_reader *r, uint64_t uuid, uint32_t thread, str name,
                              str descriptor)
{
    const uint64_t type = wire_number_in(descriptor, COUNTER_TYPE);
    const int64_t multiplier = (int64_t)wire_number_in(descriptor, COUNTER_MULTIPLIER);
    const size_t names = dict_count(&r->counter_names);
    r->name.len = 0;
    add_valid_text(&r->name, name.len ? name : STR("(counter)"));
    counter added = {
        .kind = type == TYPE_THREAD_TIME    ? COUNTS_CPU_TIME
                : type == TYPE_INSTRUCTIONS ? COUNTS_INSTRUCTIONS
                                            : COUNTS_VALUES,
        .is_incremental = wire_number_in(descriptor, COUNTER_IS_INCREMENTAL),
        .name = dict_add(&r->counter_names,
                         (dict_key){buffer_str(&r->name), dict_get(&r->threads, thread).a, 0}),
        .thread = thread,
        .multiplier = multiplier ? multiplier : 1,
        .uuid = uuid};
    /* A series is known by its process, name and id. */
    added.has_namesake = added.name < names;
    return added.name != NO_ID && VEC_PUSH(r->tables, r->counters, added)
               ? (uint32_t)r->counters.count - 1
               : NO_ID;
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

NEVER_INLINE static void push_value(perfetto_reader *r, const track *of, clock_time time,
                                    double value, uint64_t bytes)
{
    const counter *c = &r->counters.items[of->counter];
    track_event e =
        track_event_at('C', c->thread, clocks_convert(&r->sequence->machine->clocks, time));
    buffer *args = &r->merged_args;
    if (!buffer_set(args, STR("{\"value\":")) || !json_add_double(args, value) ||
        !buffer_add_char(args, '}'))
        return;
    e.name = dict_str(&r->counter_names, c->name);
    e.args = buffer_str(args);
    e.id_kind = c->has_namesake ? ID_UNSCOPED : ID_NONE;
    e.id = c->uuid;
    e.in_micros = time.in_micros;
    e.bytes = bytes;
    if (e.ts == UNKNOWN || of->missing_ancestor)
        perfetto_wait(r, &e, time, c->uuid, of);
    else
        perfetto_hand_on(r, &e, of, c->uuid, NO_ID);
}

int64_t perfetto_count(perfetto_reader *r, uint64_t uuid, clock_time time, double value,
                       uint64_t bytes)
{
    const track *of = perfetto_track(r, uuid);
    const counter *c = of && of->counter != NO_ID ? &r->counters.items[of->counter] : NULL;
    if (UNLIKELY(!c))
        perfetto_warn(r, WARN_UNKNOWN_INTERNED_ID);
    if (!c || c->kind != COUNTS_VALUES || time.ns == UNKNOWN)
        perfetto_push_overhead(r, "(skipped packets)", bytes);
    if (c && c->kind == COUNTS_CPU_TIME) {
        const int64_t ns =
            fabs(value) < (double)TIME_LIMIT ? time_scaled((int64_t)value, c->multiplier) : UNKNOWN;
        return c->is_incremental ? (r->sequence->cpu_ns = time_shifted(r->sequence->cpu_ns, ns))
                                 : ns;
    }
    if (!c || c->kind != COUNTS_VALUES)
        return UNKNOWN;
    const uint32_t total = c->is_incremental ? total_of(r, of->counter) : NO_ID;
    value *= (double)c->multiplier;
    if (total != NO_ID)
        value = r->sequence->totals.items[total] += value;
    if (time.ns != UNKNOWN)
        push_value(r, of, time, value, bytes);
    return UNKNOWN;
}
