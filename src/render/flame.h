/* A flame graph in memory: the heaviest frames of one tree, or of two that are compared. */
#ifndef RENDER_FLAME_H
#define RENDER_FLAME_H

#include "render/flame_pairs.h"
#include "table/path_tree.h"
#include "table/unit.h"

/* What a diff's test said of a change. */
typedef enum { CHANGE_UNTESTED, CHANGE_IS_NOISE, CHANGE_IS_REAL } change_verdict;

typedef struct {
    int64_t self, total;
    int64_t below; /* the total of the children that were read */
    bool seen;
} flame_times;

/* A slice is one in a tree of slices alone; an event is one among functions. */
typedef enum { FLAME_FUNCTION, FLAME_SLICE, FLAME_EVENT } flame_kind;

typedef struct {
    uint32_t parent, frame, depth;
    int64_t x, width;
    flame_times on[FLAME_SIDES];
    flame_kind kind;
    change_verdict on_self, on_total; /* of its function, over all calls */
} flame_node;

/* The node above all stacks. */
enum { FLAME_ROOT = 0 };

/* Start from flame_init(). */
typedef struct {
    pool *pool;
    dict frames; /* keyed by frame_to_key() */
    VEC(flame_node) nodes;
    const column_unit *unit; /* of all that is called a time here, which may be bytes */
    bool of_slices, compares;
    bool was_tested;        /* so only a real change has a colour */
    int64_t idle;           /* time that is set apart, not drawn */
    uint64_t pruned;        /* frames that are not among those shown */
    bool pruned_is_unknown; /* more were pruned than that counts */
    VEC(uint32_t) shown;    /* node ids, each parent before its children */
    uint32_t depth;         /* of the deepest frame that is shown */

    path_tree pairs; /* matches the call paths of two sides */
    frame_pairings pairings;
    buffer name, url;
} flame;

/* `compares` says that both sides will be read. */
bool flame_init(flame *f, pool *p, bool compares);

/* To compare two trees, call this before reading either. */
bool flame_pair_frames(flame *f, table *const trees[FLAME_SIDES]);

/* Takes `count` rows of a call tree, whose times are the sums of `runs` runs. `whole` is the
 * time of all stacks, pruned ones too, or 0. */
bool flame_read(flame *f, flame_side side, table_cursor *rows, uint64_t count, int64_t whole,
                int64_t runs);
bool flame_read_table(flame *f, flame_side side, table *rows, int64_t runs);

/* Once all is read: chooses the widest `most` frames, and places them. */
bool flame_arrange(flame *f, bool by_weight, size_t most);

/* "new", "gone", or NULL. A frame that one side may merely have pruned is neither. */
const char *flame_change(const flame *f, const flame_node *node);

/* Whether one side lacks the frame, but may merely have pruned it. */
static inline bool flame_may_be_pruned(const flame *f, const flame_node *node)
{
    return !(node->on[FLAME_NEW].seen && node->on[FLAME_BASE].seen) && !flame_change(f, node);
}

/* The frame as pictures have it, with its name and URL abridged in the two buffers. */
call_frame flame_abridged(call_frame frame, buffer *name, buffer *url);

static inline call_frame flame_frame_of(const table *t, const cell *row, buffer *name, buffer *url)
{
    return flame_abridged(table_frame(t, row), name, url);
}

/* The bars of a chart have no totals, and are always of time. */
static inline const column_unit *unit_of_totals(const table *t)
{
    const int total = role_column(t, ROLE_TOTAL);
    return total < 0 ? &time_unit : unit_of(&t->columns[total]);
}

flame_kind flame_kind_of(const table *t, const cell *row);

static inline call_frame flame_node_frame(const flame *f, const flame_node *node)
{
    return frame_from_key(dict_get(&f->frames, node->frame));
}

static inline short_text flame_amount(const flame *f, int64_t amount)
{
    return f->unit->for_people(amount);
}

/* flame_color.c. Colours are 0xRRGGBB, light enough for dark text, and the same in every run. */

/* What a frame is coloured by: its package, or the kind of an event or slice. */
str flame_group(call_frame frame, flame_kind kind);
uint32_t flame_frame_color(call_frame frame, flame_kind kind);
uint32_t flame_node_color(const flame *f, const flame_node *node);

#endif
