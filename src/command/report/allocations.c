#include "command/report/allocations.h"

#include "query/heap_profiles.h"
#include "table/weights.h"

static void say_allocated(report *r)
{
    table *ranking = r->summed[REPORT_RANKING].rows;
    const int64_t allocated = report_metric(r, STAT_ALLOCATED);
    const cell *first = table_first_row(ranking);
    buffer_printf(r->words, "%s allocated", format_bytes(allocated).text);
    if (first && role_number(ranking, first, ROLE_SELF) > 0) {
        buffer_printf(r->words, ", %s of it in ",
                      format_percent(role_number(ranking, first, ROLE_SELF), allocated).text);
        report_add_function(r, table_frame(ranking, first), role_text(ranking, first, ROLE_CALLER));
    }
    findings_end(r->findings, "Memory", FINDING_PLAIN, KIND_VERDICT);
}

static bool may_hold_only_what_is_alive(const report *r)
{
    bool found = false;
    table_cursor c = table_open(r->query->result.warnings);
    for (const cell *row; (row = table_next(&c));)
        found |= str_is(text_of(row[WARNING_CODE]), warning_describe(WARN_ONLY_ALIVE)->code);
    return found;
}

void report_on_allocations(report *r, summed_question *summed)
{
    say_allocated(r);
    r->findings->opening_count = r->findings->all.count;
    if (may_hold_only_what_is_alive(r)) {
        buffer_add_str(r->words, STR("this may hold only what was still alive when it was written; "
                                     "hotspan record --heap keeps freed objects too"));
        findings_end(r->findings, "Caution", FINDING_CAUTION, KIND_CAUTION);
    }
    report_add_advice(r);
    for (size_t i = 0; i < REPORT_HTML_TOP; i++)
        summed[i].is_skipped |= !weighs_bytes(summed[i].question.analysis);
    table_weigh_in_bytes(summed[REPORT_RANKING].rows);
}

void say_who_allocates(report *r)
{
    const result *outcome = &r->query->result;
    const bool is_nodes =
        str_is(input_text(outcome->inputs, INPUT_FORMAT), format_name(FORMAT_CPUPROFILE)) ||
        producer_named(input_text(outcome->inputs, INPUT_PRODUCER)) == PRODUCER_NODE;
    if (!is_nodes || report_metric(r, STAT_GC) <= max64(report_metric(r, STAT_BUSY), 0) / 10)
        return;
    buffer_add_str(r->words, STR("to find who allocates: hotspan record --heap -- node SCRIPT"));
    findings_end(r->findings, NULL, FINDING_PLAIN, KIND_ALSO);
}
