/* Nothing is passed through unread: each literal is written as a code point, so PCRE2's own
 * extensions cannot change what an expression means. */
#include "base/pattern_syntax.h"

#include "base/utf8.h"

#define NO_ATOM SIZE_MAX
#define JAVASCRIPT_SPACES                                                                          \
    "\\t-\\r "                                                                                     \
    "\\xa0\\x{1680}\\x{2000}-\\x{200a}\\x{2028}\\x{2029}\\x{202f}\\x{205f}\\x{3000}\\x{feff}"

enum { MOST_REPEATS = 32767, UNBOUNDED = -1, LAST_REFERABLE_GROUP = 9 };

/* A set of groups has bit N for \N. */
typedef struct {
    size_t start;             /* in the translation */
    unsigned itself;          /* empty if \N cannot name it */
    unsigned closed_before;   /* the groups that every branch may refer to */
    unsigned closed_branches; /* the groups of its earlier branches */
} open_group;

typedef enum { ATOM_CHARACTER, ATOM_GROUP, ATOM_REPEATED } atom_kind;

typedef struct {
    str rest;
    pattern_translation *out;
    const char *fault;

    VEC(open_group) groups;
    unsigned numbered_groups, closed_groups;
    size_t atom_start; /* of what a repeat would apply to, in the translation */
    atom_kind atom;
    bool at_top_branch, ignoring_case;
} translator;

static bool refuse(translator *t, const char *fault)
{
    t->fault = fault;
    return false;
}

static bool take(translator *t, const char *text)
{
    const bool found = str_starts(t->rest, text);
    t->rest = str_from(t->rest, found ? strlen(text) : 0);
    return found;
}

static bool emit(translator *t, const char *text)
{
    return buffer_add_str(&t->out->pcre2, str_of(text));
}

static bool emit_character(translator *t, uint32_t code)
{
    return buffer_printf(&t->out->pcre2, "\\x{%x}", (unsigned)code);
}

static void start_atom(translator *t, atom_kind kind)
{
    t->atom_start = t->out->pcre2.len;
    t->atom = kind;
}

/* Brackets */

/* Takes the text before `end`, and `end` too. */
static bool take_until(translator *t, const char *end, str *inside)
{
    const char *found = str_find(t->rest, end);
    if (!found)
        return refuse(t, "a [ is not closed");
    *inside = str_between(t->rest.ptr, found);
    t->rest = str_from(t->rest, inside->len + strlen(end));
    return true;
}

static bool translate_named_class(translator *t)
{
    static const char *const names[] = {"alnum", "alpha", "blank", "cntrl", "digit", "graph",
                                        "lower", "print", "punct", "space", "upper", "xdigit"};
    str name;
    if (!take_until(t, ":]", &name))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_is(name, names[i]))
            return buffer_printf(&t->out->pcre2, "[:%s:]", names[i]);
    return refuse(t, "there is no such [:class:]");
}

static bool take_enclosed_character(translator *t, const char *end, uint32_t *code)
{
    str inside;
    if (!take_until(t, end, &inside))
        return false;
    const bool is_empty = inside.len == 0;
    *code = is_empty ? 0 : utf8_take(&inside);
    return (!is_empty && inside.len == 0) || refuse(t, "[.c.] and [=c=] hold one character");
}

static bool take_range_end(translator *t, uint32_t *code)
{
    if (take(t, "[."))
        return take_enclosed_character(t, ".]", code);
    if (str_starts(t->rest, "[:") || str_starts(t->rest, "[="))
        return refuse(t, "a range cannot end in a class");
    if (t->rest.len == 0)
        return refuse(t, "a [ is not closed");
    *code = utf8_take(&t->rest);
    return true;
}

static bool at_range_hyphen(const translator *t)
{
    return str_starts(t->rest, "-") && !str_starts(t->rest, "-]");
}

static bool translate_member(translator *t)
{
    uint32_t first, last;
    if (take(t, "[:"))
        return translate_named_class(t);
    if (take(t, "[="))
        return take_enclosed_character(t, "=]", &first) && emit_character(t, first);
    if (!take_range_end(t, &first) || !emit_character(t, first))
        return false;
    if (!at_range_hyphen(t))
        return true;
    take(t, "-");
    return take_range_end(t, &last) && (first <= last || refuse(t, "a range runs backward")) &&
           emit(t, "-") && emit_character(t, last);
}

/* A backslash is an ordinary member, and so is a ] that comes first. */
static bool translate_bracket(translator *t)
{
    start_atom(t, ATOM_CHARACTER);
    emit(t, take(t, "^") ? "[^" : "[");
    do {
        if (!translate_member(t))
            return false;
        if (at_range_hyphen(t))
            return refuse(t, "a - in brackets must come first or last, or make a range");
    } while (!take(t, "]"));
    return emit(t, "]");
}

/* Repeats */

static bool enclose_atom(translator *t)
{
    static const char opening[] = "(?:";
    buffer *text = &t->out->pcre2;
    const size_t len = text->len - t->atom_start;
    if (!emit(t, opening))
        return false;
    char *atom = text->bytes + t->atom_start;
    memmove(atom + strlen(opening), atom, len);
    memcpy(atom, opening, strlen(opening));
    return emit(t, ")");
}

/* "a+" becomes "a{1}a*". PCRE2's automaton would keep a state for each length of a run of "a". */
static bool repeat_character_endlessly(translator *t, int least)
{
    buffer *text = &t->out->pcre2;
    const size_t len = text->len - t->atom_start;
    return buffer_printf(text, "{%d}", least) && buffer_room(text, len) &&
           buffer_add(text, text->bytes + t->atom_start, len) && emit(t, "*");
}

static bool translate_repeat(translator *t, int least, int most)
{
    if (t->atom_start == NO_ATOM)
        return refuse(t, "*, +, ? or { has nothing to repeat; a \\ before it makes it literal");
    const atom_kind atom = t->atom;
    t->atom = ATOM_REPEATED;
    /* In POSIX "a+?" is "(a+)?", where PCRE2 would read a lazy repeat. */
    if (atom == ATOM_REPEATED && !enclose_atom(t))
        return false;
    if (most != UNBOUNDED)
        return buffer_printf(&t->out->pcre2, "{%d,%d}", least, most);
    return atom == ATOM_CHARACTER && least > 0 ? repeat_character_endlessly(t, least)
                                               : buffer_printf(&t->out->pcre2, "{%d,}", least);
}

/* UNBOUNDED if there are no digits. */
static int take_count(translator *t)
{
    int count = UNBOUNDED;
    for (; t->rest.len && *t->rest.ptr >= '0' && *t->rest.ptr <= '9';
         t->rest = str_from(t->rest, 1))
        count = (int)min64(max64(count, 0) * 10 + (*t->rest.ptr - '0'), MOST_REPEATS + 1);
    return count;
}

static bool translate_interval(translator *t)
{
    const int least = take_count(t);
    const bool has_comma = take(t, ",");
    const int most = has_comma ? take_count(t) : least;
    if (!take(t, "}") || (least == UNBOUNDED && !has_comma))
        return refuse(t, "a { must start a count such as {2} or {1,3}; \\{ is the character");
    if (least > MOST_REPEATS || most > MOST_REPEATS)
        return refuse(t, "a count is over 32767");
    if (most != UNBOUNDED && most < least)
        return refuse(t, "a count runs backward");
    return translate_repeat(t, least == UNBOUNDED ? 0 : least, most);
}

/* Groups and escapes */

static bool translate_opening(translator *t)
{
    const char *unnumbered = take(t, "?:") ? "(?:" : take(t, "?i:") ? "(?i:" : NULL;
    if (!unnumbered && str_starts(t->rest, "?"))
        return refuse(t, "(? must start (?:...), (?i:...) or a leading (?i)");
    const bool referable = !unnumbered && ++t->numbered_groups <= LAST_REFERABLE_GROUP;
    const open_group group = {.start = t->out->pcre2.len,
                              .itself = referable ? 1u << t->numbered_groups : 0,
                              .closed_before = t->closed_groups};
    t->atom_start = NO_ATOM;
    return VEC_PUSH(t->out->pcre2.pool, t->groups, group) && emit(t, unnumbered ? unnumbered : "(");
}

static bool translate_closing(translator *t)
{
    const open_group group = t->groups.items[--t->groups.count];
    t->closed_groups |= group.closed_branches | group.itself;
    t->atom_start = group.start;
    t->atom = ATOM_GROUP;
    return emit(t, ")");
}

static bool translate_bar(translator *t)
{
    if (t->groups.count)
        VEC_LAST(t->groups).closed_branches |= t->closed_groups;
    t->closed_groups = t->groups.count ? VEC_LAST(t->groups).closed_before : 0;
    t->at_top_branch = t->groups.count == 0;
    t->atom_start = NO_ATOM;
    return emit(t, "|");
}

static bool translate_back_reference(translator *t, unsigned number)
{
    if (!(t->closed_groups >> number & 1))
        return refuse(t, "a back-reference names no group before it in its branch");
    t->out->has_back_reference = true;
    start_atom(t, ATOM_GROUP);
    return buffer_printf(&t->out->pcre2, "\\g{%u}", number);
}

static const struct {
    const char *source, *pcre2;
    bool is_anchor;
} symbols[] = {
    {".", "."},
    {"\\d", "\\d"},
    {"\\D", "\\D"},
    {"\\w", "\\w"},
    {"\\W", "\\W"},
    {"\\s", "[" JAVASCRIPT_SPACES "]"},
    {"\\S", "[^" JAVASCRIPT_SPACES "]"},
    {"^", "\\A", true},
    {"$", "\\z", true},
    {"\\`", "\\A", true},
    {"\\'", "\\z", true},
    {"\\b", "\\b", true},
    {"\\B", "\\B", true},
    {"\\<", "\\b(?=\\w)", true},
    {"\\>", "\\b(?!\\w)", true},
};

static bool translate_symbol_or_literal(translator *t)
{
    start_atom(t, ATOM_CHARACTER);
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (take(t, symbols[i].source)) {
            t->atom_start = symbols[i].is_anchor ? NO_ATOM : t->atom_start;
            return emit(t, symbols[i].pcre2);
        }
    }
    const bool escaped = take(t, "\\");
    if (t->rest.len == 0)
        return refuse(t, "it ends in a backslash");
    const uint32_t code = utf8_take(&t->rest);
    return escaped && code >= '1' && code <= '9' ? translate_back_reference(t, code - '0')
                                                 : emit_character(t, code);
}

static bool translate_token(translator *t)
{
    t->at_top_branch = false;
    return take(t, "[")                      ? translate_bracket(t)
           : take(t, "(")                    ? translate_opening(t)
           : t->groups.count && take(t, ")") ? translate_closing(t)
           : take(t, "|")                    ? translate_bar(t)
           : take(t, "*")                    ? translate_repeat(t, 0, UNBOUNDED)
           : take(t, "+")                    ? translate_repeat(t, 1, UNBOUNDED)
           : take(t, "?")                    ? translate_repeat(t, 0, 1)
           : take(t, "{")                    ? translate_interval(t)
                                             : translate_symbol_or_literal(t);
}

static bool emit_to_both(translator *t, const char *text)
{
    return emit(t, text) && buffer_add_str(&t->out->joinable, str_of(text));
}

static bool translate_next(translator *t)
{
    /* The flag may follow a bar, since that is how repeated expressions are joined. */
    if (t->at_top_branch && take(t, "(?i)")) {
        const bool was_ignoring = t->ignoring_case;
        t->ignoring_case = true;
        return was_ignoring || emit_to_both(t, "(?i:");
    }
    const char *start = t->rest.ptr;
    /* A ) that closes nothing is literal, and must stay so inside "(?i:". */
    if (t->ignoring_case && t->groups.count == 0 && *start == ')')
        buffer_add_char(&t->out->joinable, '\\');
    return translate_token(t) && buffer_add_str(&t->out->joinable, str_between(start, t->rest.ptr));
}

const char *pattern_translate(pool *p, str source, pattern_translation *out)
{
    *out = (pattern_translation){.pcre2.pool = p, .joinable.pool = p};
    translator t = {.rest = source, .out = out, .atom_start = NO_ATOM, .at_top_branch = true};
    bool ok = true;
    while (ok && t.rest.len)
        ok = translate_next(&t);
    if (ok && t.groups.count)
        refuse(&t, "a ( is not closed; \\( is the character");
    if (t.ignoring_case)
        emit_to_both(&t, ")");
    pool_free(p, t.groups.items);
    return t.fault;
}
