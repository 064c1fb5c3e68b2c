#include "render/flame.h"

#include "base/sort.h"
#include "render/cells.h"
#include "table/frame_kind.h"

call_frame flame_abridged(call_frame frame, buffer *name, buffer *url)
{
    frame.name = frame.name.len ? abridged(name, frame.name, LONGEST_NAME) : STR(UNNAMED_NAME);
    frame.url = abridged(url, frame.url, LONGEST_NAME);
    return frame;
}

flame_kind flame_kind_of(const table *t, const cell *row)
{
    if (role_number(t, row, ROLE_SAMPLES) == UNKNOWN && unit_of_totals(t) == &time_unit)
        return FLAME_SLICE;
    return kind_is_event(role_cell(t, row, ROLE_KIND)) ? FLAME_EVENT : FLAME_FUNCTION;
}

bool flame_init(flame *f, pool *p, bool compares)
{
    *f = (flame){.pool = p,
                 .frames.pool = p,
                 .compares = compares,
                 .unit = &time_unit,
                 .name.pool = p,
                 .url.pool = p};
    path_tree_init(&f->pairs, p);
    const uint32_t all = p ? dict_add_str(&f->frames, STR("(all)")) : NO_ID;
    return all != NO_ID && VEC_PUSH(p, f->nodes, (flame_node){.parent = NO_ID, .frame = all});
}

bool flame_pair_frames(flame *f, table *const trees[FLAME_SIDES])
{
    for (flame_side side = FLAME_NEW; side < FLAME_SIDES; side++) {
        table_cursor c = table_open(trees[side]);
        for (const cell *row; (row = table_next(&c));) {
            const uint32_t id = dict_add(
                &f->frames, frame_to_key(flame_frame_of(trees[side], row, &f->name, &f->url)));
            if (id == NO_ID || !VEC_COVER(f->pool, f->pairings, id))
                return false;
            f->pairings.items[id] = (frame_pairing){f->pairings.items[id].sides | 1u << side, id,
                                                    flame_kind_of(trees[side], row) == FLAME_SLICE};
        }
    }
    return pair_moved_frames(f->pool, &f->frames, &f->pairings);
}

/* A frame without a partner still meets one of its name that has the same callers. The tree of
 * pairs has no root, so each of its nodes is numbered one lower than the graph's. */
static uint32_t paired_node(flame *f, uint32_t parent, uint32_t frame)
{
    const dict_key key = is_on_both_sides(f->pairings.items[frame])
                             ? (dict_key){.tag = (uint64_t)frame + 1}
                             : (dict_key){.a = dict_str(&f->frames, frame)};
    const uint32_t pair = path_tree_child(&f->pairs, parent == FLAME_ROOT ? NO_ID : parent - 1,
                                          dict_add(&f->pairs.frames, key));
    return pair == NO_ID ? NO_ID : pair + 1;
}

static uint32_t node_for(flame *f, uint32_t parent, call_frame called)
{
    uint32_t frame = dict_add(&f->frames, frame_to_key(called));
    if (frame == NO_ID)
        return NO_ID;
    frame = f->compares ? f->pairings.items[frame].partner : frame;
    const uint32_t id = f->compares ? paired_node(f, parent, frame) : (uint32_t)f->nodes.count;
    const flame_node fresh = {parent, frame, f->nodes.items[parent].depth + 1};
    return id != f->nodes.count || VEC_PUSH(f->pool, f->nodes, fresh) ? id : NO_ID;
}

bool flame_read(flame *f, flame_side side, table_cursor *rows, uint64_t count, int64_t whole,
                int64_t runs)
{
    const table *t = rows->table;
    uint32_t last = FLAME_ROOT;
    f->unit = unit_of_totals(t);
    for (const cell *row; count-- && (row = table_next(rows));) {
        const int64_t depth = role_number(t, row, ROLE_DEPTH),
                      total = role_number(t, row, ROLE_TOTAL) / runs;
        f->of_slices = flame_kind_of(t, row) == FLAME_SLICE;
        if (depth == 0 && !f->of_slices && str_is(role_text(t, row, ROLE_NAME), IDLE_NAME)) {
            f->idle = sum_capped(f->idle, total);
            continue;
        }
        while (last != FLAME_ROOT && f->nodes.items[last].depth > depth)
            last = f->nodes.items[last].parent;
        flame_times *above = &f->nodes.items[last].on[side];
        above->below = sum_capped(above->below, total);
        if ((last = node_for(f, last, flame_frame_of(t, row, &f->name, &f->url))) == NO_ID)
            return false;
        f->nodes.items[last].kind = flame_kind_of(t, row);
        flame_times *own = &f->nodes.items[last].on[side];
        own->self = sum_capped(own->self, role_number(t, row, ROLE_SELF) / runs);
        own->total = sum_capped(own->total, total);
        own->seen = true;
    }
    flame_times *root = &f->nodes.items[FLAME_ROOT].on[side];
    root->total = max64(root->below, whole / runs);
    root->seen = true;
    return !job_failed(pool_job(f->pool));
}

bool flame_read_table(flame *f, flame_side side, table *rows, int64_t runs)
{
    table_cursor c = table_open(rows);
    const bool ok = flame_read(f, side, &c, table_row_count(rows), rows->whole, runs);
    table_close(&c);
    f->pruned += table_omitted(rows);
    f->pruned_is_unknown |= rows->omitted_is_unknown;
    return ok;
}

/* A frame is as wide as its children, and the time outside them on whichever side has more. So
 * widths add up, and what has vanished keeps its place. */
static void measure(flame *f)
{
    for (size_t id = f->nodes.count; id-- > 0;) {
        flame_node *node = &f->nodes.items[id];
        const flame_times *now = &node->on[FLAME_NEW], *base = &node->on[FLAME_BASE];
        node->width = sum_capped(
            node->width, max64(0, max64(now->total - now->below, base->total - base->below)));
        if (id)
            f->nodes.items[node->parent].width =
                sum_capped(f->nodes.items[node->parent].width, node->width);
    }
}

static int compare_widths(uint32_t a, uint32_t b, const void *context)
{
    const flame *f = context;
    return ORDER_OF(f->nodes.items[b].width, f->nodes.items[a].width);
}

static int compare_names(uint32_t a, uint32_t b, const void *context)
{
    const flame *f = context;
    return frame_compare(dict_get(&f->frames, f->nodes.items[a].frame),
                         dict_get(&f->frames, f->nodes.items[b].frame));
}

bool flame_arrange(flame *f, bool by_weight, size_t most)
{
    flame_node *nodes = f->nodes.items;
    measure(f);
    /* The sort is stable, so a parent always comes before its children. */
    uint32_t *order = sorted_ids(f->pool, f->nodes.count, compare_widths, f);
    uint32_t *child = POOL_ARRAY(f->pool, uint32_t, f->nodes.count);
    uint32_t *sibling = POOL_ARRAY(f->pool, uint32_t, f->nodes.count);
    size_t count = min_size(f->nodes.count - 1, most);
    f->pruned += f->nodes.count - 1 - count;
    if (!order || !child || !sibling ||
        (!by_weight && !sort_ids(f->pool, order + 1, count, compare_names, f)))
        return false;
    for (; count; count--) {
        sibling[order[count]] = child[nodes[order[count]].parent];
        child[nodes[order[count]].parent] = order[count];
    }
    uint32_t id = 0;
    do {
        if (!VEC_PUSH(f->pool, f->shown, id))
            return false;
        f->depth = (uint32_t)max_size(f->depth, nodes[id].depth);
        if (child[id]) {
            nodes[child[id]].x = nodes[id].x;
            id = child[id];
            continue;
        }
        while (id && !sibling[id])
            id = nodes[id].parent;
        if (id)
            nodes[sibling[id]].x = sum_capped(nodes[id].x, nodes[id].width);
        id = sibling[id];
    } while (id);
    return true;
}

const char *flame_change(const flame *f, const flame_node *node)
{
    const flame_side lacking = node->on[FLAME_NEW].seen ? FLAME_BASE : FLAME_NEW;
    if (!f->compares || node->on[lacking].seen)
        return NULL;
    while (!node->on[lacking].seen && node->parent != NO_ID)
        node = &f->nodes.items[node->parent];
    /* Dividing by the runs loses a little. */
    const flame_times *above = &node->on[lacking];
    if (above->total - above->below - above->self >= US)
        return NULL;
    return lacking == FLAME_BASE ? "new" : "gone";
}
