/* The findings on a web page: its metrics, its load, and what in it keeps growing. */
#include "analysis/counters/counters.h"
#include "analysis/page/page_load.h"
#include "command/report/report.h"
#include "names/url.h"
#include "render/cells.h"

static const char *separator(const report *r)
{
    return findings_have_begun(r->findings) ? ", " : "";
}

static void add_metric(report *r, const char *title, stat_column which)
{
    if (report_metric(r, which) <= 0)
        return;
    buffer_printf(r->words, "%s%s ", separator(r), title);
    add_readable_cell(r->words, &stat_columns[which], r->metrics[which]);
}

static void add_count(report *r, int64_t count, const char *noun)
{
    if (count > 0)
        buffer_printf(r->words, "%s%s %s%s", separator(r), format_count(count).text, noun,
                      plural(count));
}

void say_page(report *r)
{
    const int64_t partial = max64(0, report_metric(r, STAT_PARTIAL_FRAMES));
    add_metric(r, "FCP", STAT_FCP);
    add_metric(r, "LCP", STAT_LCP);
    add_metric(r, "layout shift", STAT_CLS);
    add_count(r, max64(0, report_metric(r, STAT_DROPPED_FRAMES)) - partial, "dropped frame");
    add_count(r, partial, "partly presented frame");
    add_count(r, report_metric(r, STAT_REQUESTS), "request");
    report_end_line(r, "Page");
}

static void end_load_line(report *r, const char *label)
{
    findings_end(r->findings, label, FINDING_PLAIN, KIND_LOAD);
}

static void add_initiator(report *r, const char *opening, cell url)
{
    if (cell_is_null(url))
        return;
    buffer_printf(r->words, "%sasked for by ", opening);
    findings_add_name(r->findings, url_short(text_of(url)), 32);
}

static void say_what_held_the_first_paint(report *r, const cell *load)
{
    const int64_t blockers = load[LOAD_BLOCKERS].number;
    if (!cell_is_null(load[LOAD_SERVER_RESPONSE]))
        buffer_printf(r->words, "server response %s", time_in(load[LOAD_SERVER_RESPONSE]).text);
    if (blockers > 0) {
        buffer_printf(r->words, "%s%s request%s blocked rendering until %s: %s",
                      findings_have_begun(r->findings) ? "; " : "", format_count(blockers).text,
                      plural(blockers), time_in(load[LOAD_BLOCKER_END]).text,
                      blockers > 1 ? "last " : "");
        findings_add_name(r->findings, url_short(text_of(load[LOAD_BLOCKER_URL])), 0);
        buffer_printf(r->words, " (%s)", time_in(load[LOAD_BLOCKER_TIME]).text);
        add_initiator(r, ", ", load[LOAD_BLOCKER_INITIATOR]);
    }
    end_load_line(r, NULL);
}

static void say_phases_of_lcp(report *r, const cell *load)
{
    if (cell_is_null(load[LOAD_RENDER_DELAY]))
        return;
    buffer_printf(r->words, "LCP = first byte %s + ", time_in(load[LOAD_FIRST_BYTE]).text);
    if (!cell_is_null(load[LOAD_IMAGE_TIME])) {
        buffer_printf(r->words, "load delay %s + ", time_in(load[LOAD_IMAGE_DELAY]).text);
        findings_add_name(r->findings, url_short(text_of(load[LOAD_IMAGE_URL])), 0);
        buffer_printf(r->words, " %s + ", time_in(load[LOAD_IMAGE_TIME]).text);
    }
    buffer_printf(r->words, "render delay %s", time_in(load[LOAD_RENDER_DELAY]).text);
    end_load_line(r, NULL);
}

static void say_element_of_lcp(report *r, const cell *load)
{
    if (!cell_is_null(load[LOAD_ELEMENT]) && buffer_add_str(r->words, STR("the LCP shows ")))
        findings_add_name(r->findings, text_of(load[LOAD_ELEMENT]), 40);
    add_initiator(r,
                  findings_have_begun(r->findings) ? ", whose image was " : "the LCP's image was ",
                  load[LOAD_IMAGE_INITIATOR]);
    end_load_line(r, NULL);
}

void say_load(report *r)
{
    table *rows = r->summed[REPORT_LOAD].rows;
    const bool has_paint =
        report_metric(r, STAT_FCP) != UNKNOWN || report_metric(r, STAT_LCP) != UNKNOWN;
    const cell *load = has_paint && table_row_count(rows) ? table_first_row(rows) : NULL;
    if (!load)
        return;
    buffer_add_str(r->words, STR("the paints are those of "));
    findings_add_name(r->findings, text_of(load[LOAD_URL]), 0);
    end_load_line(r, "Load");
    say_what_held_the_first_paint(r, load);
    say_phases_of_lcp(r, load);
    say_element_of_lcp(r, load);
}

void say_growth(report *r)
{
    static const struct {
        const char *key, *title;
        short_text (*format)(int64_t);
    } counters[] = {{"nodes", "DOM nodes", format_count},
                    {"jsEventListeners", "listeners", format_count},
                    {"documents", "documents", format_count},
                    {"jsHeapSizeUsed", "heap", format_bytes}};
    const bool names_threads = table_row_count(r->query->result.threads) > 1;
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        table_cursor c = table_open(r->summed[REPORT_GROWTH].rows);
        const cell *row = table_next(&c);
        while (row && !str_is(text_of(row[GROWING_KEY]), counters[i].key))
            row = table_next(&c);
        if (row)
            buffer_printf(r->words, "%s%s %s to %s", separator(r), counters[i].title,
                          counters[i].format(row[GROWING_FIRST].number).text,
                          counters[i].format(row[GROWING_LAST].number).text);
        if (row && names_threads)
            buffer_printf(r->words, " in %s:%s", text_of(row[GROWING_PID]).ptr,
                          text_of(row[GROWING_TID]).ptr);
        table_close(&c);
    }
    if (findings_have_begun(r->findings))
        buffer_add_str(r->words, STR(" (list counters)"));
    findings_end(r->findings, "Growing", FINDING_PLAIN, KIND_GROWTH);
}
