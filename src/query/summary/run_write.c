#include <inttypes.h>

#include "analysis/occurrences.h"
#include "query/summary/run.h"
#include "query/summary/summary.h"
#include "render/cells.h"
#include "json/string.h"

/* More lengths than this would outweigh all else that a summary keeps about a file. */
enum { MOST_OCCURRENCES = 10000 };

typedef struct {
    buffer *out;
    pool *pool;
    dict urls; /* most functions share a few long ones */
} run_writer;

static void add(buffer *out, const char *text)
{
    buffer_add_str(out, str_of(text));
}

/* Puts a comma before any item but the first of its array. */
static void start_item(buffer *out)
{
    if (!str_ends(buffer_str(out), "["))
        add(out, ",");
}

/* The run has the path once for all its rows. */
static bool is_saved(const column *c)
{
    return strcmp(c->name, "path") != 0;
}

static void add_row(run_writer *w, const table *t, const cell *row)
{
    start_item(w->out);
    add(w->out, "[");
    for (size_t i = 0; i < t->column_count; i++) {
        if (!is_saved(&t->columns[i]))
            continue;
        start_item(w->out);
        if (t->columns[i].type == COLUMN_URL && row[i].text.ptr)
            buffer_printf(w->out, "%" PRIu32, dict_add_str(&w->urls, row[i].text));
        else
            add_json_cell(w->out, &t->columns[i], row[i]);
    }
    add(w->out, "]");
}

static void add_table_members(run_writer *w, table *t)
{
    add(w->out, "\"columns\":[");
    for (const column *c = t->columns; c < t->columns + t->column_count; c++) {
        if (is_saved(c)) {
            start_item(w->out);
            json_add_string(w->out, str_of(c->name));
        }
    }
    add(w->out, "],\"rows\":[");
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));)
        add_row(w, t, row);
    add(w->out, "]");
}

static void add_table(run_writer *w, const char *member, table *t)
{
    buffer_printf(w->out, ",\"%s\":{", member);
    add_table_members(w, t);
    add(w->out, "}");
}

/* Leaves in `row` its sums less those of `later`, which may be NULL. False if nothing is left. */
static bool subtract(const table *t, cell *row, const cell *later)
{
    bool differs = false;
    for (size_t i = 0; i < t->column_count; i++) {
        if (t->columns[i].merge == MERGE_MAX)
            row[i] = NULL_CELL;
        if (t->columns[i].merge != MERGE_SUM || cell_is_null(row[i]))
            continue;
        if (later && !cell_is_null(later[i]))
            row[i].number -= later[i].number;
        differs |= row[i].number != 0;
    }
    return differs;
}

static void add_rows_before_zero(run_writer *w, table *all, table *from_zero)
{
    dict keys = {.pool = w->pool};
    buffer key = {.pool = w->pool};
    VEC(const cell *) later = {0};
    table_cursor c = table_open(from_zero);
    for (const cell *row; (row = table_next(&c)); key.len = 0)
        if (!table_add_key(from_zero, row, &key) ||
            dict_add_str(&keys, buffer_str(&key)) == NO_ID ||
            !VEC_PUSH(w->pool, later, table_copy_row(w->pool, from_zero, row)))
            return;
    add(w->out, ",\"before_zero\":[");
    c = table_open(all);
    for (const cell *row; (row = table_next(&c)) && table_add_key(all, row, &key); key.len = 0) {
        const uint32_t id = dict_find(&keys, (dict_key){.a = buffer_str(&key)});
        cell *early = table_copy_row(w->pool, all, row);
        if (early && subtract(all, early, id < later.count ? later.items[id] : NULL))
            add_row(w, all, early);
        pool_free(w->pool, early);
    }
    add(w->out, "]");
}

static bool repeats_from_zero(const question *later, const question *earlier)
{
    return later->analysis->from_zero && !earlier->analysis->from_zero &&
           later->range == earlier->range && later->analysis->name == earlier->analysis->name;
}

static void add_answer(run_writer *w, const plan *asked, const file_answers *answered, size_t index)
{
    const question *own = &asked->questions[index];
    table *rows = answered->answers[index];
    const char *name = summary_command(w->pool, own->analysis, asked->arg_path);
    if (!name || (index && repeats_from_zero(own, own - 1)))
        return;
    if (own->only_without_slices && !answered->has_only_spans)
        return;
    if ((own->analysis == &occurrence_lengths || own->analysis == &timing_lengths) &&
        (table_row_count(rows) == 0 || table_row_count(rows) > MOST_OCCURRENCES))
        return;
    start_item(w->out);
    add(w->out, "{\"command\":");
    json_add_string(w->out, str_of(name));
    if (own->range) {
        add(w->out, ",\"range\":");
        json_add_string(w->out, str_of(own->range->text));
    }
    if (rows->whole)
        buffer_printf(w->out, ",\"whole_us\":%s", format_micros(rows->whole).text);
    add(w->out, ",");
    add_table_members(w, rows);
    if (index + 1 < asked->question_count && repeats_from_zero(own + 1, own))
        add_rows_before_zero(w, rows, answered->answers[index + 1]);
    add(w->out, "}");
}

static void add_warning(buffer *out, warning_kind kind, uint64_t count, uint64_t offset, str detail)
{
    const warning_info *info = warning_describe(kind);
    start_item(out);
    buffer_printf(out, "{\"level\":\"%s\",\"code\":\"%s\",\"count\":%" PRIu64,
                  warning_level_name(info->level), info->code, count);
    if (offset != NO_OFFSET)
        buffer_printf(out, ",\"offset\":%" PRIu64, offset);
    if (detail.len) {
        add(out, ",\"detail\":");
        json_add_string(out, detail);
    }
    add(out, "}");
}

/* The path comes first, so that runs sort by it when they are sorted as text. */
static void start_run(buffer *out, str path)
{
    add(out, "{\"path\":");
    json_add_string(out, path);
    add(out, ",\"warnings\":[");
}

bool saved_run_write(buffer *out, const plan *asked, const file_answers *answered)
{
    pool *p = pool_create(pool_job(out->pool), "distinct names");
    run_writer w = {out, p, {.pool = p}};
    if (!p)
        return false;
    start_run(out, str_of(answered->path));
    for (warning_kind kind = 0; kind < WARNING_KINDS; kind++) {
        const char *detail = answered->warning_details ? answered->warning_details[kind] : NULL;
        if (answered->warnings.count[kind])
            add_warning(out, kind, answered->warnings.count[kind],
                        answered->warnings.first_offset[kind], str_of(detail ? detail : ""));
    }
    buffer_printf(out, "],\"has_samples\":%s,\"unchosen_threads\":%" PRIu64,
                  answered->has_samples ? "true" : "false", answered->unchosen_threads);
    if (answered->has_only_spans)
        add(out, ",\"has_only_spans\":true");
    add_table(&w, "input", answered->input);
    add_table(&w, "threads", answered->threads);
    add(out, ",\"answers\":[");
    for (size_t i = 0; i < asked->question_count; i++)
        add_answer(&w, asked, answered, i);
    add(out, "],\"urls\":[");
    for (uint32_t id = 0; id < dict_count(&w.urls); id++) {
        start_item(out);
        json_add_string(out, dict_str(&w.urls, id));
    }
    add(out, "]}");
    pool_destroy(p);
    return !job_failed(pool_job(out->pool));
}

bool saved_failure_write(buffer *out, str path, str cause, uint64_t offset)
{
    start_run(out, path);
    add_warning(out, WARN_FILE_FAILED, 1, offset, cause);
    add(out, "],\"left_out\":true}");
    return !job_failed(pool_job(out->pool));
}
