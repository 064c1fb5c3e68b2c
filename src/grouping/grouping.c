#include "grouping/grouping.h"

#include "base/sort.h"
#include "grouping/node_processes.h"

/* Fewer folders with the same parts are more likely one build for several targets. */
enum { FEWEST_UNNUMBERED_REPEATS = 4 };

/* Recordings that are still to be divided into runs, in the order of their paths. */
typedef struct {
    uint32_t *ids;
    size_t count;
    bool is_repeat;
} file_set;

typedef struct {
    grouping *out;
    pool *pool;
    const recording *all;
    const node_lineage *lineages;
    VEC(file_set) pending;

    /* For one set. */
    pool *passing;
    buffer numbering;
} grouper;

static str place_at(const grouper *g, file_set set, size_t i)
{
    return g->all[set.ids[i]].place;
}

static str folder_of(const grouper *g, file_set set)
{
    return common_folder(place_at(g, set, 0), place_at(g, set, set.count - 1));
}

static bool is_nodes(const recording *r)
{
    return recording_is_nodes(r, &(node_profile_name){0});
}

static bool has_part(const recording *r)
{
    return r->identity.part != NULL;
}

static bool any_of(const grouper *g, file_set set, bool (*test)(const recording *))
{
    for (size_t i = 0; i < set.count; i++)
        if (test(&g->all[set.ids[i]]))
            return true;
    return false;
}

static void join(grouper *g, uint32_t id, uint32_t run, run_unit unit, bool fills_folder)
{
    membership *own = &g->out->of[id];
    own->run = run;
    own->unit = unit;
    own->fills_folder = fills_folder;
}

static void make_one_run(grouper *g, file_set set, run_unit unit)
{
    for (size_t i = 0; i < set.count; i++)
        join(g, set.ids[i], set.ids[0], unit, true);
}

/* Series: the files that hold one part in one folder, or else whose paths are numbered alike. */

typedef struct {
    dict keys;
    VEC(uint32_t) sizes;
    uint32_t *of; /* by place in the set */
} series_list;

enum { SERIES_OF_NAMES, SERIES_OF_PART };

static bool find_series(grouper *g, file_set set, series_list *out)
{
    *out =
        (series_list){.keys.pool = g->passing, .of = POOL_ARRAY(g->passing, uint32_t, set.count)};
    for (size_t i = 0; out->of && i < set.count; i++) {
        const recording *r = &g->all[set.ids[i]];
        const uint32_t id = out->of[i] =
            dict_add(&out->keys, has_part(r) ? (dict_key){path_folder(r->place),
                                                          str_of(r->identity.part), SERIES_OF_PART}
                                             : numbering_of(STR(""), r->place, &g->numbering));
        if (id == NO_ID || !VEC_COVER(g->passing, out->sizes, id))
            return false;
        out->sizes.items[id]++;
    }
    return out->of != NULL;
}

/* The size that all series of that kind have, or 1 if they differ. */
static size_t common_size(const series_list *its_series, uint64_t kind)
{
    size_t size = 0;
    for (uint32_t id = 0; id < its_series->sizes.count; id++)
        if (dict_get(&its_series->keys, id).tag == kind)
            size =
                size == 0 || size == its_series->sizes.items[id] ? its_series->sizes.items[id] : 1;
    return size;
}

static bool are_matching_series(const grouper *g, file_set set, const series_list *its_series)
{
    return its_series->sizes.count > 1 && common_size(its_series, SERIES_OF_NAMES) > 1 &&
           !any_of(g, set, is_nodes);
}

typedef struct {
    const grouper *grouper;
    file_set set;
} set_order;

static int compare_naturally(uint32_t a, uint32_t b, const void *context)
{
    const set_order *o = context;
    return str_compare_naturally(place_at(o->grouper, o->set, a).ptr,
                                 place_at(o->grouper, o->set, b).ptr);
}

/* The first run gets the first file of each series, the second the second, and so on. */
static bool deal_out(grouper *g, file_set set, const series_list *its_series, size_t run_count,
                     run_unit unit)
{
    const uint32_t *order =
        sorted_ids(g->passing, set.count, compare_naturally, &(set_order){g, set});
    uint32_t *dealt = POOL_ARRAY(g->passing, uint32_t, its_series->sizes.count);
    id_map runs = {0};
    for (size_t i = 0; order && dealt && i < set.count; i++) {
        const uint32_t id = set.ids[order[i]],
                       number = dealt[its_series->of[order[i]]]++ % run_count;
        if (id_map_get(&runs, number) == NO_ID)
            id_map_set(&runs, g->passing, number, id);
        join(g, id, id_map_get(&runs, number), unit, run_count == 1);
    }
    return !job_failed(pool_job(g->pool));
}

static bool group_parts(grouper *g, file_set set, const series_list *its_series)
{
    const size_t run_count = common_size(its_series, SERIES_OF_PART);
    bool compiles = false;
    for (size_t i = 0; i < set.count; i++) {
        const recording *r = &g->all[set.ids[i]];
        compiles |= producer_traits_of[r->producer].compiles;
        /* An older summary has clang's sources, but no other part. */
        g->out->uses_identity |=
            has_part(r) && r->producer != PRODUCER_CLANG && run_count < set.count;
    }
    return deal_out(g, set, its_series, run_count,
                    run_count == set.count ? RUN_IS_FILE
                    : compiles             ? RUN_IS_BUILD
                                           : RUN_IS_RANKS);
}

static void keep_apart(grouper *g, file_set set, const series_list *its_series)
{
    size_t long_series = 0;
    for (size_t id = 0; id < its_series->sizes.count; id++)
        long_series += its_series->sizes.items[id] > 1;
    g->out->mixes_sets |= long_series > 1;
    for (size_t i = 0; i < set.count; i++) {
        const uint32_t id = set.ids[i];
        g->out->uses_identity |= g->lineages[id].family != g->lineages[id].process;
        join(g, id, g->lineages[id].family, is_nodes(&g->all[id]) ? RUN_IS_PROCESS : RUN_IS_FILE,
             false);
    }
}

/* Repeats */

typedef struct {
    str path; /* with its slash */
    file_set files;
} sibling;

typedef VEC(sibling) sibling_list;

/* Empty unless all files lie in folders beside each other. */
static sibling_list find_siblings(grouper *g, file_set set)
{
    const str parent = folder_of(g, set);
    sibling_list found = {0};
    for (size_t i = 0; i < set.count; i++) {
        const str place = place_at(g, set, i);
        const char *slash = str_find(str_from(place, parent.len), "/");
        if (!slash)
            return (sibling_list){0};
        const sibling own = {str_between(place.ptr, slash + 1), {set.ids + i, 0, true}};
        if (!(found.count && str_equal(VEC_LAST(found).path, own.path)) &&
            !VEC_PUSH(g->passing, found, own))
            return (sibling_list){0};
        VEC_LAST(found).files.count++;
    }
    return found;
}

static bool are_numbered_alike(grouper *g, sibling_list folders)
{
    dict numberings = {.pool = g->passing};
    for (size_t i = 0; i < folders.count; i++)
        dict_add(&numberings, numbering_of(STR(""), folders.items[i].path, &g->numbering));
    return dict_count(&numberings) == 1;
}

/* How the contents of sibling folders recur in each other. */
typedef struct {
    bool mostly; /* most of what each holds is in another too */
    bool wholly; /* all hold the same */
} recurrence;

typedef struct {
    uint32_t folders, last_folder;
} content_use;

/* A folder's contents are its parts; or where no file has one, the numberings of its paths. */
static recurrence find_recurrence(grouper *g, sibling_list folders, bool by_parts)
{
    dict contents = {.pool = g->passing};
    VEC(content_use) uses = {0};
    /* By folder: how much it holds, and how much of that no other does. */
    size_t *held = POOL_ARRAY(g->passing, size_t, folders.count),
           *alone = POOL_ARRAY(g->passing, size_t, folders.count);
    if (!held || !alone)
        return (recurrence){0};
    for (uint32_t f = 0; f < folders.count; f++) {
        const sibling *own = &folders.items[f];
        for (size_t i = 0; i < own->files.count; i++) {
            const recording *r = &g->all[own->files.ids[i]];
            if (by_parts && !has_part(r))
                continue;
            const uint32_t id = dict_add(
                &contents,
                by_parts ? (dict_key){.a = str_of(r->identity.part)}
                         : numbering_of(STR(""), str_from(r->place, own->path.len), &g->numbering));
            if (id == NO_ID || !VEC_COVER(g->passing, uses, id))
                return (recurrence){0};
            content_use *use = &uses.items[id];
            if (use->folders && use->last_folder == f)
                continue;
            *use = (content_use){use->folders + 1, f};
            held[f]++;
        }
    }
    recurrence found = {true, true};
    for (size_t id = 0; id < uses.count; id++) {
        alone[uses.items[id].last_folder] += uses.items[id].folders == 1;
        found.wholly &= uses.items[id].folders == folders.count;
    }
    for (size_t f = 0; f < folders.count; f++)
        found.mostly &= alone[f] == 0 || 2 * alone[f] < held[f];
    return found;
}

static bool are_repeats(grouper *g, file_set set, const series_list *its_series,
                        sibling_list folders)
{
    for (size_t i = 0; i < folders.count; i++)
        if (is_folder_of_target(str_first(folders.items[i].path, folders.items[i].path.len - 1)))
            return false;
    const bool has_parts = any_of(g, set, has_part);
    if (are_numbered_alike(g, folders))
        return !has_parts || find_recurrence(g, folders, true).mostly;
    /* Folders such as home/ and cart/, each with run-1 to run-5, are the parts and not the repeats.
     */
    return folders.count >= FEWEST_UNNUMBERED_REPEATS &&
           find_recurrence(g, folders, has_parts).wholly &&
           (has_parts || !are_matching_series(g, set, its_series));
}

static bool add_repeats(grouper *g, sibling_list folders)
{
    for (const sibling *own = folders.items; own < folders.items + folders.count; own++)
        if (dict_add_str(&g->out->repeats, own->path) == NO_ID ||
            !VEC_PUSH(g->pool, g->pending, own->files))
            return false;
    return true;
}

static bool is_one_process(const grouper *g, file_set set)
{
    for (size_t i = 1; i < set.count; i++)
        if (g->lineages[set.ids[i]].process != g->lineages[set.ids[0]].process)
            return false;
    return true;
}

static bool divide(grouper *g, file_set set)
{
    series_list its_series;
    if (!find_series(g, set, &its_series))
        return false;
    const sibling_list folders = find_siblings(g, set);
    if (folders.count && are_repeats(g, set, &its_series, folders))
        return add_repeats(g, folders);
    if (any_of(g, set, has_part))
        return group_parts(g, set, &its_series);
    if (set.is_repeat && (its_series.sizes.count > 1 || any_of(g, set, is_nodes)) &&
        !is_one_process(g, set))
        make_one_run(g, set, RUN_IS_FOLDER);
    else if (are_matching_series(g, set, &its_series))
        return deal_out(g, set, &its_series, common_size(&its_series, SERIES_OF_NAMES), RUN_IS_SET);
    else
        keep_apart(g, set, &its_series);
    return !job_failed(pool_job(g->pool));
}

/* The ranks of a job and the processes of a Node program run at the same time. */
static bool find_those_side_by_side(grouper *g, size_t count)
{
    id_map first_rank = {0}, first_profile = {0};
    for (uint32_t id = 0; id < count; id++) {
        const recording *r = &g->all[id];
        membership *own = &g->out->of[id];
        id_map *firsts = is_nodes(r)                                      ? &first_profile
                         : has_part(r) && r->producer == PRODUCER_PYTORCH ? &first_rank
                                                                          : NULL;
        if (firsts && id_map_get(firsts, own->run) == NO_ID)
            id_map_set(firsts, g->pool, own->run, id);
        own->side_by_side = firsts ? id_map_get(firsts, own->run) : id;
    }
    return !job_failed(pool_job(g->pool));
}

static bool has_known_times(const recording *r)
{
    return r->identity.run_id && r->identity.start != UNKNOWN &&
           r->identity.end >= r->identity.start;
}

static int compare_starts(uint32_t a, uint32_t b, const void *context)
{
    const grouper *g = context;
    const uint32_t x = g->out->of[a].run, y = g->out->of[b].run;
    return x != y ? ORDER_OF(x, y) : ORDER_OF(g->all[a].identity.start, g->all[b].identity.start);
}

/* The programs that `record` ran may have run in turn, and their times tell. */
static bool follow_recorded_times(grouper *g, size_t count)
{
    VEC(uint32_t) ids = {0};
    for (uint32_t id = 0; id < count; id++)
        if (has_known_times(&g->all[id]) && !VEC_PUSH(g->pool, ids, id))
            return false;
    if (ids.count && !sort_ids(g->pool, ids.items, ids.count, compare_starts, g))
        return false;
    int64_t reached = 0;
    for (size_t i = 0, first = 0; i < ids.count; i++) {
        const file_identity *own = &g->all[ids.items[i]].identity;
        membership *place = &g->out->of[ids.items[i]];
        if (i == 0 || place->run != g->out->of[ids.items[first]].run || own->start >= reached) {
            first = i;
            reached = own->start;
        }
        place->side_by_side = ids.items[first];
        place->adds_to_wall = max64(0, sum_capped(own->end, -reached));
        reached = max64(reached, own->end);
    }
    return true;
}

static int compare_places(uint32_t a, uint32_t b, const void *all)
{
    return str_compare(((const recording *)all)[a].place, ((const recording *)all)[b].place);
}

static bool group_by_rules(grouper *g, size_t count)
{
    uint32_t *by_place = sorted_ids(g->pool, count, compare_places, g->all);
    bool ok = by_place && VEC_PUSH(g->pool, g->pending, (file_set){by_place, count});
    while (ok && g->pending.count) {
        g->passing = pool_create(pool_job(g->pool), "files");
        g->numbering = (buffer){.pool = g->passing};
        ok = g->passing && divide(g, g->pending.items[--g->pending.count]);
        pool_destroy(g->passing);
    }
    return ok && find_those_side_by_side(g, count) && follow_recorded_times(g, count);
}

static bool group_as_told(grouper *g, size_t count, run_grouping how)
{
    dict folders = {.pool = g->pool};
    id_map firsts = {0};
    for (uint32_t id = 0; how != RUNS_FILE && id < count; id++) {
        const str folder = how == RUNS_ALL ? STR("") : path_folder(g->all[id].place);
        const uint32_t known = dict_add_str(&folders, folder);
        if (known == NO_ID || (id_map_get(&firsts, known) == NO_ID &&
                               id_map_set(&firsts, g->pool, known, id) == NO_ID))
            return false;
        join(g, id, id_map_get(&firsts, known), how == RUNS_ALL ? RUN_IS_ALL : RUN_IS_FOLDER, true);
    }
    g->out->repeats = folders;
    return true;
}

static int compare_memberships(uint32_t a, uint32_t b, const void *of)
{
    const membership *x = (const membership *)of + a, *y = (const membership *)of + b;
    return x->run != y->run ? ORDER_OF(x->run, y->run) : ORDER_OF(x->side_by_side, y->side_by_side);
}

/* A run is then known by its first recording. */
static bool put_in_order(grouper *g, size_t count)
{
    id_map firsts = {0};
    for (uint32_t id = 0; id < count; id++) {
        uint32_t *run = &g->out->of[id].run;
        const uint32_t first = id_map_get(&firsts, *run);
        *run = first != NO_ID ? first : id_map_set(&firsts, g->pool, *run, id);
    }
    g->out->order = sorted_ids(g->pool, count, compare_memberships, g->out->of);
    return !job_failed(pool_job(g->pool));
}

bool grouping_make(grouping *out, pool *p, const recording_list *recordings, run_grouping how)
{
    const size_t count = recordings->all.count;
    *out = (grouping){POOL_ARRAY(p, membership, count), .repeats.pool = p};
    grouper g = {out, p, recordings->all.items, node_lineages(p, recordings)};
    if (!out->of || !g.lineages)
        return false;
    for (uint32_t id = 0; id < count; id++)
        out->of[id] = (membership){id, g.lineages[id].process, RUN_IS_FILE};
    return count == 0 ||
           ((how > RUNS_AUTO ? group_as_told(&g, count, how) : group_by_rules(&g, count)) &&
            put_in_order(&g, count));
}

size_t grouping_run_end(const grouping *g, size_t first, size_t count)
{
    size_t end = first + 1;
    while (end < count && g->of[g->order[end]].run == g->of[g->order[first]].run)
        end++;
    return end;
}
