/* Finds the track and the thread that an event belongs to. */
#include "format/perfetto/decoded.h"
#include "json/number.h"
#include "json/walk.h"

void perfetto_look_up_defaults(perfetto_reader *r, sequence *s)
{
    const track *own = perfetto_track(r, s->default_track);
    const bool is_threads = own && own->scope == TRACK_OF_THREAD;
    s->usual = (usual_lookups){r->tracks_version, own != NULL, own ? *own : (track){0},
                               is_threads ? own->thread : s->thread, track_is_threads_own(own)};
    const track *counted =
        s->default_counters[0].count
            ? perfetto_track(r, perfetto_uuid(r, s->default_counters[0].items[0]))
            : NULL;
    const counter *c =
        counted && counted->counter != NO_ID ? &r->counters.items[counted->counter] : NULL;
    if (c && c->kind == COUNTS_CPU_TIME && c->is_incremental)
        s->usual.cpu_unit_ns = c->multiplier;
}

/* Without a track, an event goes by the ids that it asks for, and else by its writer's. */
static track track_by_ids(perfetto_reader *r, const decoded *d)
{
    const uint32_t writer = r->sequence->usual.writer;
    if (d->pid != UNKNOWN) {
        const bool has_tid = d->tid != UNKNOWN;
        return (track){has_tid ? perfetto_thread(r, (int32_t)d->pid, d->tid)
                               : perfetto_process(r, (int32_t)d->pid),
                       has_tid ? TRACK_OF_THREAD : TRACK_OF_PROCESS};
    }
    if (writer != NO_ID && d->tid != UNKNOWN)
        return (track){perfetto_thread_beside(r, writer, d->tid), TRACK_OF_THREAD};
    return writer != NO_ID && (!d->has_track || d->type == 0)
               ? (track){writer, TRACK_OF_THREAD}
               : (track){r->global_thread, TRACK_GLOBAL};
}

/* What is on no thread's track counts as its writer's, if that is in the same process. */
static uint32_t thread_of_event(const perfetto_reader *r, const track *on, uint32_t writer)
{
    if (on->scope == TRACK_OF_THREAD || writer == NO_ID)
        return on->thread;
    const bool is_writers =
        on->scope == TRACK_GLOBAL ||
        str_equal(dict_get(&r->threads, writer).a, dict_get(&r->threads, on->thread).a);
    return is_writers ? writer : on->thread;
}

track perfetto_find_track(perfetto_reader *r, const decoded *d)
{
    const track *known = perfetto_track(r, d->track);
    return known ? *known : d->track ? UNDESCRIBED_TRACK(r, d->track) : track_by_ids(r, d);
}

/* rspack writes the events of a CPU profile as instants, all when the build is over. So only the
 * args tell when the profile starts. */
NEVER_INLINE static void make_profile_event(track_event *e)
{
    json_walk args = json_walk_over(e->args);
    int64_t start;
    e->phase = 'P';
    if (!str_is(e->name, "Profile") || !json_walk_into(&args, "data"))
        return;
    while (json_walk_member(&args)) {
        const str value = json_walk_value(&args);
        if (json_walk_key_is(&args, "startTime") && json_micros(value, &start))
            e->ts = start;
    }
}

void perfetto_hand_on(perfetto_reader *r, track_event *e, const track *on, uint64_t uuid,
                      uint32_t writer)
{
    static const char state_scope[2 * PADDING] = STATE_SCOPE;
    const bool is_half = e->phase == 'B' || e->phase == 'E',
               is_instant = e->phase == 'I' || e->phase == 'i';
    const bool is_async = e->is_state || (is_half && on->scope != TRACK_OF_THREAD) ||
                          ((is_half || is_instant) && on->is_child);
    const bool is_global = is_instant && !is_async && on->scope == TRACK_GLOBAL;
    e->thread = is_global ? on->thread : thread_of_event(r, on, writer);
    for (int terminates = 0; e->has_flows && terminates < 2; terminates++)
        for (size_t i = 0; i < r->flows[terminates].count; i++)
            perfetto_defer_flow(r, e, perfetto_uuid(r, r->flows[terminates].items[i]), terminates);
    if (is_async) {
        e->id_kind = on->scope == TRACK_GLOBAL ? ID_UNSCOPED : ID_LOCAL;
        e->id = uuid;
    }
    if (e->is_state)
        e->id_scope = (str){state_scope, strlen(STATE_SCOPE)};
    if (is_instant) {
        e->phase = is_async ? 'n' : 'I';
        if (is_async && perfetto_is_of_profile(e))
            make_profile_event(e);
        if (e->phase == 'I' && !e->instant_scope)
            e->instant_scope = "gpt"[on->scope];
    }
    if (is_half && is_async)
        e->phase = e->phase == 'B' ? 'b' : 'e';
    e->is_half = is_half;
    perfetto_push(r, e);
}
