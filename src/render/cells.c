#include "render/cells.h"

#include <inttypes.h>
#include <math.h>

#include "base/utf8.h"
#include "names/url.h"
#include "json/number.h"
#include "json/string.h"

/* Code with longer lines is taken to be minified. */
enum { LONGEST_WRITTEN_LINE = 200 };

static bool add_visible_char(buffer *out, uint32_t code)
{
    char encoded[4];
    if (!char_is_control(code) && code != 0xFFFE && code != 0xFFFF)
        return buffer_add(out, encoded, utf8_encode(code, encoded));
    if (code == '\n' || code == '\t')
        return buffer_add_str(out, code == '\n' ? STR("\\n") : STR("\\t"));
    return code < 0x100 ? buffer_printf(out, "\\x%02x", (unsigned)code)
                        : buffer_printf(out, "\\u%04x", (unsigned)code);
}

static size_t count_printable(str text)
{
    size_t count = 0;
    for (; count + SCAN_BYTES <= text.len; count += SCAN_BYTES) {
        const unsigned printable = scan_range_bits(text.ptr + count, ' ', '~');
        if (printable != (1u << SCAN_BYTES) - 1)
            return count + (size_t)__builtin_ctz(~printable);
    }
    if (count && scan_range_bits(str_end(text) - SCAN_BYTES, ' ', '~') == (1u << SCAN_BYTES) - 1)
        return text.len;
    while (count < text.len && text.ptr[count] >= ' ' && text.ptr[count] <= '~')
        count++;
    return count;
}

bool add_visible(buffer *out, str text)
{
    bool ok = true;
    while (ok && text.len) {
        const str printable = {text.ptr, count_printable(text)};
        text = str_from(text, printable.len);
        ok = buffer_add_str(out, printable) &&
             (text.len == 0 || add_visible_char(out, utf8_take(&text)));
    }
    return ok;
}

size_t add_fitted(buffer *out, str text, size_t width, bool keep_end)
{
    const size_t start = out->len;
    if (!add_visible(out, text) || out->len == start)
        return 0;
    str rest = str_from(buffer_str(out), start);
    const size_t whole = utf8_width(rest);
    if (whole <= width)
        return whole;
    size_t passed = 0;
    for (str next = rest; next.len; rest = next) {
        const size_t step = char_width(utf8_take(&next));
        if (keep_end ? whole - passed < width : passed + step >= width)
            break;
        passed += step;
    }
    const str ellipsis = STR("\xe2\x80\xa6");
    const size_t cut_at = (size_t)(rest.ptr - out->bytes), rest_len = out->len - cut_at;
    if (!keep_end) {
        out->len = cut_at;
        return buffer_add_str(out, ellipsis) ? passed + 1 : 0;
    }
    if (!buffer_room(out, ellipsis.len))
        return 0;
    memmove(out->bytes + start + ellipsis.len, out->bytes + cut_at, rest_len + 1);
    memcpy(out->bytes + start, ellipsis.ptr, ellipsis.len);
    out->len = start + ellipsis.len + rest_len;
    return whole - passed + 1;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

str abridged(buffer *scratch, str text, size_t most)
{
    if (text.len <= most)
        return text;
    const str ellipsis = STR("\xe2\x80\xa6");
    size_t head = (most - ellipsis.len) / 2, tail = text.len - head;
    while (head && continues_character(text.ptr[head]))
        head--;
    while (tail < text.len && continues_character(text.ptr[tail]))
        tail++;
    buffer_set(scratch, str_first(text, head));
    buffer_add_str(scratch, ellipsis);
    buffer_add_str(scratch, str_from(text, tail));
    return buffer_str(scratch);
}

bool add_markup_text(buffer *out, str text)
{
    bool ok = true;
    while (ok && text.len) {
        const uint32_t code = utf8_take(&text);
        ok = code && code < 0x80 && strchr("<>&\"'", (int)code)
                 ? buffer_printf(out, "&#%u;", (unsigned)code)
                 : add_visible_char(out, code);
    }
    return ok;
}

static bool add_joined(buffer *out, str stack, const char *separator)
{
    bool ok = true;
    for (bool first = true; ok && stack.len; first = false)
        ok = buffer_add_str(out, str_of(first ? "" : separator)) &&
             buffer_add_str(out, str_split(&stack, STACK_SEPARATOR));
    return ok;
}

bool add_plain_cell(buffer *out, const column *c, cell value)
{
    if (cell_is_null(value))
        return true;
    switch (c->type) {
    case COLUMN_REAL:
        return buffer_add_str(out, str_of(format_number(real_of(value)).text));
    case COLUMN_BOOL:
        return buffer_add_str(out, value.number ? STR("true") : STR("false"));
    case COLUMN_STACK:
        return add_joined(out, value.text, ";");
    default:
        return column_holds_text(c) ? buffer_add_str(out, value.text)
                                    : unit_of(c)->for_programs(out, value.number);
    }
}

/* Valid JSON may hold raw characters that a terminal obeys, but only inside strings. */
static bool add_json_text(buffer *out, str json)
{
    bool ok = true;
    while (ok && json.len) {
        const size_t printable = count_printable(json);
        ok = buffer_add(out, json.ptr, printable);
        json = str_from(json, printable);
        if (json.len == 0)
            break;
        const char *start = json.ptr;
        const uint32_t code = utf8_take(&json);
        ok = code >= 0x7F && char_is_control(code)
                 ? buffer_printf(out, "\\u%04x", (unsigned)code)
                 : buffer_add_str(out, str_between(start, json.ptr));
    }
    return ok;
}

bool add_json_cell(buffer *out, const column *c, cell value)
{
    if (cell_is_null(value))
        return buffer_add_str(out, STR("null"));
    if (c->type == COLUMN_JSON)
        return add_json_text(out, value.text);
    if (c->type != COLUMN_STACK)
        return column_holds_text(c) ? json_add_string(out, value.text)
                                    : add_plain_cell(out, c, value);
    bool ok = buffer_add_char(out, '[');
    for (str rest = value.text; ok && rest.len;)
        ok = json_add_string(out, str_split(&rest, STACK_SEPARATOR)) &&
             (rest.len == 0 || buffer_add_char(out, ','));
    return ok && buffer_add_char(out, ']');
}

bool add_readable_real(buffer *out, double value)
{
    /* Three decimals, by way of the one formatter that ignores the locale. */
    const double thousandths = value * 1000;
    if (thousandths > -1e15 && thousandths < 1e15 &&
        (value == 0 || thousandths >= 0.5 || thousandths <= -0.5))
        return buffer_add_str(
            out, str_of(format_micros((int64_t)(thousandths + (value < 0 ? -0.5 : 0.5))).text));
    return buffer_add_str(out, value > 0 && value < 1 ? STR("<0.001")
                                                      : str_of(format_number(value).text));
}

bool add_exact_real(buffer *out, double value)
{
    const short_text plain = format_number(value);
    const char *fraction = strchr(plain.text, '.');
    if (fabs(value) < 1000 || fabs(value) >= 1e15)
        return buffer_add_str(out, str_of(plain.text));
    return buffer_printf(out, "%s%s", format_count((int64_t)value).text, fraction ? fraction : "");
}

bool add_readable_cell(buffer *out, const column *c, cell value)
{
    if (cell_is_null(value))
        return buffer_add_char(out, '-');
    if (c->role == ROLE_DELTA && value.number > 0)
        buffer_add_char(out, '+');
    switch (c->type) {
    case COLUMN_MOMENT:
        return buffer_add_str(out, str_of(format_moment(value.number).text));
    case COLUMN_REAL:
        return c->role == ROLE_EXACT || c->role == ROLE_CUSTOM
                   ? add_exact_real(out, real_of(value))
                   : add_readable_real(out, real_of(value));
    case COLUMN_BOOL:
        return buffer_add_str(out, value.number ? STR("yes") : STR(""));
    case COLUMN_STACK:
        return add_joined(out, value.text, " > ");
    default:
        return buffer_add_str(out, column_holds_text(c)
                                       ? value.text
                                       : str_of(unit_of(c)->for_people(value.number).text));
    }
}

static bool add_location(buffer *out, str url, int64_t line, int64_t in_line)
{
    if (url.len == 0)
        return true;
    buffer_add_str(out, url_short(url));
    if (line != UNKNOWN)
        buffer_printf(out, ":%" PRId64, line);
    /* In minified code the line alone finds nothing. */
    if (line != UNKNOWN && in_line > LONGEST_WRITTEN_LINE)
        buffer_printf(out, ":%" PRId64, in_line);
    return !job_failed(pool_job(out->pool));
}

bool add_source_location(buffer *out, const table *t, const cell *row)
{
    return add_location(out, role_text(t, row, ROLE_URL), role_number(t, row, ROLE_LINE),
                        role_number(t, row, ROLE_COLUMN));
}

bool add_frame_location(buffer *out, call_frame frame)
{
    return add_location(out, frame.url, cell_position(frame.line).number,
                        cell_position(frame.column).number);
}
