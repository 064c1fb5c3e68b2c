#include "table/path_tree.h"

#include "base/sort.h"
#include "table/frame_kind.h"

const column tree_columns[NATIVE_TREE_COLUMN_COUNT] = {
    {"depth", COLUMN_INTEGER, MERGE_FIRST, ROLE_DEPTH},
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
    {"self_us", COLUMN_TIME, MERGE_FIRST, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_FIRST, ROLE_TOTAL},
    {"samples", COLUMN_INTEGER, MERGE_FIRST, ROLE_SAMPLES},
    KIND_COLUMN(MERGE_FIRST),
};

enum { DEPTH, NAME, URL, LINE, COLUMN, SELF, TOTAL, SAMPLES, KIND };

/* In a frame's key, in place of a position. It keeps an event apart from a function of its name. */
#define EVENT_TAG UINT64_MAX

void path_tree_init(path_tree *t, pool *p)
{
    *t = (path_tree){.pool = p, .frames.pool = p};
}

static uint32_t *slot_of(const path_tree *t, uint32_t parent, uint32_t frame)
{
    const dict_key key = {.tag = (uint64_t)parent << 32 | frame};
    for (size_t at = hash_key(pool_job(t->pool)->resources->hash_seed, key);; at++) {
        uint32_t *slot = &t->slots[at & (t->slot_count - 1)];
        if (*slot == 0 || (t->nodes.items[*slot - 1].parent == parent &&
                           t->nodes.items[*slot - 1].frame == frame))
            return slot;
    }
}

static bool grow_slots(path_tree *t)
{
    pool_free(t->pool, t->slots);
    t->slot_count = max_size(64, 2 * t->slot_count);
    if (!(t->slots = POOL_ARRAY(t->pool, uint32_t, t->slot_count)))
        return false;
    for (uint32_t i = 0; i < t->nodes.count; i++)
        *slot_of(t, t->nodes.items[i].parent, t->nodes.items[i].frame) = i + 1;
    return true;
}

uint32_t path_tree_child(path_tree *t, uint32_t parent, uint32_t frame)
{
    if (frame == NO_ID || job_failed(pool_job(t->pool)) ||
        (4 * t->nodes.count >= 3 * t->slot_count && !grow_slots(t)))
        return NO_ID;
    uint32_t *slot = slot_of(t, parent, frame);
    if (*slot == 0 && VEC_PUSH(t->pool, t->nodes, (path_node){.parent = parent, .frame = frame}))
        *slot = (uint32_t)t->nodes.count;
    return *slot - 1;
}

bool path_tree_add_rows(path_tree *t, table *rows)
{
    uint32_t node = NO_ID;
    int64_t depth = 0; /* that a child of `node` would have */
    table_cursor c = table_open(rows);
    for (const cell *row; (row = table_next(&c));) {
        dict_key key = frame_to_key((call_frame){row[NAME].text, row[URL].text,
                                                 (uint32_t)max64(0, row[LINE].number),
                                                 (uint32_t)max64(0, row[COLUMN].number)});
        if (rows->column_count > KIND && kind_is_event(row[KIND]))
            key.tag = EVENT_TAG;
        for (; depth > max64(0, row[DEPTH].number); depth--)
            node = t->nodes.items[node].parent;
        if ((node = path_tree_child(t, node, dict_add(&t->frames, key))) == NO_ID)
            break;
        depth++;
        t->nodes.items[node].self = sum_capped(t->nodes.items[node].self, row[SELF].number);
        t->nodes.items[node].samples += (uint64_t)max64(0, row[SAMPLES].number);
        t->has_samples |= row[SAMPLES].number != UNKNOWN;
    }
    table_close(&c);
    return !job_failed(pool_job(t->pool));
}

/* Writing */

static int compare_frames(const path_tree *t, uint32_t a, uint32_t b)
{
    return frame_compare(dict_get(&t->frames, a), dict_get(&t->frames, b));
}

static bool write_row(const path_tree *t, table *out, size_t depth, const path_node *node)
{
    if (!out->choice.name && node->total >= out->choice.min && !table_wants(out, node->total)) {
        table_skip(out, 1);
        return true;
    }
    const dict_key key = dict_get(&t->frames, node->frame);
    const bool is_event = key.tag == EVENT_TAG;
    const call_frame frame = is_event ? (call_frame){key.a, key.b} : frame_from_key(key);
    return table_add(out, (cell[]){cell_number((int64_t)depth), cell_text(frame.name),
                                   cell_text(frame.url), cell_position(frame.line),
                                   cell_position(frame.column), cell_number(node->self),
                                   cell_number(node->total),
                                   cell_number(t->has_samples ? (int64_t)node->samples : UNKNOWN),
                                   kind_cell(is_event)});
}

/* Children side by side, in the order of their parents. */
static int compare_siblings(uint32_t a, uint32_t b, const void *context)
{
    const path_tree *t = context;
    const path_node *x = &t->nodes.items[a], *y = &t->nodes.items[b];
    if (x->parent != y->parent)
        return ORDER_OF(x->parent + 1, y->parent + 1);
    return x->total != y->total ? ORDER_OF(y->total, x->total)
                                : compare_frames(t, x->frame, y->frame);
}

bool path_tree_write(path_tree *t, table *out)
{
    path_node *nodes = t->nodes.items;
    const size_t count = t->nodes.count;
    for (size_t i = 0; i < count; i++)
        nodes[i].total = nodes[i].self;
    for (size_t i = count; i-- > 0;)
        if (nodes[i].parent != NO_ID)
            nodes[nodes[i].parent].total = sum_capped(nodes[nodes[i].parent].total, nodes[i].total);
    const uint32_t *order = sorted_ids(t->pool, count, compare_siblings, t);
    uint32_t *first_child = POOL_ARRAY(t->pool, uint32_t, count); /* a place in `order`, or 0 */
    VEC(uint32_t) path = {0};
    bool ok = order && first_child && (count == 0 || VEC_PUSH(t->pool, path, 0));
    for (size_t place = count; ok && place-- > 0;)
        if (nodes[order[place]].parent != NO_ID)
            first_child[nodes[order[place]].parent] = (uint32_t)place;
    while (ok && path.count) {
        const uint32_t node = order[VEC_LAST(path)];
        ok = write_row(t, out, path.count - 1, &nodes[node]);
        if (first_child[node]) {
            ok = ok && VEC_PUSH(t->pool, path, first_child[node]);
            continue;
        }
        while (path.count &&
               (VEC_LAST(path) + 1 == count ||
                nodes[order[VEC_LAST(path) + 1]].parent != nodes[order[VEC_LAST(path)]].parent))
            path.count--;
        if (path.count)
            VEC_LAST(path)++;
    }
    return ok;
}

/* The inverted tree can have as many nodes as all paths have frames, so it is never built. Each
 * node with self time is a climber, and those that have met the same frames so far form a group. */
typedef struct {
    uint32_t start, place; /* nodes; the place is NO_ID past the top */
} climber;

typedef struct {
    path_node sum;
    uint32_t first, count; /* its climbers */
    size_t depth;
} caller_group;

typedef struct {
    path_tree *tree;
    table *out;
    climber *climbers, *scratch;
    uint32_t *group_of_frame; /* during a split: 1 + an index into `pending`, or 0 */
    bool *is_named;           /* by frame: whether its rows pass --name */
    uint32_t *rows_from;      /* by node: how many such frames lie from it to the top */
    VEC(caller_group) pending, sort_scratch;
    uint64_t hidden_rows, counting_steps; /* of the rows that cannot be shown */
} inversion;

/* Counting is cheap unless long paths repeat themselves, as in deep recursion. */
enum { COUNTING_STEPS_PER_NODE = 16, COUNTING_STEPS_ANYWAY = 1 << 24 };

static bool group_is_lighter(const caller_group *a, const caller_group *b, const void *tree)
{
    return a->sum.total != b->sum.total ? a->sum.total < b->sum.total
                                        : compare_frames(tree, a->sum.frame, b->sum.frame) > 0;
}

DEFINE_SORT(sort_groups, caller_group, group_is_lighter)

/* Queues a group for each frame that the climbers have reached, with its sums and its count. */
static bool queue_groups(inversion *v, const climber *from, const climber *end, size_t depth)
{
    const path_node *nodes = v->tree->nodes.items;
    for (const climber *c = from; c < end; c++) {
        if (c->place == NO_ID)
            continue;
        const uint32_t frame = nodes[c->place].frame;
        if (!v->group_of_frame[frame]) {
            if (!VEC_PUSH(v->tree->pool, v->pending, (caller_group){{.frame = frame}, 0, 0, depth}))
                return false;
            v->group_of_frame[frame] = (uint32_t)v->pending.count;
        }
        caller_group *group = &v->pending.items[v->group_of_frame[frame] - 1];
        group->count++;
        group->sum.total = sum_capped(group->sum.total, nodes[c->start].self);
        if (depth == 0) {
            group->sum.self = group->sum.total;
            group->sum.samples += nodes[c->start].samples;
        }
    }
    return true;
}

/* Deals climbers into groups by the frame that they have reached, and moves them one step up. */
static bool split(inversion *v, uint32_t first, uint32_t count, size_t depth)
{
    const path_node *nodes = v->tree->nodes.items;
    const climber *from = memcpy(v->scratch, v->climbers + first, count * sizeof(climber));
    const size_t start = v->pending.count;
    if (!queue_groups(v, from, from + count, depth))
        return false;
    for (size_t i = start; i < v->pending.count; i++) {
        v->pending.items[i].first = first;
        first += v->pending.items[i].count;
        v->pending.items[i].count = 0;
    }
    for (const climber *c = from; c < from + count; c++) {
        if (c->place == NO_ID)
            continue;
        caller_group *group = &v->pending.items[v->group_of_frame[nodes[c->place].frame] - 1];
        v->climbers[group->first + group->count++] = (climber){c->start, nodes[c->place].parent};
    }
    for (size_t i = start; i < v->pending.count; i++)
        v->group_of_frame[v->pending.items[i].sum.frame] = 0;
    return true;
}

/* The same, and leaves the heaviest group last. */
static bool split_in_order(inversion *v, uint32_t first, uint32_t count, size_t depth)
{
    const size_t start = v->pending.count;
    if (!split(v, first, count, depth) ||
        !VEC_RESERVE(v->tree->pool, v->sort_scratch, v->pending.count - start))
        return false;
    if (v->pending.count > start)
        sort_groups(v->pending.items + start, v->pending.count - start, v->sort_scratch.items,
                    v->tree);
    return true;
}

/* Whether the table could still keep the group's row. If not, it keeps none below that either,
 * since totals never grow on the way down. */
static bool may_be_shown(const table *out, const path_node *sum)
{
    if (out->choice.keep_heaviest)
        return table_wants(out, sum->total);
    return out->sort_column >= 0 || !out->choice.limit || out->offered < out->choice.limit;
}

/* The order of counting has no part in the final answer, so the output does not depend on ids. */
static bool gives_up_counting(const inversion *v)
{
    return v->out->choice.needs_no_count && v->hidden_rows &&
           v->counting_steps >
               COUNTING_STEPS_ANYWAY + COUNTING_STEPS_PER_NODE * (uint64_t)v->tree->nodes.count;
}

/* Counts the rows of the last group and of all below it, and takes it off the queue. */
static bool count_hidden(inversion *v)
{
    const size_t others = v->pending.count - 1;
    while (v->pending.count > others && !gives_up_counting(v)) {
        const caller_group group = v->pending.items[--v->pending.count];
        const uint32_t place = v->climbers[group.first].place;
        if (group.sum.total < v->out->choice.min)
            continue;
        v->hidden_rows += v->is_named[group.sum.frame];
        v->counting_steps += group.count;
        if (group.count == 1)
            v->hidden_rows += place == NO_ID ? 0 : v->rows_from[place];
        else if (!split(v, group.first, group.count, group.depth + 1))
            return false;
    }
    v->pending.count = others;
    return true;
}

static bool start_inversion(inversion *v)
{
    const path_tree *t = v->tree;
    const pattern *name = v->out->choice.name;
    v->climbers = POOL_ARRAY(t->pool, climber, t->nodes.count);
    v->scratch = POOL_ARRAY(t->pool, climber, t->nodes.count);
    v->rows_from = POOL_ARRAY(t->pool, uint32_t, t->nodes.count);
    v->group_of_frame = POOL_ARRAY(t->pool, uint32_t, dict_count(&t->frames));
    v->is_named = POOL_ARRAY(t->pool, bool, dict_count(&t->frames));
    if (!v->climbers || !v->scratch || !v->rows_from || !v->group_of_frame || !v->is_named)
        return false;
    for (uint32_t frame = 0; frame < dict_count(&t->frames); frame++)
        v->is_named[frame] =
            !name || pattern_matches(name, frame_from_key(dict_get(&t->frames, frame)).name);
    uint32_t count = 0;
    for (uint32_t id = 0; id < t->nodes.count; id++) {
        const path_node *node = &t->nodes.items[id];
        v->rows_from[id] =
            v->is_named[node->frame] + (node->parent == NO_ID ? 0 : v->rows_from[node->parent]);
        if (node->self || node->samples)
            v->climbers[count++] = (climber){id, id};
    }
    return split_in_order(v, 0, count, 0);
}

/* A climber that is alone, with no named frame left above it, leads to no more rows. */
static bool leads_nowhere(const inversion *v, const caller_group *group)
{
    const uint32_t place = v->climbers[group->first].place;
    return group->count == 1 && (place == NO_ID || v->rows_from[place] == 0);
}

bool path_tree_write_callers(path_tree *t, table *out)
{
    inversion v = {.tree = t, .out = out};
    bool ok = start_inversion(&v);
    while (ok && v.pending.count) {
        const caller_group group = VEC_LAST(v.pending);
        if (group.sum.total < out->choice.min || !may_be_shown(out, &group.sum)) {
            ok = count_hidden(&v);
            continue;
        }
        v.pending.count--;
        ok = (!v.is_named[group.sum.frame] || write_row(t, out, group.depth, &group.sum)) &&
             (leads_nowhere(&v, &group) ||
              split_in_order(&v, group.first, group.count, group.depth + 1));
    }
    out->omitted_is_unknown = gives_up_counting(&v);
    table_skip(out, v.hidden_rows);
    return ok;
}
