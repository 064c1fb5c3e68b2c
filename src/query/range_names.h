/* What the names in a -r can mean, and so what must be read to find it. */
#ifndef QUERY_RANGE_NAMES_H
#define QUERY_RANGE_NAMES_H

#include "filter/range_spec.h"
#include "replay/analysis.h"

/* The lists whose rows a range can name, as in task@3. */
enum { LISTS_OF_RANGES = 5 };
extern const analysis *const lists_of_ranges[LISTS_OF_RANGES];

bool range_end_names_lcp(const range_end *end);

/* The list whose name it has, without the "s"; or NULL. */
const analysis *range_end_list(const range_end *end);

/* Whether the range means a list's row even if the trace has a span or slice of that name. */
bool range_means_only_list(const range_spec *spec);

need_set range_needs(const range_spec *spec);

#endif
