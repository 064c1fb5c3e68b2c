/* Both objects are read into one tree, which is then written out. That takes linear time. */
#include "json/merge.h"

#include "base/dict.h"
#include "json/walk.h"

/* Links are indexes. The root is 0, so 0 also stands for none. */
typedef struct {
    str key;
    str value;       /* with its quotes or brackets; empty for an object */
    uint64_t object; /* tells the members of its object from those of one that it replaced */
    uint32_t parent, first, last, next;
} member;

typedef struct {
    json_walk walk;
    uint32_t member;
} open_object;

typedef struct {
    pool *pool;
    dict keys; /* a key and its object; the id is the member's index less 1 */
    VEC(member) members;
    VEC(open_object) open;
    uint64_t objects;
} merged_tree;

/* Adds it if it is new. 0 on failure. */
static uint32_t member_named(merged_tree *t, uint32_t parent, str key)
{
    const dict_key known_as = {str_first(key, NAME_MAX_BYTES),
                               .tag = t->members.items[parent].object};
    const uint32_t index = dict_add(&t->keys, known_as) + 1;
    if (index < t->members.count)
        return index;
    if (!VEC_PUSH(t->pool, t->members, (member){key, STR("null"), .parent = parent}))
        return 0;
    member *owner = &t->members.items[parent];
    *(owner->last ? &t->members.items[owner->last].next : &owner->first) = index;
    return owner->last = index;
}

static bool take_member(merged_tree *t, open_object *in)
{
    const uint32_t index = member_named(t, in->member, in->walk.key);
    if (index == 0)
        return false;
    member *m = &t->members.items[index];
    const char *start = in->walk.at;
    if (*start != '{') {
        json_walk_value(&in->walk);
        m->value = in->walk.at ? str_between(start, in->walk.at) : STR("null");
        return true;
    }
    if (m->value.len)
        *m = (member){m->key, .object = ++t->objects, .parent = m->parent, .next = m->next};
    const open_object inner = {json_walk_enter(&in->walk), index};
    return VEC_PUSH(t->pool, t->open, inner);
}

static bool take_object(merged_tree *t, str json)
{
    bool ok = VEC_PUSH(t->pool, t->open, (open_object){json_walk_over(json), 0});
    while (ok && t->open.count) {
        open_object *in = &VEC_LAST(t->open);
        if (json_walk_member(&in->walk))
            ok = take_member(t, in);
        else if (--t->open.count)
            json_walk_leave(&VEC_LAST(t->open).walk, &in->walk);
    }
    return ok;
}

static bool write_tree(buffer *out, const member *members)
{
    buffer_add_char(out, '{');
    for (uint32_t at = members[0].first; at;) {
        const member *m = &members[at];
        buffer_add_char(out, '"');
        buffer_add_str(out, m->key);
        buffer_add_str(out, STR("\":"));
        if (m->value.len == 0 && m->first) {
            buffer_add_char(out, '{');
            at = m->first;
            continue;
        }
        buffer_add_str(out, m->value.len ? m->value : STR("{}"));
        for (; !m->next && m->parent; m = &members[m->parent])
            buffer_add_char(out, '}');
        if ((at = m->next))
            buffer_add_char(out, ',');
    }
    return buffer_add_char(out, '}');
}

bool json_add_merged(buffer *out, str earlier, str later)
{
    pool *p = pool_create(pool_job(out->pool), "members in the args of one event");
    merged_tree t = {p, .keys.pool = p};
    const bool ok = p && VEC_PUSH(p, t.members, (member){0}) && take_object(&t, earlier) &&
                    take_object(&t, later) && write_tree(out, t.members.items);
    pool_destroy(p);
    return ok && !job_failed(pool_job(out->pool));
}
