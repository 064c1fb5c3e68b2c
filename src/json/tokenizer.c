#include "json/tokenizer.h"

#include <strings.h>

#include "base/utf8.h"
#include "json/string.h"

#define PART_BYTES MIB

void json_tokenizer_init(json_tokenizer *t, pool *p, warning_set *repairs)
{
    *t = (json_tokenizer){
        .text = {.pool = p}, .repairs = repairs, .at = empty_padded, .end = empty_padded};
}

void json_tokenizer_push(json_tokenizer *t, str bytes, uint64_t offset)
{
    t->at = bytes.ptr;
    t->end = str_end(bytes);
    t->end_offset = offset + bytes.len;
}

static bool in_object(const json_tokenizer *t)
{
    return t->in_object[t->depth / 64] >> (t->depth % 64) & 1;
}

static void set_container(json_tokenizer *t, size_t depth, bool object)
{
    t->in_object[depth / 64] &= ~(UINT64_C(1) << (depth % 64));
    t->in_object[depth / 64] |= (uint64_t)object << (depth % 64);
}

void json_tokenizer_forget_parent(json_tokenizer *t)
{
    t->depth -= 2;
}

void json_tokenizer_recall_parent(json_tokenizer *t)
{
    t->depth += 2;
    set_container(t, t->depth, false);
}

void json_tokenizer_restart(json_tokenizer *t, size_t depth)
{
    for (size_t level = 1; level <= depth; level++)
        set_container(t, level, level < depth);
    t->depth = depth;
    t->expect = EXPECT_FIRST_ITEM;
    t->inside = INSIDE_NOTHING;
    t->pending_len = 0;
}

static bool commas_optional(const json_tokenizer *t)
{
    return t->depth && t->depth == t->loose_depth;
}

bool json_tokenizer_between_items(const json_tokenizer *t)
{
    return t->inside == INSIDE_NOTHING && (t->expect == EXPECT_ITEM || commas_optional(t));
}

static json_token value_done(json_tokenizer *t, json_token token)
{
    t->inside = INSIDE_NOTHING;
    t->expect = t->depth ? EXPECT_COMMA : EXPECT_NOTHING;
    return token;
}

/* Strings */

static void flush_pending(json_tokenizer *t)
{
    buffer_add(&t->text, t->pending, t->pending_len);
    t->pending_len = 0;
}

/* The byte at the cursor does not go on with what is pending; it is read afresh. */
static void mend_pending(json_tokenizer *t)
{
    const uint64_t offset = json_tokenizer_offset(t) - t->pending_len;
    if (t->pending[0] == '\\') {
        warning_add(t->repairs, WARN_BAD_ESCAPE, offset);
        buffer_add_char(&t->text, '\\');
        flush_pending(t);
    } else {
        warning_add(t->repairs, WARN_BAD_UTF8, offset);
        buffer_add_str(&t->text, STR(REPLACEMENT_UTF8));
        t->pending_len = 0;
    }
}

static void continue_pending(json_tokenizer *t)
{
    const char c = *t->at;
    bool fits;
    size_t whole_len;
    if (t->pending[0] != '\\') {
        fits = utf8_continues(t->pending[0], t->pending_len, (unsigned char)c);
        whole_len = utf8_length(t->pending[0]);
    } else if (t->pending_len == 1) {
        fits = c == 'u' || json_escape_value(c) >= 0;
        whole_len = c == 'u' ? 6 : 2;
    } else {
        fits = hex_value(c) >= 0;
        whole_len = 6;
    }
    if (!fits) {
        mend_pending(t);
        return;
    }
    t->pending[t->pending_len++] = (unsigned char)*t->at++;
    if (t->pending_len == whole_len)
        flush_pending(t);
}

static void take_plain_bytes(json_tokenizer *t)
{
    const char *p = t->at;
    const char *stop = p + min_size((size_t)(t->end - p), PART_BYTES + 1 - t->text.len);
    for (unsigned plain = SCAN_BYTES; plain == SCAN_BYTES && stop - p >= SCAN_BYTES; p += plain)
        plain = scan_plain(p);
    while (p < stop && is_plain(*p))
        p++;
    buffer_add_str(&t->text, str_between(t->at, p));
    t->at = p;
}

static json_token continue_string(json_tokenizer *t)
{
    while (t->text.len <= PART_BYTES) {
        if (t->at == t->end)
            return JSON_MORE;
        const unsigned char c = (unsigned char)*t->at;
        if (t->pending_len) {
            continue_pending(t);
        } else if (is_plain((char)c)) {
            take_plain_bytes(t);
        } else if (c == '"') {
            t->at++;
            if (t->inside == INSIDE_STRING)
                return value_done(t, JSON_STRING);
            t->inside = INSIDE_NOTHING;
            t->expect = EXPECT_COLON;
            return JSON_KEY;
        } else if (c < 0x20) {
            warning_add(t->repairs, WARN_CONTROL_BYTE, json_tokenizer_offset(t));
            buffer_printf(&t->text, "\\u%04x", c);
            t->at++;
        } else {
            t->pending[t->pending_len++] = (unsigned char)*t->at++;
            if (utf8_length(c) == 0)
                mend_pending(t);
        }
    }
    t->text_delivered = true;
    return JSON_PART;
}

/* Numbers and bare words */

static bool is_word_byte(char c)
{
    return is_digit(c) || (unsigned)((c | 0x20) - 'a') < 26 || c == '-' || c == '+' || c == '.';
}

static bool names_no_number(str word)
{
    const char *name = word.ptr + (word.ptr[0] == '-' || word.ptr[0] == '+');
    return strcasecmp(name, "nan") == 0 || strcasecmp(name, "inf") == 0 ||
           strcasecmp(name, "infinity") == 0;
}

static json_token continue_word(json_tokenizer *t)
{
    const char *start = t->at;
    const char *stop = start + min_size((size_t)(t->end - start), PART_BYTES - t->text.len);
    while (t->at < stop && is_word_byte(*t->at))
        t->at++;
    if (!buffer_add_str(&t->text, str_between(start, t->at)) || t->text.len == PART_BYTES)
        return JSON_INVALID;
    if (t->at == t->end)
        return JSON_MORE;

    const str word = json_token_text(t);
    if (strict_any_number(word.ptr, str_end(word)) == str_end(word))
        return value_done(t, JSON_NUMBER);
    if (names_no_number(word)) {
        warning_add(t->repairs, WARN_NOT_A_NUMBER, t->token_offset);
        buffer_set(&t->text, STR("null"));
    } else if (!str_is(word, "true") && !str_is(word, "false") && !str_is(word, "null")) {
        return JSON_INVALID;
    }
    return value_done(t, JSON_LITERAL);
}

/* Structure */

static json_token start_text(json_tokenizer *t, json_inside inside)
{
    t->inside = inside;
    t->text.len = 0;
    if (inside == INSIDE_WORD)
        return continue_word(t);
    t->at++;
    return continue_string(t);
}

static json_token start_value(json_tokenizer *t, char c)
{
    if (c == '"')
        return start_text(t, INSIDE_STRING);
    if (c != '{' && c != '[')
        return is_word_byte(c) ? start_text(t, INSIDE_WORD) : JSON_INVALID;
    if (t->depth == JSON_MAX_DEPTH)
        return JSON_TOO_DEEP;
    t->at++;
    set_container(t, ++t->depth, c == '{');
    t->expect = c == '{' ? EXPECT_FIRST_KEY : EXPECT_FIRST_ITEM;
    return c == '{' ? JSON_OBJECT : JSON_ARRAY;
}

static void count_comma_repair(json_tokenizer *t, warning_kind kind)
{
    if (!commas_optional(t))
        warning_add(t->repairs, kind, t->token_offset);
}

static json_token close_container(json_tokenizer *t, char closer)
{
    if ((closer == '}') != in_object(t))
        return JSON_INVALID;
    if (t->expect == EXPECT_ITEM || t->expect == EXPECT_KEY)
        count_comma_repair(t, WARN_STRAY_COMMA);
    t->at++;
    t->depth--;
    return value_done(t, closer == '}' ? JSON_OBJECT_END : JSON_ARRAY_END);
}

/* JSON_MORE here means that the byte made no token. */
static json_token read_structure(json_tokenizer *t, char c)
{
    if (t->expect == EXPECT_NOTHING || (t->expect == EXPECT_COLON) != (c == ':'))
        return JSON_INVALID;
    if (t->expect == EXPECT_VALUE)
        return start_value(t, c);
    if (c == ':') {
        t->at++;
        t->expect = EXPECT_VALUE;
        return JSON_MORE;
    }
    if (c == '}' || c == ']')
        return close_container(t, c);
    if (c == ',') {
        t->at++;
        if (t->expect != EXPECT_COMMA) {
            count_comma_repair(t, WARN_STRAY_COMMA);
            return JSON_MORE;
        }
        t->expect = in_object(t) ? EXPECT_KEY : EXPECT_ITEM;
        return in_object(t) ? JSON_MORE : JSON_COMMA;
    }
    if (in_object(t))
        return c == '"' && t->expect != EXPECT_COMMA ? start_text(t, INSIDE_KEY) : JSON_INVALID;
    if (t->expect == EXPECT_COMMA) {
        if (c != '{')
            return JSON_INVALID;
        count_comma_repair(t, WARN_MISSING_COMMA);
    }
    return start_value(t, c);
}

json_token json_tokenizer_next(json_tokenizer *t)
{
    if (t->text_delivered)
        t->text.len = 0;
    t->text_delivered = false;
    if (t->inside != INSIDE_NOTHING)
        return t->inside == INSIDE_WORD ? continue_word(t) : continue_string(t);
    for (;;) {
        while (t->end - t->at >= SCAN_BYTES && is_json_space(*t->at))
            t->at += scan_spaces(t->at);
        while (t->at < t->end && is_json_space(*t->at))
            t->at++;
        if (t->at == t->end)
            return JSON_MORE;
        t->token_offset = json_tokenizer_offset(t);
        const json_token token = read_structure(t, *t->at);
        if (token != JSON_MORE)
            return token;
    }
}
