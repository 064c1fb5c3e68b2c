#include "format/json/legacy_head.h"

#include <inttypes.h>

#include "format/json/node.h"
#include "json/number.h"
#include "json/string.h"

enum {
    KEY_NAME,
    KEY_URL,
    KEY_LINE,
    KEY_COLUMN,
    KEY_ID,
    KEY_HITS,
    KEY_CHILDREN,
    KEY_SELF_SIZE,
    KEY_CALL_FRAME,
    KEY_OTHER
};

static int key_named(str name)
{
    static const char *const names[] = {"functionName", "url",      "lineNumber",
                                        "columnNumber", "id",       "hitCount",
                                        "children",     "selfSize", "callFrame"};
    int key = 0;
    while (key < KEY_OTHER && !str_is(name, names[key]))
        key++;
    return key;
}

static void open_node(legacy_head *h, pool *p, size_t depth)
{
    if (!VEC_COVER(p, h->path, h->open))
        return;
    legacy_node *n = &h->path.items[h->open++];
    n->node =
        (profile_node){.id = UNKNOWN, .parent = UNKNOWN, .hit_count = UNKNOWN, .location = UNKNOWN};
    n->name.pool = n->url.pool = n->children.pool = p;
    n->name.len = n->url.len = n->children.len = 0;
    n->self_size = 0;
    n->depth = depth;
    h->in_children = false;
    h->key = KEY_OTHER;
}

static void push_samples(legacy_head *h, sink to)
{
    if (h->sampled && to.calls->numbers) {
        to.calls->numbers(to.target, SERIES_NODES, h->sampled_ids, h->sampled);
        to.calls->numbers(to.target, SERIES_TIMES, h->sampled_at, h->sampled);
    }
    h->sampled = 0;
}

static void add_sample(legacy_head *h, item_reader *r, int64_t id, int64_t size)
{
    h->sampled_ids[h->sampled] = id;
    h->sampled_at[h->sampled++] = h->allocated;
    h->allocated = sum_capped(h->allocated, size);
    if (!time_in_limits(h->allocated))
        job_fail(pool_job(r->scratch.pool), FAIL_LIMIT,
                 "the sizes add up to more than the limit of 4 EiB");
    else if (h->sampled == SIZES_AT_ONCE)
        push_samples(h, r->sink);
}

static void close_node(legacy_head *h, item_reader *r)
{
    legacy_node *n = &h->path.items[--h->open];
    /* Only a heap profile's samples name its ids, and they are not read. */
    if (h->is_heap_profile)
        n->node.id = ++h->heap_nodes;
    else if (n->node.id == UNKNOWN)
        n->node.id = --h->made_up_ids;
    if (n->children.len)
        buffer_add_char(&n->children, ']');
    n->node.frame.name = buffer_str(&n->name);
    n->node.frame.url = buffer_str(&n->url);
    n->node.children = buffer_str(&n->children);
    r->tally->nodes += n->name.len > 0 || h->is_heap_profile;
    if (r->sink.calls->node)
        r->sink.calls->node(r->sink.target, &n->node);
    if (n->self_size)
        add_sample(h, r, n->node.id, n->self_size);
    /* A parent's id may come after its children, so the links go downward. */
    if (h->open) {
        buffer *siblings = &h->path.items[h->open - 1].children;
        buffer_printf(siblings, "%c%" PRId64, siblings->len ? ',' : '[', n->node.id);
    }
    h->in_children = true;
}

/* A call frame counts lines and columns from 0, and a node itself from 1. */
static uint32_t position_of(const legacy_head *h, str text)
{
    return (h->in_call_frame ? position_from_zero : position_from_one)(json_integer(text));
}

static void set_field(legacy_head *h, legacy_node *n, str text, buffer *scratch)
{
    if (h->key == KEY_NAME || h->key == KEY_URL)
        buffer_set(h->key == KEY_NAME ? &n->name : &n->url, json_text(text, scratch));
    else if (h->key == KEY_LINE)
        n->node.frame.line = position_of(h, text);
    else if (h->key == KEY_COLUMN)
        n->node.frame.column = position_of(h, text);
    else if (h->key == KEY_ID && !h->in_call_frame)
        n->node.id = json_integer(text);
    else if (h->key == KEY_HITS)
        n->node.hit_count = json_integer(text);
}

static void set_size(legacy_node *n, job *j, const json_tokenizer *t, json_token token)
{
    if (token == JSON_NUMBER && parse_scaled(json_token_text(t), 0, &n->self_size) &&
        n->self_size >= 0)
        return;
    n->self_size = 0;
    job_fail_at(j, FAIL_DAMAGED, t->token_offset, "selfSize is not a number of bytes");
}

static void take_key(legacy_head *h, str name)
{
    h->key = key_named(name);
    if (h->in_call_frame) {
        h->key = h->key <= KEY_COLUMN ? h->key : KEY_OTHER;
        return;
    }
    h->in_children = h->key == KEY_CHILDREN;
    h->is_heap_profile |= h->key == KEY_SELF_SIZE;
}

void legacy_head_add(legacy_head *h, item_reader *r, json_tokenizer *t, json_token token)
{
    legacy_node *top = h->open ? &h->path.items[h->open - 1] : NULL;
    if (token == JSON_OBJECT && (!top || (h->in_children && t->depth == top->depth + 2 &&
                                          json_tokenizer_parent_is_array(t)))) {
        /* The root keeps its depth, since the reader tells the end of `head` by that. */
        if (h->open > 1)
            json_tokenizer_forget_parent(t);
        open_node(h, r->scratch.pool, t->depth);
        return;
    }
    if (!top)
        return;
    const size_t depth_of_fields = top->depth + h->in_call_frame;
    if (token == JSON_OBJECT_END && t->depth + 1 == top->depth) {
        close_node(h, r);
        h->key = KEY_CHILDREN;
        if (h->open > 1)
            json_tokenizer_recall_parent(t);
    } else if (token == JSON_KEY && t->depth == depth_of_fields) {
        take_key(h, json_token_text(t));
    } else if (h->key == KEY_SELF_SIZE) {
        set_size(top, pool_job(r->scratch.pool), t, token);
    } else if (token == JSON_OBJECT && h->key == KEY_CALL_FRAME && t->depth == top->depth + 1) {
        h->in_call_frame = true;
    } else if (token == JSON_OBJECT_END && t->depth == top->depth) {
        h->in_call_frame = false;
    } else if ((token == JSON_STRING || token == JSON_NUMBER) && t->depth == depth_of_fields) {
        set_field(h, top, json_token_text(t), &r->scratch);
    }
}

void legacy_head_end_heap(legacy_head *h, item_reader *r)
{
    while (h->open)
        close_node(h, r);
    if (h->allocated)
        add_sample(h, r, h->heap_nodes, 0);
    push_samples(h, r->sink);
}
