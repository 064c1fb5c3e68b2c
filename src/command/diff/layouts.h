/* The sections of a diff, and the layouts that show them. */
#ifndef COMMAND_DIFF_LAYOUTS_H
#define COMMAND_DIFF_LAYOUTS_H

#include "analysis/registry.h"
#include "combine/compare.h"
#include "render/grid.h"
#include "render/output.h"

enum {
    DIFF_SIDES,
    DIFF_STAT,      /* the medians of the base, and then those of the new side */
    DIFF_BASE_TREE, /* only for HTML, and not from a summary */
    DIFF_NEW_TREE,
    DIFF_METRICS,
    DIFF_REBUILT,  /* only if a minified script was rebuilt */
    DIFF_EXTREMES, /* only for HTML: the least and the most of the base, then of the new side */
    DIFF_FRAMES,   /* only for HTML: the functions of the trees, where there are runs to test */
};

/* The columns of DIFF_SIDES, whose first row is the base. */
enum { SIDES_SIDE, SIDES_NAME, SIDES_RUNS, SIDES_COLUMNS };

/* The columns of DIFF_METRICS, which has a row for each metric of stat. */
enum {
    CHANGE_METRIC,
    CHANGE_BASE,
    CHANGE_NEW,
    CHANGE_DELTA,
    CHANGE_NOISE,
    CHANGE_P_VALUE,
    CHANGE_COLUMNS
};

/* The roles of the columns that say what a compared row is. */
#define COMPARED_KEY_ROLES                                                                         \
    (GRID_BIT(ROLE_NAME) | GRID_BIT(ROLE_URL) | GRID_BIT(ROLE_PID) | GRID_BIT(ROLE_TID))

/* Whether the rows compare sizes rather than times. */
static inline bool compares_sizes(const table *rows)
{
    return rows->columns[compared_index(rows, COMPARED_DELTA_SELF)].type != COLUMN_TIME;
}

/* Timings are what the user set out to measure, so they come before the metrics. */
static inline bool compares_timings(const result *r)
{
    return strcmp(r->title, top_timings.name) == 0;
}

void put_diff_text(output *out, const result *r);
void put_diff_markdown(output *out, const result *r);
void put_diff_html(output *out, const result *r);

#endif
