/* The pieces from which layouts for the terminal are made. */
#ifndef RENDER_TEXT_H
#define RENDER_TEXT_H

#include "render/grid.h"
#include "render/output.h"

/* Styles, as the parameters of an ANSI escape sequence. */
#define BOLD "1"
#define DIM "2"
#define RED "31"
#define GREEN "32"
#define YELLOW "33"
#define CYAN "36"

enum { LABEL_WIDTH = 9, REPORT_WIDTH = 100, NARROWEST_REPORT = 50 };

/* The columns that a line has after its label. */
static inline size_t text_room(const output *out)
{
    const size_t width = out->width ? max_size(out->width, NARROWEST_REPORT) : REPORT_WIDTH;
    return min_size(width, REPORT_WIDTH) - LABEL_WIDTH;
}

/* Raw text made visible, cut to `width`, and coloured if the output is. `style` may be NULL.
 * Returns the columns that it took. */
size_t put_styled(output *out, const char *style, str text, size_t width);

/* "Label    text", on one line however long. It empties `text`. */
void put_labelled(output *out, const char *label, const char *style, buffer *text);

/* The findings from `first` up to `end`, wrapped to REPORT_WIDTH or to a narrower terminal. Returns
 * how many lines they took. */
size_t put_findings(output *out, const findings *all, size_t first, size_t end);

/* The title of a table and the command behind it. Returns how many lines they took. */
size_t put_titled_command(output *out, const char *title, str words);

/* What was read, the threads and the range. Returns how many lines they took. */
size_t put_heading(output *out, const result *r);

/* Which rows to show, and in which style; a NULL function shows all plainly. */
typedef bool row_picker(const table *t, const cell *row, const char **style);

/* Aligned columns under their titles. On a terminal, those that may be cut are cut to fit `width`.
 */
void put_grid(output *out, grid *g, size_t width, row_picker *pick);

/* A dim line on the rows that were left out, if any were. */
void put_omissions(output *out, const grid *g);

#endif
