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
