#include "format/json/series.h"

#include "json/number.h"

static bool holds_times(series kind)
{
    return kind == SERIES_DELTAS || kind == SERIES_TIMES;
}

/* Takes the short whole numbers that start the next 64 bytes, and returns how many there were. */
static size_t take_whole_numbers(const char **at, int64_t scale, int64_t *values, size_t capacity)
{
    const char *const start = *at, *p = start;
    size_t done = 0;
    for (uint64_t commas = strict_whole_numbers(start); commas && done < capacity;
         commas &= commas - 1) {
        const char *end = start + __builtin_ctzll(commas);
        const bool negative = *p == '-';
        const size_t len = (size_t)(end - p) - negative;
        if (UNLIKELY(len >= SCAN_BYTES))
            break;
        values[done++] = digits_value(p + negative, len) * (negative ? -scale : scale);
        p = end + 1;
    }
    *at = p;
    return done;
}

const char *series_parse(const char *p, const char *limit, series kind, int64_t *values,
                         size_t capacity, size_t *count)
{
    const int64_t scale = holds_times(kind) ? US : 1;
    size_t done = 0;
    for (bool compact = true; done < capacity && p <= limit;) {
        const size_t taken =
            compact ? take_whole_numbers(&p, scale, values + done, capacity - done) : 0;
        done += taken;
        if (!taken) {
            const char *end = strict_number(p, limit);
            if (!end ||
                !(holds_times(kind)
                      ? json_micros(str_between(p, end), &values[done])
                      : (values[done] = json_integer(str_between(p, end))) != UNKNOWN) ||
                *(end = strict_space(end, limit)) != ',')
                break;
            done++;
            p = end + 1;
        }
        compact = !is_json_space(*p);
        p = strict_space(p, limit);
    }
    *count = done;
    return p;
}

int64_t series_value(series kind, str text, warning_set *warnings, uint64_t offset)
{
    int64_t ns;
    if (!holds_times(kind))
        return json_integer(text);
    if (json_micros(text, &ns))
        return ns;
    warning_add(warnings, WARN_BAD_TIME, offset);
    return 0;
}
