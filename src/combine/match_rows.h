/* Decides which rows of `top` from different runs are the same thing. */
#ifndef COMBINE_MATCH_ROWS_H
#define COMBINE_MATCH_ROWS_H

#include "table/table.h"

/* What two rows must share. A stable URL is one without port, checkout path or bundle hash. */
typedef enum {
    SAME_KEY,
    SAME_NAME_AND_URL,
    SAME_NAME,
    SAME_STABLE_PLACE,
    SAME_NAME_AND_STABLE_URL,
} likeness;

typedef struct {
    const cell *row;
    uint32_t partner; /* an index on the other side, or NO_ID */
} matchable;

typedef struct {
    const table *like; /* has the columns of the rows */
    bool names_are_urls;
} matching_rules;

/* Pairs the rows that have no partner yet, where each side has just one with that likeness. */
bool match_rows(job *j, const matching_rules *rules, likeness by, matchable *left,
                size_t left_count, matchable *right, size_t right_count);

#endif
