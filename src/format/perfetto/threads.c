/* Numbers and names the threads and processes. A system hands out the ids of dead ones again, and
 * machines share ids, so a newcomer may go by a number that none has. */
#include "format/perfetto/state.h"
#include "json/number.h"
#include "json/string.h"

enum { TREE_PROCESS = 1, TREE_THREAD = 2 };
enum { TREE_ID = 1, TREE_THREAD_NAME = 2, TREE_COMMAND = 3 };

static thread_facts *facts_of(const perfetto_reader *r, uint32_t thread)
{
    return &r->thread_facts.items[thread];
}

static uint32_t thread_named(perfetto_reader *r, str pid, str tid)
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
    return json_add_integer(ids, tid) ? thread_named(r, str_first(buffer_str(ids), pid_len),
                                                     str_from(buffer_str(ids), pid_len))
                                      : NO_ID;
}

static uint32_t add_process(perfetto_reader *r, int32_t pid)
{
    uint32_t process = perfetto_numbered_thread(r, pid, pid);
    if (process != NO_ID && facts_of(r, process)->is_process) {
        const uint32_t unused = UINT32_MAX - r->reused_pids++;
        process = perfetto_numbered_thread(r, unused, unused);
    }
    if (process == NO_ID)
        return NO_ID;
    thread_facts *facts = facts_of(r, process);
    facts->is_process = true;
    facts->machine = r->sequence->machine->index;
    facts->pid = pid;
    return pair_map_set(&r->processes, r->tables, facts->machine, (uint32_t)pid, process);
}

uint32_t perfetto_process(perfetto_reader *r, int32_t pid)
{
    const uint32_t known = pair_map_get(&r->processes, r->sequence->machine->index, (uint32_t)pid);
    return known != NO_ID ? known : add_process(r, pid);
}

static uint32_t add_thread(perfetto_reader *r, uint32_t beside, int64_t tid, int64_t shown_tid)
{
    r->scalars.len = 0;
    const uint32_t thread =
        beside != NO_ID && json_add_integer(&r->scalars, shown_tid)
            ? thread_named(r, dict_get(&r->threads, beside).a, buffer_str(&r->scalars))
            : NO_ID;
    if (thread == NO_ID)
        return NO_ID;
    thread_facts *facts = facts_of(r, thread);
    facts->is_thread = true;
    facts->machine = facts_of(r, beside)->machine;
    facts->pid = facts_of(r, beside)->pid;
    facts->tid = tid;
    return thread;
}

uint32_t perfetto_thread_beside(perfetto_reader *r, uint32_t other, int64_t tid)
{
    return add_thread(r, other, tid, tid);
}

uint32_t perfetto_thread(perfetto_reader *r, int32_t pid, int64_t tid)
{
    return add_thread(r, perfetto_process(r, pid), tid, tid);
}

/* The facts of the track's thread or process, if the track is its own and is of that scope. */
static const thread_facts *owner_of(const perfetto_reader *r, const track *known, track_scope scope)
{
    return known && known->scope == scope && !known->is_child ? facts_of(r, known->thread) : NULL;
}

uint32_t perfetto_process_of_track(perfetto_reader *r, int32_t pid, const track *known)
{
    const thread_facts *owner = owner_of(r, known, TRACK_OF_PROCESS);
    if (owner && owner->pid == pid)
        return known->thread;
    uint32_t process = perfetto_process(r, pid);
    if (process != NO_ID && !owner && facts_of(r, process)->has_process_track)
        process = add_process(r, pid);
    if (process != NO_ID)
        facts_of(r, process)->has_process_track = true;
    return process;
}

uint32_t perfetto_thread_of_track(perfetto_reader *r, int32_t pid, int64_t tid, const track *known)
{
    const thread_facts *owner = owner_of(r, known, TRACK_OF_THREAD);
    if (owner && owner->pid == pid && owner->tid == tid)
        return known->thread;
    const bool is_new = !owner;
    uint32_t thread = perfetto_thread(r, pid, tid);
    if (thread != NO_ID && is_new && facts_of(r, thread)->has_track)
        thread = add_thread(r, thread, tid, UINT32_MAX - r->reused_tids++);
    if (thread != NO_ID)
        facts_of(r, thread)->has_track = true;
    return thread;
}

/* Descriptors repeat after every clear, so a name is pushed only when it changes. */
void perfetto_name(perfetto_reader *r, uint32_t thread, bool of_process, str name)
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

void perfetto_take_process_tree(perfetto_reader *r, str tree)
{
    for (wire w = wire_over(tree); wire_next(&w);) {
        const bool of_process = w.tag == BYTES_FIELD(TREE_PROCESS);
        if (!of_process && w.tag != BYTES_FIELD(TREE_THREAD))
            continue;
        const str name =
            wire_bytes_in(wire_bytes(&w), of_process ? TREE_COMMAND : TREE_THREAD_NAME);
        const uint32_t kept =
            name.len ? dict_add_str(&r->names, str_first(name, NAME_MAX_BYTES)) : NO_ID;
        if (kept != NO_ID)
            pair_map_set(&r->tree_names[of_process], r->tables, r->sequence->machine->index,
                         (uint32_t)wire_number_in(wire_bytes(&w), TREE_ID), kept);
    }
}

static void name_from_tree(perfetto_reader *r, uint32_t thread, bool of_process, int64_t id)
{
    const uint32_t name =
        pair_map_get(&r->tree_names[of_process], facts_of(r, thread)->machine, (uint32_t)id);
    if (name != NO_ID)
        perfetto_name(r, thread, of_process, dict_str(&r->names, name));
}

void perfetto_name_the_nameless(perfetto_reader *r)
{
    for (uint32_t thread = 0; thread < r->thread_facts.count; thread++) {
        const thread_facts facts = *facts_of(r, thread);
        if (facts.is_thread && !facts.name)
            name_from_tree(r, thread, false, facts.tid);
        if (facts.is_process && !facts.process_name)
            name_from_tree(r, thread, true, facts.pid);
    }
}
