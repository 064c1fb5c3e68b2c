/* The report for clang's -ftime-trace, of one file or of a build folder. */
#include "base/dict.h"
#include "command/report/producers/producer.h"
#include "names/mangled_names.h"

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

static bool recognises(const report *r)
{
    return report_is_all_from(r, "clang");
}

static void say(report *r, table *const *rows)
{
    int64_t front = 0, back = 0;
    table_cursor c = table_open(rows[FILES]);
    for (const cell *row; (row = table_next(&c));) {
        front = sum_known(front, row[FRONT_END].number);
        back = sum_known(back, row[BACK_END].number);
    }
    const int64_t busy = max64(report_metric(r, STAT_BUSY), 0);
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
    table *out = r->single_file ? NULL : producer_table(r, columns, COUNT_OF(columns), "total_us");
    if (!out)
        return NULL;
    table_cursor c = table_open(rows[FILES]);
    for (const cell *row; (row = table_next(&c));)
        if (row[STAT_BUSY].number > 0)
            table_add(out, (cell[]){row[STAT_BUSY], row[FRONT_END], row[BACK_END], row[STAT_PATH]});
    return out;
}

/* Headers */

/* A chain of includes is known by its ends: the header that the source names, which is the one that
 * its author can drop, and the header that includes this one. */
typedef struct {
    pool *pool;
    dict headers;
    dict chains; /* tagged with their header */
    VEC(int64_t) times;
    VEC(uint32_t) heaviest; /* by header: 1 + a chain, or 0 */
} chain_finder;

static str file_name_of(str path)
{
    size_t start = path.len;
    while (start && path.ptr[start - 1] != '/' && path.ptr[start - 1] != '\\')
        start--;
    return str_from(path, start);
}

static void add_chain(chain_finder *f, uint32_t header, str ends, int64_t time)
{
    const uint32_t id = dict_add(&f->chains, (dict_key){.a = ends, .tag = header});
    if (id == NO_ID || !VEC_COVER(f->pool, f->times, id))
        return;
    f->times.items[id] = sum_capped(f->times.items[id], time);
    uint32_t *best = &f->heaviest.items[header];
    if (!*best || f->times.items[id] > f->times.items[*best - 1])
        *best = id + 1;
}

static void find_chains(chain_finder *f, table *tree)
{
    VEC(buffer) open = {0};
    buffer ends = {.pool = f->pool};
    table_cursor c = table_open(tree);
    for (const cell *row; (row = table_next(&c));) {
        const size_t depth = (size_t)role_number(tree, row, ROLE_DEPTH);
        const str path = role_text(tree, row, ROLE_NAME);
        if (!VEC_COVER(f->pool, open, depth))
            break;
        open.items[depth].pool = f->pool;
        buffer_set(&open.items[depth], file_name_of(path));
        const uint32_t header = dict_find(&f->headers, (dict_key){.a = path});
        if (header == NO_ID)
            continue;
        buffer_set(&ends, depth ? buffer_str(&open.items[0]) : STR("(the source)"));
        if (depth > 1 && buffer_add_str(&ends, depth > 2 ? STR(" > ... > ") : STR(" > ")))
            buffer_add_str(&ends, buffer_str(&open.items[depth - 1]));
        add_chain(f, header, buffer_str(&ends), role_number(tree, row, ROLE_TOTAL));
    }
    table_close(&c);
}

static table *present_headers(report *r, table *const *rows)
{
    static const column columns[] = {
        TOTAL_COLUMN, COUNT_COLUMN, {"costliest chain", COLUMN_TEXT}, NAME_COLUMN("header")};
    table *headers = rows[HEADERS], *out = producer_table(r, columns, COUNT_OF(columns), NULL);
    pool *p = pool_create(&r->query->job, "rows");
    chain_finder f = {p, .headers.pool = p, .chains.pool = p};
    if (!out || !p || !VEC_COVER(p, f.heaviest, table_row_count(headers)))
        return NULL;
    table_cursor c = table_open(headers);
    for (const cell *row; (row = table_next(&c));)
        dict_add_str(&f.headers, role_text(headers, row, ROLE_NAME));
    find_chains(&f, rows[INCLUDE_TREE]);
    c = table_open(headers);
    for (const cell *row; (row = table_next(&c));) {
        const cell path = role_cell(headers, row, ROLE_NAME);
        const uint32_t id = dict_find(&f.headers, (dict_key){.a = text_of(path)});
        const uint32_t best = id == NO_ID ? 0 : f.heaviest.items[id];
        table_add(out,
                  (cell[]){role_cell(headers, row, ROLE_TOTAL), role_cell(headers, row, ROLE_COUNT),
                           best ? cell_text(dict_str(&f.chains, best - 1)) : NULL_CELL, path});
    }
    producer_count_omitted(out, headers);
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
                 .present = present_headers},
    [INCLUDE_TREE] = {NULL, "tree --where name=Source --by arg:detail", .needs_all_rows = true},
    [TEMPLATES] = {"Templates", "top --where 'name=Instantiate*' --by arg:detail --sort total", 5,
                   .present = present_templates, .names_may_be_cut = true},
    [TEMPLATE_SETS] = {"Template sets",
                       "top --where 'name=Instantiate*' --by arg:detail --fold --sort total", 6,
                       .present = present_sets, .names_may_be_cut = true},
    [FUNCTIONS] = {"Code generation", "top --where name=OptFunction --by arg:detail --sort total",
                   5, .present = present_functions, .names_may_be_cut = true},
};

const producer clang_producer = {recognises, SECTIONS(sections), say};
