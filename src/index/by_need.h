/* An index is made with every need, but a query must see what its own pass would have kept: no more
 * spans, frames or warnings than that. This is where each of those is tied to its needs. */
#ifndef INDEX_BY_NEED_H
#define INDEX_BY_NEED_H

#include "trace/trace.h"

/* An index serves every need, also a future one, but for two: args can be as large as the file, and
 * the size of each event would double the index. */
#define NEEDS_OF_INDEX (~(EVERY_QUERY | NEED_ARG | NEED_SIZES | NEED_TRACK_SCOPES))

/* The need of lanes that all queries read. Every query is taken to have it. */
#define EVERY_QUERY ((need_set)1 << 31)

/* The needs that see a lane, if they have any of these; 0 if it is of no use once resolved. */
need_set needs_of_lane(uint32_t lane);

/* The same for one record, since some lanes hold what several needs ask for. */
need_set needs_of_record(const trace *t, uint32_t lane, const record *r);

/* A loaded trace's own needs, with those that they imply. */
need_set needs_in_effect(const trace *t);

/* Takes from the warnings of a pass with every need those that one for `wanted` would not give. */
void narrow_warnings(const trace *t, need_set wanted, warning_set *warnings);

/* Takes from a loaded trace, and from its job's warnings, what its needs would not have found.
 * False if that cannot be told, so that only the text gives the right answer. */
bool narrow_to_needs(trace *t);

#endif
