/* The metric pN(RE). A row of stat leaves it null, since it comes from the lengths of a whole run.
 */
#ifndef QUERY_PERCENTILES_H
#define QUERY_PERCENTILES_H

#include "analysis/matching_lengths.h"
#include "query/answer_file.h"

/* Appends to the plan's questions those for the percentiles in its rows of stat, and for
 * total_may_lack(). */
bool percentiles_ask(plan *asked);

/* All but `value` are about the longest. The texts are in the caller's pool. */
typedef struct {
    int64_t value; /* UNKNOWN if no name matches */
    int64_t longest;
    length_kind kind;
    const char *name, *path, *route; /* the last is empty unless it is a request */
} percentile;

/* `stat` is the index of a question of stat's. `answers` are about one file or run. It fails the
 * query if they come from a summary that lacks the lengths. */
bool percentile_find(pool *p, const plan *asked, table *const *answers, size_t stat,
                     const custom_metric *metric, percentile *out);

/* The row that answers that question, with its percentiles. It lives as long as the answers. NULL
 * on failure. */
const cell *metrics_with_percentiles(const plan *asked, table *const *answers, size_t stat);

/* The most that truncated stacks can hide of a total(RE). It is 0 for a summary that was saved
 * without that metric. */
int64_t total_may_lack(const plan *asked, table *const *answers, size_t stat,
                       const custom_metric *metric);

#endif
