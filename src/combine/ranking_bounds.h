/* Decides whether a ranking can be shown although summaries have dropped some of its rows.
 *
 * Of a row that a summary may have dropped, only an upper bound of each amount is known.
 * Such rows stay out of the ranking. It is still exact if none of them could pass --min, or if it
 * has as many rows as -n asks for and each of those outranks them all. */
#ifndef COMBINE_RANKING_BOUNDS_H
#define COMBINE_RANKING_BOUNDS_H

#include "table/table.h"

/* Start from (ranking_bounds){.ranking = t}. */
typedef struct {
    table *ranking;
    bool any;                         /* such row could pass --name and --min */
    int64_t most_sorted, most_weight; /* of those, in the columns of --sort and of --min */
    uint64_t known_first;             /* so many first rows are right for another reason */
} ranking_bounds;

/* Whether the row, which has the columns of `like`, passes the ranking's --name. */
bool ranking_bounds_concern(const ranking_bounds *d, const table *like, const cell *row);

/* Takes the upper bounds of a row that passes --name, in the columns of the ranking. */
void ranking_bounds_add(ranking_bounds *d, const cell *bounds);

/* Call it when the ranking has all its other rows. If they may be the wrong ones, this fails the
 * job with the -n and --min that can be answered. */
bool ranking_bounds_settle(ranking_bounds *d);

#endif
