#include "runs/log_grouping.h"

#include "base/sort.h"

/* A folder that holds a log. */
typedef struct {
    uint32_t logs;
    uint32_t run; /* of the traces beneath it, or NO_ID */
    bool has_several_runs;
} log_folder;

typedef struct {
    pool *pool;
    const recording_list *all;
    recording_list traces;
    VEC(uint32_t) trace_ids, log_ids; /* among all */
    dict folder_ids;
    VEC(log_folder) folders;
    log_folder everywhere;
} log_grouper;

static bool set_logs_apart(log_grouper *g)
{
    for (uint32_t id = 0; id < g->all->all.count && !job_failed(pool_job(g->pool)); id++) {
        const recording *r = &g->all->all.items[id];
        if (r->producer != PRODUCER_NINJA) {
            (void)(VEC_PUSH(g->pool, g->traces.all, *r) && VEC_PUSH(g->pool, g->trace_ids, id));
            continue;
        }
        const uint32_t folder = dict_add_str(&g->folder_ids, path_folder(r->place));
        if (folder != NO_ID && VEC_COVER(g->pool, g->folders, folder) &&
            VEC_PUSH(g->pool, g->log_ids, id))
            g->folders.items[folder] = (log_folder){g->folders.items[folder].logs + 1, NO_ID};
    }
    return !job_failed(pool_job(g->pool));
}

static void note_run(log_folder *folder, uint32_t run)
{
    folder->has_several_runs |= folder->run != NO_ID && folder->run != run;
    folder->run = run;
}

static void note_trace(log_grouper *g, str place, uint32_t run)
{
    note_run(&g->everywhere, run);
    for (str folder = path_folder(place);;
         folder = path_folder(str_first(folder, folder.len - 1))) {
        const uint32_t id = dict_find(&g->folder_ids, (dict_key){.a = folder});
        if (id != NO_ID)
            note_run(&g->folders.items[id], run);
        if (folder.len == 0)
            return;
    }
}

/* False if it is of no run. The only log need not lie above its traces. */
static bool place_log(const log_grouper *g, membership *of, uint32_t id)
{
    const str place = g->all->all.items[id].place;
    const log_folder *own =
        &g->folders.items[dict_find(&g->folder_ids, (dict_key){.a = path_folder(place)})];
    if (own->run == NO_ID && g->log_ids.count == 1 && !g->everywhere.has_several_runs)
        own = &g->everywhere;
    of[id] = (membership){id, id, RUN_IS_FILE};
    if (own->run == NO_ID || own->logs > 1 || own->has_several_runs)
        return !own->has_several_runs;
    membership *first = &of[own->run];
    if (first->unit == RUN_IS_FILE)
        *first = (membership){first->run, first->side_by_side, RUN_IS_BUILD, true};
    of[id] = (membership){own->run, id, first->unit, first->fills_folder};
    return true;
}

static int compare_runs(uint32_t a, uint32_t b, const void *of)
{
    return ORDER_OF(((const membership *)of)[a].run, ((const membership *)of)[b].run);
}

bool group_with_logs(grouping *out, size_t *count, pool *p, const recording_list *recordings,
                     run_grouping how)
{
    size_t logs = 0;
    *count = recordings->all.count;
    for (size_t i = 0; i < *count; i++)
        logs += recordings->all.items[i].producer == PRODUCER_NINJA;
    if (logs == 0 || logs == *count || how == RUNS_ALL)
        return grouping_make(out, p, recordings, how);
    log_grouper g = {p,
                     recordings,
                     {.has_parts = recordings->has_parts},
                     .folder_ids.pool = p,
                     .everywhere.run = NO_ID};
    membership *of = POOL_ARRAY(p, membership, *count);
    uint32_t *order = POOL_ARRAY(p, uint32_t, *count);
    if (!of || !order || !set_logs_apart(&g) || !grouping_make(out, p, &g.traces, how))
        return false;
    const uint32_t *ids = g.trace_ids.items;
    for (*count = 0; *count < g.trace_ids.count; ++*count) {
        const membership own = out->of[out->order[*count]];
        const uint32_t id = order[*count] = ids[out->order[*count]];
        of[id] = (membership){ids[own.run], ids[own.side_by_side], own.unit, own.fills_folder};
        note_trace(&g, recordings->all.items[id].place, of[id].run);
    }
    for (size_t i = 0; i < g.log_ids.count; i++)
        if (place_log(&g, of, g.log_ids.items[i]))
            order[(*count)++] = g.log_ids.items[i];
    out->of = of;
    out->order = order;
    return sort_ids(p, order, *count, compare_runs, of);
}
