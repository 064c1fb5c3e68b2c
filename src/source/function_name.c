#include "source/function_name.h"

#include "base/bits.h"
#include "base/utf8.h"

/* The most generated text between a name and its parameters: " = async function* ". */
enum { LONGEST_GLUE = 20 };

/* Parameter lists and type annotations longer than this are not searched for their other end. */
enum { FARTHEST_BRACKET = 4096 };

static bool is_one_of(str word, const char *words)
{
    for (str rest = str_of(words); rest.len;)
        if (str_equal(str_split(&rest, ' '), word))
            return true;
    return false;
}

/* In the segments */

/* Columns count UTF-16 units. */
static int64_t width_of(str name)
{
    int64_t units = 0;
    while (name.len)
        units += utf8_take(&name) > 0xFFFF ? 2 : 1;
    return units;
}

static int64_t distance_back(const map_question *q, size_t index)
{
    return q->place.column - q->answers[index].generated.column;
}

static bool has_segment(const map_question *q, size_t index)
{
    return index < SEGMENTS_KEPT && q->answers[index].source >= 0 &&
           q->answers[index].source == q->answers[0].source;
}

static size_t segment_at_distance(const map_question *q, int64_t distance)
{
    size_t index = 0;
    while (has_segment(q, index) && distance_back(q, index) != distance)
        index++;
    return has_segment(q, index) ? index : SEGMENTS_KEPT;
}

str name_at_place(const map_question *q, const str names[SEGMENTS_KEPT], str generated_name)
{
    const size_t own =
        generated_name.len ? segment_at_distance(q, width_of(generated_name)) : SEGMENTS_KEPT;
    return own == SEGMENTS_KEPT || is_one_of(names[own], "function constructor") ? STR("")
                                                                                 : names[own];
}

/* Finds `class NAME{constructor(`, with or without a base class, and `NAME=class{constructor(`. */
static str name_of_class(const map_question *q, const str names[SEGMENTS_KEPT], size_t constructor,
                         int64_t width)
{
    const int64_t keyword = (int64_t)strlen("class ");
    for (size_t i = constructor + 1; has_segment(q, i); i++) {
        const text_place *own = &q->answers[i].original,
                         *before = &q->answers[i + has_segment(q, i + 1)].original;
        const bool follows_keyword =
            has_segment(q, i + 1) && distance_back(q, i + 1) - distance_back(q, i) == keyword &&
            before->line == own->line && own->column - before->column == keyword;
        if (names[i].len && (follows_keyword ||
                             distance_back(q, i) - width == (int64_t)strlen("=class{constructor")))
            return names[i];
    }
    return STR("");
}

str name_from_segments(const map_question *q, const str names[SEGMENTS_KEPT], str generated_name)
{
    const int64_t width = width_of(generated_name);
    const size_t keyword = segment_at_distance(q, (int64_t)strlen("constructor"));
    if (width == 0)
        return STR("");
    if (keyword < SEGMENTS_KEPT &&
        (str_is(names[keyword], "constructor") ||
         (names[keyword].len == 0 && width != distance_back(q, keyword))))
        return name_of_class(q, names, keyword, width);
    /* A segment without a name where the generated name stands says that it was not changed. */
    if (segment_at_distance(q, width) < SEGMENTS_KEPT)
        return STR("");
    for (size_t i = 0; has_segment(q, i) && distance_back(q, i) - width <= LONGEST_GLUE; i++) {
        if (distance_back(q, i) == 0 || names[i].len == 0 || is_one_of(names[i], "async function"))
            continue;
        const bool fits = distance_back(q, i) - (i ? distance_back(q, i - 1) : 0) >= width &&
                          q->answers[i].original.line == q->answers[0].original.line;
        return fits ? names[i] : STR("");
    }
    return STR("");
}

static bool is_start(text_place place)
{
    return place.line == 0 && place.column == 0;
}

bool segment_locates_function(const map_question *q, str generated_name)
{
    /* A bundler maps every token of a module's wrapper to the start of that module. */
    const bool wraps_module =
        has_segment(q, 1) && is_start(q->answers[0].original) && is_start(q->answers[1].original);
    if (!has_segment(q, 0) || is_start(q->place) || wraps_module)
        return false;
    /* To keep a function's name, esbuild puts it into a call, and maps that to its start. */
    const int64_t distance = distance_back(q, 0);
    return generated_name.len ? distance <= width_of(generated_name) + LONGEST_GLUE
                              : distance == 0 || distance == (int64_t)strlen("__name(");
}

/* In the source. `before` is all text up to a point, and `after` all from it on. */

static bool is_word_byte(char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
           c == '#' || (c & 0x80);
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static void skip_space(str *after)
{
    while (after->len && is_space(after->ptr[0]))
        *after = str_from(*after, 1);
}

static str take_word(str *after)
{
    size_t len = 0;
    while (len < after->len && is_word_byte(after->ptr[len]))
        len++;
    const str word = str_first(*after, len);
    *after = str_from(*after, len);
    skip_space(after);
    return word;
}

static bool take_symbol(str *after, const char *symbol)
{
    if (!str_starts(*after, symbol))
        return false;
    *after = str_from(*after, strlen(symbol));
    skip_space(after);
    return true;
}

static void drop_space(str *before)
{
    while (before->len && is_space(before->ptr[before->len - 1]))
        before->len--;
}

static str drop_word(str *before)
{
    const char *end = str_end(*before);
    while (before->len && is_word_byte(before->ptr[before->len - 1]))
        before->len--;
    const str word = str_between(str_end(*before), end);
    drop_space(before);
    return word;
}

static bool drop_symbol(str *before, const char *symbol)
{
    if (!str_ends(*before, symbol))
        return false;
    before->len -= strlen(symbol);
    drop_space(before);
    return true;
}

static bool drop_keyword(str *before, const char *keyword)
{
    str rest = *before;
    const bool found = str_is(drop_word(&rest), keyword);
    *before = found ? rest : *before;
    return found;
}

static void drop_type_parameters(str *before)
{
    int depth = 0;
    for (size_t len = before->len; len && before->len - len < FARTHEST_BRACKET; len--) {
        depth += (before->ptr[len - 1] == '>') - (before->ptr[len - 1] == '<');
        if (depth > 0)
            continue;
        if (len < before->len) {
            before->len = len - 1;
            drop_space(before);
        }
        return;
    }
}

/* Tells parameters from the arguments of a call by what follows them. */
static bool starts_with_parameters(str after)
{
    if (!str_starts(after, "("))
        return take_word(&after).len && str_starts(after, "=>");
    int depth = 0;
    for (size_t i = 0; i < after.len && i < FARTHEST_BRACKET; i++) {
        depth += (after.ptr[i] == '(') - (after.ptr[i] == ')');
        if (depth == 0) {
            after = str_from(after, i + 1);
            skip_space(&after);
            return str_starts(after, "=>") || str_starts(after, "{") || str_starts(after, ":");
        }
    }
    return false;
}

/* What these return stands for the function that they are given, which cannot be said of any call.
 */
static bool is_wrapper(str word)
{
    return is_one_of(word, "memo forwardRef observer useCallback");
}

/* A segment may point at the parameters, at the first of them, or at anything in the function's
 * head, a wrapper included. NULL if no function starts there. */
static const char *find_parameters(str before, str after)
{
    static const char *const modifiers = "export default const let var async function static "
                                         "public private protected override get set";
    drop_space(&before);
    skip_space(&after);
    if (str_ends(before, "(") && !starts_with_parameters(after) &&
        starts_with_parameters(str_between(str_end(before) - 1, str_end(after))))
        return str_end(before) - 1;
    for (int names = 0; !starts_with_parameters(after) && names < 2;) {
        const str word = take_word(&after);
        if (word.len == 0 && !take_symbol(&after, "*"))
            return NULL;
        if (word.len && !is_one_of(word, modifiers) &&
            !(is_wrapper(word) && !starts_with_parameters(after) && take_symbol(&after, "("))) {
            names++;
            if (!take_symbol(&after, "=") && !take_symbol(&after, ":") && str_starts(after, "<")) {
                const char *open = memchr(after.ptr, '(', min_size(after.len, FARTHEST_BRACKET));
                after = open ? str_between(open, str_end(after)) : after;
            }
        }
    }
    return starts_with_parameters(after) ? after.ptr : NULL;
}

/* `before` ends where the = was. In `const f: Handler = `, the last word is a type. */
static str name_assigned_to(str before)
{
    size_t line_start = before.len;
    while (line_start && before.len - line_start < FARTHEST_BRACKET &&
           !strchr("\n;", before.ptr[line_start - 1]))
        line_start--;
    str statement = str_from(before, line_start), word;
    skip_space(&statement);
    do
        word = take_word(&statement);
    while (is_one_of(word, "export const let var static public private protected readonly"));
    const bool is_typed = word.len && str_starts(statement, ":") && !str_find(statement, " = ");
    return is_typed ? word : drop_word(&before);
}

/* `before` ends where the colon was, which might also be that of `a ? b : c`. */
static str name_of_property(str before)
{
    const str name = drop_word(&before);
    const bool starts_line =
        name.len && memchr(str_end(before), '\n', (size_t)(name.ptr - str_end(before)));
    return str_ends(before, "{") || str_ends(before, ",") || (starts_line && !str_ends(before, "?"))
               ? name
               : STR("");
}

/* Goes back over the members before the constructor, to the brace that opens them. */
static str name_of_enclosing_class(str before)
{
    for (int depth = 0; depth >= 0 && before.len; before.len--)
        depth += (before.ptr[before.len - 1] == '}') - (before.ptr[before.len - 1] == '{');
    const str head = str_from(before, before.len - min_size(before.len, FARTHEST_BRACKET));
    for (str rest = head; rest.len;) {
        drop_space(&rest);
        const str word = drop_word(&rest);
        if (str_is(word, "class")) {
            str after = str_between(word.ptr, str_end(head));
            take_word(&after);
            const str name = take_word(&after);
            if (name.len && !is_one_of(name, "extends implements"))
                return name;
            return drop_symbol(&rest, "=") ? name_assigned_to(rest) : STR("");
        }
        if (word.len == 0 && (str_ends(rest, ";") || rest.len-- == 0))
            break;
    }
    return STR("");
}

/* Drops the `React.memo(` of `const Row = React.memo(() =>`. */
static bool drop_wrapper(str *before)
{
    str rest = *before;
    if (!drop_symbol(&rest, "("))
        return false;
    drop_type_parameters(&rest);
    if (!is_wrapper(drop_word(&rest)))
        return false;
    if (drop_symbol(&rest, "."))
        drop_word(&rest);
    *before = rest;
    return true;
}

static str name_from_source(str source, size_t at)
{
    const char *parameters = find_parameters(str_first(source, at), str_from(source, at));
    if (!parameters)
        return STR("");
    str before = str_between(source.ptr, parameters);
    drop_space(&before);
    if (!str_ends(before, "=>"))
        drop_type_parameters(&before);
    drop_symbol(&before, "*");
    drop_keyword(&before, "function");
    drop_keyword(&before, "async");
    while (drop_wrapper(&before))
        continue;
    if (drop_symbol(&before, "="))
        return name_assigned_to(before);
    if (drop_symbol(&before, ":"))
        return name_of_property(before);
    const str declared = drop_word(&before);
    if (str_is(declared, "constructor"))
        return name_of_enclosing_class(before);
    return is_one_of(declared, "return default yield await new else if for while switch catch")
               ? STR("")
               : declared;
}

/* The byte of that column, which counts UTF-16 units, on the line that `line` starts with. */
static const char *place_in_line(str line, int64_t units)
{
    while (units > 0 && line.len && line.ptr[0] != '\n')
        units -= utf8_take(&line) > 0xFFFF ? 2 : 1;
    return line.ptr;
}

str namer_name_at(source_namer *n, text_place place)
{
    for (; n->reached.line < place.line && n->rest.len;
         n->reached = (text_place){n->reached.line + 1, 0})
        str_split(&n->rest, '\n');
    n->rest =
        str_between(place_in_line(n->rest, place.column - n->reached.column), str_end(n->source));
    n->reached.column = place.column;
    return name_from_source(n->source, (size_t)(n->rest.ptr - n->source.ptr));
}
