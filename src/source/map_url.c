#include "source/map_url.h"

#include <strings.h>

#include "names/url.h"
#include "source/mappings.h"

#define COMMENT "//# sourceMappingURL="

enum { READ_BYTES = 16 << 10, COMMENT_BYTES = sizeof COMMENT - 1, LONGEST_MEDIA_TYPE = 256 };

/* Each reading overlaps the one after it by a comment, and starts a byte early for the line end. */
static bool find_last_comment(const stored_text *script, uint64_t *url_start)
{
    char bytes[1 + READ_BYTES + COMMENT_BYTES];
    for (uint64_t end = script->part.size; end > 0 && !job_failed(script->job);) {
        end -= min_size(end, READ_BYTES);
        const uint64_t offset = end - (end > 0);
        const str piece = text_read(script, offset, bytes, sizeof bytes);
        const char *last = NULL;
        for (const char *at = bytes; (at = str_find(str_between(at, str_end(piece)), COMMENT));
             at++)
            if (at == bytes ? end == 0 : at[-1] == '\n' || at[-1] == '\r')
                last = at;
        if (last) {
            *url_start = offset + (uint64_t)(last - bytes) + COMMENT_BYTES;
            return true;
        }
    }
    return false;
}

static uint64_t length_of_first_line(const stored_text *text)
{
    char bytes[READ_BYTES];
    for (uint64_t offset = 0;; offset += READ_BYTES) {
        str piece = text_read(text, offset, bytes, READ_BYTES);
        piece = str_split(&piece, '\n');
        const size_t len = str_split(&piece, '\r').len;
        if (len < READ_BYTES)
            return offset + len;
    }
}

stored_text map_url_in_script(const stored_text *script)
{
    uint64_t start;
    if (!find_last_comment(script, &start))
        return (stored_text){0};
    const stored_text rest = text_from(*script, start);
    return text_part(rest, 0, length_of_first_line(&rest));
}

static bool is_in_any_case(str text, const char *lower)
{
    return text.len == strlen(lower) && strncasecmp(text.ptr, lower, text.len) == 0;
}

bool map_url_is_data(const stored_text *url)
{
    char head[sizeof "data:" - 1];
    return is_in_any_case(text_read(url, 0, head, sizeof head), "data:");
}

/* In place. Leaves in *taken how many bytes it used: not a last %XX that may be cut short. */
static size_t decode_percents(char *bytes, size_t len, bool is_last, size_t *taken)
{
    *taken = len;
    if (!memchr(bytes, '%', len))
        return len;
    str rest = {bytes, len};
    size_t decoded = 0;
    while (rest.len > (is_last ? 0 : 2))
        bytes[decoded++] = url_take_byte(&rest);
    *taken -= rest.len;
    return decoded;
}

typedef struct {
    int8_t values[256];
    uint32_t bits, bit_count;
    bool has_ended;
} base64_decoder;

/* In place. */
static size_t decode_base64(base64_decoder *d, char *bytes, size_t len)
{
    uint32_t bits = d->bits, bit_count = d->bit_count;
    size_t decoded = 0, at = 0;
    for (; at < len && d->values[(unsigned char)bytes[at]] >= 0; at++) {
        bits = bits << 6 | (uint32_t)d->values[(unsigned char)bytes[at]];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[decoded++] = (char)(bits >> bit_count);
        }
    }
    d->bits = bits;
    d->bit_count = bit_count;
    d->has_ended = at < len;
    return decoded;
}

bool map_url_decode(const stored_text *url, store *into)
{
    char bytes[READ_BYTES];
    str head = text_read(url, 0, bytes, LONGEST_MEDIA_TYPE);
    const str type = str_split(&head, ',');
    const bool is_base64 =
        is_in_any_case(str_from(type, type.len - min_size(type.len, strlen(";base64"))), ";base64");
    base64_decoder base64 = {0};
    for (size_t byte = 0; byte < COUNT_OF(base64.values); byte++)
        base64.values[byte] = (int8_t)base64_value((char)byte);
    bool is_last = false;
    for (uint64_t offset = type.len + 1; !is_last && !base64.has_ended;) {
        size_t len = text_read(url, offset, bytes, READ_BYTES).len, taken;
        is_last = len < READ_BYTES;
        len = decode_percents(bytes, len, is_last, &taken);
        if (!store_append(into, bytes, is_base64 ? decode_base64(&base64, bytes, len) : len))
            return false;
        offset += taken;
    }
    return true;
}
