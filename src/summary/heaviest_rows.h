/* Chooses what a summary keeps of a ranking that is too long to save whole. */
#ifndef SUMMARY_HEAVIEST_ROWS_H
#define SUMMARY_HEAVIEST_ROWS_H

#include "replay/analysis.h"

typedef struct {
    table *rows;        /* in the order that they had; its `dropped` describes the rest */
    string_list spared; /* the expressions of -m that match no dropped row */
} heaviest_rows;

/* Keeps the first `count` rows by each amount, and the first `count` that each -m matches. The keys
 * of `all` are unique. Everything lives in `p`. */
bool heaviest_rows_choose(heaviest_rows *out, pool *p, table *all, size_t count,
                          const analysis_options *options);

#endif
