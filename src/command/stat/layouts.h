/* The sections of `stat`, and the layout that shows them. */
#ifndef COMMAND_STAT_LAYOUTS_H
#define COMMAND_STAT_LAYOUTS_H

#include "render/output.h"
#include "table/result.h"

/* Both are there only if a range has more than one row. */
enum { STAT_SECTION_SPREAD, STAT_SECTION_OUTLIERS };

/* The result's for_layouts. */
typedef struct {
    uint64_t
        columns; /* a bit for each of stat's own metrics that -m names; text shows only these */
} named_metrics;

void put_stat_text(output *out, const result *r);

#endif
