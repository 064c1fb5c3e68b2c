/* Tables as HTML. */
#ifndef RENDER_HTML_GRID_H
#define RENDER_HTML_GRID_H

#include "render/grid.h"
#include "render/html.h"

/* Says where a row leads: a number among the draft's links, or NO_ID. */
typedef struct {
    uint32_t (*link_of)(draft *d, const table *t, const cell *row, void *state);
    void *state;
} row_linker;

/* The cells of a grid's first rows, with long texts cut to what tells them apart. */
typedef struct {
    draft *draft;
    grid *grid;
    size_t rows;
    str *texts, *labels; /* column by column */
    size_t linked;       /* the column that names a row */
} grid_labels;

bool grid_labels_init(grid_labels *l, draft *d, grid *g, size_t most);

/* The cells of the row at that place in the table. `link` may be NO_ID. */
void put_html_cells(const grid_labels *l, size_t place, const cell *row, uint32_t link);
void put_html_titles(output *out, const grid *g);

/* A heading that says how many rows put_short_grid() gives, and of how many. */
void put_html_list_title(draft *d, const char *title, const table *t);

/* Opens a section with such a heading, and the command that gives its rows in full. */
void put_section_start(draft *d, const char *title, const table *t, str command);

/* The first STATIC_ROWS, in a box that scrolls. `linker` may be NULL. */
void put_short_grid(draft *d, grid *g, const row_linker *linker);

/* All rows with their whole texts, flowing to the file. */
void put_whole_grid(output *out, grid *g);

#endif
