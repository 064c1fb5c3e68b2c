/* The parts of the report: the tables that it asks for, the findings that it draws from them, and
 * its layouts. */
#ifndef COMMAND_REPORT_REPORT_H
#define COMMAND_REPORT_REPORT_H

#include "query/summing.h"

/* Indexes the report's totals, and names the sections of its result. */
typedef enum {
    /* Those with selectors of their own come first, so that the others share one replay. */
    REPORT_ON_TRACKS,
    REPORT_COMPONENTS,
    REPORT_REACT_LANES,

    REPORT_STAT,
    REPORT_ACTIVITY,
    REPORT_TIMELINE,
    REPORT_TOP,
    REPORT_TIMINGS,
    REPORT_ROUTES,
    REPORT_TRACKS,
    REPORT_TASKS,
    REPORT_INPUTS,
    REPORT_REFLOWS,
    REPORT_PROCESSES,
    REPORT_THREADS,
    REPORT_LOAD,
    REPORT_UNFINISHED,
    REPORT_RANKING, /* REPORT_TOP with the browser's own work, for people */
    REPORT_WAITS,
    REPORT_PATH,
    REPORT_SHIFT,
    REPORT_RESTYLE,
    REPORT_SELECTORS,
    REPORT_LIBRARIES,
    REPORT_GROWTH,
    REPORT_WITHOUT_LENGTHS,
    REPORT_URL_TRAITS,

    /* The longer lists that only HTML has room for. */
    REPORT_HTML_TOP,
    REPORT_HTML_TREE,
    REPORT_HTML_TASKS,
    REPORT_HTML_INPUTS,
    REPORT_HTML_TIMINGS,
    REPORT_QUESTIONS,
} report_section;

/* The kinds of finding that say what no table does, and so are written in every format. */
#define KIND_VERDICT "verdict"
#define KIND_SUMMARY "summary"
#define KIND_WAITS "waits"
#define KIND_GROWTH "growth"
#define KIND_ALSO "also"
#define KIND_LOAD "load"
#define KIND_REACT "react"
#define KIND_CULPRIT "culprit"
#define KIND_CAUTION "caution"
#define KIND_NEXT "next"

/* The report's ranking has so many rows, and more in the place of those that text sets apart. */
enum { RANKED_ROWS = 11, MOST_SET_APART = 6 };

/* What the findings are drawn from, and where they go. */
typedef struct {
    query *query;
    const summed_question *summed; /* by report_section */
    const cell *metrics;           /* a row of stat, added up over the files */
    bool single_file;
    findings *findings;
    buffer *words;     /* of the finding that is being added */
    VEC(size_t) minor; /* the findings that text leaves out first, where the screen is full */

    struct producer_report *of_producer; /* NULL unless it stands in for the general report */

    bool is_mostly_idle; /* the range, if there is one */
} report;

static inline int64_t report_metric(const report *r, stat_column which)
{
    return r->metrics[which].number;
}

static inline void report_end_line(report *r, const char *label)
{
    findings_end(r->findings, label, FINDING_PLAIN, NULL);
}

static inline short_text time_in(cell time)
{
    return cell_is_null(time) ? (short_text){"?"} : format_time(time.number);
}

static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* report.c: the questions. An index keeps the answers to those before REPORT_HTML_TOP. */
void report_ask(const options *o, const range_spec *within,
                summed_question summed[REPORT_QUESTIONS]);

/* findings.c: adds all findings in the order of reading, the advice last. */
void report_add_findings(report *r);

/* That of the busy time; or UNKNOWN. */
int64_t report_cpu_time(const report *r);

/* Whether a thread is the worker of a Node program, and was busy for that long. */
bool report_has_node_worker(const report *r, int64_t least_busy);

/* Marks the last finding as minor. */
void report_call_minor(report *r);

/* Appends its name; with its source if it has no name, or with `caller` if that is not empty. */
void report_add_function(report *r, call_frame function, str caller);

/* The longest of the rows that the section kept, less the recorder's start-up; or NULL. */
const cell *report_longest_row(report *r, report_section which);

/* verdict.c */
void say_verdict(report *r);
void say_waits(report *r);
void report_open_verdict(report *r, int64_t waiting, int64_t whole);

/* Whether that is enough of a range for its verdict to name. */
bool report_stands_out(int64_t time, int64_t whole);

/* story.c: the words of a verdict, from the range's path. False if it has none; or if the chosen
 * thread mostly worked and the path has only such work to tell, which the ranking explains better.
 */
bool tell_story(report *r, bool mostly_worked);

/* Whether a row of the ranking is work of the program that has a name. */
bool report_can_blame(const table *ranking, const cell *row);

/* responsiveness.c */
void say_routes(report *r);
void say_tasks(report *r);
void say_input(report *r);
void say_reflow(report *r);
void say_gc(report *r);

/* page.c */
void say_page(report *r);
void say_load(report *r);
void say_growth(report *r);

/* culprits.c */
void say_shift(report *r);
void say_style(report *r);

/* advice.c */
void report_add_advice(report *r);

/* Appends "hotspan COMMAND FILES SELECTORS", with the report's range unless another is given. */
void report_add_command(const report *r, buffer *out, const char *words, str within);

void put_report_text(output *out, const result *r);
void put_report_markdown(output *out, const result *r);
void put_report_html(output *out, const result *r);

#endif
