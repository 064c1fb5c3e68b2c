/* A table as people read it: which columns are shown, in what order, and with what in them. Text,
 * Markdown and HTML share this. */
#ifndef RENDER_GRID_H
#define RENDER_GRID_H

#include "base/units.h"
#include "table/result.h"

typedef enum { SHOW_VALUE, SHOW_SHARE, SHOW_SOURCE, SHOW_INDENTED } grid_content;

typedef struct {
    str title;
    size_t index; /* of its column in the table */
    grid_content content;
    bool is_number;  /* and so aligned to the right */
    bool may_be_cut; /* to fit a terminal, as nobody would paste it into a command */
    bool keep_end;   /* if it must be cut */
    size_t width;
} grid_column;

typedef struct {
    table *table;
    VEC(grid_column) columns;
    buffer text;
    int64_t idle;    /* the time of the (idle) row of a ranking of samples, or UNKNOWN */
    bool hides_idle; /* that row is not shown among the others */
    bool ranks_samples;
    const input_words *words;

    /* For text that is short of lines; 0 shows all. It counts the rows that are set apart: (idle)
     * takes a row and no line, and unnamed work takes a row and one line, as any other row does. */
    uint64_t most_rows;
} grid;

#define GRID_BIT(role_or_index) (UINT64_C(1) << (role_or_index))
enum { GRID_BITS = 64 };

/* The roles of the columns that a short ranking shows. */
#define RANKING_ROLES                                                                              \
    (GRID_BIT(ROLE_SELF) | GRID_BIT(ROLE_TOTAL) | GRID_BIT(ROLE_COUNT) | GRID_BIT(ROLE_NAME) |     \
     GRID_BIT(ROLE_URL))

/* All zero shows every column under its own name. */
typedef struct {
    const char *subject;     /* what the rows name, as the title of their names; or NULL */
    uint64_t roles, columns; /* if either has bits, only the columns that they name are shown */
    bool hides_idle;         /* even if the table is no ranking of samples */
} grid_choice;

/* Columns with nothing in them are left out. */
bool grid_init(grid *g, pool *p, table *t, const result *r, grid_choice choice);

/* Whether the row is one that a layout must pass over. */
bool grid_sets_apart(const grid *g, const cell *row);

/* Whether the row of a native ranking is the own time of a wrapper such as RunTask, or (program).
 * Nobody can change that work, so text gives all such rows one line below the others. */
bool grid_row_is_unnamed_work(const grid *g, const cell *row);

/* For a grid that ranks samples: an amount in the unit that they weigh in. */
short_text grid_format_self(const grid *g, int64_t amount);

/* Raw text, which lasts until the next call. */
str grid_text(grid *g, const grid_column *c, const cell *row);

/* One line of raw text on the rows that are not shown, or nothing. */
void describe_omissions(buffer *out, const grid *g);

#endif
