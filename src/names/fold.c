#include "names/fold.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_hex_digit(char c)
{
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

/* Bytes beyond ASCII count as letters. */
static bool is_in_word(char c)
{
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (c & 0x80);
}

static bool starts_word(str text, size_t at)
{
    return at == 0 || !is_in_word(text.ptr[at - 1]);
}

/* The length of the C++ operator's name that starts here, such as operator<<, or 0. */
static size_t operator_length(str text, size_t at)
{
    static const char *const symbols[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "==", "!=",
        "&&",  "||",  "++",  "--",  "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<",
        ">",   "+",   "-",   "*",   "/",  "%",  "^",  "&",  "|",  "~",  "!",  "=",  ","};
    if (text.ptr[at] != 'o' || !starts_word(text, at) ||
        !str_starts(str_from(text, at), "operator"))
        return 0;
    const str rest = str_from(text, at + strlen("operator"));
    /* clang writes operator< of an int as operator<<int>. No word follows a shift's symbol. */
    if (rest.len > 2 && str_starts(rest, "<<") && is_in_word(rest.ptr[2]))
        return strlen("operator<");
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (str_starts(rest, symbols[i]))
            return strlen("operator") + strlen(symbols[i]);
    return 0;
}

typedef struct {
    size_t place; /* in the output */
    bool follows_name;
} open_bracket;

/* Copies the text, and goes back over each list of arguments once its end shows it to be one. */
static bool add_without_templates(buffer *out, str text)
{
    VEC(open_bracket) open = {0};
    bool ok = true, after_name = false;
    for (size_t at = 0; ok && at < text.len;) {
        const size_t name = operator_length(text, at), length = name ? name : 1;
        const char c = text.ptr[at];
        const bool closes = c == '>' && open.count && text.ptr[at - 1] != '-';
        if (c == '<')
            ok = VEC_PUSH(out->pool, open, (open_bracket){out->len, after_name});
        if (closes && open.items[--open.count].follows_name) {
            out->len = open.items[open.count].place;
            ok = buffer_add_str(out, STR("<$>"));
        } else {
            ok = ok && buffer_add(out, text.ptr + at, length);
        }
        after_name = name || is_in_word(c);
        at += length;
    }
    pool_free(out->pool, open.items);
    return ok;
}

/* How many characters of that kind stand from here to the end of a word, or 0 if others do. */
static size_t run_to_end_of_word(str text, size_t at, bool (*is_of_kind)(char))
{
    size_t end = at;
    while (end < text.len && is_of_kind(text.ptr[end]))
        end++;
    return end < text.len && is_in_word(text.ptr[end]) ? 0 : end - at;
}

/* In place, since the text only shrinks. */
static void fold_numbers(buffer *out, size_t start)
{
    const str text = str_from(buffer_str(out), start);
    bool in_word = false;
    out->len = start;
    for (size_t at = 0; at < text.len;) {
        const char c = text.ptr[at];
        const size_t prefix = !in_word && str_starts(str_from(text, at), "0x") ? 2 : 1;
        const size_t digits = prefix == 2 ? run_to_end_of_word(text, at + 2, is_hex_digit)
                              : c == '#' || c == '/' ? run_to_end_of_word(text, at + 1, is_digit)
                                                     : 0;
        memmove(out->bytes + out->len, text.ptr + at, prefix);
        out->len += prefix;
        if (digits)
            out->bytes[out->len++] = '$';
        in_word = is_in_word(c);
        at += prefix + digits;
    }
}

bool fold_add(buffer *out, str text)
{
    const size_t start = out->len;
    if (!add_without_templates(out, text))
        return false;
    fold_numbers(out, start);
    return buffer_add(out, "", 0);
}
