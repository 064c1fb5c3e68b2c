/* Keeps what the descriptors say about tracks, and pushes the names of threads and processes. */

#include "format/perfetto/state.h"
#include "json/number.h"
#include "json/string.h"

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

uint32_t perfetto_thread(perfetto_reader *r, str pid, str tid)
{
    const uint32_t id = dict_add(&r->threads, (dict_key){pid, tid, 0});
    return id != NO_ID && VEC_COVER(r->tables, r->thread_facts, id) ? id : NO_ID;
}

uint32_t perfetto_numbered_thread(perfetto_reader *r, int64_t pid, int64_t tid)
{
    buffer *ids = &r->scalars;
    ids->len = 0;
    json_add_integer(ids, pid);
    const size_t pid_len = ids->len;
    return json_add_integer(ids, tid) ? perfetto_thread(r, str_first(buffer_str(ids), pid_len),
                                                        str_from(buffer_str(ids), pid_len))
                                      : NO_ID;
}

/* Descriptors repeat after every clear, so a name is pushed only when it changes. */
static void push_name(perfetto_reader *r, uint32_t thread, bool of_process, str name)
{
    static const char kinds[2][2 * PADDING] = {"thread_name", "process_name"},
                                   category[2 * PADDING] = "__metadata";
    thread_facts *facts = &r->thread_facts.items[thread];
    uint32_t *known = of_process ? &facts->process_name : &facts->name;
    if (name.len == 0 || (*known && str_equal(dict_str(&r->names, *known - 1), name)))
        return;
    *known = dict_add_str(&r->names, name) + 1;
    track_event e = track_event_at('M', thread, UNKNOWN);
    e.name = str_of(kinds[of_process]);
    e.categories = str_of(category);
    if (buffer_set(&r->args, STR("{\"name\":")) && json_add_string(&r->args, name) &&
        buffer_add_char(&r->args, '}')) {
        e.args = buffer_str(&r->args);
        perfetto_push(r, &e);
    }
}

/* Chrome names a renderer now by its kind and now by its command line. The kind says more. */
static uint32_t describe_process(perfetto_reader *r, str process, str chrome_process)
{
    const int32_t pid = (int32_t)wire_number_in(process, PID);
    const uint32_t thread = perfetto_numbered_thread(r, pid, pid);
    if (thread == NO_ID)
        return NO_ID;
    const str command = wire_bytes_in(process, PROCESS_COMMAND);
    str name = wire_bytes_in(process, PROCESS_NAME);
    name = name.len ? name : name_of_type(process_types, COUNT_OF(process_types), chrome_process);
    if ((name.len == 0 || str_equal(name, command)) && command.len &&
        str_find(str_first(command, COMMAND_HEAD_BYTES), " --type=renderer"))
        name = STR("Renderer");
    const bool is_command = name.len == 0 || str_equal(name, command);
    thread_facts *facts = &r->thread_facts.items[thread];
    if (!is_command || !facts->process_has_kind)
        push_name(r, thread, true, is_command ? command : name);
    facts->process_has_kind |= !is_command;
    return thread;
}

/* A system hands out the tid of a dead thread again. The new thread gets a number that none has. */
static uint32_t thread_of_track(perfetto_reader *r, str descriptor, const track *known,
                                bool is_bare)
{
    const int32_t pid = (int32_t)wire_number_in(descriptor, PID);
    uint32_t thread = perfetto_numbered_thread(r, pid, (int64_t)wire_number_in(descriptor, TID));
    if (thread == NO_ID || is_bare)
        return thread;
    if (known && known->scope == TRACK_OF_THREAD && !known->is_child) {
        if (known->thread == thread ||
            r->thread_facts.items[known->thread].stands_in_for == thread + 1)
            return known->thread;
    } else if (r->thread_facts.items[thread].has_track) {
        const uint32_t earlier = thread;
        if ((thread = perfetto_numbered_thread(r, pid, UINT32_MAX - r->reused_tids++)) == NO_ID)
            return NO_ID;
        r->thread_facts.items[thread].stands_in_for = earlier + 1;
    }
    r->thread_facts.items[thread].has_track = true;
    return thread;
}

static void describe_thread(perfetto_reader *r, uint32_t thread, str descriptor, str chrome_thread)
{
    const str name = wire_bytes_in(descriptor, THREAD_NAME);
    if (thread == NO_ID)
        return;
    push_name(r, thread, false,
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
    describe_thread(r, thread_of_track(r, descriptor, NULL, true), descriptor, STR(""));
}

void perfetto_take_bare_process(perfetto_reader *r, str descriptor)
{
    describe_process(r, descriptor, STR(""));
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
    str parts[TRACK_STATIC_NAME + 1] = {0};
    wire w = wire_over(descriptor);
    while (wire_next(&w)) {
        uuid = w.tag == NUMBER_FIELD(TRACK_UUID) ? w.number : uuid;
        parent_uuid = w.tag == NUMBER_FIELD(TRACK_PARENT) ? w.number : parent_uuid;
        if ((w.tag & 7) == WIRE_BYTES && w.tag >> 3 < COUNT_OF(parts))
            parts[w.tag >> 3] = wire_bytes(&w);
    }
    if (wire_is_broken(&w))
        perfetto_warn_of_damage(r, "a length in its track's description is wrong");
    const str thread = parts[TRACK_THREAD], process = parts[TRACK_PROCESS],
              counted = parts[TRACK_COUNTER];
    const track *known = perfetto_track(r, uuid), *parent = perfetto_track(r, parent_uuid);
    track added = {parent ? parent->thread : r->global_thread,
                   parent ? parent->scope : TRACK_GLOBAL, true, NO_ID,
                   parent ? parent->missing_ancestor : parent_uuid};
    if (thread.ptr) {
        added = (track){thread_of_track(r, thread, known, false), TRACK_OF_THREAD, false, NO_ID};
        describe_thread(r, added.thread, thread, parts[TRACK_CHROME_THREAD]);
    } else if (process.ptr) {
        added = (track){describe_process(r, process, parts[TRACK_CHROME_PROCESS]), TRACK_OF_PROCESS,
                        false, NO_ID};
    } else if (counted.ptr) {
        const str name = parts[TRACK_NAME];
        added.counter =
            known && known->counter != NO_ID
                ? known->counter
                : perfetto_add_counter(r, uuid, added.thread,
                                       name.ptr ? name : parts[TRACK_STATIC_NAME], counted);
    }
    if (uuid && !job_failed(r->job))
        keep_track(r, uuid, added);
}
