#include "trace/profile.h"

stack_kind stack_kind_named(str name)
{
    if (!str_starts(name, "("))
        return STACK_CODE;
    return str_is(name, IDLE_NAME)      ? STACK_IDLE
           : str_is(name, PROGRAM_NAME) ? STACK_PROGRAM
           : str_is(name, GC_NAME)      ? STACK_GC
                                        : STACK_CODE;
}

uint32_t call_tree_find_large(const call_tree *tree, int64_t id)
{
    return id_map_get(&tree->by_large_id,
                      dict_find(&tree->large_ids, (dict_key){.tag = (uint64_t)id}));
}

/* V8 numbers nodes as it makes them but writes them depth first, so ids run well ahead. */
static bool is_small(const call_tree *tree, int64_t id)
{
    return (uint64_t)id < (tree->is_first ? 1 << 21 : 1024) + 64 * tree->nodes.count &&
           id < 1 << 24;
}

uint32_t call_tree_node(call_tree *tree, pool *p, int64_t id)
{
    const uint32_t found = call_tree_find(tree, id), index = (uint32_t)tree->nodes.count;
    if (found != NO_ID)
        return found;
    const bool small = is_small(tree, id);
    if (!VEC_PUSH(p, tree->nodes, (tree_node){.parent = NO_ID, .frame = NO_ID, .location = NO_ID}))
        return NO_ID;
    if (small)
        return id_map_set(&tree->by_small_id, p, (size_t)id, index);
    tree->large_ids.pool = p;
    const uint32_t entry = dict_add(&tree->large_ids, (dict_key){.tag = (uint64_t)id});
    return entry == NO_ID ? NO_ID : id_map_set(&tree->by_large_id, p, entry, index);
}

time_summary summarise_times(const int64_t *values, size_t count, bool absolute)
{
    time_summary s = {.least = TIME_LIMIT - 1, .most = 1 - TIME_LIMIT};
    for (size_t i = 0; i < count; i++) {
        const int64_t time = absolute ? values[i] : s.sum + values[i];
        s.sum = time;
        if (UNLIKELY(!time_in_limits(time))) {
            s.overflows = true;
            s.sum = time_clamp(time);
        }
        s.steps_back |= s.sum < s.most;
        s.least = min64(s.least, s.sum);
        s.most = max64(s.most, s.sum);
    }
    return s;
}

void profile_note_times(profile *p, const time_summary *group, size_t sample_block)
{
    time_summary *all = &p->all_times;
    if (p->times.count == 0) {
        all->least = TIME_LIMIT - 1;
        all->most = p->older_most = p->recent_most = 1 - TIME_LIMIT;
    }
    if (p->times.count - p->last_checkpoint >= sample_block) {
        p->older_most = p->recent_most;
        p->recent_most = all->most;
        p->last_checkpoint = p->times.count;
    }
    const int64_t base = p->absolute_times ? 0 : all->sum;
    const int64_t least = base + group->least, most = base + group->most;
    all->overflows |= group->overflows || !time_in_limits(least) || !time_in_limits(most);
    all->steps_back |= group->steps_back || least < all->most;
    p->far_out_of_order |= least < p->older_most || all->overflows;
    all->least = min64(all->least, time_clamp(least));
    all->most = max64(all->most, time_clamp(most));
    all->sum = time_clamp(base + group->sum);
}
