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

NEVER_INLINE static bool add_escaped(buffer *out, str text)
{
    bool ok = buffer_add_char(out, '"');
    while (ok && text.len) {
        size_t plain = 0;
        while (plain < text.len && is_plain(text.ptr[plain]) && text.ptr[plain] != 0x7F)
            plain++;
        ok = buffer_add(out, text.ptr, plain);
        text = str_from(text, plain);
        if (ok && text.len)
            ok = add_special(out, utf8_take(&text));
    }
    return ok && buffer_add_char(out, '"');
}

/* The text is in the buffer's room already, one byte in. */
ALWAYS_INLINE bool close_string(buffer *out, size_t len)
{
    char *to = out->bytes + out->len;
    to[0] = to[len + 1] = '"';
    to[len + 2] = '\0';
    out->len += len + 2;
    return true;
}

ALWAYS_INLINE bool is_plain_block(const char *p)
{
    return scan_plain(p) == SCAN_BYTES && scan_range_bits(p, 0x7F, 0x7F) == 0;
}

/* Copies the first and the last `size` bytes, and says whether they are plain. */
ALWAYS_INLINE bool copy_ends(char *to, str text, size_t size)
{
    const uint64_t letters = UINT64_C(0x6161616161616161), all = UINT64_C(0x8080808080808080);
    uint64_t plain = all;
    for (size_t end = 0; end < 2; end++) {
        uint64_t word = letters;
        memcpy(&word, text.ptr + end * (text.len - size), size);
        memcpy(to + end * (text.len - size), &word, size);
        plain &= bytes_between(word, ' ', '~') ^ bytes_between(word, '"', '"') ^
                 bytes_between(word, '\\', '\\');
    }
    return plain == all;
}

/* A loop over the bytes of a short text would be mispredicted once for each text. */
ALWAYS_INLINE bool copy_short(char *to, str text)
{
    return text.len >= 8   ? copy_ends(to, text, 8)
           : text.len >= 4 ? copy_ends(to, text, 4)
           : text.len >= 2 ? copy_ends(to, text, 2)
                           : text.len == 0 || copy_ends(to, text, 1);
}

bool json_add_string(buffer *out, str text)
{
    char *to = buffer_room(out, text.len + 2);
    if (!to)
        return false;
    bool plain = true;
    if (text.len < SCAN_BYTES) {
        plain = copy_short(to + 1, text);
    } else {
        /* The last block overlaps the one before it. */
        for (size_t at = 0; at < text.len; at += SCAN_BYTES) {
            const size_t from = min_size(at, text.len - SCAN_BYTES);
            plain &= is_plain_block(text.ptr + from);
            memcpy(to + 1 + from, text.ptr + from, SCAN_BYTES);
        }
    }
    return LIKELY(plain) ? close_string(out, text.len) : add_escaped(out, text);
}

bool json_add_padded_string(buffer *out, str text)
{
    char *to = buffer_room(out, text.len + 2);
    if (!to)
        return false;
    for (size_t at = 0; at < text.len; at += SCAN_BYTES) {
        if (scan_plain(text.ptr + at) < min_size(SCAN_BYTES, text.len - at))
            return add_escaped(out, text);
        memcpy(to + 1 + at, text.ptr + at, SCAN_BYTES);
    }
    return close_string(out, text.len);
}

/* Up to the first byte that is not plain, while a whole block is left. Returns how many. */
ALWAYS_INLINE size_t copy_plain_blocks(char *to, const char *from, const char *end)
{
    size_t count = 0;
    for (size_t plain = SCAN_BYTES;
         plain == SCAN_BYTES && (size_t)(end - from) - count >= SCAN_BYTES; count += plain) {
        memcpy(to + count, from + count, SCAN_BYTES);
        plain = scan_plain(from + count);
    }
    return count;
}

bool json_add_compact_piece(buffer *out, str piece, json_place *place)
{
    char *const room = buffer_room(out, piece.len), *to = room;
    if (!room)
        return false;
    json_place now = *place;
    for (const char *p = piece.ptr, *end = str_end(piece); p < end;) {
        const char c = *p++;
        *to = c;
        to += now.in_string || !is_json_space(c);
        json_place_pass(&now, c);
        if (now.in_string && !now.escaped) {
            const size_t plain = copy_plain_blocks(to, p, end);
            to += plain;
            p += plain;
        }
    }
    *to = '\0';
    *place = now;
    out->len += (size_t)(to - room);
    return true;
}

bool json_add_compact(buffer *out, str json)
{
    return json_add_compact_piece(out, json, &(json_place){0});
}

static bool is_punctuation(char c)
{
    return c == ',' || c == ':' || (c | 0x20) == '{' || (c | 0x20) == '}';
}

/* White space between tokens always touches punctuation. */
bool json_may_have_spaces(str json)
{
    for (size_t at = 0; at < json.len; at += SCAN_BYTES) {
        for (unsigned spaces = scan_range_bits(json.ptr + at, '\t', ' '); spaces;
             spaces &= spaces - 1) {
            const size_t place = at + (size_t)__builtin_ctz(spaces);
            if (place < json.len && (place == 0 || is_punctuation(json.ptr[place - 1]) ||
                                     is_punctuation(json.ptr[place + 1])))
                return true;
        }
    }
    return false;
}

str json_compact(str json, buffer *scratch)
{
    if (!json_may_have_spaces(json))
        return json;
    scratch->len = 0;
    json_add_compact(scratch, json);
    return buffer_str(scratch);
}
