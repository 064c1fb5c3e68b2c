/* The oldest form of .cpuprofile: one nested tree under `head`, too large to hold as one value. */
#ifndef FORMAT_JSON_LEGACY_HEAD_H
#define FORMAT_JSON_LEGACY_HEAD_H

#include "format/json/items.h"
#include "json/tokenizer.h"

typedef struct {
    profile_node node;
    buffer name, url, children;
    size_t depth; /* of its object */
} legacy_node;

typedef struct {
    VEC(legacy_node) path; /* its buffers are kept for the next node at each level */
    size_t open;
    int key;
    bool in_children, is_heap_profile;
    int64_t made_up_ids;
} legacy_head;

/* Takes every token of the value of `head`, and pushes each node when it closes. */
void legacy_head_add(legacy_head *h, item_reader *r, const json_tokenizer *t, json_token token);

#endif
