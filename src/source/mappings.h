/* Decodes the `mappings` of a source map from pieces, and answers sorted questions as it goes. */
#ifndef SOURCE_MAPPINGS_H
#define SOURCE_MAPPINGS_H

#include "base/str.h"

/* All numbers count from 0. */
typedef struct {
    int64_t line, column;
} text_place;

typedef struct {
    text_place generated, original;
    int64_t source, name; /* indexes, or -1 */
} map_segment;

/* Enough to reach from a constructor's parameters back to the keyword of its class. */
enum { SEGMENTS_KEPT = 6 };

typedef struct {
    text_place place;
    bool whole_line; /* take the line's first segment if none is before the place */

    /* The last segments of the line at or before the place, the nearest first. Source is -1 where
     * there are no more. */
    map_segment answers[SEGMENTS_KEPT];
    bool line_is_mixed; /* its segments come from several lines */
} map_question;

typedef struct {
    map_question *next, *end;
    text_place offset; /* of the section */
    int64_t line, sums[5], fields[5], value;
    int field_count, shift;
    map_segment recent[SEGMENTS_KEPT]; /* a ring */
    size_t segment_count;
    bool broken;

    /* What is known of a line only at its end. */
    map_question *unsettled;
    map_segment first_of_line; /* that has a source */
    bool line_is_mixed;
} mappings_decoder;

#define NO_SEGMENT ((map_segment){{-1, -1}, {-1, -1}, -1, -1})

void mappings_start(mappings_decoder *d, map_question *questions, size_t count, text_place offset);
void mappings_add(mappings_decoder *d, str piece);

/* False if the mappings were malformed. */
bool mappings_finish(mappings_decoder *d);

/* -1 for a byte that is no digit. */
int base64_value(char c);

static inline bool place_before(text_place a, text_place b)
{
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

#endif
