#include "command/report/html_sections.h"

#include "analysis/build/steps.h"
#include "analysis/registry.h"
#include "analysis/row_frames.h"
#include "command/report/html_maker.h"
#include "command/report/producers/producer_report.h"
#include "render/html_grid.h"

/* A row as people see it. A section may have renamed the rows of its question, or merged them. */
typedef struct {
    uint32_t link;
    str name, asked_name; /* the second is that of the question's row at the same place, or empty */
    int64_t slices;
} shown_row;

typedef struct {
    shown_row rows[STATIC_ROWS];
    size_t count, next;
} section_links;

static int64_t total_of(const table *t, const cell *row)
{
    const int total = table_column(t, "total_us");
    return total < 0 ? UNKNOWN : row[total].number;
}

static str kept_name(draft *d, const table *t, const cell *row)
{
    const char *copy = pool_copy(d->pool, role_text(t, row, ROLE_NAME));
    return copy ? (str){copy, role_text(t, row, ROLE_NAME).len} : STR("");
}

static void read_rows(draft *d, section_links *all, table *shown, const summed_question *asked,
                      bool has_clock)
{
    const bool of_spans = asked->used.analysis == &top_spans,
               of_steps = asked->used.analysis == &list_steps;
    table_cursor c = table_open_first(shown, STATIC_ROWS), beside = table_open(asked->rows);
    for (const cell *row; (row = table_next(&c));) {
        const cell *other = table_next(&beside);
        shown_row *own = &all->rows[all->count++];
        html_link link = NO_LINK;
        own->name = kept_name(d, shown, row);
        link.total = total_of(shown, row);
        if (other && (link.total == UNKNOWN || link.total == total_of(asked->rows, other))) {
            own->asked_name = kept_name(d, asked->rows, other);
            link.total = total_of(asked->rows, other);
        }
        link.self = role_number(shown, row, ROLE_SELF);
        if (has_clock || of_steps) {
            link.start = role_number(shown, row, ROLE_START);
            link.dur = role_number(shown, row, ROLE_DURATION);
        }
        if (of_spans)
            link.span_name = label_of(&(buffer){.pool = d->pool}, own->name).text;
        if (of_steps)
            link.total = link.dur;
        own->link = html_link_add(&d->links, link);
        if (of_steps)
            html_link_add_frame(&d->links, own->link, (call_frame){own->name, STR("")});
    }
    table_close(&beside);
}

/* A row may show a name without its parameters. */
static bool is_named(str shown, str name)
{
    return shown.len && str_equal(shown, str_first(name, shown.len)) &&
           (name.len == shown.len || name.ptr[shown.len] == '(');
}

static void add_frames(draft *d, section_links *all, table *frames, bool has_clock)
{
    table_cursor c = table_open(frames);
    for (const cell *row; (row = table_next(&c));) {
        const str name = text_of(row[ROW_FRAMES_ROW]);
        for (shown_row *own = all->rows; own < all->rows + all->count; own++) {
            if (!(own->asked_name.len ? str_equal(own->asked_name, name)
                                      : is_named(own->name, name)))
                continue;
            html_link_add_frame(&d->links, own->link, table_frame(frames, row));
            own->slices += row[ROW_FRAMES_COUNT].number;
            html_link *link = &d->links.all.items[own->link];
            link->start = has_clock && own->slices == 1 ? row[ROW_FRAMES_START].number : UNKNOWN;
            link->dur = has_clock && own->slices == 1 ? row[ROW_FRAMES_DUR].number : UNKNOWN;
        }
    }
}

/* Rows of equal totals need not have kept their order, so a name that the question has too wins. */
static void prefer_own_names(section_links *all, table *frames)
{
    table_cursor c = table_open(frames);
    for (const cell *row; (row = table_next(&c));)
        for (shown_row *own = all->rows; own < all->rows + all->count; own++)
            if (is_named(own->name, text_of(row[ROW_FRAMES_ROW])))
                own->asked_name = STR("");
}

static uint32_t next_link(draft *d, const table *t, const cell *row, void *state)
{
    (void)d, (void)t, (void)row;
    section_links *all = state;
    return all->next < all->count ? all->rows[all->next++].link : NO_ID;
}

static bool shows_self(const grid *g)
{
    bool shows = false;
    for (size_t i = 0; i < g->columns.count; i++)
        shows |= g->table->columns[g->columns.items[i].index].role == ROLE_SELF;
    return shows;
}

static void put_section(draft *d, const report *r, const shown_section *s)
{
    const html_panels *panels = r->query->state;
    const section_questions *asked =
        &panels->sections[s->section - r->of_producer->producer->sections];
    section_links links = {0};
    grid g;
    read_rows(d, &links, s->rows, asked->own, r->single_file);
    if (!grid_init(&g, d->pool, s->rows, d->result, (grid_choice){.columns = s->section->columns}))
        return;
    for (size_t i = 0; i < links.count && !shows_self(&g); i++)
        if (links.rows[i].link != NO_ID)
            d->links.all.items[links.rows[i].link].self = UNKNOWN;
    if (asked->frames && !job_failed(pool_job(d->pool))) {
        prefer_own_names(&links, asked->frames->rows);
        add_frames(d, &links, asked->frames->rows, r->single_file);
    }
    put_section_start(d, s->section->title, s->rows, s->command);
    put_short_grid(d, &g, &(row_linker){next_link, &links});
    put(&d->out, "</section>\n");
}

void put_html_sections(draft *d, const report *r, size_t from, size_t to)
{
    to = r->of_producer ? min_size(to, r->of_producer->shown.count) : 0;
    if (from >= to)
        return;
    put(&d->out, "<div class=\"lists sections\">\n");
    for (size_t i = from; i < to; i++)
        put_section(d, r, &r->of_producer->shown.items[i]);
    put(&d->out, "</div>\n");
}
