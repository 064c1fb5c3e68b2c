/* One nested tree under `head`, too large to hold as one value: the oldest form of .cpuprofile, and
 * V8's .heapprofile.
 *
 * A heap profile is pushed as a profile whose clock counts bytes. Each node that has a size gets a
 * sample that lasts so long, and one more sample ends the last. */
#ifndef FORMAT_JSON_LEGACY_HEAD_H
#define FORMAT_JSON_LEGACY_HEAD_H

#include "format/json/items.h"
#include "json/tokenizer.h"

enum { SIZES_AT_ONCE = 256 };

typedef struct {
    profile_node node;
    int64_t self_size;
    buffer name, url, children;
    size_t depth; /* of its object */
} legacy_node;

typedef struct {
    VEC(legacy_node) path; /* its buffers are kept for the next node at each level */
    size_t open;
    int key;
    bool in_children, in_call_frame;
    int64_t made_up_ids;

    bool is_heap_profile;
    int64_t heap_nodes, allocated;
    int64_t sampled_ids[SIZES_AT_ONCE], sampled_at[SIZES_AT_ONCE];
    size_t sampled;
} legacy_head;

/* Takes every token of the value of `head`, and pushes each node when it closes. */
void legacy_head_add(legacy_head *h, item_reader *r, json_tokenizer *t, json_token token);

/* Pushes what is left of a heap profile, with the nodes that are still open if it was cut short. */
void legacy_head_end_heap(legacy_head *h, item_reader *r);

#endif
