/* The sections of a diff, and the layouts that show them. */
#ifndef COMMAND_DIFF_LAYOUTS_H
#define COMMAND_DIFF_LAYOUTS_H

#include "analysis/registry.h"
#include "combine/compare.h"
#include "render/grid.h"
#include "render/output.h"
#include "runs/sections.h"

enum {
    DIFF_SIDES,
    DIFF_STAT,      /* the medians of the base, and then those of the new side */
    DIFF_BASE_TREE, /* only for HTML, and not from a summary */
    DIFF_NEW_TREE,
    DIFF_METRICS,
    DIFF_REBUILT,  /* only if a minified script was rebuilt */
    DIFF_EXTREMES, /* only for HTML: the least and the most of the base, then of the new side */
    DIFF_FRAMES,   /* only for HTML: the functions of the trees, where there are runs to test */
    DIFF_BUILDS,   /* only if a side has Ninja's log */
    DIFF_SECTIONS, /* plus an index of build_sections; only those in which something changed */
};

/* The columns of DIFF_SIDES, whose first row is the base. */
enum { SIDES_SIDE, SIDES_NAME, SIDES_RUNS, SIDES_COLUMNS };

/* The columns of DIFF_BUILDS, which has a row for each side with a log. */
enum { BUILDS_SIDE, BUILDS_WALL, BUILDS_STEPS, BUILDS_LOGGED_STEPS, BUILDS_COLUMNS };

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
    return rows->columns[compared_index(rows, COMPARED_DELTA_TOTAL)].type == COLUMN_INTEGER;
}

/* Timings are what the user set out to measure, so they come before the metrics. */
static inline bool compares_timings(const result *r)
{
    return strcmp(r->title, top_timings.name) == 0;
}

/* builds.c: each log's wall time and steps, in words; nothing if there is no log. */
void describe_builds(buffer *out, const result *r);

/* The command that gives one of the DIFF_SECTIONS in full, with the files and the selectors. */
void describe_section_command(buffer *out, const result *r, size_t index);

/* The columns of such a section that people see. */
grid_choice section_grid_choice(const table *rows, size_t index);

void put_diff_text(output *out, const result *r);
void put_diff_markdown(output *out, const result *r);
void put_diff_html(output *out, const result *r);

#endif
