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
    KEY_OTHER
};

static int key_named(str name)
{
    static const char *const names[] = {"functionName", "url",      "lineNumber", "columnNumber",
                                        "id",           "hitCount", "children",   "selfSize"};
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
    n->depth = depth;
    h->in_children = false;
}

static void close_node(legacy_head *h, item_reader *r)
{
    legacy_node *n = &h->path.items[--h->open];
    if (n->node.id == UNKNOWN)
        n->node.id = --h->made_up_ids;
    if (n->children.len)
        buffer_add_char(&n->children, ']');
    n->node.frame.name = buffer_str(&n->name);
    n->node.frame.url = buffer_str(&n->url);
    n->node.children = buffer_str(&n->children);
    r->tally->nodes += n->name.len > 0;
    if (r->sink.calls->node)
        r->sink.calls->node(r->sink.target, &n->node);
    /* A parent's id may come after its children, so the links go downward. */
    if (h->open) {
        buffer *siblings = &h->path.items[h->open - 1].children;
        buffer_printf(siblings, "%c%" PRId64, siblings->len ? ',' : '[', n->node.id);
    }
    h->in_children = true;
}

static void set_field(legacy_head *h, legacy_node *n, str text, buffer *scratch)
{
    if (h->key == KEY_NAME || h->key == KEY_URL)
        buffer_set(h->key == KEY_NAME ? &n->name : &n->url, json_text(text, scratch));
    else if (h->key == KEY_LINE)
        n->node.frame.line = position_from_one(json_integer(text));
    else if (h->key == KEY_COLUMN)
        n->node.frame.column = position_from_one(json_integer(text));
    else if (h->key == KEY_ID)
        n->node.id = json_integer(text);
    else if (h->key == KEY_HITS)
        n->node.hit_count = json_integer(text);
}

void legacy_head_add(legacy_head *h, item_reader *r, const json_tokenizer *t, json_token token)
{
    legacy_node *top = h->open ? &h->path.items[h->open - 1] : NULL;
    if (token == JSON_OBJECT && (!top || (h->in_children && t->depth == top->depth + 2))) {
        open_node(h, r->scratch.pool, t->depth);
    } else if (!top) {
        return;
    } else if (token == JSON_OBJECT_END && t->depth + 1 == top->depth) {
        close_node(h, r);
    } else if (token == JSON_KEY && t->depth == top->depth) {
        h->key = key_named(json_token_text(t));
        h->in_children = h->key == KEY_CHILDREN;
        h->is_heap_profile |= h->key == KEY_SELF_SIZE;
    } else if ((token == JSON_STRING || token == JSON_NUMBER) && t->depth == top->depth) {
        set_field(h, top, json_token_text(t), &r->scratch);
    }
}
