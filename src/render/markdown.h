/* The pieces of Markdown output, in GitHub's dialect. */
#ifndef RENDER_MARKDOWN_H
#define RENDER_MARKDOWN_H

#include "render/grid.h"
#include "render/output.h"

/* GitHub refuses a comment of more characters. Counting bytes errs on the safe side. */
enum { COMMENT_BYTES = 65536 };

/* Room for the lines that say what was left out. */
enum { NOTE_BYTES = 512 };

/* Whether the Markdown must fit a comment, which it does unless -n was given. */
static inline bool markdown_is_limited(const result *r)
{
    return !r->rows_were_chosen;
}

/* Where the size is limited, a long text loses its middle, so that one name cannot take all room.
 */
str markdown_shortened(buffer *scratch, const result *r, str text);

/* As a code span, inside which nothing becomes a link, a mention or markup. */
void put_markdown_code(output *out, str text);

/* An item of the list at the top, "- Label: text". It empties `text`. */
void put_markdown_fact(output *out, const result *r, const char *label, buffer *text);

/* A heading, and under it the command that gives the table which follows. */
void put_markdown_titled_command(output *out, const result *r, const char *title, str words);

/* A table, which leaves room in a comment for the `tables_left` that follow it. */
void put_markdown_grid(output *out, const result *r, table *t, grid_choice choice,
                       size_t tables_left);

/* The two halves of render_markdown(): that list, and then the rows and the sections. */
void put_markdown_heading(output *out, const result *r);
void put_markdown_tables(output *out, const result *r);

#endif
