/* Tables of typed rows, which analyses fill and renderers read.
 *
 * Rows may be added in any order and number. They go through a spool, so a table holds little
 * memory however long it is. Add all rows before reading any. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "base/pattern.h"
#include "format/frame.h"
#include "spool/spool.h"

/* A type implies a unit; see table/unit.h. */
typedef enum {
    COLUMN_INTEGER,
    COLUMN_TIME,   /* a length, in nanoseconds */
    COLUMN_MOMENT, /* nanoseconds from time zero */
    COLUMN_BYTES,
    COLUMN_REAL,
    COLUMN_BOOL,
    COLUMN_TEXT,
    COLUMN_URL,   /* a table keeps it without its credentials */
    COLUMN_STACK, /* names, each followed by STACK_SEPARATOR */
    COLUMN_JSON,
} column_type;

/* A byte that valid UTF-8 never holds. */
#define STACK_SEPARATOR '\xff'

/* What becomes of a column when the rows of several files are added up. */
typedef enum {
    MERGE_FIRST, /* the first file's value stays */
    MERGE_KEY,   /* rows that agree in all such columns become one */
    MERGE_SUM,
    MERGE_MAX,
    MERGE_MEDIAN, /* taken anew over the occurrences of all files; see question_of_lengths() */

    /* These too come from the lengths. A percentile is by nearest rank. */
    MERGE_MEAN,
    MERGE_P50,
    MERGE_P95,
    MERGE_P99,
} column_merge;

/* What a column means to code that works on any table. Most columns need no role. But for the last
 * four, a role belongs to at most one column of a table. */
typedef enum {
    NO_COLUMN_ROLE,
    ROLE_PATH,  /* of the input file */
    ROLE_RANGE, /* an -r, as typed */
    ROLE_ID,    /* a range that selects the row, such as task@3 */
    ROLE_NAME,
    ROLE_KIND,     /* with --native: "function" or "event" */
    ROLE_FUNCTION, /* the function behind a row that is not itself one, such as a task */
    ROLE_TRIGGER,  /* what set a task, an input or a handler off */
    ROLE_KEY,      /* of a counter, within its name */
    ROLE_KEYS,     /* the parts of its name, which only a program needs apart */
    ROLE_URL,
    ROLE_LINE,
    ROLE_COLUMN,
    ROLE_DEPTH, /* in a tree whose rows come parents first */
    ROLE_PID,
    ROLE_TID,
    ROLE_PHASE, /* of an event */
    ROLE_ARGS,  /* all those of a slice or span, which the pass keeps only if it is told to */
    ROLE_START,
    ROLE_DURATION,
    ROLE_SELF,
    ROLE_TOTAL,
    ROLE_BUSY,
    ROLE_FUNCTION_TIME, /* spent in the ROLE_FUNCTION */
    ROLE_RECORDER,      /* the part of its duration that was the recorder's start-up */
    ROLE_COUNT,         /* of occurrences */
    ROLE_SAMPLES,
    ROLE_BYTES,
    ROLE_CALLER,    /* only for text: the main caller of a function that has no source */
    ROLE_SPARKLINE, /* only for text: a small chart of the row */
    ROLE_VERDICT,
    ROLE_CHANGE, /* in a word, such as "new" or "gone" */
    ROLE_NOISE,  /* whether the change may be chance */
    ROLE_DELTA,  /* a difference, which is shown with its sign */
    ROLE_EXACT,  /* a recorded value, which is not rounded even for people */
    ROLE_CUSTOM, /* a metric that -m asked for */

    /* Newer than -m, so CSV puts it after those columns and none of them moves. */
    ROLE_ADDED_METRIC,
} column_role;

typedef struct {
    const char *name;
    column_type type;
    column_merge merge;
    column_role role;
    uint64_t needs; /* those of an analysis's needs that it has only for such columns */
} column;

/* A cell uses its text if its column holds text, and else its number. A null cell has neither: its
 * number is UNKNOWN and its text has no pointer. */
typedef struct {
    int64_t number;
    str text;
} cell;

#define NULL_CELL ((cell){UNKNOWN, {NULL, 0}})

static inline cell cell_number(int64_t number)
{
    return (cell){number, {NULL, 0}};
}

static inline cell cell_text(str text)
{
    return (cell){UNKNOWN, text};
}

/* A line or column, where 0 is unknown. */
static inline cell cell_position(uint32_t position)
{
    return cell_number(position ? (int64_t)position : UNKNOWN);
}

/* Empty for null. */
static inline str text_of(cell c)
{
    return c.text.ptr ? c.text : STR("");
}

/* A COLUMN_REAL keeps the bits of a double in the number. */
cell cell_real(double value);
double real_of(cell c);

/* The value of a cell in a column of numbers of any type. */
static inline double number_in(const column *c, cell value)
{
    return c->type == COLUMN_REAL ? real_of(value) : (double)value.number;
}

/* The larger of two cells in a column of numbers; null only if both are. */
cell larger_cell(const column *c, cell a, cell b);

static inline bool column_holds_text(const column *c)
{
    return c->type == COLUMN_TEXT || c->type == COLUMN_URL || c->type == COLUMN_STACK ||
           c->type == COLUMN_JSON;
}

/* Whether it holds how much there is of something, so that larger rows rank first by it. */
static inline bool column_is_amount(const column *c)
{
    return c->merge != MERGE_KEY &&
           (c->type == COLUMN_INTEGER || c->type == COLUMN_TIME || c->type == COLUMN_BYTES);
}

static inline bool column_is_only_for_text(const column *c)
{
    return c->role == ROLE_CALLER || c->role == ROLE_SPARKLINE;
}

static inline bool cell_is_null(cell c)
{
    return c.number == UNKNOWN && !c.text.ptr;
}

/* Which rows a table keeps, and in which order. All zero keeps all, as they were added. */
typedef struct {
    const char *sort;   /* a column's name; amounts go downward, and text and moments upward */
    const char *weight; /* the column that `min` and `keep_heaviest` go by */
    const pattern *name;
    int64_t min;
    size_t limit;
    bool by_magnitude;       /* a change ranks by its size, whether up or down */
    bool keep_heaviest;      /* past the limit, keep the heaviest rows rather than the first */
    bool needs_no_count;     /* where counting the rest is slow, "there are more" will do */
    bool discounts_recorder; /* a ROLE_DURATION ranks and weighs as row_own_length() */
    bool spares_idle;        /* see table/idle_row.h */
} row_choice;

/* What a summary says of the rows that it dropped from a table. All zero if it dropped none. */
typedef struct {
    uint64_t count;
    uint64_t first_kept;    /* by each amount, it kept this many of the first rows */
    bool spares_named_rows; /* it kept all that pass the query's --name */

    /* The most that a dropped row has in each column. NULL in a sum of such tables, where even the
     * rows that are there may lack a part. */
    const cell *largest;
} dropped_rows;

/* Takes rows in the place of a table: a writer of a row format, or a table of SQLite's. */
typedef struct row_sink row_sink;
struct row_sink {
    /* The row lasts for the call. False means that no more are wanted. */
    bool (*add)(row_sink *sink, const cell *row);

    /* Called before the first row; or NULL. A file that failed may be read again, and its rows then
     * come once more from the first. */
    void (*begin)(row_sink *sink);

    /* A sink that writes text also offers add() in two halves, so that several threads can do the
     * first. Otherwise these are NULL. */
    void (*add_line)(const row_sink *sink, const cell *row, buffer *lines);
    bool (*write_lines)(row_sink *sink, str lines);

    uint64_t unread_columns; /* a bit for each whose cells may as well be null */
};

typedef struct {
    pool *pool;
    column *columns;
    size_t column_count;
    row_choice choice;
    row_sink *sink;          /* see table_divert(); or NULL */
    uint64_t offered;        /* rows that passed `name` and `min`, kept or not */
    bool omitted_is_unknown; /* more rows were left out than `offered` counts */
    int64_t whole;           /* what the rows' self times are shares of, or 0 */
    dropped_rows dropped;
    string_list mapped_urls;  /* in one file's ranking of functions: those that a source map
                                 applied to, and those that it gave */
    bool rest_may_be_dropped; /* summaries lack some of the rows past the limit */
    bool has_room_for_idle;   /* the limit is one higher than was asked */

    int sort_column, tie_column, weight_column; /* each -1 if there is none */
    bool keys_break_ties;
    VEC(int64_t)
    best_ranks; /* a heap of the ranks of the rows within the limit, the worst on top */
    spool rows;
    buffer encoded;
    cell *cleaned_row; /* for a sink, if any column is a COLUMN_URL */
} table;

/* Copies the columns. `choice` may be NULL. The table has a pool of its own. */
table *table_create(job *j, const column *columns, size_t count, const row_choice *choice);

/* Accepts NULL. */
void table_destroy(table *t);

/* Has the table destroyed with `owner`. Returns it; or NULL on failure, or if it was NULL. */
table *table_give(table *t, pool *owner);

/* For a name that comes from a user or a file; code asks for a role or uses an enum. -1 if there is
 * none. */
int table_column(const table *t, const char *name);

/* Copies one cell for each column. False on failure, and if a sink wants no more. */
bool table_add(table *t, const cell *row);

/* From here on the table stays empty, and the rows that pass `name` and `min` go to the sink as
 * they are added. They are neither sorted nor limited. */
bool table_divert(table *t, row_sink *sink);

/* Gives the sink the rows that the table has, until it wants no more. */
void table_pour(table *t, row_sink *sink);

/* False if nobody will look at that column, so that an analysis can spare the work. */
static inline bool table_column_is_read(const table *t, size_t index)
{
    return !t->sink || !(t->sink->unread_columns >> index & 1);
}

/* Whether the row passes `name` and `min`. */
bool table_admits(table *t, const cell *row);

/* Drops all but the first `count` columns, once every row has been added. */
static inline void table_keep_columns(table *t, size_t count)
{
    t->column_count = min_size(t->column_count, count);
}

/* The same for the last columns, as far as their roles are only for text. Accepts NULL. */
void table_drop_text_only_columns(table *t);

/* Whether a row of that weight could still be kept. If not, count it with table_skip(). */
bool table_wants(const table *t, int64_t weight);

static inline void table_skip(table *t, uint64_t rows)
{
    t->offered += rows;
}

static inline uint64_t table_row_count(const table *t)
{
    return t->choice.limit && t->offered > t->choice.limit ? t->choice.limit : t->offered;
}

static inline uint64_t table_omitted(const table *t)
{
    return t->offered - table_row_count(t);
}

/* Appends what identifies the row: its key columns, as bytes that sort as they do. */
bool table_add_key(const table *t, const cell *row, buffer *out);

/* A row as bytes, and back. The texts then point into those bytes, and end in NUL. */
bool table_encode_row(const table *t, const cell *row, buffer *out);
void table_decode_row(const table *t, const char *from, cell *row);

typedef struct {
    table *table;
    spool_cursor records;
    cell *row;
    uint64_t rows_left, ties_left;
} table_cursor;

/* On failure the cursor is empty. Its memory belongs to the table until it is closed. */
table_cursor table_open(table *t);
void table_close(table_cursor *c);

/* The same for at most the first `most` rows, or with 0 for all. */
table_cursor table_open_first(table *t, uint64_t most);

/* The row lasts until the next call, and its texts end in NUL. At the end this closes the cursor
 * and returns NULL. */
const cell *table_next(table_cursor *c);

/* The column with that role, or -1 if there is none. */
int role_column(const table *t, column_role role);

/* Null if the table has no column with that role. */
cell role_cell(const table *t, const cell *row, column_role role);

static inline int64_t role_number(const table *t, const cell *row, column_role role)
{
    return role_cell(t, row, role).number;
}

/* A row's duration, less the recorder's start-up in it. */
int64_t row_own_length(const table *t, const cell *row);

/* Empty for null. */
static inline str role_text(const table *t, const cell *row, column_role role)
{
    return text_of(role_cell(t, row, role));
}

/* From the columns with the roles of name, URL, line and column. */
call_frame table_frame(const table *t, const cell *row);

/* A copy in the table's pool of the first row, or a row of nulls; NULL only on failure. */
const cell *table_first_row(table *t);

/* A copy of a row, with its texts. */
cell *table_copy_row(pool *p, const table *t, const cell *row);

#endif
