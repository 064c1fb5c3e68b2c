/* The report for clang's -ftime-trace, of one file or of a build folder. */
#include "base/dict.h"
#include "command/report/producers/producer.h"
#include "names/mangled_names.h"
#include "runs/sections.h"

enum { FILES, HEADERS, INCLUDE_TREE, TEMPLATES, TEMPLATE_SETS, FUNCTIONS };

/* The columns that the -m of FILES add to those of stat. */
enum { FRONT_END = STAT_COLUMNS, BACK_END };

#define TOTAL_COLUMN                                                                               \
    {                                                                                              \
        "total_us", COLUMN_TIME, MERGE_FIRST, ROLE_TOTAL                                           \
    }
#define COUNT_COLUMN                                                                               \
    {                                                                                              \
        "count", COLUMN_INTEGER, MERGE_FIRST, ROLE_COUNT                                           \
    }
#define NAME_COLUMN(title)                                                                         \
    {                                                                                              \
        title, COLUMN_TEXT, MERGE_FIRST, ROLE_NAME                                                 \
    }

static void say(report *r, table *const *rows)
{
    const int64_t busy = producer_sum(rows[FILES], STAT_BUSY),
                  front = producer_sum(rows[FILES], FRONT_END),
                  back = producer_sum(rows[FILES], BACK_END);
    buffer_add_str(r->words, str_of(format_time(busy).text));
    if (front || back)
        buffer_printf(r->words, ": front end %s (%s), back end %s (%s)", format_time(front).text,
                      format_percent(front, busy).text, format_time(back).text,
                      format_percent(back, busy).text);
    producer_end_line(r, "Compile");
}

/* Files */

static table *present_files(report *r, table *const *rows)
{
    static const column columns[] = {TOTAL_COLUMN,
                                     {"front end_us", COLUMN_TIME},
                                     {"back end_us", COLUMN_TIME},
                                     NAME_COLUMN("trace")};
    table *out = table_row_count(rows[FILES]) < 2
                     ? NULL
                     : producer_table(r, columns, COUNT_OF(columns), "total_us");
    if (!out)
        return NULL;
    table_cursor c = table_open(rows[FILES]);
    for (const cell *row; (row = table_next(&c));)
        if (row[STAT_BUSY].number > 0)
            table_add(out, (cell[]){row[STAT_BUSY], row[FRONT_END], row[BACK_END], row[STAT_PATH]});
    return out;
}

/* Headers */

/* For each header, the one among some texts that has the most time. */
typedef struct {
    dict texts; /* tagged with their header */
    VEC(int64_t) times;
    VEC(uint32_t) heaviest; /* by header: 1 + a text, or 0 */
} contest;

/* A chain of includes is known by its ends: the header that the source names, which is the one that
 * its author can drop, and the header that includes this one. */
typedef struct {
    pool *pool;
    dict headers; /* those that some source includes itself */
    contest chains;
    contest includes; /* the paths of those that it includes itself */
} chain_finder;

static str file_name_of(str path)
{
    size_t start = path.len;
    while (start && path.ptr[start - 1] != '/' && path.ptr[start - 1] != '\\')
        start--;
    return str_from(path, start);
}

static void contest_add(contest *c, uint32_t header, str text, int64_t time)
{
    pool *p = c->texts.pool;
    const uint32_t id = dict_add(&c->texts, (dict_key){.a = text, .tag = header});
    if (id == NO_ID || !VEC_COVER(p, c->times, id) || !VEC_COVER(p, c->heaviest, header))
        return;
    c->times.items[id] = sum_capped(c->times.items[id], time);
    uint32_t *best = &c->heaviest.items[header];
    if (!*best || c->times.items[id] > c->times.items[*best - 1])
        *best = id + 1;
}

/* NO_ID if the header has none. */
static uint32_t contest_winner(const contest *c, uint32_t header)
{
    return header < c->heaviest.count ? c->heaviest.items[header] - 1 : NO_ID;
}

/* A unity build includes its sources. */
static bool is_source(str path)
{
    return str_ends(path, ".c") || str_ends(path, ".cc") || str_ends(path, ".cpp") ||
           str_ends(path, ".cxx");
}

/* A header on the way from the source to a row of the tree. */
typedef struct {
    buffer name;
    uint32_t header;     /* among those of the sources, or NO_ID */
    size_t below_source; /* 0 for a source, 1 for a header that one includes, and so on */
} open_file;

typedef VEC(open_file) open_files;

/* NULL on failure. The files around it lie before it. */
static open_file *open_row(pool *p, open_files *open, const table *tree, const cell *row)
{
    const size_t depth = (size_t)role_number(tree, row, ROLE_DEPTH);
    const str path = role_text(tree, row, ROLE_NAME);
    if (!VEC_COVER(p, *open, depth))
        return NULL;
    open_file *own = &open->items[depth];
    own->name.pool = p;
    own->below_source = is_source(path) ? 0 : depth ? own[-1].below_source + 1 : 1;
    return buffer_set(&own->name, file_name_of(path)) ? own : NULL;
}

static void find_headers_of_sources(chain_finder *f, table *tree)
{
    open_files open = {0};
    table_cursor c = table_open(tree);
    for (const cell *row; (row = table_next(&c));) {
        const open_file *own = open_row(f->pool, &open, tree, row);
        if (own && own->below_source == 1)
            dict_add_str(&f->headers, role_text(tree, row, ROLE_NAME));
    }
}

static void find_chains(chain_finder *f, table *tree)
{
    open_files open = {0};
    buffer ends = {.pool = f->pool};
    table_cursor c = table_open(tree);
    for (const cell *row; (row = table_next(&c));) {
        open_file *own = open_row(f->pool, &open, tree, row);
        const str path = role_text(tree, row, ROLE_NAME);
        const int64_t time = role_number(tree, row, ROLE_TOTAL);
        if (!own)
            continue;
        if (own->below_source > 1 && own[-1].header != NO_ID)
            contest_add(&f->includes, own[-1].header, path, time);
        own->header = dict_find(&f->headers, (dict_key){.a = path});
        if (own->header == NO_ID)
            continue;
        const size_t above = own->below_source - 1;
        buffer_set(&ends, above ? buffer_str(&(own - above)->name) : STR("(the source)"));
        if (above > 1 && buffer_add_str(&ends, above > 2 ? STR(" > ... > ") : STR(" > ")))
            buffer_add_str(&ends, buffer_str(&own[-1].name));
        contest_add(&f->chains, own->header, buffer_str(&ends), time);
    }
}

static cell heaviest_include(const contest *includes, uint32_t header, buffer *room)
{
    const uint32_t id = contest_winner(includes, header);
    if (id == NO_ID)
        return NULL_CELL;
    buffer_set(room, file_name_of(dict_str(&includes->texts, id)));
    buffer_printf(room, " (%s)", format_time(includes->times.items[id]).text);
    return cell_text(buffer_str(room));
}

/* The headers beneath those only repeat their time, so they get no rows of their own. */
static table *present_headers(report *r, table *const *rows)
{
    static const column columns[] = {TOTAL_COLUMN,
                                     COUNT_COLUMN,
                                     {"heaviest include", COLUMN_TEXT},
                                     {"costliest chain", COLUMN_TEXT},
                                     NAME_COLUMN("header")};
    table *headers = rows[HEADERS], *out = producer_table(r, columns, COUNT_OF(columns), NULL);
    pool *p = pool_create(&r->query->job, "rows");
    chain_finder f = {p, .headers.pool = p, .chains.texts.pool = p, .includes.texts.pool = p};
    buffer include = {.pool = p};
    if (!out || !p)
        return NULL;
    find_headers_of_sources(&f, rows[INCLUDE_TREE]);
    find_chains(&f, rows[INCLUDE_TREE]);
    table_cursor c = table_open(headers);
    for (const cell *row; (row = table_next(&c));) {
        const cell path = role_cell(headers, row, ROLE_NAME);
        const uint32_t id = dict_find(&f.headers, (dict_key){.a = text_of(path)}),
                       way = contest_winner(&f.chains, id);
        if (way != NO_ID)
            table_add(out, (cell[]){role_cell(headers, row, ROLE_TOTAL),
                                    role_cell(headers, row, ROLE_COUNT),
                                    heaviest_include(&f.includes, id, &include),
                                    cell_text(dict_str(&f.chains.texts, way)), path});
    }
    pool_destroy(p);
    return out;
}

/* Templates and functions */

static table *present_names(report *r, table *from, const char *title, bool are_mangled)
{
    const column columns[] = {TOTAL_COLUMN, COUNT_COLUMN, NAME_COLUMN(title)};
    table *out = producer_table(r, columns, COUNT_OF(columns), NULL);
    buffer plain = {.pool = r->query->pool};
    if (!out)
        return NULL;
    table_cursor c = table_open(from);
    for (const cell *row; (row = table_next(&c));) {
        const str name = role_text(from, row, ROLE_NAME);
        table_add(out, (cell[]){role_cell(from, row, ROLE_TOTAL), role_cell(from, row, ROLE_COUNT),
                                cell_text(are_mangled ? readable_symbol(&plain, name) : name)});
    }
    producer_count_omitted(out, from);
    return out;
}

static table *present_templates(report *r, table *const *rows)
{
    return present_names(r, rows[TEMPLATES], "template", false);
}

static table *present_sets(report *r, table *const *rows)
{
    return present_names(r, rows[TEMPLATE_SETS], "template, with any arguments", false);
}

static table *present_functions(report *r, table *const *rows)
{
    return present_names(r, rows[FUNCTIONS], "function", true);
}

static const producer_section sections[] = {
    [FILES] = {"Files", "stat -m 'total(^Frontend$)' -m 'total(^Backend$)'", 5,
               .needs_all_rows = true, .present = present_files},
    [HEADERS] = {"Headers", "top --where name=Source --by arg:detail --sort total", 8,
                 .present = present_headers, .sifts_rows = true},
    [INCLUDE_TREE] = {NULL, "tree --where name=Source --by arg:detail", .needs_all_rows = true},
    [TEMPLATES] = {"Templates", "top " TEMPLATES_FLAGS " --sort total", 5,
                   .present = present_templates, .names_may_be_cut = true},
    [TEMPLATE_SETS] = {"Template sets", "top " TEMPLATES_FLAGS " --fold --sort total", 6,
                       .present = present_sets, .names_may_be_cut = true},
    [FUNCTIONS] = {"Code generation", "top --where name=OptFunction --by arg:detail --sort total",
                   5, .present = present_functions, .names_may_be_cut = true},
};

const producer clang_producer = {PRODUCER_CLANG, SECTIONS(sections), say};
