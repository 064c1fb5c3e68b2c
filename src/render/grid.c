#include "render/grid.h"

#include "base/url.h"
#include "render/cells.h"

enum { MOST_INDENT = 14 };

static bool is_named(const column *c, const char *name)
{
    return strcmp(c->name, name) == 0;
}

static bool is_listed(const char *list, const char *name)
{
    for (str rest = str_of(list); rest.len;)
        if (str_is(str_split(&rest, ' '), name))
            return true;
    return false;
}

/* Lower stands further left. Names come last, since they are the ones that vary in length. */
static int place_of(const column *c)
{
    if (is_listed("id verdict", c->name))
        return 0;
    if (!column_holds_text(c) || is_listed("pid tid ph", c->name))
        return 1;
    return is_named(c, "path") ? 4 : c->type == COLUMN_TEXT ? 2 : 3;
}

static str title_of(const column *c, const char *subject)
{
    if (is_named(c, "name") && subject)
        return str_of(strcmp(subject, "line") == 0   ? "function"
                      : strcmp(subject, "size") == 0 ? "event"
                                                     : subject);
    return is_named(c, "function_us") ? STR("in function") : column_title(c);
}

static bool add_column(grid *g, pool *p, size_t index, const char *subject)
{
    const table *t = g->table;
    const column *own = &t->columns[index];
    const bool is_tree = table_column(t, "depth") >= 0, is_name = is_named(own, "name");
    const bool is_source = own->type == COLUMN_URL && table_column(t, "line") >= 0;
    const grid_column shown = {
        .title = is_source ? STR("source") : title_of(own, subject),
        .index = index,
        .content = is_source            ? SHOW_SOURCE
                   : is_name && is_tree ? SHOW_INDENTED
                                        : SHOW_VALUE,
        .is_number = place_of(own) == 1,
        .keep_end = own->type == COLUMN_STACK || is_source || is_named(own, "path") ||
                    (is_name && subject && strcmp(subject, "file") == 0),
    };
    const bool has_share = t->whole > 0 && is_named(own, is_tree ? "total_us" : "self_us");
    return VEC_PUSH(p, g->columns, shown) &&
           (!has_share || VEC_PUSH(p, g->columns,
                                   (grid_column){STR("share"), index, SHOW_SHARE, true, false, 0}));
}

bool grid_init(grid *g, pool *p, table *t, const result *r, const char *subject, const char *only)
{
    *g = (grid){.table = t, .text.pool = p, .idle = UNKNOWN};
    bool *filled = POOL_ARRAY(p, bool, t->column_count);
    const bool ranks_samples = table_column(t, "self_us") >= 0 && table_column(t, "count") < 0;
    table_cursor c = table_open(t);
    for (const cell *row; filled && (row = table_next(&c));) {
        for (size_t i = 0; i < t->column_count; i++)
            filled[i] |=
                column_holds_text(&t->columns[i]) ? row[i].text.len > 0 : row[i].number != UNKNOWN;
        if (ranks_samples && table_number(t, row, "depth") == UNKNOWN &&
            str_is(table_text(t, row, "name"), IDLE_NAME))
            g->idle = sum_known(g->idle, table_number(t, row, "self_us"));
    }
    table_close(&c);
    for (int place = 0; filled && place <= 4; place++) {
        for (size_t i = 0; i < t->column_count; i++) {
            const column *own = &t->columns[i];
            const bool implied = is_listed("depth line column", own->name) ||
                                 (is_named(own, "path") && table_row_count(r->inputs) == 1);
            if (place_of(own) == place && filled[i] && !implied &&
                (!only || is_listed(only, own->name) || strchr(own->name, '(')) &&
                !add_column(g, p, i, subject))
                return false;
        }
    }
    return filled != NULL;
}

bool grid_sets_apart(const grid *g, const cell *row)
{
    return g->idle != UNKNOWN && str_is(table_text(g->table, row, "name"), IDLE_NAME);
}

str grid_text(grid *g, const grid_column *c, const cell *row)
{
    const table *t = g->table;
    const int64_t depth = c->content == SHOW_INDENTED ? table_number(t, row, "depth") : 0;
    g->text.len = 0;
    /* Past a point, deeper rows say their depth rather than move further. */
    if (depth > MOST_INDENT)
        buffer_printf(&g->text, "%*s+%-3d ", 2 * MOST_INDENT - 4, "", (int)(depth - MOST_INDENT));
    else
        buffer_printf(&g->text, "%*s", 2 * (int)depth, "");
    if (c->content == SHOW_VALUE && is_named(&t->columns[c->index], "change"))
        buffer_add_str(&g->text, row[c->index].text);
    else if (c->content == SHOW_SOURCE)
        add_source_location(&g->text, t, row);
    else if (c->content != SHOW_SHARE)
        add_readable_cell(&g->text, &t->columns[c->index], row[c->index]);
    else if (!str_is(table_text(t, row, "name"), IDLE_NAME))
        buffer_add_str(&g->text, str_of(format_percent(row[c->index].number, t->whole).text));
    return buffer_str(&g->text);
}

static void add_amount(buffer *out, int64_t count, const char *noun)
{
    if (count > 0)
        buffer_printf(out, ", %s %s%s", format_count(count).text, noun, count == 1 ? "" : "s");
}

void describe_inputs(buffer *out, const result *r)
{
    table *t = r->inputs;
    int64_t events = 0, samples = 0, duration = 0;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));) {
        events = sum_known(events, table_number(t, row, "events"));
        samples = sum_known(samples, table_number(t, row, "samples"));
        duration = sum_known(duration, table_number(t, row, "duration_us"));
    }
    const cell *first = table_first_row(t);
    const str format = table_text(t, first, "format"), producer = table_text(t, first, "producer");
    if (table_row_count(t) > 1)
        buffer_printf(out, "%s files   %s in all", format_count((int64_t)table_row_count(t)).text,
                      format_time(duration).text);
    else
        buffer_printf(out, "%s   %s%s%s, %s", table_text(t, first, "path").ptr, producer.ptr,
                      producer.len ? " " : "",
                      str_is(format, "cpuprofile") ? "CPU profile"
                      : str_is(format, "hermes")   ? "Hermes profile"
                                                   : "trace",
                      format_time(duration).text);
    add_amount(out, events, "event");
    add_amount(out, samples, "sample");
}

void describe_threads(buffer *out, const result *r)
{
    table *t = r->threads;
    const uint64_t count = table_row_count(t);
    const cell *first = table_first_row(t);
    const str name = table_text(t, first, "name"), url = table_text(t, first, "url");
    bool alike = count > 0;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));)
        alike &= str_equal(table_text(t, row, "name"), name);
    const bool made_up = name.len && str_is(table_text(t, first, "pid"), "0") &&
                         str_is(table_text(t, first, "tid"), "0");
    if (count == 1 && made_up)
        buffer_add_str(out, name);
    else if (count == 1)
        buffer_printf(out, "%s%s%s:%s%s%.*s", name.ptr, name.len ? " " : "",
                      table_text(t, first, "pid").ptr, table_text(t, first, "tid").ptr,
                      url.len ? ", " : "", STR_ARG(url_without_query(url)));
    else if (alike && name.len)
        buffer_printf(out, "%s named %s", format_count((int64_t)count).text, name.ptr);
    else
        buffer_printf(out, "%s%s threads", r->unchosen_threads || count == 0 ? "" : "all ",
                      format_count((int64_t)count).text);
}

void describe_omissions(buffer *out, const grid *g)
{
    const int64_t omitted = (int64_t)table_omitted(g->table);
    if (g->idle != UNKNOWN)
        buffer_printf(out, "(idle) %s, not in the shares%s", format_time(g->idle).text,
                      omitted ? "; " : "");
    if (g->table->omitted_is_unknown)
        buffer_add_str(out, STR("more rows left out (-n 0 shows all)"));
    else if (omitted)
        buffer_printf(out, "%s %s row%s left out (-n 0 shows all)", format_count(omitted).text,
                      g->table->choice.keep_heaviest ? "shorter" : "more", omitted == 1 ? "" : "s");
}

void describe_no_rows(buffer *out, const result *r)
{
    const row_choice *choice = &r->rows->choice;
    buffer_printf(out, "Nothing found%s.",
                  choice->name || choice->min ? " that passes --name and --min" : "");
    if (r->nothing_found)
        buffer_printf(out, " To have these rows, a recording needs %s.", r->nothing_found);
}
