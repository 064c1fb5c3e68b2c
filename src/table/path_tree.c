#include "table/path_tree.h"

#include "base/sort.h"

const column tree_columns[TREE_COLUMN_COUNT] = {
    {"depth", COLUMN_INTEGER, MERGE_FIRST, ROLE_DEPTH},
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
    {"self_us", COLUMN_TIME, MERGE_FIRST, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_FIRST, ROLE_TOTAL},
    {"samples", COLUMN_INTEGER, MERGE_FIRST, ROLE_SAMPLES},
};

enum { DEPTH, NAME, URL, LINE, COLUMN, SELF, TOTAL, SAMPLES };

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
        const dict_key key = frame_to_key((call_frame){row[NAME].text, row[URL].text,
                                                       (uint32_t)max64(0, row[LINE].number),
                                                       (uint32_t)max64(0, row[COLUMN].number)});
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
    const call_frame frame = frame_from_key(dict_get(&t->frames, node->frame));
    return table_add(out, (cell[]){cell_number((int64_t)depth), cell_text(frame.name),
                                   cell_text(frame.url), cell_position(frame.line),
                                   cell_position(frame.column), cell_number(node->self),
                                   cell_number(node->total),
                                   cell_number(t->has_samples ? (int64_t)node->samples : UNKNOWN)});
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
    path_node sum;
    uint32_t first, count; /* its climbers */
    size_t depth;
} caller_group;

typedef struct {
    path_tree *tree;
    uint32_t *climbers; /* the nodes that they started from */
    uint32_t *place_of; /* by such a node: where it has climbed to, or NO_ID past the top */
    VEC(caller_group) pending, groups;
} inversion;

static uint32_t frame_reached(const inversion *v, uint32_t climber)
{
    return v->place_of[climber] == NO_ID ? NO_ID : v->tree->nodes.items[v->place_of[climber]].frame;
}

static int compare_climbers(uint32_t a, uint32_t b, const void *context)
{
    return ORDER_OF(frame_reached(context, a), frame_reached(context, b));
}

static bool group_is_lighter(const caller_group *a, const caller_group *b, const void *tree)
{
    return a->sum.total != b->sum.total ? a->sum.total < b->sum.total
                                        : compare_frames(tree, a->sum.frame, b->sum.frame) > 0;
}

DEFINE_SORT(sort_groups, caller_group, group_is_lighter)

/* Splits climbers by the frame that they have reached, and queues the groups, the heaviest last. */
static bool split(inversion *v, uint32_t first, uint32_t count, size_t depth)
{
    pool *p = v->tree->pool;
    const size_t start = v->pending.count;
    if (!sort_ids(p, v->climbers + first, count, compare_climbers, v))
        return false;
    for (uint32_t i = first; i < first + count && frame_reached(v, v->climbers[i]) != NO_ID; i++) {
        const uint32_t climber = v->climbers[i], frame = frame_reached(v, climber);
        if ((v->pending.count == start || VEC_LAST(v->pending).sum.frame != frame) &&
            !VEC_PUSH(p, v->pending, (caller_group){{.frame = frame}, i, 0, depth}))
            return false;
        caller_group *group = &VEC_LAST(v->pending);
        group->count++;
        group->sum.total = sum_capped(group->sum.total, v->tree->nodes.items[climber].self);
        group->sum.self = depth == 0 ? group->sum.total : 0;
        group->sum.samples += depth == 0 ? v->tree->nodes.items[climber].samples : 0;
        v->place_of[climber] = v->tree->nodes.items[v->place_of[climber]].parent;
    }
    if (!VEC_RESERVE(p, v->groups, v->pending.count - start))
        return false;
    if (v->pending.count > start)
        sort_groups(v->pending.items + start, v->pending.count - start, v->groups.items, v->tree);
    return true;
}

bool path_tree_write_callers(path_tree *t, table *out)
{
    inversion v = {t,
                   POOL_ARRAY(t->pool, uint32_t, t->nodes.count),
                   POOL_ARRAY(t->pool, uint32_t, t->nodes.count),
                   {0},
                   {0}};
    if (!v.climbers || !v.place_of)
        return false;
    uint32_t count = 0;
    for (uint32_t node = 0; node < t->nodes.count; node++)
        if (t->nodes.items[node].self || t->nodes.items[node].samples)
            v.climbers[count++] = v.place_of[node] = node;
    bool ok = split(&v, 0, count, 0);
    while (ok && v.pending.count) {
        const caller_group group = v.pending.items[--v.pending.count];
        ok = write_row(t, out, group.depth, &group.sum) &&
             split(&v, group.first, group.count, group.depth + 1);
    }
    return ok;
}
