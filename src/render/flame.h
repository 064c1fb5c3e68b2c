/* A flame graph in memory: the heaviest frames of one tree, or of two that are compared. */
#ifndef RENDER_FLAME_H
#define RENDER_FLAME_H

#include "table/path_tree.h"

/* A graph of one tree has only the new side. */
typedef enum { FLAME_NEW, FLAME_BASE, FLAME_SIDES } flame_side;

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
} flame_node;

/* The node above all stacks. */
enum { FLAME_ROOT = 0 };

/* Start from flame_init(). */
typedef struct {
    pool *pool;
    dict frames; /* keyed by frame_to_key() */
    VEC(flame_node) nodes;
    bool of_slices, compares;
    int64_t idle;           /* time that is set apart, not drawn */
    uint64_t pruned;        /* frames that are not among those shown */
    bool pruned_is_unknown; /* more were pruned than that counts */
    VEC(uint32_t) shown;    /* node ids, each parent before its children */
    uint32_t depth;         /* of the deepest frame that is shown */

    path_tree pairs;             /* matches the frames of two sides by their names */
    dict places;                 /* of the functions without a name */
    VEC(uint8_t) sides_of_place; /* a bit for each side that has it */
    buffer name, url;
} flame;

/* `compares` says that both sides will be read. */
bool flame_init(flame *f, pool *p, bool compares);

/* To compare two trees, call this for both before reading either. */
bool flame_note_places(flame *f, flame_side side, table *rows);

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

/* The row's frame, with its name and URL abridged in the two buffers. */
call_frame flame_frame_of(const table *t, const cell *row, buffer *name, buffer *url);

flame_kind flame_kind_of(const table *t, const cell *row);

static inline call_frame flame_node_frame(const flame *f, const flame_node *node)
{
    return frame_from_key(dict_get(&f->frames, node->frame));
}

/* flame_color.c. Colours are 0xRRGGBB, light enough for dark text, and the same in every run. */

/* What a frame is coloured by: its package, or the kind of an event or slice. */
str flame_group(call_frame frame, flame_kind kind);
uint32_t flame_frame_color(call_frame frame, flame_kind kind);
uint32_t flame_node_color(const flame *f, const flame_node *node);

#endif
