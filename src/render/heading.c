#include "render/heading.h"

#include "names/url.h"

static void add_count(buffer *out, uint64_t count, const char *one, const char *many)
{
    buffer_printf(out, "%s %s", format_count((int64_t)count).text, count == 1 ? one : many);
}

static void describe_side(buffer *out, const run_census *side)
{
    add_count(out, side->runs, side->one, side->many);
    if (side->unit != RUN_IS_FILE && buffer_add_str(out, STR(" in ")))
        add_count(out, side->files, "file", "files");
}

void describe_runs(buffer *out, const result *r)
{
    if (r->runs.runs == 0)
        return;
    describe_side(out, &r->runs);
    if (r->base_runs.runs && buffer_add_str(out, STR("; base: ")))
        describe_side(out, &r->base_runs);
    buffer_printf(out, " (--runs %s)", r->runs.grouping);
}

void describe_input_name(buffer *out, const result *r)
{
    if (table_row_count(r->inputs) > 1)
        add_count(out, table_row_count(r->inputs), "file", "files");
    else
        buffer_add_str(out, input_text(r->inputs, INPUT_PATH));
}

/* Ninja's log spans the traces beside it, so their lengths do not add up. */
static int64_t length_of_inputs(const result *r)
{
    int64_t of_traces = UNKNOWN, of_logs = 0;
    table_cursor c = table_open(r->inputs);
    for (const cell *row; (row = table_next(&c));) {
        int64_t *sum = cell_is_null(row[INPUT_LOGGED_STEPS]) ? &of_traces : &of_logs;
        *sum = sum_known(*sum, row[INPUT_DURATION].number);
    }
    return of_logs || of_traces == UNKNOWN ? of_logs : of_traces;
}

void describe_input_contents(buffer *out, const result *r)
{
    const int64_t events = result_input_sum(r, INPUT_EVENTS),
                  samples = result_input_sum(r, INPUT_SAMPLES);
    const short_text duration = (r->is_in_bytes ? format_bytes : format_time)(length_of_inputs(r));
    const str producer = input_text(r->inputs, INPUT_PRODUCER);
    if (table_row_count(r->inputs) > 1)
        buffer_printf(out, "%s in all", duration.text);
    else
        buffer_printf(out, "%s%s%s, %s", producer.ptr, producer.len ? " " : "", r->words.format,
                      duration.text);
    if (events > 0 && buffer_add_str(out, STR(", ")))
        add_count(out, (uint64_t)events, "event", "events");
    if (samples > 0 && buffer_add_str(out, STR(", ")))
        add_count(out, (uint64_t)samples, "sample", "samples");
}

void describe_inputs(buffer *out, const result *r)
{
    describe_input_name(out, r);
    buffer_add_str(out, STR("   "));
    describe_input_contents(out, r);
}

void describe_threads(buffer *out, const result *r)
{
    table *t = r->threads;
    const uint64_t count = table_row_count(t);
    const cell *first = table_first_row(t);
    const str name = role_text(t, first, ROLE_NAME), url = role_text(t, first, ROLE_URL);
    bool alike = count > 0;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c));)
        alike &= str_equal(role_text(t, row, ROLE_NAME), name);
    if (count == 1 && thread_row_is_made_up(first))
        buffer_add_str(out, name);
    else if (count == 1)
        buffer_printf(out, "%s%s%s:%s%s%.*s", name.ptr, name.len ? " " : "",
                      role_text(t, first, ROLE_PID).ptr, role_text(t, first, ROLE_TID).ptr,
                      url.len ? ", " : "", STR_ARG(url_without_query(url)));
    else if (alike && name.len)
        buffer_printf(out, "%s named %s", format_count((int64_t)count).text, name.ptr);
    else
        buffer_printf(out, "%s%s threads", r->unchosen_threads || count == 0 ? "" : "all ",
                      format_count((int64_t)count).text);
}

void describe_threads_and_range(buffer *out, const result *r)
{
    buffer_add_str(out, table_row_count(r->threads) == 1 ? STR("Thread: ") : STR("Threads: "));
    describe_threads(out, r);
    if (r->range)
        buffer_printf(out, ", range %s", r->range);
}

void describe_no_rows(buffer *out, const result *r)
{
    const row_choice *choice = &r->rows->choice;
    buffer_printf(out, "Nothing found%s.",
                  choice->name || choice->min ? " that passes --name and --min" : "");
    if (r->rows_elsewhere)
        buffer_printf(out, " %s", r->rows_elsewhere);
    else if (r->nothing_found)
        buffer_printf(out, " To have these rows, a recording needs %s.", r->nothing_found);
}
