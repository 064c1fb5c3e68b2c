/* A descriptor or a clock snapshot also holds for the events before it. An event that lacks one
 * waits here, decoded, until the file has been read. */
#include "format/perfetto/state.h"

/* A file could make tracks each other's parents. */
enum { MOST_ANCESTORS = 256 };

enum { TEXTS = 4 };

/* The blob is this, the event's texts, and the ids of its flows. */
typedef struct {
    track_event event; /* only the lengths of its texts mean anything */
    clock_time time;
    track on;
    uint64_t uuid, writers_track, offset;
    uint32_t sequence, writer;
    size_t flows[2];
} waiting_event;

static str *text_of(track_event *e, int index)
{
    str *const texts[TEXTS] = {&e->name, &e->categories, &e->id_scope, &e->args};
    return texts[index];
}

static bool make_buckets(perfetto_reader *r)
{
    const size_t count = 2 << WAITING_BUCKET_BITS;
    r->latest_waiting = POOL_ARRAY(r->tables, int64_t, count);
    for (size_t i = 0; r->latest_waiting && i < count; i++)
        r->latest_waiting[i] = INT64_MIN;
    return r->latest_waiting != NULL;
}

void perfetto_wait(perfetto_reader *r, const track_event *e, clock_time time, uint64_t uuid,
                   const track *on)
{
    const sequence *s = r->sequence;
    waiting_event held = {*e,       time,           *on, uuid, s->default_track, r->offset,
                          s->index, s->usual.writer};
    if (!r->latest_waiting && !make_buckets(r))
        return;
    int64_t *latest = &r->latest_waiting[waiting_bucket_of(uuid, track_is_threads_own(on))];
    *latest = max64(*latest, e->ts == UNKNOWN ? INT64_MAX : e->ts);
    for (int i = 0; i < 2; i++)
        held.flows[i] = e->has_flows ? r->flows[i].count : 0;
    buffer *blob = &r->deferred_text;
    buffer_set(blob, (str){(const char *)&held, sizeof held});
    for (int i = 0; i < TEXTS; i++)
        buffer_add_str(blob, *text_of(&held.event, i));
    for (int i = 0; i < 2; i++)
        buffer_add(blob, r->flows[i].items, held.flows[i] * sizeof(uint64_t));
    perfetto_defer(r, LANE_OF_WAITING, (record){0});
}

void perfetto_keep_order_on_thread(perfetto_reader *r, uint64_t uuid)
{
    if (!r->latest_waiting)
        return;
    int64_t *own = &r->latest_waiting[waiting_bucket_of(uuid, true)];
    *own = max64(*own, r->latest_waiting[waiting_bucket_of(uuid, false)]);
}

static waiting_event unpack(perfetto_reader *r, const record *rec)
{
    waiting_event held;
    memcpy(&held, rec->blob, sizeof held);
    const char *at = rec->blob + sizeof held;
    for (int i = 0; i < TEXTS; i++) {
        text_of(&held.event, i)->ptr = at;
        at += text_of(&held.event, i)->len;
    }
    for (int i = 0; i < 2; i++) {
        r->flows[i].count = 0;
        for (size_t n = 0; n < held.flows[i]; n++, at += sizeof(uint64_t))
            (void)VEC_PUSH(r->pool, r->flows[i], load64(at));
    }
    return held;
}

/* What the track has turned out to be. */
static track complete_track(const perfetto_reader *r, track on, uint64_t uuid)
{
    const track *found;
    if (on.missing_ancestor == uuid && (found = perfetto_track(r, uuid)))
        on = *found;
    for (int i = 0; i < MOST_ANCESTORS && (found = perfetto_track(r, on.missing_ancestor)); i++)
        on = (track){found->thread, found->scope, true, on.counter, found->missing_ancestor};
    return on;
}

static void release(perfetto_reader *r, waiting_event *held)
{
    sequence *s = r->sequence = r->sequences.items[held->sequence];
    track_event *e = &held->event;
    r->offset = held->offset;
    if (e->ts == UNKNOWN)
        e->ts = clocks_convert_at_last(&s->machine->clocks, &s->clocks, held->time);
    if (e->ts == UNKNOWN || s->machine->clocks.has_new_pin)
        perfetto_warn(r, e->ts == UNKNOWN ? WARN_BAD_TIME : WARN_UNKNOWN_CLOCK);
    s->machine->clocks.has_new_pin = false;
    if (e->ts == UNKNOWN) {
        perfetto_push_overhead(r, "(skipped packets)", e->bytes);
        return;
    }
    const track on = complete_track(r, held->on, held->uuid);
    const track *writers = perfetto_track(r, held->writers_track);
    if (!e->phase)
        perfetto_release_value(r, e, &on);
    else
        perfetto_hand_on(r, e, &on, held->uuid,
                         writers && writers->scope == TRACK_OF_THREAD ? writers->thread
                                                                      : held->writer);
}

void perfetto_release_waiting(perfetto_reader *r)
{
    spool_cursor cursor = {.pool = r->pool};
    spool_cursor_open(&cursor, &r->deferred, LANE_OF_WAITING);
    for (const record *rec; !job_failed(r->job) && (rec = spool_cursor_next(&cursor));) {
        waiting_event held = unpack(r, rec);
        release(r, &held);
    }
}
