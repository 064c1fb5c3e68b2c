#include "render/grid.h"

#include "render/cells.h"
#include "table/frame_kind.h"
#include "table/idle_row.h"

enum { MOST_INDENT = 14 };

/* Columns stand in this order. Texts come late, since they are the ones that vary in length. */
typedef enum {
    PLACE_FIRST,
    PLACE_NUMBERS,
    PLACE_TEXTS,
    PLACE_LONG_TEXTS,
    PLACE_PATH,
    PLACES
} place;

static place place_of(const column *c)
{
    switch (c->role) {
    case ROLE_ID:
    case ROLE_VERDICT:
        return PLACE_FIRST;
    case ROLE_PID:
    case ROLE_TID:
    case ROLE_PHASE:
        return PLACE_NUMBERS;
    case ROLE_PATH:
        return PLACE_PATH;
    case ROLE_SPARKLINE:
        return PLACE_NUMBERS;
    default:
        if (!column_holds_text(c))
            return PLACE_NUMBERS;
        return c->type == COLUMN_TEXT ? PLACE_TEXTS : PLACE_LONG_TEXTS;
    }
}

/* The rows of a ranking by line name functions, and those of a ranking by size name events. */
static str title_of_names(const char *subject)
{
    if (strcmp(subject, "line") == 0)
        return STR("function");
    return strcmp(subject, "size") == 0 ? STR("event") : str_of(subject);
}

static bool has_source(const table *t)
{
    return role_column(t, ROLE_URL) >= 0 && role_column(t, ROLE_LINE) >= 0;
}

/* Other names may be those of marks, timings, threads or files, which selectors take. The id of a
 * span holds its name; that of a raw event does not. */
static bool may_be_cut(const table *t, const column *c)
{
    if (c->role == ROLE_NAME)
        return has_source(t) || (role_column(t, ROLE_ID) >= 0 && role_column(t, ROLE_PHASE) < 0);
    if (c->role == ROLE_URL)
        return !has_source(t);
    return c->role == ROLE_FUNCTION || c->role == ROLE_TRIGGER || c->type == COLUMN_STACK ||
           c->type == COLUMN_JSON || c->type == COLUMN_URL;
}

static bool add_column(grid *g, pool *p, size_t index, const char *subject)
{
    const table *t = g->table;
    const column *own = &t->columns[index];
    const bool is_tree = role_column(t, ROLE_DEPTH) >= 0;
    grid_column shown = {.title = column_title(own),
                         .index = index,
                         .is_number = place_of(own) == PLACE_NUMBERS,
                         .may_be_cut = may_be_cut(t, own),
                         .keep_end = own->type == COLUMN_STACK || own->role == ROLE_PATH};
    if (own->role == ROLE_URL && has_source(t)) {
        shown.title = STR("source");
        shown.content = SHOW_SOURCE;
        shown.keep_end = true;
    } else if (own->role == ROLE_NAME) {
        shown.title = subject ? title_of_names(subject) : shown.title;
        shown.content = is_tree ? SHOW_INDENTED : SHOW_VALUE;
        shown.keep_end = subject && strcmp(subject, "file") == 0;
    } else if (own->role == ROLE_FUNCTION_TIME) {
        shown.title = STR("in function");
    }
    const grid_column share = {STR("share"), index, SHOW_SHARE, .is_number = true};
    const bool has_share = t->whole > 0 && own->role == (is_tree ? ROLE_TOTAL : ROLE_SELF);
    return VEC_PUSH(p, g->columns, shown) && (!has_share || VEC_PUSH(p, g->columns, share));
}

/* Whether another column, or the heading, already says what this one has. */
static bool is_implied(const table *t, const column *c, const result *r)
{
    return c->role == ROLE_DEPTH || c->role == ROLE_LINE || c->role == ROLE_COLUMN ||
           c->role == ROLE_CALLER || c->role == ROLE_KEYS ||
           (c->role == ROLE_KIND && has_source(t)) ||
           (c->role == ROLE_PATH && table_row_count(r->inputs) == 1);
}

static bool is_chosen(const grid_choice *choice, const column *c, size_t index)
{
    return (!choice->roles && !choice->columns) || (choice->roles & GRID_BIT(c->role)) ||
           (index < GRID_BITS && (choice->columns & GRID_BIT(index)));
}

static bool is_event_row(const table *t, const cell *row)
{
    return kind_is_event(role_cell(t, row, ROLE_KIND));
}

/* The recorder starts once, so most lists would have a column of zeros for it. */
static bool says_something(const column *c, cell value)
{
    return column_holds_text(c)       ? value.text.len > 0
           : c->role == ROLE_RECORDER ? value.number > 0
                                      : value.number != UNKNOWN;
}

/* Notes which columns have anything in them, and adds up the idle time of a ranking of samples. */
static void survey_rows(grid *g, bool *filled)
{
    table *t = g->table;
    g->ranks_samples = table_ranks_samples(t);
    const int source = has_source(t) ? role_column(t, ROLE_URL) : -1;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        for (size_t i = 0; i < t->column_count; i++)
            filled[i] |= says_something(&t->columns[i], row[i]);
        if (source >= 0 && !filled[source])
            filled[source] = is_event_row(t, row) || role_text(t, row, ROLE_CALLER).len;
        if (g->ranks_samples && row_is_idle(t, row))
            g->idle = sum_known(g->idle, role_number(t, row, ROLE_SELF));
    }
}

bool grid_init(grid *g, pool *p, table *t, const result *r, grid_choice choice)
{
    *g = (grid){.table = t, .text.pool = p, .idle = UNKNOWN, .words = &r->words};
    bool *filled = POOL_ARRAY(p, bool, t->column_count);
    if (!filled)
        return false;
    survey_rows(g, filled);
    g->hides_idle = choice.hides_idle || g->idle != UNKNOWN;
    for (place at = PLACE_FIRST; at < PLACES; at++) {
        for (size_t i = 0; i < t->column_count; i++) {
            const column *own = &t->columns[i];
            if (place_of(own) == at && filled[i] && !is_implied(t, own, r) &&
                is_chosen(&choice, own, i) && !add_column(g, p, i, choice.subject))
                return false;
        }
    }
    return true;
}

bool grid_sets_apart(const grid *g, const cell *row)
{
    return g->hides_idle && row_is_idle(g->table, row);
}

bool grid_row_is_unnamed_work(const grid *g, const cell *row)
{
    const str name = role_text(g->table, row, ROLE_NAME);
    return g->ranks_samples && role_column(g->table, ROLE_KIND) >= 0 &&
           (is_event_row(g->table, row) ? g->words->only_wraps(name) : str_is(name, PROGRAM_NAME));
}

static void add_source(grid *g, const cell *row)
{
    const table *t = g->table;
    if (role_text(t, row, ROLE_URL).len)
        add_source_location(&g->text, t, row);
    else if (is_event_row(t, row))
        buffer_add_str(&g->text, str_of(g->words->source_of_events));
    else if (role_text(t, row, ROLE_CALLER).len && buffer_add_str(&g->text, STR("from ")))
        buffer_add_str(&g->text, role_text(t, row, ROLE_CALLER));
}

str grid_text(grid *g, const grid_column *c, const cell *row)
{
    const table *t = g->table;
    const int64_t depth = c->content == SHOW_INDENTED ? role_number(t, row, ROLE_DEPTH) : 0;
    g->text.len = 0;
    /* Past a point, deeper rows say their depth rather than move further. */
    if (depth > MOST_INDENT)
        buffer_printf(&g->text, "%*s+%-3d ", 2 * MOST_INDENT - 4, "", (int)(depth - MOST_INDENT));
    else
        buffer_printf(&g->text, "%*s", 2 * (int)depth, "");
    if (t->columns[c->index].role == ROLE_CHANGE)
        buffer_add_str(&g->text, row[c->index].text);
    else if (c->content == SHOW_SOURCE)
        add_source(g, row);
    else if (c->content != SHOW_SHARE)
        add_readable_cell(&g->text, &t->columns[c->index], row[c->index]);
    else if (!row_is_idle(t, row))
        buffer_add_str(&g->text, str_of(format_percent(row[c->index].number, t->whole).text));
    return buffer_str(&g->text);
}

short_text grid_format_self(const grid *g, int64_t amount)
{
    return unit_of(&g->table->columns[role_column(g->table, ROLE_SELF)])->for_people(amount);
}

void describe_omissions(buffer *out, const grid *g)
{
    const int64_t omitted = (int64_t)table_omitted(g->table);
    if (g->idle != UNKNOWN)
        buffer_printf(out, "(idle) %s, not in the shares%s", grid_format_self(g, g->idle).text,
                      omitted || g->table->omitted_is_unknown ? "; " : "");
    const char *hint =
        g->table->rest_may_be_dropped ? "a summary kept only its heaviest" : "-n 0 shows all";
    if (g->table->omitted_is_unknown)
        buffer_printf(out, "more rows left out (%s)", hint);
    else if (omitted)
        buffer_printf(out, "%s %s row%s left out (%s)", format_count(omitted).text,
                      g->table->choice.keep_heaviest ? "shorter" : "more", omitted == 1 ? "" : "s",
                      hint);
}
