/* Checksums catch accidents, but anyone can forge them. These make sure that nothing in an index
 * leads a reader out of its arrays, past the limits of time, or to write what is no text. */
#ifndef INDEX_VALIDATION_H
#define INDEX_VALIDATION_H

#include "base/utf8.h"
#include "trace/trace.h"

/* sound_tables.c */
bool tables_are_valid(const trace *t);

/* sound_records.c: `records` is a padded segment of that lane. */
bool records_are_valid(const trace *t, uint32_t lane, str records);

static inline bool is_id(uint32_t id, size_t count)
{
    return id < count || id == NO_ID;
}

static inline bool is_utf8(str text)
{
    while (text.len) {
        if ((unsigned char)*text.ptr < 0x80)
            text = str_from(text, 1);
        else if (str_starts(text, REPLACEMENT_UTF8))
            utf8_take(&text);
        else if (utf8_take(&text) == REPLACEMENT_CHARACTER)
            return false;
    }
    return true;
}

static inline bool is_time_or_unknown(int64_t time)
{
    return time == UNKNOWN || time_in_limits(time);
}

#endif
