#include "index/validation.h"

static bool are_stacks(const trace *t, const id_map *map)
{
    for (size_t key = 0; key < map->count; key++)
        if (!is_id(id_map_get(map, key), t->stacks.count))
            return false;
    return true;
}

static bool tree_is_valid(const trace *t, const call_tree *tree)
{
    for (size_t i = 0; i < tree->ticks.count; i++)
        if (!is_id(tree->ticks.items[i].node, t->stacks.count))
            return false;
    return are_stacks(t, &tree->by_small_id) && are_stacks(t, &tree->by_large_id);
}

static bool stacks_are_valid(const trace *t)
{
    for (uint32_t id = 0; id < t->stacks.count; id++) {
        const call_stack *s = &t->stacks.items[id];
        if ((s->parent >= id && s->parent != ROOT_STACK) || s->outermost > id ||
            s->frame >= dict_count(&t->frames) || (unsigned)s->kind > STACK_GC)
            return false;
    }
    return t->unknown_stack < t->stacks.count && t->frame_uses.count <= dict_count(&t->frames);
}

static bool profiles_are_valid(const trace *t)
{
    for (size_t id = 0; id < t->profiles.count; id++) {
        const profile *p = &t->profiles.items[id];
        if (!is_id(p->thread, dict_count(&t->thread_ids)) ||
            !is_id(p->label, dict_count(&t->labels)) || !time_in_limits(p->start) ||
            !is_time_or_unknown(p->end) ||
            (p->tree && p->tree != t->shared_tree && !tree_is_valid(t, p->tree)))
            return false;
    }
    return t->profiles.count <= dict_count(&t->profile_ids) &&
           (!t->shared_tree || tree_is_valid(t, t->shared_tree));
}

static bool is_amount(uint64_t amount)
{
    return amount < (uint64_t)TIME_LIMIT;
}

static bool thread_is_valid(const trace *t, uint32_t id)
{
    const thread_info *thread = &t->threads.items[id];
    if (thread->process >= t->processes.count || !thread->name.ptr || !thread->url.ptr ||
        !is_amount(thread->events) || !is_amount(thread->samples) ||
        !is_id(thread->profile, t->profiles.count))
        return false;
    const profile *p = trace_profile_of(t, id);
    return p ? p->tree && p->thread == id : thread->samples == 0;
}

/* Each thread that exists must be there once. */
static bool order_is_valid(const trace *t, bool *is_listed)
{
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t id = t->thread_order.items[i];
        if (id >= dict_count(&t->thread_ids) || is_listed[id])
            return false;
        is_listed[id] = true;
    }
    for (uint32_t id = 0; id < t->threads.count; id++)
        if (is_listed[id] != trace_has_thread(t, id))
            return false;
    return true;
}

static bool threads_are_valid(const trace *t)
{
    const size_t count = dict_count(&t->thread_ids);
    if (t->threads.count < count || t->processes.count != dict_count(&t->process_ids) ||
        !is_id(t->page.main_thread, count) || !is_id(t->cut.range_thread, count))
        return false;
    for (uint32_t id = 0; id < t->threads.count; id++)
        if (id < count ? !thread_is_valid(t, id)
                       : t->threads.items[id].samples || trace_profile_of(t, id))
            return false;
    for (size_t id = 0; id < t->processes.count; id++)
        if (!t->processes.items[id].name.ptr || !t->processes.items[id].url.ptr)
            return false;
    bool *is_listed = POOL_ARRAY(t->pool, bool, t->threads.count);
    const bool ok = is_listed && order_is_valid(t, is_listed);
    pool_free(t->pool, is_listed);
    return ok && (t->facts.format != FORMAT_CPUPROFILE || t->thread_order.count > 0);
}

static bool labels_are_valid(const trace *t)
{
    for (size_t id = 0; id < dict_count(&t->labels); id++)
        if (activity_of(t->label_classes[id]) >= ACTIVITIES)
            return false;
    return true;
}

static bool times_are_valid(const trace *t)
{
    const cut_facts *cut = &t->cut;
    return time_in_limits(t->zero) && time_in_limits(t->end) && t->zero <= t->end &&
           (!cut->json.len || (time_in_limits(cut->zero) && time_in_limits(cut->end))) &&
           (!cut->range || (time_in_limits(cut->range_start) && time_in_limits(cut->range_end)));
}

bool tables_are_valid(const trace *t)
{
    return (unsigned)t->facts.format <= FORMAT_PERFETTO && t->facts.format != FORMAT_SUMMARY &&
           (unsigned)t->producer < PRODUCERS && is_amount(t->facts.events) &&
           is_amount(t->facts.logged_steps) && is_amount(t->samples) && times_are_valid(t) &&
           labels_are_valid(t) && stacks_are_valid(t) && profiles_are_valid(t) &&
           threads_are_valid(t);
}
