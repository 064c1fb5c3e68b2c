/* Gives each thread its profile, and turns the profiles' nodes into the trace's stacks. */
#include "resolve/steps.h"

#define MOST_STACKS ((size_t)1 << 30)

/* In place of a node's stack, while its ancestors are being visited. */
#define VISITING (NO_ID - 1)

uint32_t add_stack(trace *t, uint32_t parent, uint32_t frame)
{
    const uint32_t index = (uint32_t)t->stacks.count;
    if (index == MOST_STACKS)
        job_fail(t->job, FAIL_LIMIT, "more than %zu call-tree nodes", MOST_STACKS);
    if (frame == NO_ID || index == MOST_STACKS)
        return NO_ID;
    const call_stack added = {
        parent, frame, parent == ROOT_STACK ? index : t->stacks.items[parent].outermost,
        t->facts.format == FORMAT_HEAPPROFILE ? STACK_CODE
                                              : stack_kind_named(dict_str(&t->frames, frame))};
    return VEC_PUSH(t->tree_pool, t->stacks, added) ? index : NO_ID;
}

static uint32_t frame_of_node(trace *t, const tree_node *node)
{
    const uint32_t place = id_map_get(&t->locations, node->location);
    if (place == NO_ID)
        return node->frame;
    call_frame original = trace_frame(t, place);
    original.name = trace_frame(t, node->frame).name;
    const uint32_t frame = dict_add(&t->frames, trace_frame_key(original));
    return trace_note_frame_use(t, frame, FRAME_OF_NODE) ? frame : NO_ID;
}

typedef struct {
    trace *trace;
    call_tree *tree;
    id_map stack_of; /* by node */
    VEC(uint32_t) path;
} tree_builder;

static bool is_defined(const call_tree *tree, uint32_t index)
{
    return index != NO_ID && tree->nodes.items[index].frame != NO_ID;
}

/* Climbs to a node that has its stack, and makes the missing ones on the way back down. */
static bool build_path(tree_builder *b, uint32_t at)
{
    trace *t = b->trace;
    const tree_node *nodes = b->tree->nodes.items;
    for (; is_defined(b->tree, at) && id_map_get(&b->stack_of, at) == NO_ID;
         at = nodes[at].parent) {
        id_map_set(&b->stack_of, t->tree_pool, at, VISITING);
        if (!VEC_PUSH(t->tree_pool, b->path, at))
            return false;
    }
    uint32_t stack = is_defined(b->tree, at) ? id_map_get(&b->stack_of, at) : ROOT_STACK;
    if (stack == VISITING)
        return job_fail(t->job, FAIL_DAMAGED,
                        "the profile's nodes form a cycle, through the function %.100s",
                        dict_str(&t->frames, nodes[at].frame).ptr);
    while (b->path.count) {
        at = b->path.items[--b->path.count];
        if (stack != ROOT_STACK || !str_is(dict_str(&t->frames, nodes[at].frame), ROOT_NAME))
            stack = add_stack(t, stack, frame_of_node(t, &nodes[at]));
        if (id_map_set(&b->stack_of, t->tree_pool, at, stack) == NO_ID)
            return false;
        const stack_kind kind = t->stacks.items[stack].kind;
        b->tree->has_states |= kind == STACK_IDLE || kind == STACK_PROGRAM;
    }
    return true;
}

static void point_at_stacks(const tree_builder *b, id_map *nodes)
{
    for (size_t key = 0; key < nodes->count; key++)
        id_map_set(nodes, b->trace->tree_pool, key,
                   id_map_get(&b->stack_of, id_map_get(nodes, key)));
}

static bool build_tree(trace *t, call_tree *tree, bool keep_hits)
{
    tree_builder b = {t, tree};
    if (!VEC_COVER(t->tree_pool, b.stack_of, tree->nodes.count) ||
        !VEC_RESERVE(t->tree_pool, t->stacks, t->stacks.count + tree->nodes.count + 1))
        return false;
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const uint32_t hits = tree->nodes.items[i].hits;
        if (!build_path(&b, i) || (keep_hits && hits &&
                                   !VEC_PUSH(t->tree_pool, tree->hits,
                                             (line_ticks){id_map_get(&b.stack_of, i), 0, hits})))
            return false;
    }
    point_at_stacks(&b, &tree->by_small_id);
    point_at_stacks(&b, &tree->by_large_id);
    for (size_t i = 0; i < tree->ticks.count; i++) {
        line_ticks *ticks = &tree->ticks.items[i];
        /* Its line is one of the script, and not of the source that VS Code has put in its place.
         */
        if (id_map_get(&t->locations, tree->nodes.items[ticks->node].location) != NO_ID)
            ticks->line = 0;
        ticks->node = id_map_get(&b.stack_of, ticks->node);
    }
    pool_free(t->tree_pool, b.stack_of.items);
    pool_free(t->tree_pool, b.path.items);
    pool_free(t->tree_pool, tree->nodes.items);
    memset(&tree->nodes, 0, sizeof tree->nodes);
    tree->built = true;
    return true;
}

/* A .cpuprofile is a trace with one thread. */
static bool adopt_document_profile(trace *t)
{
    const uint32_t id = dict_find(&t->profile_ids, document_profile_key());
    const str *recorded = t->facts.metadata;
    const uint32_t thread =
        dict_add(&t->thread_ids, profile_names_thread(&t->facts)
                                     ? (dict_key){recorded[METADATA_PID], recorded[METADATA_THREAD]}
                                     : document_profile_key());
    if (thread == NO_ID || !VEC_COVER(t->pool, t->threads, thread))
        return false;
    const bool is_worker =
        profile_names_thread(&t->facts) && !str_is(recorded[METADATA_THREAD], "0");
    t->threads.items[thread].name = is_worker ? STR("worker") : STR("main");
    t->threads.items[thread].named = true;
    if (id < t->profiles.count) {
        profile *p = &t->profiles.items[id];
        p->thread = thread;
        p->start = t->facts.start_time != UNKNOWN ? t->facts.start_time : 0;
        p->end = t->facts.end_time;
    }
    return true;
}

static void offer_to_thread(trace *t, uint32_t id)
{
    const profile *p = &t->profiles.items[id], *rival = trace_profile_of(t, p->thread);
    const bool wins =
        !rival || p->rank < rival->rank || (p->rank == rival->rank && p->offset < rival->offset);
    if (rival)
        warning_add(&t->job->warnings, WARN_EXTRA_PROFILE, wins ? rival->offset : p->offset);
    if (wins)
        t->threads.items[p->thread].profile = id;
}

static bool finish_profile(trace *t, profile *p, thread_info *thread)
{
    warning_set *warnings = &t->job->warnings;
    store *s = &t->spool.store;
    if (!p->tree && !(p->tree = POOL_NEW(t->tree_pool, call_tree)))
        return false;
    if ((!p->tree->built && !build_tree(t, p->tree, p->nodes.count == 0)) ||
        !number_list_flush(&p->nodes, s) || !number_list_flush(&p->times, s) ||
        !number_list_flush(&p->lines, s) || !number_list_flush(&p->columns, s))
        return false;
    thread->samples = p->nodes.count;
    for (size_t i = 0; i < p->tree->hits.count; i++)
        thread->samples += p->tree->hits.items[i].ticks;
    t->samples += thread->samples;
    p->untimed = p->tree->hits.count > 0;
    if (p->untimed)
        warning_add(warnings, WARN_HIT_COUNTS_ONLY, NO_OFFSET);
    p->untimed |= t->facts.format == FORMAT_HEAPPROFILE;
    if (p->times.count < p->nodes.count)
        warning_add_many(warnings, WARN_MISSING_DELTAS, NO_OFFSET, p->nodes.count - p->times.count);
    if (p->all_times.overflows ||
        (p->times.count && !p->absolute_times && !time_in_limits(p->start + p->all_times.most)))
        warning_add(warnings, WARN_BAD_TIME, NO_OFFSET);
    return true;
}

/* Other writers put the same two members, empty, beside their slices. */
static bool is_meant_for_samples(const trace *t)
{
    bool has_slices = false;
    for (size_t thread = 0; t->facts.has_hermes_members && thread < t->threads.count; thread++)
        has_slices |= t->threads.items[thread].has_slices;
    return format_is_profile(t->facts.format) || (t->facts.has_hermes_members && !has_slices);
}

bool resolve_call_trees(trace *t)
{
    const bool is_profile = format_is_profile(t->facts.format);
    const call_stack root = {ROOT_STACK, dict_add_str(&t->frames, STR(ROOT_NAME)), ROOT_STACK,
                             STACK_CODE};
    if (root.frame == NO_ID || !VEC_PUSH(t->tree_pool, t->stacks, root) ||
        (t->unknown_stack =
             add_stack(t, ROOT_STACK, dict_add_str(&t->frames, STR(UNKNOWN_NAME)))) == NO_ID ||
        (is_profile && !adopt_document_profile(t)) ||
        !VEC_COVER(t->pool, t->threads, dict_count(&t->thread_ids)))
        return false;
    for (size_t thread = 0; thread < t->threads.count; thread++)
        t->threads.items[thread].profile = NO_ID;
    for (uint32_t id = 0; id < t->profiles.count; id++) {
        if (t->profiles.items[id].thread != NO_ID)
            offer_to_thread(t, id);
        else if (t->profiles.items[id].nodes.count)
            warning_add(&t->job->warnings, WARN_ORPHAN_CHUNK, NO_OFFSET);
    }
    for (uint32_t thread = 0; thread < t->threads.count; thread++)
        if (trace_profile_of(t, thread) &&
            !finish_profile(t, &t->profiles.items[t->threads.items[thread].profile],
                            &t->threads.items[thread]))
            return false;
    if (t->samples == 0 && is_meant_for_samples(t))
        warning_add(&t->job->warnings, WARN_NO_SAMPLES, NO_OFFSET);
    return true;
}
