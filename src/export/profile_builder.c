#include "export/profile_builder.h"

#include "base/sort.h"
#include "filter/native_samples.h"

static uint32_t add_node(profile_builder *x, uint32_t parent, uint32_t frame)
{
    const uint32_t node = path_tree_child(&x->paths, parent, frame);
    if (node != x->shapes.count)
        return node;
    const bool is_outermost = parent == NO_ID || parent == BUILT_ROOT;
    const call_stack shape = {.outermost = is_outermost ? node : x->shapes.items[parent].outermost,
                              .kind = stack_kind_named(dict_str(&x->paths.frames, frame))};
    return VEC_PUSH(x->pool, x->shapes, shape) ? node : NO_ID;
}

static uint32_t named_node(profile_builder *x, uint32_t parent, str name)
{
    const uint32_t frame = dict_add_str(&x->paths.frames, name);
    return frame != NO_ID && VEC_COVER(x->pool, x->scripts, frame) ? add_node(x, parent, frame)
                                                                   : NO_ID;
}

profile_builder *profile_builder_create(job *j)
{
    pool *p = pool_create(j, "call-tree nodes");
    profile_builder *x = POOL_NEW(p, profile_builder);
    if (!x)
        return NULL;
    x->pool = x->urls.pool = p;
    path_tree_init(&x->paths, p);
    store_init(&x->metadata, p, j->resources->tuning.table_bytes);
    store_init(&x->samples, p, j->resources->tuning.table_bytes);
    return named_node(x, NO_ID, STR(ROOT_NAME)) == BUILT_ROOT ? x : NULL;
}

void profile_builder_destroy(profile_builder *x)
{
    if (x)
        pool_destroy(x->pool);
}

/* Nodes */

static uint32_t script_of(profile_builder *x, uint32_t stack, str url)
{
    const uint32_t known = id_map_get(&x->script_of_stack, stack);
    if (known != NO_ID)
        return known;
    return url.len ? 1 + dict_add_str(&x->urls, url) : 0;
}

static uint32_t child_for(profile_builder *x, const view *v, uint32_t parent, uint32_t stack)
{
    const trace *t = v->trace;
    const uint32_t own = stack_at(v->selection->stacks, stack)->frame;
    const dict_key key =
        frame_to_key(x->is_copy && own < dict_count(&t->frames)
                         ? trace_frame_as_written(t, own)
                         : stack_frame(v->selection->stacks, trace_shown_frame(t, own)));
    const uint32_t frame = dict_add(&x->paths.frames, key);
    if (frame == x->scripts.count && !VEC_PUSH(x->pool, x->scripts, script_of(x, stack, key.b)))
        return NO_ID;
    return add_node(x, parent, frame);
}

/* Climbs to a stack that has its node, and makes the missing ones on the way back down. */
static uint32_t make_node_for(profile_builder *x, const view *v, uint32_t stack)
{
    const stack_table *stacks = v->selection->stacks;
    for (; stack != ROOT_STACK && id_map_get(&x->node_of_stack, stack) == NO_ID;
         stack = stack_at(stacks, stack)->parent)
        if (!VEC_PUSH(x->pool, x->climbed, stack))
            return NO_ID;
    uint32_t node = stack == ROOT_STACK ? BUILT_ROOT : id_map_get(&x->node_of_stack, stack);
    while (x->climbed.count && node != NO_ID) {
        stack = x->climbed.items[--x->climbed.count];
        if (!selection_hides_frame(v->selection, stack_at(stacks, stack)->frame))
            node = child_for(x, v, node, stack);
        node = id_map_set(&x->node_of_stack, x->pool, stack, node);
    }
    return node;
}

ALWAYS_INLINE uint32_t node_for(profile_builder *x, const view *v, uint32_t stack)
{
    const uint32_t known = id_map_get(&x->node_of_stack, stack);
    return known != NO_ID ? known : make_node_for(x, v, stack);
}

/* A reader puts a collection back on the stack before it. Where that is gone, it stays there. */
static uint32_t sampled_node(profile_builder *x, const view *v, uint32_t stack)
{
    const call_stack own = *stack_at(v->selection->stacks, stack);
    if (own.kind != STACK_GC)
        return x->last_without_gc = node_for(x, v, stack);
    return node_for(x, v, own.parent) == x->last_without_gc ? child_for(x, v, BUILT_ROOT, stack)
                                                            : node_for(x, v, stack);
}

/* Lines */

static bool ticks_before(const line_ticks *a, const line_ticks *b, const void *unused)
{
    (void)unused;
    return a->node != b->node ? a->node < b->node : a->line < b->line;
}

DEFINE_SORT(sort_ticks, line_ticks, ticks_before)

static bool merge_ticks(profile_builder *x)
{
    line_ticks *ticks = x->ticks.items, *scratch = POOL_ARRAY(x->pool, line_ticks, x->ticks.count);
    if (!scratch)
        return false;
    sort_ticks(ticks, x->ticks.count, scratch, NULL);
    pool_free(x->pool, scratch);
    size_t count = 0;
    for (size_t i = 0; i < x->ticks.count; i++) {
        if (count && !ticks_before(&ticks[count - 1], &ticks[i], NULL))
            ticks[count - 1].ticks += ticks[i].ticks;
        else
            ticks[count++] = ticks[i];
    }
    x->ticks.count = x->merged_ticks = count;
    return true;
}

static bool add_ticks(profile_builder *x, line_ticks ticks)
{
    return VEC_PUSH(x->pool, x->ticks, ticks) &&
           (x->ticks.count < 2 * x->merged_ticks + 4096 || merge_ticks(x));
}

/* These have no times. For part of a profile they still give the shares of the lines, which is all
 * that hotspan reads from them. */
static bool copy_ticks(profile_builder *x, const call_tree *tree)
{
    for (size_t i = 0; i < tree->ticks.count; i++) {
        line_ticks ticks = tree->ticks.items[i];
        ticks.node = id_map_get(&x->node_of_stack, ticks.node);
        if (ticks.node != NO_ID && !add_ticks(x, ticks))
            return false;
    }
    return true;
}

/* Samples */

static bool store_recent(profile_builder *x)
{
    const size_t count = x->recent_count;
    x->recent_count = 0;
    return store_append(&x->samples, x->recent, count * sizeof *x->recent);
}

ALWAYS_INLINE bool append(profile_builder *x, built_sample s, uint32_t hits)
{
    if (s.node == NO_ID)
        return false;
    x->paths.nodes.items[s.node].samples += hits;
    x->has_lines |= s.line != 0;
    x->count++;
    x->last_two[1] = x->last_two[0];
    x->last_two[0] = s.node;
    x->recent[x->recent_count++] = s;
    return (x->recent_count < COUNT_OF(x->recent) || store_recent(x)) &&
           (!s.line || add_ticks(x, (line_ticks){s.node, s.line, 1}));
}

static bool append_idle(profile_builder *x)
{
    x->last_without_gc = named_node(x, BUILT_ROOT, STR(IDLE_NAME));
    return append(x, (built_sample){.time = x->reached, .node = x->last_without_gc}, 1);
}

/* A reader gives a lone (program) to the function before it if the samples on both sides share
 * their outermost function. The selectors can make that true where it was not. */
static bool would_lose_program(const profile_builder *x, uint32_t next_node)
{
    if (x->count < 2 || next_node == NO_ID || x->last_two[1] == BUILT_ROOT)
        return false;
    const call_stack *shapes = x->shapes.items, *before = &shapes[x->last_two[1]],
                     *after = &shapes[next_node];
    return shapes[x->last_two[0]].kind == STACK_PROGRAM && before->kind == STACK_CODE &&
           after->kind == STACK_CODE && before->outermost == after->outermost;
}

typedef struct {
    profile_builder *profile_builder;
    const view *view;
    range *within;
    int64_t shift; /* from the thread's clock to the builder's; UNKNOWN before its first sample */
    int64_t next_due; /* with a step: when the next sample is taken */
    bool clipped;
} thread_copy;

static bool add_piece(thread_copy *c, const sample *s, uint32_t stack, int64_t start, int64_t end)
{
    profile_builder *x = c->profile_builder;
    if (x->step) {
        /* As a slower profiler would: whatever runs at each tick stands for the whole step. */
        if (start > c->next_due)
            c->next_due = start;
        if (c->next_due >= end)
            return true;
        start = c->next_due;
        const int64_t steps = end - start <= x->step ? 1 : (end - start - 1) / x->step + 1;
        end = c->next_due = time_clamp(start + steps * x->step);
    }
    if (c->shift == UNKNOWN)
        c->shift = x->count ? x->reached - start : 0;
    start = time_clamp(sum_capped(start, c->shift));
    if (x->count == 0)
        x->start = x->reached = start;
    const bool is_code = stack_at(c->view->selection->stacks, stack)->kind == STACK_CODE;
    const bool needs_idle =
        start > x->reached || (is_code && would_lose_program(x, node_for(x, c->view, stack)));
    if (needs_idle && !append_idle(x))
        return false;
    x->reached = time_clamp(sum_capped(end, c->shift));
    const bool own_line = stack == s->stack;
    return append(x,
                  (built_sample){start, sampled_node(x, c->view, stack), own_line ? s->line : 0,
                                 own_line ? s->column : 0, 0},
                  s->count);
}

static bool add_sample(thread_copy *c, const sample *s)
{
    selection *chosen = c->view->selection;
    const uint32_t stack = !chosen->filters_stacks ? s->stack
                           : c->profile_builder->native
                               ? selection_shown_native_stack(chosen, s->stack)
                               : selection_shown_stack(chosen, s->stack);
    int64_t from = range_measure(c->within, s->time);
    const int64_t to = range_measure(c->within, s->time + s->dur);
    c->clipped |= stack != s->stack || to - from != s->dur;
    if (stack == NO_ID)
        return true;
    if (c->profile_builder->is_cut_to_range && !chosen->filters_stacks && to > from)
        return add_piece(c, s, stack, s->time, s->time + s->dur);
    if (from == to)
        return !range_contains(c->within, s->time) || add_piece(c, s, stack, s->time, s->time);
    while (from < to) {
        const int64_t start = range_time_at(c->within, from);
        const int64_t length = min64(to - from, range_locate(c->within, start).end - start);
        if (length <= 0 || !add_piece(c, s, stack, start, start + length))
            break;
        from += length;
    }
    return !job_failed(pool_job(c->profile_builder->pool));
}

/* Each piece becomes a sample of its own. */
static bool add_native_thread(profile_builder *x, const view *v, uint32_t thread)
{
    pool *p = pool_create(v->job, "ranges");
    native_cursor *cursor = native_cursor_open(p, v, thread);
    thread_ranges ranges;
    if (!cursor || !view_thread_ranges(v, p, thread, &ranges))
        return false;
    thread_copy c = {x, v, view_native_range(v, ranges), UNKNOWN, -TIME_LIMIT};
    x->node_of_stack.count = 0;
    const sample *pieces;
    bool ok = true;
    for (size_t count; ok && (count = native_cursor_read(cursor, &pieces));) {
        for (size_t i = 0; ok && i < count; i++) {
            sample piece = pieces[i];
            piece.count = piece.count ? piece.count : 1;
            ok = add_sample(&c, &piece);
        }
    }
    pool_destroy(p);
    x->changed = true;
    x->end = x->reached;
    return ok && !job_failed(v->job);
}

bool profile_builder_add_thread(profile_builder *x, const view *v, uint32_t thread)
{
    if (x->native)
        return add_native_thread(x, v, thread);
    const trace *t = v->trace;
    pool *p = pool_create(v->job, "ranges");
    sample_cursor *cursor = sample_cursor_create(p, v->selection->stacks);
    thread_ranges ranges;
    if (!cursor || !view_thread_ranges(v, p, thread, &ranges))
        return false;
    thread_copy c = {x, v, ranges.samples, UNKNOWN, -TIME_LIMIT, x->step != 0};
    x->node_of_stack.count = 0;
    const time_window wanted = x->is_cut_to_range ? view_extent(v) : ALL_TIME;
    sample_cursor_open_within(cursor, thread, wanted);
    const sample *samples;
    bool ok = true;
    for (size_t count;
         ok && (count = sample_cursor_read(cursor, &samples)) && samples->time <= wanted.until;) {
        const sample *last = &samples[count - 1];
        for (const sample *s = samples; ok && s <= last && last->time + last->dur >= wanted.from;
             s++)
            ok = add_sample(&c, s);
    }
    sample_cursor_pass_over_rest(cursor);
    pool_destroy(p);

    const profile *whole = trace_profile_of(t, thread);
    x->changed |= c.clipped || x->is_cut_to_range || t->cut.has_closing_samples || whole->untimed ||
                  x->threads++ > 0;
    if (x->count == 0)
        x->start = x->reached = t->zero;
    x->end = x->reached;
    if (!x->changed && !whole->absolute_times) {
        x->start = whole->start;
        x->end = whole->end != UNKNOWN ? whole->end : x->end;
    }
    return ok && !job_failed(v->job) &&
           ((c.clipped && !x->is_cut_to_range) || copy_ticks(x, whole->tree));
}

bool profile_builder_finish(profile_builder *x)
{
    /* Readers disagree on how long the last sample is; one more settles it. */
    return (!x->changed || (x->count == 0 && !x->is_cut_to_range) || append_idle(x)) &&
           store_recent(x) && merge_ticks(x);
}

size_t profile_builder_read(const profile_builder *x, uint64_t first, built_sample *into,
                            size_t most)
{
    const size_t count = min_size(most, x->count - first);
    return count && store_read(&x->samples, first * sizeof *into, into, count * sizeof *into)
               ? count
               : 0;
}
