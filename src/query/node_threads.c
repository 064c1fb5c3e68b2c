#include "query/node_threads.h"

#include "base/id_map.h"
#include "grouping/numbering.h"
#include "query/file_reading.h"

typedef struct {
    string_list paths;
    bool has_main;
} process_files;

struct node_threads {
    dict paths;
    id_map process_of; /* by path */
    VEC(process_files) processes;
};

static bool add_file(pool *p, process_files *process, const char *path, bool is_main)
{
    if (!VEC_PUSH(p, process->paths, path))
        return false;
    if (is_main) {
        VEC_LAST(process->paths) = process->paths.items[0];
        process->paths.items[0] = path;
        process->has_main = true;
    }
    return true;
}

const node_threads *node_threads_find(pool *p, const input_list *files)
{
    node_threads *all = POOL_NEW(p, node_threads);
    if (!all)
        return NULL;
    all->paths.pool = p;
    dict pids = {.pool = p};
    id_map latest = {0};
    for (const input_file *file = files->items; file < files->items + files->count; file++) {
        const str path = str_of(file->path);
        node_profile_name name;
        if (!node_profile_name_parse(path, &name))
            continue;
        const uint32_t pid = dict_add(&pids, (dict_key){path_folder(path),
                                                        .tag = 2 * name.pid + name.is_heap}),
                       id = dict_add_str(&all->paths, path);
        if (pid == NO_ID || id == NO_ID)
            return NULL;
        /* A second main thread is of another process with the same pid, as is usual in containers.
         */
        uint32_t own = id_map_get(&latest, pid);
        if (own == NO_ID || (name.thread == 0 && all->processes.items[own].has_main))
            own = id_map_set(&latest, p, pid, (uint32_t)all->processes.count);
        if (own == NO_ID || !VEC_COVER(p, all->processes, own) ||
            id_map_set(&all->process_of, p, id, own) == NO_ID ||
            !add_file(p, &all->processes.items[own], file->path, name.thread == 0))
            return NULL;
    }
    return all;
}

uint32_t node_threads_process(const node_threads *all, const char *path)
{
    const uint32_t id = all ? dict_find(&all->paths, (dict_key){.a = str_of(path)}) : NO_ID;
    const uint32_t own = id == NO_ID ? NO_ID : id_map_get(&all->process_of, id);
    return own != NO_ID && all->processes.items[own].paths.count > 1 ? own : NO_ID;
}

const string_list *node_threads_around(const node_threads *all, const char *path)
{
    const uint32_t own = node_threads_process(all, path);
    return own == NO_ID ? NULL : &all->processes.items[own].paths;
}

const trace *node_threads_read_other(job *j, const trace *own, need_set needs)
{
    pool *p = pool_create(j, "buffers");
    options plain;
    options_init(&plain, p);
    file_reading reading = {&plain, own->maps_dir, p, .threads = 1, .needs = needs};
    const trace *other = p ? read_from_text(&reading) : NULL;
    if (reading.source)
        source_close(reading.source);
    return other && other->zero <= own->end && own->zero <= other->end &&
                   str_equal(other->facts.metadata[METADATA_RUN], own->facts.metadata[METADATA_RUN])
               ? other
               : NULL;
}
