#include "json/string.h"

#include "base/utf8.h"
#include "json/scan.h"

static const char escape_letters[] = "\"\\bfnrt/";
static const char escape_values[] = "\"\\\b\f\n\r\t/";

int json_escape_value(char letter)
{
    const char *found = letter ? strchr(escape_letters, letter) : NULL;
    return found ? escape_values[found - escape_letters] : -1;
}

int hex_value(char digit)
{
    const unsigned letter = (unsigned)((digit | 0x20) - 'a');
    return is_digit(digit) ? digit - '0' : letter < 6 ? (int)letter + 10 : -1;
}

static uint32_t unit_of_escape(const char *backslash)
{
    uint32_t unit = 0;
    for (int i = 2; i < 6; i++)
        unit = unit << 4 | ((uint32_t)hex_value(backslash[i]) & 15);
    return unit;
}

size_t json_decode(str raw, char *out)
{
    char *to = out;
    for (const char *p = raw.ptr, *end = str_end(raw); p < end;) {
        if (*p != '\\') {
            *to++ = *p++;
        } else if (p[1] != 'u') {
            *to++ = (char)json_escape_value(p[1]);
            p += 2;
        } else {
            uint32_t code = unit_of_escape(p);
            p += 6;
            if (is_high_surrogate(code) && end - p >= 6 && p[0] == '\\' && p[1] == 'u' &&
                is_low_surrogate(unit_of_escape(p))) {
                code = join_surrogates(code, unit_of_escape(p));
                p += 6;
            }
            to += utf8_encode(code, to);
        }
    }
    return (size_t)(to - out);
}

str json_text(str raw, buffer *scratch)
{
    if (!json_has_escapes(raw))
        return raw;
    scratch->len = 0;
    char *room = buffer_room(scratch, raw.len);
    if (room)
        scratch->len = json_decode(raw, room);
    return buffer_str(scratch);
}

static bool add_special(buffer *out, uint32_t code)
{
    const char *simple = code && code < 0x80 ? strchr(escape_values, (int)code) : NULL;
    if (simple)
        return buffer_printf(out, "\\%c", escape_letters[simple - escape_values]);
    if (char_is_control(code))
        return buffer_printf(out, "\\u%04x", (unsigned)code);
    char encoded[4];
    return buffer_add(out, encoded, utf8_encode(code, encoded));
}

/* How many bytes at the start need no escape. */
ALWAYS_INLINE size_t count_plain(str text)
{
    size_t plain = 0;
    while (plain + SCAN_BYTES <= text.len && scan_plain(text.ptr + plain) == SCAN_BYTES &&
           scan_range_bits(text.ptr + plain, 0x7F, 0x7F) == 0)
        plain += SCAN_BYTES;
    while (plain < text.len && is_plain(text.ptr[plain]) && text.ptr[plain] != 0x7F)
        plain++;
    return plain;
}

bool json_add_string(buffer *out, str text)
{
    bool ok = buffer_add_char(out, '"');
    while (ok && text.len) {
        const size_t plain = count_plain(text);
        ok = buffer_add(out, text.ptr, plain);
        text = str_from(text, plain);
        if (ok && text.len)
            ok = add_special(out, utf8_take(&text));
    }
    return ok && buffer_add_char(out, '"');
}

bool json_add_padded_string(buffer *out, str text)
{
    char *to = buffer_room(out, text.len + 2);
    if (!to)
        return false;
    for (size_t at = 0; at < text.len; at += SCAN_BYTES) {
        if (scan_plain(text.ptr + at) < min_size(SCAN_BYTES, text.len - at))
            return json_add_string(out, text);
        memcpy(to + 1 + at, text.ptr + at, SCAN_BYTES);
    }
    to[0] = to[text.len + 1] = '"';
    to[text.len + 2] = '\0';
    out->len += text.len + 2;
    return true;
}

bool json_add_compact(buffer *out, str json)
{
    char *const room = buffer_room(out, json.len), *to = room;
    if (!room)
        return false;
    bool in_string = false;
    for (size_t i = 0; i < json.len; i++) {
        const char c = json.ptr[i];
        if (in_string || !is_json_space(c))
            *to++ = c;
        if (c == '\\')
            *to++ = json.ptr[++i];
        else if (c == '"')
            in_string = !in_string;
    }
    *to = '\0';
    out->len += (size_t)(to - room);
    return true;
}

static bool is_punctuation(char c)
{
    return c == ',' || c == ':' || (c | 0x20) == '{' || (c | 0x20) == '}';
}

/* White space between tokens always touches punctuation. */
str json_compact(str json, buffer *scratch)
{
    for (size_t at = 0; at < json.len; at += SCAN_BYTES) {
        for (unsigned spaces = scan_range_bits(json.ptr + at, '\t', ' '); spaces;
             spaces &= spaces - 1) {
            const size_t place = at + (size_t)__builtin_ctz(spaces);
            if (place < json.len && (place == 0 || is_punctuation(json.ptr[place - 1]) ||
                                     is_punctuation(json.ptr[place + 1]))) {
                scratch->len = 0;
                json_add_compact(scratch, json);
                return buffer_str(scratch);
            }
        }
    }
    return json;
}
