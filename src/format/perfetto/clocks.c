#include "format/perfetto/clocks.h"

#include "format/perfetto/wire.h"

enum { SNAPSHOT_CLOCK = 1, SNAPSHOT_PRIMARY_CLOCK = 2 };
enum { CLOCK_ID = 1, CLOCK_READING = 2, CLOCK_IS_INCREMENTAL = 3, CLOCK_UNIT_NS = 4 };

/* A machine has a dozen clocks, and a snapshot every ten seconds fills this in half a day. */
enum { MOST_CLOCKS = 64, MOST_ANCHORS = 4096 };

static global_clock *find_clock(const clock_table *table, uint32_t id)
{
    for (size_t i = 0; i < table->clocks.count; i++)
        if (table->clocks.items[i].id == id)
            return &table->clocks.items[i];
    return NULL;
}

/* NULL if there are too many. */
static global_clock *add_clock(clock_table *table, uint32_t id)
{
    global_clock *known = find_clock(table, id);
    if (known || table->clocks.count == MOST_CLOCKS)
        return known;
    return VEC_PUSH(table->pool, table->clocks, (global_clock){id, 1}) ? &VEC_LAST(table->clocks)
                                                                       : NULL;
}

static bool is_tied(const clock_table *table, const global_clock *clock)
{
    return clock && (clock == table->clocks.items || clock->anchors.count);
}

/* By the nearest earlier snapshot, or else the first. */
static int64_t lag_at(const global_clock *clock, int64_t reading)
{
    size_t low = 0, high = clock->anchors.count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(clock->anchors.items[middle].reading <= reading ? &low : &high) = middle;
    }
    return high ? clock->anchors.items[low].lag : 0;
}

static int64_t convert_or_pin(clock_table *table, clock_time time)
{
    if (time.ns == UNKNOWN)
        return UNKNOWN;
    global_clock *clock = add_clock(table, time.clock);
    if (!clock)
        return UNKNOWN;
    if (!is_tied(table, clock) && !clock->is_pinned)
        clock->is_pinned = table->has_new_pin = true;
    return time_shifted(time.ns, lag_at(clock, time.ns));
}

int64_t clocks_convert_other(clock_table *table, clock_time time)
{
    /* Unless a snapshot has chosen another, this one is the trace's. */
    const bool is_default = table->clocks.count == 0 && time.clock == CLOCK_ID_BOOTTIME;
    return is_default || is_tied(table, find_clock(table, time.clock)) ? convert_or_pin(table, time)
                                                                       : UNKNOWN;
}

int64_t clocks_convert_at_last(clock_table *table, const sequence_clocks *own, clock_time time)
{
    if (!clock_is_of_sequence(time.clock))
        return convert_or_pin(table, time);
    /* Steps from before a snapshot have nothing to count from. */
    const sequence_clock *clock = clocks_find_own(own, time.clock);
    if (!clock || clock->is_incremental)
        return UNKNOWN;
    const int64_t ns = time_shifted(time_scaled(time.ns, clock->unit_ns), clock->first_lag);
    return convert_or_pin(table, (clock_time){ns, clock->first_partner});
}

static bool has_other_global_clock(str snapshot, uint32_t than)
{
    for (wire w = wire_over(snapshot); wire_find(&w, BYTES_FIELD(SNAPSHOT_CLOCK));) {
        const uint32_t id = (uint32_t)wire_number_in(wire_bytes(&w), CLOCK_ID);
        if (id != than && !clock_is_of_sequence(id))
            return true;
    }
    return false;
}

static void add_anchor(clock_table *table, global_clock *clock, int64_t reading, int64_t moment)
{
    const clock_anchor added = {reading, moment - reading};
    if (clock == table->clocks.items || clock->is_pinned ||
        (clock->anchors.count && (reading <= VEC_LAST(clock->anchors).reading ||
                                  added.lag == VEC_LAST(clock->anchors).lag)))
        return;
    if (clock->anchors.count == MOST_ANCHORS) {
        clock->anchors.count /= 2;
        for (size_t i = 0; i < clock->anchors.count; i++)
            clock->anchors.items[i] = clock->anchors.items[2 * i];
    }
    (void)VEC_PUSH(table->pool, clock->anchors, added);
}

sequence_clock *clocks_find_own(const sequence_clocks *own, uint32_t id)
{
    for (size_t i = 0; i < own->count; i++)
        if (own->items[i].id == id)
            return &own->items[i];
    return NULL;
}

static sequence_clock read_clock(str message)
{
    const uint64_t unit = wire_number_in(message, CLOCK_UNIT_NS);
    const int64_t unit_ns = unit == 0 ? 1 : (int64_t)min_size(unit, INT64_MAX);
    return (sequence_clock){.id = (uint32_t)wire_number_in(message, CLOCK_ID),
                            .unit_ns = unit_ns,
                            .reading = stamp_in_ns(wire_number_in(message, CLOCK_READING), unit_ns),
                            .is_incremental = wire_number_in(message, CLOCK_IS_INCREMENTAL)};
}

/* The global clock of the snapshot that is best tied to the trace's. Its time may be UNKNOWN. */
static clock_time choose_partner(const clock_table *table, str snapshot)
{
    const uint64_t primary = wire_number_in(snapshot, SNAPSHOT_PRIMARY_CLOCK);
    clock_time best = {UNKNOWN};
    int best_rank = -1;
    for (wire w = wire_over(snapshot); wire_find(&w, BYTES_FIELD(SNAPSHOT_CLOCK));) {
        const sequence_clock read = read_clock(wire_bytes(&w));
        const global_clock *known = find_clock(table, read.id);
        const int rank = known && known == table->clocks.items ? 3
                         : is_tied(table, known)
                             ? 2
                             : read.id == (primary ? primary : CLOCK_ID_BOOTTIME);
        if (rank > best_rank && read.reading != UNKNOWN && !clock_is_of_sequence(read.id)) {
            best = (clock_time){read.reading, read.id};
            best_rank = rank;
        }
    }
    return best;
}

bool clocks_take_snapshot(clock_table *table, sequence_clocks *own, str snapshot)
{
    const clock_time partner = choose_partner(table, snapshot);
    /* A writer's own clocks can count on a partner that only a later snapshot ties. */
    const bool needs_moment =
        table->clocks.count == 0 || has_other_global_clock(snapshot, partner.clock);
    const int64_t moment =
        needs_moment ? convert_or_pin(table, partner) : clocks_convert(table, partner);
    wire w = wire_over(snapshot);
    while (wire_find(&w, BYTES_FIELD(SNAPSHOT_CLOCK))) {
        sequence_clock read = read_clock(wire_bytes(&w));
        const bool is_usable = read.reading != UNKNOWN && moment != UNKNOWN;
        if (clock_is_of_sequence(read.id)) {
            sequence_clock *known = clocks_find_own(own, read.id);
            read.partner = partner.clock;
            read.lag = read.reading != UNKNOWN && partner.ns != UNKNOWN ? partner.ns - read.reading
                                                                        : UNKNOWN;
            read.first_partner = known ? known->first_partner : read.partner;
            read.first_lag = known ? known->first_lag : read.lag;
            if (known)
                *known = read;
            else
                (void)VEC_PUSH(table->pool, *own, read);
            continue;
        }
        global_clock *clock = is_usable ? add_clock(table, read.id) : NULL;
        if (clock) {
            clock->unit_ns = read.unit_ns;
            add_anchor(table, clock, read.reading, moment);
        }
    }
    return !wire_is_broken(&w);
}

clock_time clocks_read_global(const clock_table *table, uint32_t clock, uint64_t stamp)
{
    const global_clock *known = find_clock(table, clock);
    return (clock_time){stamp_in_ns(stamp, known ? known->unit_ns : 1), clock};
}
