/* The report for TypeScript's --generateTrace. */
#include <inttypes.h>

#include "base/dict.h"
#include "base/utf8.h"
#include "command/report/producers/producer.h"
#include "command/report/producers/source_places.h"
#include "runs/sections.h"

enum { PHASES, FILES, EXPRESSIONS, LIMITS };

/* Characters of an expression: enough to know it again. */
enum { LONGEST_EXCERPT = 32 };

static bool has_name(table *t, int column_index, bool (*is_wanted)(str name))
{
    bool found = false;
    table_cursor c = table_open(t);
    for (const cell *row; !found && (row = table_next(&c));)
        found = is_wanted(text_of(row[column_index]));
    table_close(&c);
    return found;
}

static bool is_native_process(str name)
{
    return str_is(name, "tsgo");
}

static bool is_worker_thread(str name)
{
    return str_starts(name, "checker:") || str_starts(name, "file:");
}

static bool is_typescript_7(const report *r)
{
    table *processes = r->summed[REPORT_PROCESSES].rows;
    return has_name(processes, role_column(processes, ROLE_NAME), is_native_process) ||
           has_name(r->query->result.threads, CHOSEN_NAME, is_worker_thread);
}

/* TypeScript 7 works on many threads. Main waits for them, so its phases are wall time. */
static bool recognises_parallel(const report *r)
{
    return !r->query->options.selectors.threads.count && is_typescript_7(r);
}

static void say(report *r, table *const *rows)
{
    const int64_t hits = (int64_t)table_row_count(rows[LIMITS]);
    buffer_printf(r->words, "%s; ", format_time(rows[PHASES]->whole).text);
    if (hits)
        buffer_printf(r->words, "the checker hit a depth limit %s time%s", format_count(hits).text,
                      plural(hits));
    else
        buffer_add_str(r->words, STR("no depth limit was hit"));
    producer_end_line(r, "Compile");
}

/* Phases and files */

static table *present_phases(report *r, table *const *rows)
{
    static const column columns[] = {{"time_us", COLUMN_TIME, MERGE_FIRST, ROLE_SELF},
                                     {"phase", COLUMN_TEXT, MERGE_FIRST, ROLE_KEY}};
    table *from = rows[PHASES], *out = producer_table(r, columns, COUNT_OF(columns), NULL);
    if (!out)
        return NULL;
    out->whole = from->whole;
    table_cursor c = table_open(from);
    for (const cell *row; (row = table_next(&c));)
        table_add(out, (cell[]){role_cell(from, row, ROLE_SELF), role_cell(from, row, ROLE_NAME)});
    return out;
}

static table *present_files(report *r, table *const *rows)
{
    static const column columns[] = {{"total_us", COLUMN_TIME}, {"file", COLUMN_TEXT}};
    table *from = rows[FILES], *out = producer_table(r, columns, COUNT_OF(columns), NULL);
    if (!out)
        return NULL;
    table_cursor c = table_open(from);
    for (const cell *row; (row = table_next(&c));)
        table_add(out, (cell[]){role_cell(from, row, ROLE_TOTAL), role_cell(from, row, ROLE_NAME)});
    producer_count_omitted(out, from);
    return out;
}

/* Expressions */

/* Takes the last of the keys that a row's name joins. */
static bool take_offset(str *name, int64_t *offset)
{
    const char *gap = str_find_last(*name, " / ");
    if (!gap || !parse_scaled(str_between(gap + strlen(" / "), str_end(*name)), 0, offset))
        return false;
    *name = str_between(name->ptr, gap);
    return *offset >= 0;
}

static void add_excerpt(buffer *out, str code)
{
    str rest = code;
    for (size_t i = 0; i < LONGEST_EXCERPT && rest.len && *rest.ptr != '\n' && *rest.ptr != '\r';
         i++)
        utf8_take(&rest);
    buffer_add_str(out, str_between(code.ptr, rest.ptr));
    buffer_add_str(out, rest.len ? STR("...") : STR(""));
}

/* Says whether the source was found. */
static bool describe_place(source_finder *sources, str name, buffer *place, buffer *excerpt)
{
    str path = name;
    int64_t start, end;
    source_place found;
    excerpt->len = 0;
    if (!take_offset(&path, &end) || !take_offset(&path, &start)) {
        buffer_set(place, name);
        return false;
    }
    buffer_set(place, path);
    if (!sources->folder ||
        !source_find_place(sources, path, (uint64_t)start, (uint64_t)end, &found)) {
        buffer_printf(place, " (offsets %" PRId64 " to %" PRId64 ")", start, end);
        return false;
    }
    buffer_printf(place, ":%" PRIu64 ":%" PRIu64, found.line, found.column);
    add_excerpt(excerpt, found.text);
    return true;
}

static table *present_expressions(report *r, table *const *rows)
{
    static const column columns[] = {{"self_us", COLUMN_TIME},
                                     {"total_us", COLUMN_TIME},
                                     {"code", COLUMN_TEXT},
                                     {"place", COLUMN_TEXT}};
    query *q = r->query;
    table *from = rows[EXPRESSIONS], *out = producer_table(r, columns, COUNT_OF(columns), NULL);
    pool *p = pool_create(&q->job, "source maps");
    source_finder sources = {p, q->options.maps_dir, is_typescript_7(r), .path.pool = p,
                             .text.pool = p};
    buffer place = {.pool = p}, excerpt = {.pool = p};
    bool found_any = false;
    if (!out || !p)
        return NULL;
    table_cursor c = table_open(from);
    for (const cell *row; (row = table_next(&c));) {
        found_any |= describe_place(&sources, role_text(from, row, ROLE_NAME), &place, &excerpt);
        table_add(out, (cell[]){role_cell(from, row, ROLE_SELF), role_cell(from, row, ROLE_TOTAL),
                                excerpt.len ? cell_text(buffer_str(&excerpt)) : NULL_CELL,
                                cell_text(buffer_str(&place))});
    }
    producer_count_omitted(out, from);
    pool_destroy(p);
    if (table_row_count(out) && !found_any) {
        buffer_add_str(r->words,
                       q->options.maps_dir
                           ? STR("none of those of the hot expressions is under --maps")
                           : STR("add --maps DIR, the project's folder, for lines and columns"));
        producer_end_line(r, "Sources");
    }
    return out;
}

/* Depth limits */

typedef struct {
    int64_t count;
    const cell *first;
} limit_hits;

static table *present_limits(report *r, table *const *rows)
{
    static const column columns[] = {{"count", COLUMN_INTEGER},
                                     {"first_us", COLUMN_MOMENT},
                                     {"limit", COLUMN_TEXT},
                                     {"args of the first", COLUMN_JSON}};
    table *from = rows[LIMITS], *out = producer_table(r, columns, COUNT_OF(columns), "count");
    pool *p = pool_create(&r->query->job, "rows");
    const int args = table_column(from, "args");
    dict names = {.pool = p};
    VEC(limit_hits) hits = {0};
    if (!out || !p)
        return NULL;
    table_cursor c = table_open(from);
    for (const cell *row; (row = table_next(&c));) {
        const uint32_t id = dict_add_str(&names, role_text(from, row, ROLE_NAME));
        if (id != NO_ID && VEC_COVER(p, hits, id) && hits.items[id].count++ == 0)
            hits.items[id].first = table_copy_row(p, from, row);
    }
    for (size_t i = 0; i < hits.count && hits.items[i].first; i++) {
        const cell *first = hits.items[i].first;
        table_add(out,
                  (cell[]){cell_number(hits.items[i].count), role_cell(from, first, ROLE_START),
                           role_cell(from, first, ROLE_NAME), first[args]});
    }
    pool_destroy(p);
    return out;
}

#define SECTIONS_WITH_PHASES(flags)                                                                \
    [PHASES] = {"Phases", "top --by category" flags, 7, .present = present_phases},                \
    [FILES] = {"Slowest to check", "top " CHECKED_FILES_FLAGS " --sort total", 8,                  \
               .present = present_files},                                                          \
    [EXPRESSIONS] = {"Hot expressions", "top --where cat=check --by arg:path,arg:pos,arg:end", 8,  \
                     .present = present_expressions},                                              \
    [LIMITS] = {"Depth limits", "list events --where 'name=*_DepthLimit'", 4,                      \
                .needs_all_rows = true, .present = present_limits}

static const producer_section sections[] = {SECTIONS_WITH_PHASES("")};
static const producer_section parallel_sections[] = {SECTIONS_WITH_PHASES(" -t Main")};

const producer tsc_producer = {PRODUCER_TSC, SECTIONS(sections), say};
const producer parallel_tsc_producer = {PRODUCER_TSC, recognises_parallel,
                                        SECTIONS(parallel_sections), say};
