/* Keeps what the descriptors say about tracks, threads and processes. */

#include "format/perfetto/decoded.h"

enum {
    TRACK_UUID = 1,
    TRACK_NAME = 2,
    TRACK_PROCESS = 3,
    TRACK_THREAD = 4,
    TRACK_PARENT = 5,
    TRACK_CHROME_PROCESS = 6,
    TRACK_CHROME_THREAD = 7,
    TRACK_COUNTER = 8,
    TRACK_STATIC_NAME = 10,
    TRACK_ATRACE_NAME = 13,
};
enum { PID = 1, TID = 2, THREAD_NAME = 5, REFERENCE_TIME_US = 6, REFERENCE_CPU_US = 7 };
enum { COMMAND_HEAD_BYTES = 512 };
enum { PROCESS_COMMAND = 2, PROCESS_NAME = 6, CHROME_TYPE = 1 };

/* Async tracks keep appearing, and a writer describes one again before it uses it after a clear. So
 * only the last two lots of this many are kept. One that is forgotten belongs to its writer. */
enum { RECENT_ASYNC_TRACKS = 1 << 15 };

/* Chrome may write only these numbers, when it keeps names private. */
static const char *const process_types[] = {
    [1] = "Browser", [2] = "Renderer", [3] = "Utility", [4] = "Zygote", [6] = "GPU Process",
};
static const char *const thread_types[] = {
    [3] = "ThreadPoolBackgroundWorker",
    [4] = "ThreadPoolForegroundWorker",
    [7] = "ThreadPoolServiceThread",
    [8] = "Compositor",
    [9] = "VizCompositorThread",
    [10] = "CompositorTileWorker",
    [11] = "ServiceWorker thread",
    [12] = "NetworkService",
    [13] = "Chrome_ChildIOThread",
    [14] = "Chrome_IOThread",
    [15] = "CrBrowserMain",
    [16] = "CrRendererMain",
    [17] = "CrUtilityMain",
    [18] = "CrGpuMain",
};

static str name_of_type(const char *const *names, size_t count, str chrome_descriptor)
{
    const uint64_t type = wire_number_in(chrome_descriptor, CHROME_TYPE);
    return type < count && names[type] ? str_of(names[type]) : STR("");
}

/* Chrome names a renderer now by its kind and now by its command line. The kind says more. */
static void describe_process(perfetto_reader *r, uint32_t thread, str process, str chrome_process)
{
    if (thread == NO_ID)
        return;
    const str command = wire_bytes_in(process, PROCESS_COMMAND);
    str name = wire_bytes_in(process, PROCESS_NAME);
    name = name.len ? name : name_of_type(process_types, COUNT_OF(process_types), chrome_process);
    if ((name.len == 0 || str_equal(name, command)) && command.len &&
        str_find(str_first(command, COMMAND_HEAD_BYTES), " --type=renderer"))
        name = STR("Renderer");
    const bool is_command = name.len == 0 || str_equal(name, command);
    thread_facts *facts = &r->thread_facts.items[thread];
    if (!is_command || !facts->process_has_kind)
        perfetto_name(r, thread, true, is_command ? command : name);
    facts->process_has_kind |= !is_command;
}

static int32_t pid_in(str descriptor)
{
    return (int32_t)wire_number_in(descriptor, PID);
}

static int64_t tid_in(str descriptor)
{
    return (int64_t)wire_number_in(descriptor, TID);
}

static void describe_thread(perfetto_reader *r, uint32_t thread, str descriptor, str chrome_thread)
{
    const str name = wire_bytes_in(descriptor, THREAD_NAME);
    if (thread == NO_ID)
        return;
    perfetto_name(r, thread, false,
                  name.len || r->thread_facts.items[thread].name
                      ? name
                      : name_of_type(thread_types, COUNT_OF(thread_types), chrome_thread));
    sequence *s = r->sequence;
    s->thread = thread;
    s->usual.version = 0;
    for (wire w = wire_over(descriptor); wire_next(&w);) {
        s->time_us = w.tag == NUMBER_FIELD(REFERENCE_TIME_US) ? (int64_t)w.number : s->time_us;
        s->cpu_us = w.tag == NUMBER_FIELD(REFERENCE_CPU_US) ? (int64_t)w.number : s->cpu_us;
    }
}

void perfetto_take_bare_thread(perfetto_reader *r, str descriptor)
{
    describe_thread(r, perfetto_thread(r, pid_in(descriptor), tid_in(descriptor)), descriptor,
                    STR(""));
}

void perfetto_take_bare_process(perfetto_reader *r, str descriptor)
{
    describe_process(r, perfetto_process(r, pid_in(descriptor)), descriptor, STR(""));
}

static track *find_in(const track_table *table, uint64_t uuid)
{
    const uint32_t place = map_get(&table->places, uuid);
    return place == NO_ID ? NULL : &table->tracks.items[place];
}

const track *perfetto_track(const perfetto_reader *r, uint64_t uuid)
{
    const track *found = find_in(&r->lasting_tracks, uuid);
    found = found ? found : find_in(&r->async_tracks, uuid);
    return found ? found : find_in(&r->older_async_tracks, uuid);
}

static void keep_track(perfetto_reader *r, uint64_t uuid, track kept)
{
    const bool is_async = kept.is_child && kept.counter == NO_ID;
    track_table *table = is_async ? &r->async_tracks : &r->lasting_tracks;
    track *known = find_in(table, uuid);
    r->tracks_version++;
    if (known) {
        *known = kept;
        return;
    }
    if (is_async && table->tracks.count == RECENT_ASYNC_TRACKS) {
        track_table emptied = r->older_async_tracks;
        map_clear(&emptied.places, r->tables);
        emptied.tracks.count = 0;
        r->older_async_tracks = *table;
        *table = emptied;
    }
    if (VEC_PUSH(r->tables, table->tracks, kept))
        map_set(&table->places, r->tables, uuid, (uint32_t)table->tracks.count - 1);
}

void perfetto_take_track(perfetto_reader *r, str descriptor)
{
    uint64_t uuid = 0, parent_uuid = 0;
    str parts[TRACK_ATRACE_NAME + 1] = {0};
    wire w = wire_over(descriptor);
    while (wire_next(&w)) {
        uuid = w.tag == NUMBER_FIELD(TRACK_UUID) ? perfetto_uuid(r, w.number) : uuid;
        parent_uuid =
            w.tag == NUMBER_FIELD(TRACK_PARENT) ? perfetto_uuid(r, w.number) : parent_uuid;
        if ((w.tag & 7) == WIRE_BYTES && w.tag >> 3 < COUNT_OF(parts))
            parts[w.tag >> 3] = wire_bytes(&w);
    }
    if (wire_is_broken(&w))
        perfetto_warn_of_damage(r, "a length in its track's description is wrong");
    const str thread = parts[TRACK_THREAD], process = parts[TRACK_PROCESS],
              counted = parts[TRACK_COUNTER];
    const str name = parts[TRACK_NAME].ptr          ? parts[TRACK_NAME]
                     : parts[TRACK_STATIC_NAME].ptr ? parts[TRACK_STATIC_NAME]
                                                    : parts[TRACK_ATRACE_NAME];
    const track *known = perfetto_track(r, uuid), *parent = perfetto_track(r, parent_uuid);
    track added = {parent ? parent->thread : r->global_thread,
                   parent ? parent->scope : TRACK_GLOBAL, true, NO_ID,
                   parent ? parent->missing_ancestor : parent_uuid};
    if (thread.ptr) {
        added = (track){perfetto_thread_of_track(r, pid_in(thread), tid_in(thread), known),
                        TRACK_OF_THREAD, false, NO_ID};
        describe_thread(r, added.thread, thread, parts[TRACK_CHROME_THREAD]);
        if (!track_is_threads_own(known))
            perfetto_keep_order_on_thread(r, uuid);
    } else if (process.ptr) {
        added = (track){perfetto_process_of_track(r, pid_in(process), known), TRACK_OF_PROCESS,
                        false, NO_ID};
        describe_process(r, added.thread, process, parts[TRACK_CHROME_PROCESS]);
    } else if (counted.ptr) {
        added.counter = known && known->counter != NO_ID
                            ? known->counter
                            : perfetto_add_counter(r, uuid, &added, name, counted);
    } else if (uuid && r->sink.calls->track) {
        /* The ancestors from a thread or a process upward are no part of a group. */
        const bool has_group = !parent || parent->is_child;
        if (name.len || (has_group && parent_uuid))
            perfetto_push_track(r, uuid, has_group ? parent_uuid : 0, valid_text(&r->name, name));
    }
    if (uuid && !job_failed(r->job))
        keep_track(r, uuid, added);
}
