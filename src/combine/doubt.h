/* Decides whether a ranking can be shown although summaries have dropped some of its rows.
 *
 * A row that a summary may have dropped is in doubt: only an upper bound of each amount is known.
 * Such rows stay out of the ranking. It is still exact if none of them could pass --min, or if it
 * has as many rows as -n asks for and each of those outranks them all. */
#ifndef COMBINE_DOUBT_H
#define COMBINE_DOUBT_H

#include "table/table.h"

/* Start from (doubt){.ranking = t}. */
typedef struct {
    table *ranking;
    bool any;                         /* row in doubt could pass --name and --min */
    int64_t most_sorted, most_weight; /* of those, in the columns of --sort and of --min */
    uint64_t known_first;             /* so many first rows are right for another reason */
} doubt;

/* Whether the row, which has the columns of `like`, passes the ranking's --name. */
bool doubt_concerns(const doubt *d, const table *like, const cell *row);

/* Takes the upper bounds of a row that passes --name, in the columns of the ranking. */
void doubt_add(doubt *d, const cell *bounds);

/* Call it when the ranking has all its other rows. If they may be the wrong ones, this fails the
 * job with the -n and --min that can be answered. */
bool doubt_settle(doubt *d);

#endif
