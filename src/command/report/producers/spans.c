/* The report on a trace that has only async spans, as Turborepo and Rust's tracing write. */
#include "analysis/build/concurrency.h"
#include "command/report/producers/producer.h"
#include "query/ninja_logs.h"

enum { LONGEST, CONCURRENCY };

enum { WIDEST_NAME = 60 };

static const producer_section sections[] = {
    [LONGEST] = {"Longest spans", "top --by span --sort max_us", 12},
    [CONCURRENCY] = {"Concurrency", "list concurrency", 12},
};

/* Chrome's and Node's spans are the user's own timings, of which the usual report says more. */
static bool recognises(const report *r)
{
    const report_section asked = r->summed[REPORT_TOP].is_skipped ? REPORT_RANKING : REPORT_TOP;
    table *inputs = r->query->result.inputs;
    return r->summed[asked].kind == BY_SPANS &&
           count_producers(inputs).files[PRODUCER_UNKNOWN] == table_row_count(inputs);
}

static void say_longest(report *r, table *ranking)
{
    const cell *row = table_first_row(ranking);
    if (!row || !table_row_count(ranking))
        return;
    findings_add_name(r->findings, role_text(ranking, row, ROLE_NAME), WIDEST_NAME);
    buffer_printf(r->words, ", %s", time_in(row[table_column(ranking, "max_us")]).text);
    producer_end_line(r, "Longest");
}

/* Of several files, this is about the one with the most time in spans. */
static void say_concurrency(report *r, table *names)
{
    table_cursor c = table_open(names);
    for (const cell *row; (row = table_next(&c));) {
        if (!str_is(row[CONCURRENCY_NAME].text, ALL_SPANS) || cell_is_null(row[CONCURRENCY_MEAN]))
            continue;
        buffer_printf(r->words, "%s over %s; %.1f open on average and at most %s, nested ones too",
                      format_count(row[CONCURRENCY_COUNT].number).text,
                      time_in(row[CONCURRENCY_ACTIVE]).text, real_of(row[CONCURRENCY_MEAN]),
                      format_count(row[CONCURRENCY_PEAK].number).text);
        if (!r->single_file) {
            buffer_printf(r->words, ", in ");
            findings_add_name(r->findings, row[CONCURRENCY_PATH].text, 0);
        }
        table_close(&c);
        break;
    }
    producer_end_line(r, "Spans");
}

static void say(report *r, table *const *rows)
{
    say_concurrency(r, rows[CONCURRENCY]);
    say_longest(r, rows[LONGEST]);
}

const producer spans_producer = {.recognises = recognises, SECTIONS(sections), .say = say};
