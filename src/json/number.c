#include "json/number.h"

#include <math.h>

#include "base/system.h"

bool json_uncommon_micros(str text, int64_t *ns)
{
    /* Epoch times and up to three decimals, as tsc and PyTorch write them. */
    static const int64_t ns_per_last_digit[] = {0, 100, 10, 1};
    const size_t whole = text.len ? scan_digits(text.ptr) : 0;
    const size_t decimals = whole < text.len ? text.len - whole - 1 : 0;
    const bool has_fraction = whole && decimals - 1 < 3 && text.ptr[whole] == '.' &&
                              scan_digits(text.ptr + whole + 1) == decimals;
    if (whole == 0 || (whole != text.len && !has_fraction) ||
        digits_value(text.ptr, whole) >= TIME_LIMIT / US)
        return parse_scaled(text, 3, ns);
    *ns = digits_value(text.ptr, whole) * US;
    if (has_fraction)
        *ns += digits_value(text.ptr + whole + 1, decimals) * ns_per_last_digit[decimals];
    return true;
}

bool json_double(str text, double *value)
{
    char copy[64], *end;
    if (text.len == 0 || text.len >= sizeof copy)
        return false;
    memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    *value = system_parse_double(copy, &end);
    return end == copy + text.len && isfinite(*value);
}

static size_t count_digits(uint64_t number)
{
    size_t digits = 1;
    for (; number >= 10000; number /= 10000)
        digits += 4;
    return digits + (number >= 10) + (number >= 100) + (number >= 1000);
}

/* With leading zeros, if it has fewer digits. */
static bool add_digits(buffer *out, uint64_t number, size_t digits)
{
    char *const start = buffer_room(out, digits);
    if (!start)
        return false;
    out->len += digits;
    start[digits] = '\0';
    for (; digits >= 2; number /= 100) {
        start[--digits] = (char)('0' + number % 100 % 10);
        start[--digits] = (char)('0' + number % 100 / 10);
    }
    if (digits)
        start[0] = (char)('0' + number);
    return true;
}

bool json_add_unsigned(buffer *out, uint64_t number)
{
    return add_digits(out, number, count_digits(number));
}

bool json_add_integer(buffer *out, int64_t number)
{
    return number >= 0 ? json_add_unsigned(out, (uint64_t)number)
                       : buffer_add_char(out, '-') && json_add_unsigned(out, 0 - (uint64_t)number);
}

bool json_add_micros(buffer *out, int64_t ns)
{
    const uint64_t size = ns < 0 ? 0 - (uint64_t)ns : (uint64_t)ns;
    uint64_t fraction = size % US;
    size_t digits = 3;
    if ((ns < 0 && !buffer_add_char(out, '-')) || !json_add_unsigned(out, size / US))
        return false;
    for (; fraction && fraction % 10 == 0; fraction /= 10)
        digits--;
    return fraction == 0 || (buffer_add_char(out, '.') && add_digits(out, fraction, digits));
}

bool json_add_double(buffer *out, double number)
{
    if (!isfinite(number))
        return buffer_add_str(out, isnan(number) ? STR("\"NaN\"")
                                   : number > 0  ? STR("\"Infinity\"")
                                                 : STR("\"-Infinity\""));
    if (fabs(number) < 1e15 && number == trunc(number))
        return json_add_integer(out, (int64_t)number);
    return buffer_add_str(out, str_of(format_number(number).text));
}
