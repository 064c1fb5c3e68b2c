/* An index is made with every need, but a query must see what its own pass would have kept: no more
 * spans, frames or warnings than that. This is where each of those is tied to its needs. */
#ifndef INDEX_BY_NEED_H
#define INDEX_BY_NEED_H

#include "trace/trace.h"

/* Any new need is among these. Args have no end, and the sizes of events would double an index. */
#define NEEDS_OF_INDEX (INT32_MAX & ~(unsigned)(NEED_ARG | NEED_SIZES))

/* Stands among the needs of every query. */
#define EVERY_QUERY (1u << 31)

/* The needs that see a lane, if they have any of these; 0 if it is of no use once resolved. */
unsigned needs_of_lane(uint32_t lane);

/* The same for one record, since some lanes hold what several needs ask for. */
unsigned needs_of_record(const trace *t, uint32_t lane, const record *r);

/* A loaded trace's own needs, with those that they imply. */
unsigned needs_in_effect(const trace *t);

/* Takes from a loaded trace, and from its job's warnings, what its needs would not have found.
 * False if that cannot be told, so that only the text gives the right answer. */
bool narrow_to_needs(trace *t);

#endif
