#include "grouping/node_processes.h"

#include <stdlib.h>

typedef struct {
    str folder;
    node_profile_name name;
    uint32_t index;

    /* Of the whole process, in its first profile. */
    int64_t start, end;
    bool starts_processes;
} node_profile;

typedef VEC(node_profile) profile_list;

static int compare_by_name(const void *untyped_a, const void *untyped_b)
{
    const node_profile *a = untyped_a, *b = untyped_b;
    const uint64_t x[] = {a->name.pid, a->name.date, a->name.time, a->name.sequence, a->index},
                   y[] = {b->name.pid, b->name.date, b->name.time, b->name.sequence, b->index};
    int order = str_compare(a->folder, b->folder);
    for (size_t i = 0; order == 0 && i < COUNT_OF(x); i++)
        order = ORDER_OF(x[i], y[i]);
    return order;
}

static int compare_by_start(const void *untyped_a, const void *untyped_b)
{
    const node_profile *a = untyped_a, *b = untyped_b;
    const int by_folder = str_compare(a->folder, b->folder);
    return by_folder              ? by_folder
           : a->start != b->start ? ORDER_OF(a->start, b->start)
                                  : compare_by_name(a, b);
}

/* The first profile that a process writes is that of its main thread. A second such profile is from
 * another process with the same pid, as is usual in containers. A CPU profile may have taken the
 * first number before a heap profile. */
static bool continues_process(const node_profile *process, const node_profile *next)
{
    return str_equal(process->folder, next->folder) && process->name.pid == next->name.pid &&
           !(next->name.thread == 0 &&
             (next->name.sequence == 1 || (next->name.is_heap && next->name.sequence == 2)));
}

/* Leaves the first profile of each process in the list. */
static void join_threads(profile_list *profiles, node_lineage *lineages)
{
    qsort(profiles->items, profiles->count, sizeof(node_profile), compare_by_name);
    node_profile *process = profiles->items;
    for (const node_profile *next = process + 1; next < profiles->items + profiles->count; next++) {
        if (!continues_process(process, next))
            *++process = *next;
        process->end = max64(process->end, next->end);
        process->starts_processes |= next->starts_processes;
        lineages[next->index].process = process->index;
    }
    profiles->count = (size_t)(process + 1 - profiles->items);
}

/* Of the processes around one, the latest to start is taken for its parent. */
static bool join_children(pool *p, profile_list *processes, node_lineage *lineages)
{
    qsort(processes->items, processes->count, sizeof(node_profile), compare_by_start);
    profile_list parents = {0};
    for (const node_profile *own = processes->items; own < processes->items + processes->count;
         own++) {
        while (parents.count && (!str_equal(VEC_LAST(parents).folder, own->folder) ||
                                 VEC_LAST(parents).end <= own->start))
            parents.count--;
        size_t at = parents.count;
        while (at &&
               !(parents.items[at - 1].start < own->start && parents.items[at - 1].end > own->end))
            at--;
        if (at)
            lineages[own->index].family = lineages[parents.items[at - 1].index].family;
        if (own->starts_processes && !VEC_PUSH(p, parents, *own))
            return false;
    }
    return true;
}

/* What `record` says is surer than any guess. A copy in another folder is another run. */
static bool join_by_run_id(pool *p, const recording_list *recordings, node_lineage *lineages)
{
    dict ids = {.pool = p};
    id_map firsts = {0};
    for (uint32_t i = 0; i < recordings->all.count; i++) {
        const recording *r = &recordings->all.items[i];
        if (!r->identity.run_id)
            continue;
        const uint32_t id =
            dict_add(&ids, (dict_key){path_folder(r->place), str_of(r->identity.run_id)});
        if (id == NO_ID ||
            (id_map_get(&firsts, id) == NO_ID && id_map_set(&firsts, p, id, i) == NO_ID))
            return false;
        lineages[i].family = id_map_get(&firsts, id);
    }
    for (size_t i = 0; i < recordings->all.count; i++)
        if (!recordings->all.items[i].identity.run_id)
            lineages[i].family = lineages[lineages[i].family].family;
    return true;
}

node_lineage *node_lineages(pool *p, const recording_list *recordings)
{
    const size_t count = recordings->all.count;
    node_lineage *lineages = POOL_ARRAY(p, node_lineage, count);
    profile_list profiles = {0};
    for (uint32_t i = 0; lineages && i < count; i++) {
        const recording *r = &recordings->all.items[i];
        node_profile own = {path_folder(r->place), .index = i, .start = r->identity.start,
                            .end = r->identity.end,
                            .starts_processes = r->identity.starts_processes};
        lineages[i] = (node_lineage){i, i};
        if (recording_is_nodes(r, &own.name) && !VEC_PUSH(p, profiles, own))
            return NULL;
    }
    if (profiles.count)
        join_threads(&profiles, lineages);
    if (!lineages || (profiles.count && !join_children(p, &profiles, lineages)))
        return NULL;
    for (size_t i = 0; i < count; i++)
        lineages[i].family = lineages[lineages[i].process].family;
    pool_free(p, profiles.items);
    return join_by_run_id(p, recordings, lineages) ? lineages : NULL;
}
