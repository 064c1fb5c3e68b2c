/* diff: two files, two folders of runs, or two ranges of the same files. */
#include "analysis/occurrences.h"
#include "analysis/registry.h"
#include "combine/compare.h"
#include "combine/distribution.h"
#include "combine/minified.h"
#include "command/commands.h"
#include "command/diff/builds.h"
#include "command/diff/html_graph.h"
#include "command/diff/layouts.h"
#include "command/diff/metric_changes.h"
#include "query/ninja_logs.h"
#include "query/percentiles.h"
#include "query/rankings.h"
#include "query/unused_flags.h"
#include "replay/stack_times.h"
#include "runs/sides.h"
#include "statistics/statistics.h"
#include "summary/summary.h"
#include "table/idle_row.h"
#include "table/weights.h"

/* After these come the graph's questions and the sections', where they are asked. */
enum {
    ASK_TOP,
    ASK_STAT,
    ASK_OCCURRENCES,
    ASK_GRAPH,
    MOST_ASKED = ASK_GRAPH + GRAPH_QUESTIONS + BUILD_SECTIONS
};

typedef struct {
    const char *name;
    distribution metrics;
    bool has_samples;
} diff_side;

typedef struct {
    query *query;
    comparison comparison;
    diff_side sides[SIDES];
    side first_side; /* what the first questions are about; with two ranges, the rest are the new
                        side's */
    size_t asked_of_each; /* how many questions each side has */
    size_t asked_of_all;  /* those for percentiles come after them */
    diff_graph graph;
    question section_questions[BUILD_SECTIONS];
    section_changes sections;
    run_side read[SIDES];
    size_t empty_runs[SIDES]; /* read before any file said what to compare by */
    table *metrics;
    minified_scripts *minified;
    int64_t sampled_time, samples; /* over all files */
} differ;

static const char *const side_names[SIDES] = {"base", "new"};

static side side_of(const differ *d, size_t first_question)
{
    return first_question ? SIDE_NEW : d->first_side;
}

/* A worker can end before its first sample. Its profile has no rows, but it is still a profile. */
static bool is_empty_profile(const file_answers *answered)
{
    const str format = input_text(answered->input, INPUT_FORMAT);
    return !answered->has_samples && (str_is(format, format_name(FORMAT_CPUPROFILE)) ||
                                      str_is(format, format_name(FORMAT_HEAPPROFILE)));
}

static bool start_comparison(differ *d, question used)
{
    if (!comparison_init(&d->comparison, &d->query->job, &used))
        return false;
    memcpy(d->comparison.runs, d->empty_runs, sizeof d->empty_runs);
    return true;
}

static bool compare_by(differ *d, question used, const file_answers *answered)
{
    query *q = d->query;
    if (!d->comparison.pool)
        return start_comparison(d, used);
    return used.analysis == d->comparison.question.analysis ||
           job_fail(
               &q->job, FAIL_USAGE,
               "%s has %s, unlike the files before it; choose with --by function or --by event",
               answered->path, answered->has_samples ? "samples" : "no samples");
}

static void count_samples(differ *d, table *input)
{
    const cell *row = table_first_row(input);
    if (!row || row[INPUT_SAMPLES].number <= 0)
        return;
    d->samples = sum_known(d->samples, row[INPUT_SAMPLES].number);
    d->sampled_time = sum_known(d->sampled_time, row[INPUT_DURATION].number);
}

static bool has_graph(const differ *d)
{
    return has_room_for(&d->query->options, ROOM_FOR_CHARTS);
}

static bool has_sections(const differ *d)
{
    return !d->query->options.by;
}

static size_t first_section(const differ *d)
{
    return ASK_GRAPH + (has_graph(d) ? GRAPH_QUESTIONS : 0);
}

static bool take_file(const plan *asked, const file_answers *answered)
{
    differ *d = asked->state;
    const question *top = &asked->questions[ASK_TOP];
    /* Beside profiles, a log has no say in what they are compared by. */
    if (d->sides[d->first_side].has_samples && is_of_log(answered))
        return true;
    for (size_t first = 0; has_graph(d) && first < d->asked_of_all; first += d->asked_of_each)
        if (!diff_graph_take_file(&d->graph, side_of(d, first),
                                  asked->questions + first + ASK_GRAPH, answered,
                                  answered->answers + first + ASK_GRAPH))
            return false;
    if (is_empty_profile(answered))
        return compare_by(d, *top, answered);
    /* A trace without events is a loss, and has no say in what the others are compared by. */
    if (answered->identity.is_empty)
        return true;
    count_samples(d, answered->input);
    bool ok = compare_by(d, question_answered(top, answered), answered);
    for (size_t first = 0; first < d->asked_of_all; first += d->asked_of_each) {
        d->sides[side_of(d, first)].has_samples |= answered->has_samples;
        ok = ok && minified_note_file(d->minified, answered->answers[first + ASK_TOP]);
    }
    return ok;
}

static bool take_run(const plan *asked, const whole_run *run)
{
    differ *d = asked->state;
    for (size_t first = 0; first < d->asked_of_all; first += d->asked_of_each) {
        const side to = side_of(d, first);
        const cell *metrics = metrics_with_percentiles(asked, run->answers, first + ASK_STAT);
        if (!metrics || !distribution_add(&d->sides[to].metrics, 0, metrics) ||
            (has_graph(d) && !diff_graph_take_run(&d->graph, to, run->answers + first + ASK_GRAPH)))
            return false;
        if (has_sections(d) &&
            !sections_add(&d->sections, to, run->answers + first + first_section(d)))
            return false;
        if (d->comparison.pool && d->comparison.matcher.distinct_rows == 0)
            comparison_suit_producer(&d->comparison, run->producer);
        if (!d->comparison.pool)
            d->empty_runs[to]++;
        else if (!comparison_add(&d->comparison, to, run->answers[first + ASK_TOP]))
            return false;
    }
    return true;
}

static bool read_sides(differ *d, question top)
{
    query *q = d->query;
    const options *o = &q->options;
    const bool by_range = o->ranges.count == 2;
    question questions[SIDES * MOST_ASKED];
    question each[MOST_ASKED] = {
        top, {&stat_row, &o->analysis}, {&occurrence_lengths, &o->analysis}};
    diff_graph_begin(&d->graph, &top, each + ASK_GRAPH);
    if (has_sections(d) && !sections_ask(q, NULL, d->section_questions))
        return false;
    memcpy(each + first_section(d), d->section_questions, sizeof d->section_questions);
    d->sections = (section_changes){q->pool, d->section_questions};
    d->asked_of_each = first_section(d) + (has_sections(d) ? BUILD_SECTIONS : 0);
    d->asked_of_all = (by_range ? SIDES : 1) * d->asked_of_each;
    for (size_t i = 0; i < SIDES * d->asked_of_each; i++) {
        questions[i] = each[i % d->asked_of_each];
        questions[i].range =
            o->ranges.count ? o->ranges.items[by_range ? i / d->asked_of_each : 0] : NULL;
    }
    plan asked = {
        .query = q, .questions = questions, .question_count = d->asked_of_all, .state = d};
    if (!percentiles_ask(&asked))
        return false;
    for (side s = SIDE_BASE; s < SIDES; s++)
        d->sides[s].name = by_range ? o->ranges.items[s]->text : o->inputs.items[s];
    const run_callbacks callbacks = {take_file, take_run};
    grouping_choice grouping = {0};
    input_list base_files = {0}, new_files = {0};
    run_side *base = &d->read[SIDE_BASE], *later = &d->read[SIDE_NEW];
    if (by_range) {
        const bool ok =
            (!o->base_maps ||
             warn_of_unused_flag(q, "base-maps", "both ranges are of the same files")) &&
            query_list_inputs(q, 0, &base_files) &&
            runs_read(&asked, &base_files, callbacks, &grouping, base);
        *later = *base;
        return ok && sides_are_comparable(q, base, later);
    }
    asked.is_of_base = true;
    if (!inputs_add(q->pool, &base_files, o->inputs.items[SIDE_BASE]) ||
        !runs_read(&asked, &base_files, callbacks, &grouping, base))
        return false;
    asked.is_of_base = false;
    d->first_side = SIDE_NEW;
    return inputs_add(q->pool, &new_files, o->inputs.items[SIDE_NEW]) &&
           runs_read(&asked, &new_files, callbacks, &grouping, later) &&
           sides_are_comparable(q, base, later);
}

static bool add_sections(differ *d)
{
    static const column columns[SIDES_COLUMNS] = {
        [SIDES_SIDE] = {"side", COLUMN_TEXT, MERGE_FIRST},
        [SIDES_NAME] = {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
        [SIDES_RUNS] = {"runs", COLUMN_INTEGER, MERGE_FIRST}};
    query *q = d->query;
    table *sides = table_create(&q->job, columns, COUNT_OF(columns), NULL);
    if (!query_add_section(q, (section){DIFF_SIDES, "sides", sides}) ||
        !query_add_section(q, (section){DIFF_STAT, "stat", d->metrics}))
        return false;
    for (side s = SIDE_BASE; s < SIDES; s++) {
        diff_side *own = &d->sides[s];
        table *summary = distribution_summary(&own->metrics);
        const cell *first = summary ? table_first_row(summary) : NULL;
        cell *medians = first ? table_copy_row(q->pool, summary, first) : NULL;
        if (!medians)
            return false;
        medians[STAT_PATH] = cell_text(str_of(side_names[s]));
        table_add(d->metrics, medians);
        table_add(sides, (cell[]){cell_text(str_of(side_names[s])), cell_text(str_of(own->name)),
                                  cell_number((int64_t)d->comparison.runs[s])});
    }
    return !job_failed(&q->job);
}

static bool add_rebuilt_scripts(differ *d)
{
    query *q = d->query;
    table *rebuilt = minified_rebuilt_table(d->minified, d->comparison.runs);
    if (!rebuilt || !table_row_count(rebuilt))
        return rebuilt != NULL;
    return query_warn(q, WARN_MINIFIED, NULL, NULL, table_row_count(rebuilt), NO_OFFSET) &&
           query_add_section(q, (section){DIFF_REBUILT, "rebuilt", rebuilt});
}

/* Otherwise all its rows would seem to have come or gone. */
static void remark_on_side_without_samples(differ *d)
{
    const char *needed = question_recorded_by(&d->comparison.question);
    const bool in_base = d->sides[SIDE_BASE].has_samples, in_new = d->sides[SIDE_NEW].has_samples;
    if (in_base != in_new && needed && strcmp(needed, SAMPLES_RECORDED_BY) == 0)
        d->query->result.remark = pool_printf(
            d->query->pool, "the %s side has no samples; to have these rows, a recording needs %s",
            side_names[in_base ? SIDE_NEW : SIDE_BASE], needed);
}

static bool compare_rows(differ *d, noise_test *test)
{
    query *q = d->query;
    const char *delta;
    row_choice choice;
    const table *columns = comparison_table(&d->comparison, NULL, &delta);
    if (!columns || !query_row_choice(q, columns, delta, delta, &choice) ||
        !(q->result.rows = comparison_table(&d->comparison, &choice, &delta)))
        return false;
    q->result.title = question_title(&d->comparison.question);
    warn_of_unused_grouping(q, &d->comparison.question);
    if (d->comparison.matcher.distinct_rows == 0)
        q->result.nothing_found = question_recorded_by(&d->comparison.question);
    q->result.remark = sides_refuse_metric(&d->read[SIDE_BASE], &d->read[SIDE_NEW], false);
    remark_on_side_without_samples(d);
    d->comparison.matcher.minified = d->minified;
    d->comparison.omits_rebuilt = !has_room_for(&q->options, ROOM_FOR_DATA);
    idle_row_make_room(q->result.rows);
    const bool ok = comparison_finish(&d->comparison, test, q->result.rows);
    q->result.real_changes = d->comparison.real_rows;
    idle_row_settle(q->result.rows);
    return ok;
}

/* Rows and metrics are in one test, so that its level holds for the diff as a whole. */
static bool compare(differ *d)
{
    query *q = d->query;
    const size_t *runs = d->comparison.runs;
    if (q->result.is_in_bytes)
        table_weigh_in_bytes(d->metrics);
    noise_test own = {0};
    noise_test *test =
        min_size(runs[SIDE_BASE], runs[SIDE_NEW]) >= FEWEST_RUNS_TO_TEST ? &own : NULL;
    const int64_t sample_interval =
        d->samples && !q->result.is_in_bytes ? max64(d->sampled_time / d->samples, 1) : 0;
    if (d->comparison.question.analysis->needs & NEED_SAMPLES)
        own.sample_interval = sample_interval;
    metric_changes metrics = {{&d->sides[SIDE_BASE].metrics, &d->sides[SIDE_NEW].metrics}, test};
    return (!test ||
            permutation_init(&own.permutations, q->pool, runs[SIDE_BASE], runs[SIDE_NEW])) &&
           metric_changes_begin(&metrics) && compare_rows(d, test) && add_sections(d) &&
           query_add_section(q, (section){DIFF_METRICS, "metrics", metric_changes_table(&metrics),
                                          .only_data = true}) &&
           (!has_room_for(&q->options, ROOM_FOR_CHARTS) ||
            query_add_section(
                q, (section){DIFF_EXTREMES, "extremes", metric_extremes_table(&metrics)})) &&
           (!has_graph(d) || diff_graph_finish(&d->graph, &metrics, sample_interval)) &&
           (q->options.ranges.count || add_builds(q, d->read)) &&
           add_build_sections(q, &d->sections, d->read, &metrics) && add_rebuilt_scripts(d) &&
           runs_add_section(q);
}

static bool run_diff(query *q)
{
    const options *o = &q->options;
    if (o->ranges.count > 2 ||
        (o->ranges.count == 2 ? o->inputs.count > 1 : o->inputs.count != 2 || o->files_from))
        return job_fail(&q->job, FAIL_USAGE,
                        "diff takes two files or folders, BASE and NEW; or one, with two -r");
    question top;
    if (!ranking_asked(q, o, &top))
        return false;
    top.fallback = top.fallback ? FALL_TO_SLICES : NO_FALLBACK;
    differ d = {.query = q,
                .graph.query = q,
                .metrics = analysis_table(&q->job, &stat_row, &o->analysis, NULL),
                .minified = minified_create(q->pool)};
    return d.metrics && d.minified &&
           distribution_init(&d.sides[SIDE_BASE].metrics, d.metrics, 1) &&
           distribution_init(&d.sides[SIDE_NEW].metrics, d.metrics, 1) && read_sides(&d, top) &&
           (d.comparison.pool || start_comparison(&d, top)) && compare(&d);
}

const command diff_command = {
    .name = "diff",
    .usage = "[--by KEY] BASE NEW, or FILE -r BASE -r NEW",
    .summary = "what changed between two files, two folders of runs, or two ranges",
    .examples = "hotspan diff before.cpuprofile after.cpuprofile\n"
                "hotspan diff --by package runs/main runs/branch\n"
                "hotspan diff --sort delta_total before.cpuprofile after.cpuprofile\n"
                "hotspan diff trace.json.gz -r open@1 -r open@2\n"
                "hotspan diff --runs folder runs/main runs/branch\n",
    .own_flags = TAKES_BY | TAKES_SORT | TAKES_METRIC | TAKES_RUNS | TAKES_BASE_MAPS |
                 TAKES_NATIVE | TAKES_FOLD,
    .run = run_diff,
    .in_library = true,
    .sorts_by_magnitude = true,
    .gather_summary = summary_gather,
    .does_without_trees = true,
    .layouts = {[FORMAT_TEXT] = {put_diff_text},
                [FORMAT_MARKDOWN] = {put_diff_markdown},
                [FORMAT_HTML] = {put_diff_html}},
};
