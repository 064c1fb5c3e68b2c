/* Joins the args of a begin with those of its end. What the end says replaces what the begin did.
 * Both often describe `data`, so objects of one name are joined too. */
#include "format/perfetto/state.h"
#include "json/walk.h"

/* Only this many members of an object are looked up in the other, which keeps the work linear. */
enum { MOST_LOOK_UPS = 32 };

/* Consumes the value. Returns the member, from its key's quote on. */
static str take_member(json_walk *w)
{
    json_walk_value(w);
    return w->at ? str_between(w->key.ptr - 1, w->at) : STR("");
}

/* With its quotes or brackets. Empty if the object has no such member. */
static str value_of(str object, str key)
{
    for (json_walk w = json_walk_over(object); json_walk_member(&w);) {
        const char *start = w.at;
        if (take_member(&w).len && str_equal(w.key, key))
            return str_between(start, w.at);
    }
    return STR("");
}

/* Appends the members of `object` that `newer` lacks, each with a comma. */
static void add_members_but(buffer *out, str object, str newer)
{
    json_walk w = json_walk_over(object);
    for (size_t i = 0; json_walk_member(&w); i++) {
        const str member = take_member(&w);
        if ((i >= MOST_LOOK_UPS || value_of(newer, w.key).len == 0) && buffer_add_str(out, member))
            buffer_add_char(out, ',');
    }
}

str perfetto_merge_args(buffer *out, str begun, str ended)
{
    buffer_set(out, STR("{"));
    add_members_but(out, begun, ended);
    json_walk w = json_walk_over(ended);
    for (size_t i = 0; json_walk_member(&w); i++) {
        const char *start = w.at;
        const str member = take_member(&w);
        const str older =
            *start == '{' && member.len && i < MOST_LOOK_UPS ? value_of(begun, w.key) : STR("");
        if (str_starts(older, "{")) {
            const str newer = str_between(start, w.at);
            buffer_add_str(out, str_between(member.ptr, start + 1));
            add_members_but(out, older, newer);
            add_members_but(out, newer, STR(""));
            close_json_container(out, '}');
        } else {
            buffer_add_str(out, member);
        }
        buffer_add_char(out, ',');
    }
    close_json_container(out, '}');
    return buffer_str(out);
}
