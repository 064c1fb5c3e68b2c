/* Finds the track and the thread that an event belongs to. */
#include "format/perfetto/decoded.h"

void perfetto_look_up_defaults(perfetto_reader *r, sequence *s)
{
    const track *own = perfetto_track(r, s->default_track);
    const bool is_threads = own && own->scope == TRACK_OF_THREAD;
    s->usual =
        (usual_lookups){r->tracks_version, own != NULL, own ? *own : (track){0},
                        is_threads ? own->thread : s->thread,
                        is_threads && !own->is_child ? perfetto_stack_of(r, own->thread) : NO_ID};
    const track *counted =
        s->default_counters[0].count ? perfetto_track(r, s->default_counters[0].items[0]) : NULL;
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

uint32_t perfetto_thread_of_event(const perfetto_reader *r, const track *on)
{
    const uint32_t writer = on->scope == TRACK_OF_THREAD ? NO_ID : r->sequence->usual.writer;
    if (writer == NO_ID)
        return on->thread;
    const bool is_writers =
        on->scope == TRACK_GLOBAL ||
        str_equal(dict_get(&r->threads, writer).a, dict_get(&r->threads, on->thread).a);
    return is_writers ? writer : on->thread;
}

track perfetto_find_track(perfetto_reader *r, const decoded *d)
{
    const track *known = perfetto_track(r, d->track);
    return known      ? *known
           : d->track ? (track){r->global_thread, TRACK_GLOBAL, true}
                      : track_by_ids(r, d);
}
