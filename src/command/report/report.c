#include "command/report/report.h"

#include "analysis/counters/counters.h"
#include "analysis/instants.h"
#include "analysis/page/shifts.h"
#include "analysis/page/styles.h"
#include "analysis/path/path.h"
#include "analysis/registry.h"
#include "analysis/samples/libraries.h"
#include "analysis/samples/source_lines.h"
#include "analysis/tasks/waits.h"
#include "analysis/tracks.h"
#include "combine/sum.h"
#include "command/commands.h"
#include "command/report/allocations.h"
#include "command/report/html_panels.h"
#include "command/report/producers/producer_report.h"
#include "command/report/tracks.h"
#include "summary/summary.h"

enum { ROUTES_IN_HTML = 20 };

/* Who reads a table, besides the findings. */
typedef enum { FOR_FINDINGS, FOR_ALL_FORMATS, FOR_PROGRAMS, FOR_HTML } audience;

/* But for HTML, the limits are what fits on one screen; (idle) takes one of the rows of `top`. */
static const struct {
    question question;
    size_t rows; /* or 0 for all */
    audience audience;
} questions[REPORT_QUESTIONS] = {
    [REPORT_STAT] = {{&stat_row}, 0, FOR_ALL_FORMATS},
    [REPORT_ACTIVITY] = {{&top_activities}, 0, FOR_ALL_FORMATS},
    [REPORT_TIMELINE] = {{&list_timeline}, 0, FOR_PROGRAMS},
    [REPORT_TOP] = {{&top_functions, .fallback = FALL_TO_SPANS}, 11, FOR_ALL_FORMATS},
    [REPORT_TIMINGS] = {{&top_timings}, 2, FOR_ALL_FORMATS},
    [REPORT_ROUTES] = {{&top_routes, .has_percentiles = true}, 3, FOR_ALL_FORMATS},
    [REPORT_TASKS] = {{&explained_tasks}, 3, FOR_ALL_FORMATS},
    [REPORT_INPUTS] = {{&list_inputs}, 1, FOR_ALL_FORMATS},
    [REPORT_REFLOWS] = {{&list_reflows}, 1, FOR_ALL_FORMATS},
    [REPORT_PROCESSES] = {{&top_processes}, 0, FOR_ALL_FORMATS},
    [REPORT_THREADS] = {{&list_threads}, 32, FOR_ALL_FORMATS},
    [REPORT_LOAD] = {{&painted_page}, 0, FOR_FINDINGS},
    [REPORT_UNFINISHED] = {{&unfinished_slices}, 0, FOR_FINDINGS},
    [REPORT_RANKING] = {{&top_functions, .native = NATIVE_WHERE_BOTH, .fallback = FALL_TO_SPANS},
                        RANKED_ROWS + 1,
                        FOR_FINDINGS},
    [REPORT_WAITS] = {{&waits_by_cause}, 32, FOR_FINDINGS},
    [REPORT_PATH] = {{&path_totals}, 0, FOR_FINDINGS},
    [REPORT_SHIFT] = {{&largest_shift}, 0, FOR_FINDINGS},
    [REPORT_RESTYLE] = {{&longest_restyle}, 0, FOR_FINDINGS},
    [REPORT_SELECTORS] = {{&list_selectors}, 1, FOR_FINDINGS},
    [REPORT_LIBRARIES] = {{&library_frames}, 0, FOR_FINDINGS},
    [REPORT_GROWTH] = {{&growing_counters}, 0, FOR_FINDINGS},
    [REPORT_WITHOUT_LENGTHS] = {{&files_without_lengths}, 0, FOR_FINDINGS},
    [REPORT_URL_TRAITS] = {{&traits_of_urls}, 0, FOR_FINDINGS},
    [REPORT_TRACKS] = {{&spare_tracks}, 10, FOR_FINDINGS},
    [REPORT_ON_TRACKS] = {{&top_events}, 10, FOR_FINDINGS},
    [REPORT_COMPONENTS] = {{&top_events}, 10, FOR_FINDINGS},
    [REPORT_REACT_LANES] = {{&top_events}, 0, FOR_FINDINGS},
    [REPORT_HTML_TOP] = {{&top_functions, .native = NATIVE_WHERE_BOTH, .fallback = FALL_TO_SPANS},
                         0,
                         FOR_HTML},
    [REPORT_HTML_TREE] = {{&sample_tree, .native = NATIVE_WHERE_BOTH, .fallback = FALL_TO_SLICES},
                          12000,
                          FOR_HTML},
    [REPORT_HTML_TASKS] = {{&list_tasks}, 20, FOR_HTML},
    [REPORT_HTML_INPUTS] = {{&list_inputs}, 10, FOR_HTML},
    [REPORT_HTML_TIMINGS] = {{&top_timings}, 20, FOR_HTML},
};

void report_ask(const options *o, const range_spec *within,
                summed_question summed[REPORT_QUESTIONS])
{
    const bool by_user = o->rows != UNKNOWN && !has_room_for(o, ROOM_FOR_CHARTS);
    for (size_t i = 0; i < REPORT_QUESTIONS; i++) {
        summed[i] = summed_of(questions[i].question,
                              questions[i].rows && by_user ? (size_t)o->rows : questions[i].rows);
        summed[i].question.settings = &o->analysis;
        summed[i].question.range = within;
        summed[i].question.choice.discounts_recorder = true;
    }
    if (!within)
        summed[REPORT_WAITS].question.analysis = &waits_without_flows;
    ask_about_tracks(o, summed);
    summed[REPORT_ROUTES].question.choice.sort = "p95_us";
    if (has_room_for(o, ROOM_FOR_CHARTS))
        summed[REPORT_ROUTES].question.choice.limit = ROUTES_IN_HTML;
    summed[REPORT_PATH].is_skipped = !within;
    if (summed[REPORT_RANKING].question.choice.limit)
        summed[REPORT_RANKING].question.choice.limit += MOST_SET_APART;
    const int64_t min = max64(o->analysis.min, 0);
    summed[REPORT_TOP].question.choice.name = o->name;
    summed[REPORT_TOP].question.choice.min = min;
    summed[REPORT_HTML_TOP].question.choice.name = o->name;
    summed[REPORT_HTML_TOP].question.choice.min = min;
    summed[REPORT_TASKS].question.choice.min = min;
    summed[REPORT_TOP].is_skipped = !has_room_for(o, ROOM_FOR_DATA);
    summed[REPORT_RANKING].question.choice.name = o->name;
    summed[REPORT_RANKING].question.choice.min = min;
    summed[REPORT_RANKING].question.choice.spares_idle = by_user && o->room.rows;
}

static const cell *add_up_metrics(pool *p, table *stat)
{
    cell *sums = table_copy_row(p, stat, NULL);
    table_cursor c = table_open(stat);
    for (const cell *row; sums && (row = table_next(&c));)
        merge_row(stat, sums, row);
    table_close(&c);
    return sums;
}

static bool add_findings(query *q, summed_question *summed, pipe_copies *copies)
{
    report *r = POOL_NEW(q->pool, report);
    if (!r)
        return false;
    *r = (report){.query = q,
                  .summed = summed,
                  .metrics = add_up_metrics(q->pool, summed[REPORT_STAT].rows),
                  .single_file = table_row_count(q->result.inputs) == 1,
                  .findings = &q->result.findings,
                  .words = &q->result.findings.words};
    q->result.for_layouts = r;
    if (r->metrics && q->result.is_in_bytes)
        report_on_allocations(r, summed);
    else if (r->metrics && producer_report_run(r, copies))
        report_add_findings(r);
    return !job_failed(&q->job);
}

/* The findings that have a kind, as rows for Markdown, JSON and CSV. */
static table *findings_table(query *q)
{
    static const char *const kinds[] = {KIND_SUMMARY, KIND_VERDICT, KIND_WAITS,   KIND_GROWTH,
                                        KIND_ALSO,    KIND_LOAD,    KIND_CULPRIT, KIND_REACT,
                                        KIND_CAUTION, KIND_NEXT};
    static const column columns[] = {{"kind", COLUMN_TEXT}, {"text", COLUMN_TEXT}};
    const findings *found = &q->result.findings;
    table *out = table_create(&q->job, columns, COUNT_OF(columns), NULL);
    buffer text = {.pool = q->pool};
    for (size_t k = 0; out && k < COUNT_OF(kinds); k++) {
        const char *label = "";
        for (size_t i = 0; i < found->all.count; i++) {
            const finding *f = &found->all.items[i];
            label = f->label ? f->label : label;
            text.len = 0;
            /* A producer's findings share one kind, so only their labels tell them apart. */
            if (f->kind && strcmp(f->kind, KIND_SUMMARY) == 0)
                buffer_printf(&text, "%s: ", label);
            if (f->kind && strcmp(f->kind, kinds[k]) == 0 && finding_add_text(&text, f))
                table_add(out, (cell[]){cell_text(str_of(f->kind)), cell_text(buffer_str(&text))});
        }
    }
    return out;
}

/* Each section is named after the command that gives its rows in full. */
static bool add_sections(query *q, const summed_question *summed, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const audience readers = questions[i].audience;
        if (readers == FOR_FINDINGS || summed[i].is_skipped ||
            (readers != FOR_HTML && !table_row_count(summed[i].rows)))
            continue;
        const char *name = summary_command(q->pool, &summed[i].used);
        if (!query_add_section(q, (section){(int)i, name, summed[i].rows, readers == FOR_PROGRAMS}))
            return false;
    }
    return add_sections_of_tracks((report *)q->result.for_layouts) &&
           query_add_section(q, (section){NO_SECTION_ID, "report", findings_table(q)});
}

static bool run_report(query *q)
{
    const bool has_charts = has_room_for(&q->options, ROOM_FOR_CHARTS);
    const size_t count = has_charts ? REPORT_QUESTIONS : REPORT_HTML_TOP;
    const range_spec *within;
    summed_question *summed = POOL_ARRAY(q->pool, summed_question, REPORT_QUESTIONS);
    html_panels *panels = POOL_NEW(q->pool, html_panels);
    plan asked = {.query = q};
    if (!summed || !panels || !query_single_range(q, &within) ||
        (has_charts && !html_panels_ask(panels, &asked)))
        return false;
    report_ask(&q->options, within, summed);
    /* What is left is all among the answers that an index keeps. */
    if ((q->result.is_live = has_room_for(&q->options, ROOM_FOR_REQUESTS)))
        summed[REPORT_HTML_TREE].is_skipped = true;
    const selectors *s = &q->options.selectors;
    asked.outlines_are_enough = !has_charts && !within && !s->threads.count &&
                                !s->processes.count && !s->tracks.count && !s->categories.count &&
                                !s->conditions.count && !s->focus && !s->ignore && !s->hide;
    pipe_copies copies;
    pipe_copies_begin(&copies, &q->resources, opens_as_v8_does);
    const bool was_read =
        sum_over_files(asked, NULL, summed, count) && add_findings(q, summed, &copies);
    pipe_copies_end(&copies);
    if (!was_read)
        return false;
    table_keep_columns(summed[REPORT_TASKS].rows, TASK_COLUMNS);
    q->result.title = question_name(&summed[REPORT_RANKING].used);
    return add_sections(q, summed, count) && producer_report_add_sections(q->result.for_layouts) &&
           html_panels_finish(panels, q);
}

const command report_command = {
    .name = "report",
    .usage = "FILE...",
    .summary = "one screen: what happened, what was slow, what to run next (the default)",
    .examples = "hotspan trace.json.gz\n"
                "hotspan app.cpuprofile\n"
                "hotspan trace.json.gz -o report.html\n"
                "hotspan trace.json.gz -r shop/willPriceCart..shop/didPriceCart\n",
    .run = run_report,
    .in_library = true,
    .suggests_index = true,
    .layouts = {[FORMAT_TEXT] = {put_report_text},
                [FORMAT_MARKDOWN] = {put_report_markdown},
                [FORMAT_HTML] = {put_report_html}},
};
