/* Cells as text. Whatever came from a trace goes through one of these, so that it cannot act as
 * markup or as a command to the terminal. Other headers call text "raw" until it has. */
#ifndef RENDER_CELLS_H
#define RENDER_CELLS_H

#include "table/unit.h"

/* Appends valid UTF-8 in which control characters are spelt out, as in \x1b. */
bool add_visible(buffer *out, str text);

/* The same, cut to `width` columns with an ellipsis. It loses its end, or with `keep_end` its
 * start. Returns the columns that it took. */
size_t add_fitted(buffer *out, str text, size_t width, bool keep_end);

/* Where there is no width to keep to, a text is still cut at this many columns, so that a name of a
 * megabyte cannot flood a screen. */
enum { WIDEST_TEXT = 1000 };

/* The bytes of a name that a graph or a document keeps. */
enum { LONGEST_NAME = 240 };

/* The text, with its middle left out if it has more than `most` bytes. It may lie in `scratch`. */
str abridged(buffer *scratch, str text, size_t most);

/* Visible, and safe in HTML and XML, attributes included. */
bool add_markup_text(buffer *out, str text);

/* Exact, for machines. Text is as it stands, a stack is joined by ';', and null is nothing. */
bool add_plain_cell(buffer *out, const column *c, cell value);

bool add_json_cell(buffer *out, const column *c, cell value);

/* Rounded and with units, for people. Text is as it stands, and null is "-". */
bool add_readable_cell(buffer *out, const column *c, cell value);

/* The same for a real number, with at most three decimals. */
bool add_readable_real(buffer *out, double value);

/* Unrounded, with its thousands set apart. */
bool add_exact_real(buffer *out, double value);

/* "app.js:12", or nothing without a URL. */
bool add_source_location(buffer *out, const table *t, const cell *row);
bool add_frame_location(buffer *out, call_frame frame);

#endif
