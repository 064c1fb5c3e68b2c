/* JSON numbers, to and from text. Text to be read must be padded; it may be the inside of a string.
 */
#ifndef JSON_NUMBER_H
#define JSON_NUMBER_H

#include "base/units.h"
#include "base/vec.h"
#include "json/strict.h"

bool json_uncommon_micros(str text, int64_t *ns);

/* False if the text is no number, or the time is out of limits. */
ALWAYS_INLINE bool json_micros(str text, int64_t *ns)
{
    if (LIKELY(text.len - 1 < SCAN_BYTES - 1 && scan_digits(text.ptr) == text.len)) {
        *ns = digits_value(text.ptr, text.len) * US;
        return true;
    }
    return json_uncommon_micros(text, ns);
}

/* Rounds a fraction. UNKNOWN if the text is no number or is too large. */
ALWAYS_INLINE int64_t json_integer(str text)
{
    int64_t value;
    if (LIKELY(text.len - 1 < SCAN_BYTES - 1 && scan_digits(text.ptr) == text.len))
        return digits_value(text.ptr, text.len);
    return parse_scaled(text, 0, &value) ? value : UNKNOWN;
}

/* Whatever the locale. The text need not be padded. */
bool json_double(str text, double *value);

/* These append a number. JSON has none that is not finite, so those become strings. */
bool json_add_unsigned(buffer *out, uint64_t number);
bool json_add_integer(buffer *out, int64_t number);
bool json_add_micros(buffer *out, int64_t ns);
bool json_add_double(buffer *out, double number);

#endif
