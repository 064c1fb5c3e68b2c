#include <inttypes.h>

#include "analysis/samples/stack_depth.h"
#include "combine/sum.h"
#include "query/heap_profiles.h"
#include "render/cells.h"
#include "summary/heaviest_rows.h"
#include "summary/run.h"
#include "summary/summary.h"
#include "table/weights.h"
#include "json/capture.h"
#include "json/string.h"

/* More lengths than this would outweigh all else that a summary keeps about a file. */
enum { MOST_OCCURRENCES = 10000 };

/* A run that is too large keeps FIRST_ROWS by each amount, or a tenth as many until it fits. A
 * table of up to ten times that number stays whole. */
enum { FIRST_ROWS = 1000, SHRINKAGE = 10, ALL_ROWS = 0 };

typedef struct {
    buffer *out;
    pool *pool;
    const plan *asked;
    const file_answers *answered;
    table *const *answers; /* by question, in a fixed order; NULL for one that is not saved */
    size_t first_rows;
    bool is_in_bytes; /* the table that is being written */
    dict urls;        /* most functions share a few long ones */
    size_t url_bytes;
} run_writer;

static bool is_too_large(const run_writer *w)
{
    return w->out->len + w->url_bytes > CAPTURE_MEMBER_MAX;
}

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
    return c->role != ROLE_PATH;
}

static void add_url(run_writer *w, str url)
{
    const size_t known = dict_count(&w->urls);
    const uint32_t id = dict_add_str(&w->urls, url);
    w->url_bytes += id == known ? url.len : 0;
    buffer_printf(w->out, "%" PRIu32, id);
}

static void add_cells(run_writer *w, const table *t, const cell *row)
{
    add(w->out, "[");
    for (size_t i = 0; i < t->column_count; i++) {
        if (!is_saved(&t->columns[i]))
            continue;
        start_item(w->out);
        if (t->columns[i].type == COLUMN_URL && row[i].text.ptr)
            add_url(w, row[i].text);
        else
            add_json_cell(w->out,
                          w->is_in_bytes && column_weighs(t, &t->columns[i])
                              ? &(column){.type = COLUMN_BYTES}
                              : &t->columns[i],
                          row[i]);
    }
    add(w->out, "]");
}

static void add_row(run_writer *w, const table *t, const cell *row)
{
    start_item(w->out);
    add_cells(w, t, row);
}

static void add_table_members(run_writer *w, table *t)
{
    add(w->out, "\"columns\":[");
    for (const column *c = t->columns; c < t->columns + t->column_count; c++) {
        if (is_saved(c)) {
            start_item(w->out);
            const char *name =
                w->is_in_bytes && column_weighs(t, c) ? column_in_bytes(w->pool, *c).name : c->name;
            json_add_string(w->out, str_of(name ? name : ""));
        }
    }
    add(w->out, "],\"rows\":[");
    table_cursor c = table_open(t);
    for (const cell *row; !is_too_large(w) && (row = table_next(&c));)
        add_row(w, t, row);
    table_close(&c);
    add(w->out, "]");
}

static void add_table(run_writer *w, const char *member, table *t)
{
    buffer_printf(w->out, ",\"%s\":{", member);
    add_table_members(w, t);
    add(w->out, "}");
}

/* Leaves in `row` its sums less those of `later`, which may be NULL. False if nothing is left. */
static bool subtract(const table *t, cell *row, const int64_t *later)
{
    bool differs = false;
    for (size_t i = 0; i < t->column_count; i++) {
        if (t->columns[i].merge == MERGE_MAX)
            row[i] = NULL_CELL;
        if (t->columns[i].merge != MERGE_SUM || cell_is_null(row[i]))
            continue;
        if (later)
            row[i].number -= later[i];
        differs |= row[i].number != 0;
    }
    return differs;
}

/* `all` has fitted into the run, so its keys fit into memory. `from_zero` may repeat them. */
static void add_rows_before_zero(run_writer *w, table *all, table *from_zero)
{
    const size_t width = all->column_count;
    pool *p = pool_create(pool_job(w->pool), "distinct names");
    dict keys = {.pool = p};
    buffer key = {.pool = p};
    VEC(int64_t) later = {0}; /* by key, then by column */
    cell *early = POOL_ARRAY(p, cell, width);
    if (!early)
        return;
    table_cursor c = table_open(from_zero);
    for (const cell *row; (row = table_next(&c)) && table_add_key(all, row, &key); key.len = 0) {
        const uint32_t id = dict_add_str(&keys, buffer_str(&key));
        if (id == NO_ID || !VEC_COVER(p, later, id * width + width - 1))
            return;
        for (size_t i = 0; i < width; i++)
            later.items[id * width + i] = sum_known(later.items[id * width + i], row[i].number);
    }
    add(w->out, ",\"before_zero\":[");
    c = table_open(all);
    for (const cell *row; (row = table_next(&c)) && table_add_key(all, row, &key); key.len = 0) {
        const uint32_t id = dict_find(&keys, (dict_key){.a = buffer_str(&key)});
        memcpy(early, row, width * sizeof *row);
        if (subtract(all, early, id == NO_ID ? NULL : &later.items[id * width]))
            add_row(w, all, early);
    }
    add(w->out, "]");
    pool_destroy(p);
}

static void add_dropped(run_writer *w, const heaviest_rows *kept)
{
    const dropped_rows *dropped = &kept->rows->dropped;
    buffer_printf(w->out,
                  ",\"dropped\":{\"count\":%" PRIu64 ",\"first_kept\":%" PRIu64 ",\"largest\":",
                  dropped->count, dropped->first_kept);
    add_cells(w, kept->rows, dropped->largest);
    add(w->out, ",\"spared\":[");
    for (size_t i = 0; i < kept->spared.count; i++) {
        start_item(w->out);
        json_add_string(w->out, str_of(kept->spared.items[i]));
    }
    add(w->out, "]}");
}

/* Whether the question is the one before it again, less what lies before time zero. */
static bool repeats_from_zero(const plan *asked, size_t index)
{
    if (index == 0 || index >= asked->question_count)
        return false;
    const question *later = &asked->questions[index], *earlier = later - 1;
    return later->from_zero && later->range == earlier->range &&
           later->analysis == earlier->analysis;
}

static bool is_wanted(const plan *asked, const file_answers *answered, size_t index)
{
    const question *own = &asked->questions[index];
    const uint64_t rows = table_row_count(answered->answers[index]);
    const producer_id producer = producer_named(input_text(answered->input, INPUT_PRODUCER));
    return !repeats_from_zero(asked, index) && (!own->only_for || own->only_for == producer) &&
           (!own->only_without_slices || answered->has_only_spans) &&
           (own->analysis != &unseen_total || rows > 0) &&
           (!own->analysis->only_for_medians || (rows > 0 && rows <= MOST_OCCURRENCES));
}

static void add_answer(run_writer *w, size_t index)
{
    const question *own = &w->asked->questions[index];
    heaviest_rows kept = {w->answers[index]};
    if (w->first_rows != ALL_ROWS && is_ranking(own->analysis) &&
        table_row_count(kept.rows) > SHRINKAGE * w->first_rows &&
        !heaviest_rows_choose(&kept, w->pool, w->answers[index], w->first_rows,
                              &w->asked->query->options.analysis))
        return;
    table *rows = kept.rows;
    w->is_in_bytes = w->asked->query->result.is_in_bytes && weighs_bytes(own->analysis);
    const char *name = summary_command(w->pool, own);
    if (!name)
        return;
    start_item(w->out);
    add(w->out, "{\"command\":");
    json_add_string(w->out, str_of(name));
    if (own->range) {
        add(w->out, ",\"range\":");
        json_add_string(w->out, str_of(own->range->text));
    }
    if (own->section) {
        add(w->out, ",\"selectors\":");
        json_add_string(w->out, str_of(own->section));
    }
    if (*summary_section_title(own))
        buffer_printf(w->out, ",\"section\":\"%s\"", summary_section_title(own));
    if (rows->whole && w->is_in_bytes)
        buffer_printf(w->out, ",\"whole_bytes\":%" PRId64, rows->whole);
    else if (rows->whole)
        buffer_printf(w->out, ",\"whole_us\":%s", format_micros(rows->whole).text);
    add(w->out, ",");
    add_table_members(w, rows);
    if (rows->dropped.count)
        add_dropped(w, &kept);
    else if (repeats_from_zero(w->asked, index + 1) && !is_too_large(w))
        add_rows_before_zero(w, rows, w->answered->answers[index + 1]);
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
    buffer_set(out, STR("{\"path\":"));
    json_add_string(out, path);
    add(out, ",\"warnings\":[");
}

static void add_identity(buffer *out, const file_identity *identity)
{
    buffer_printf(out, ",\"identity\":{\"is_empty\":%s", identity->is_empty ? "true" : "false");
    if (identity->part) {
        add(out, ",\"part\":");
        json_add_string(out, str_of(identity->part));
    }
    if (identity->run_id) {
        buffer_add_str(out, STR(",\"run_id\":"));
        json_add_string(out, str_of(identity->run_id));
    }
    if (identity->start != UNKNOWN)
        buffer_printf(out, ",\"start_us\":%s,\"end_us\":%s,\"starts_processes\":%s",
                      format_micros(identity->start).text, format_micros(identity->end).text,
                      identity->starts_processes ? "true" : "false");
    add(out, "}");
}

static void add_unmatched_flags(buffer *out, const string_list *unmatched)
{
    for (size_t i = 0; i < unmatched->count; i++) {
        add(out, i ? "," : ",\"unmatched_flags\":[");
        json_add_string(out, str_of(unmatched->items[i]));
    }
    add(out, unmatched->count ? "]" : "");
}

/* Stops early if the run is too large. */
static void write_run(run_writer *w)
{
    buffer *out = w->out;
    const file_answers *answered = w->answered;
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
    if (w->is_in_bytes)
        add(out, ",\"in_bytes\":true");
    add_identity(out, &answered->identity);
    add_unmatched_flags(out, &answered->unmatched_flags);
    add_table(w, "input", answered->input);
    add_table(w, "threads", answered->threads);
    add(out, ",\"answers\":[");
    for (size_t i = 0; i < w->asked->question_count && !is_too_large(w); i++)
        if (w->answers[i])
            add_answer(w, i);
    add(out, "],\"urls\":[");
    for (uint32_t id = 0; id < dict_count(&w->urls) && !is_too_large(w); id++) {
        start_item(out);
        json_add_string(out, dict_str(&w->urls, id));
        w->url_bytes -= dict_str(&w->urls, id).len;
    }
    add(out, "]}");
}

/* The order of a ranking's rows, and whether it repeats keys, depend on -j and --mem. */
static table *in_fixed_order(pool *p, const plan *asked, const file_answers *answered, size_t index)
{
    const analysis *a = asked->questions[index].analysis;
    table *rows = answered->answers[index];
    if (!is_ranking(a))
        return rows;
    table *out = table_give(table_create(pool_job(p), rows->columns, rows->column_count,
                                         &(row_choice){.sort = analysis_order(a).sort}),
                            p);
    combiner sums;
    const bool ok = combiner_init(&sums, COMBINE_SUM, out) && combiner_add(&sums, rows) &&
                    (!question_of_lengths(&asked->questions[index]).analysis ||
                     combiner_add_lengths(&sums, answered->answers[index + 1])) &&
                    combiner_finish(&sums, false);
    return ok ? out : NULL;
}

bool saved_file_write(buffer *out, const plan *asked, const file_answers *answered)
{
    job *j = pool_job(out->pool);
    pool *p = pool_create(j, "rows of one saved run");
    table **answers = pool_array(p, asked->question_count, sizeof(table *));
    for (size_t i = 0; i < asked->question_count && !job_failed(j); i++)
        if (is_wanted(asked, answered, i))
            answers[i] = in_fixed_order(p, asked, answered, i);
    for (size_t first_rows = ALL_ROWS; !job_failed(j);) {
        pool *attempt = pool_create(j, "rows of one saved run");
        run_writer w = {out,
                        attempt,
                        asked,
                        answered,
                        answers,
                        first_rows,
                        asked->query->result.is_in_bytes,
                        .urls.pool = attempt};
        if (attempt)
            write_run(&w);
        pool_destroy(attempt);
        if (!is_too_large(&w))
            break;
        if (first_rows == 1)
            job_fail(j, FAIL_LIMIT,
                     "%s: even its heaviest rows take more than the 16 MiB that a summary has for "
                     "one run; narrow them with selectors, or save fewer ranges",
                     answered->path);
        first_rows = first_rows == ALL_ROWS ? FIRST_ROWS : first_rows / SHRINKAGE;
    }
    pool_destroy(p);
    return !job_failed(j);
}

bool saved_failure_write(buffer *out, str path, str cause, uint64_t offset)
{
    start_run(out, path);
    add_warning(out, WARN_FILE_FAILED, 1, offset, cause);
    add(out, "],\"left_out\":true}");
    return !job_failed(pool_job(out->pool));
}
