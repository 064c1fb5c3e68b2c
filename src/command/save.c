/* save: asks every file what stat, top, diff and check will ask, and writes the answers down. */
#include <inttypes.h>

#include "analysis/registry.h"
#include "command/check/suspects.h"
#include "command/commands.h"
#include "format/document.h"
#include "query/rankings.h"
#include "query/summing.h"
#include "query/unused_flags.h"
#include "runs/runs.h"
#include "summary/run.h"
#include "summary/summary.h"
#include "json/string.h"

typedef struct {
    query *query;
    question_list questions;
    question ranking; /* that --by names; without an analysis if there is none */
    spool runs;       /* their JSON, sorted as text, whatever order they came in */
    uint64_t run_count;
    grouping_choice grouping; /* files are saved one by one, and grouped when they are read */
    options named;            /* `ranking` points into them */
    buffer json;
} save_state;

/* Rows that add up come in an order that depends on -j. The writer sorts the rankings itself. */
static bool add_question(save_state *s, question asked, const range_spec *within)
{
    asked.settings = asked.settings ? asked.settings : &s->query->options.analysis;
    asked.range = within;
    if (asked.analysis->combine == COMBINE_SUM && !is_ranking(asked.analysis))
        asked.choice.sort = analysis_order(asked.analysis).sort;
    const question lengths = question_of_lengths(&asked);
    return VEC_PUSH(s->query->pool, s->questions, asked) &&
           (!lengths.analysis || VEC_PUSH(s->query->pool, s->questions, lengths));
}

static bool is_among_topics(const question *q)
{
    return !q->analysis || q->analysis == &top_functions ||
           (q->analysis == &top_events && !q->by && !q->folds);
}

/* Native answers and percentiles stand beside the plain ones, under names of their own. */
static bool ask_for_rankings(save_state *s, const range_spec *within)
{
    question plain = s->ranking, native = s->ranking;
    plain.has_percentiles = false;
    native.native = NATIVE_EVERYWHERE;
    if (plain.analysis != &top_spans || plain.folds)
        add_question(s, (question){&top_spans, .only_without_slices = true}, within);
    if (s->query->options.native)
        add_question(s, (question){&top_functions, .native = NATIVE_EVERYWHERE}, within);
    if (s->query->options.native && !is_among_topics(&plain) && plain.analysis->takes_native)
        add_question(s, native, within);
    if (s->ranking.has_percentiles)
        add_question(s, s->ranking, within);
    if (!is_among_topics(&plain) && add_question(s, plain, within) && !within &&
        question_takes_all_threads(&plain))
        add_question(s, (question){&list_threads}, NULL);
    return !job_failed(&s->query->job);
}

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool ask_about(save_state *s, const range_spec *within, const selector_section *own_section)
{
    for (const question *q = s->questions.items; q && q < s->questions.items + s->questions.count;
         q++)
        if (is_same_text(q->range ? q->range->text : NULL, within ? within->text : NULL) &&
            is_same_text(q->section, own_section ? own_section->saved : NULL))
            return true;
    question_list topics = {0};
    if (!ask_about_topics(&topics, s->query, within, own_section))
        return false;
    for (size_t what = 0; what < topics.count; what++) {
        question asked = topics.items[what];
        if (section_asked(&asked) && !section_asked(&asked)->is_saved)
            continue;
        add_question(s, asked, within);
        /* That is how -m counts functions and events. */
        asked.from_zero = true;
        if (!within && (what == ABOUT_FUNCTIONS || what == ABOUT_EVENTS))
            add_question(s, asked, NULL);
    }
    return own_section ? !job_failed(&s->query->job) : ask_for_rankings(s, within);
}

/* A rule without a range of its own has that of check's -r. */
static bool ask_for_rule(save_state *s, const rule *r)
{
    const options *o = &s->query->options;
    bool ok = ask_about(s, r->range, r->section);
    for (size_t i = 0; ok && !r->range && i < o->ranges.count; i++)
        ok = ask_about(s, o->ranges.items[i], r->section);
    return ok;
}

static bool choose_questions(save_state *s)
{
    query *q = s->query;
    const options *o = &q->options;
    budget rules = {0};
    options *named = &s->named;
    *named = *o;
    named->native = false;
    if (!named->by && (o->fold || o->percentiles))
        named->by = top_events.name;
    if ((named->by &&
         !(ranking_asked(q, named, &s->ranking) && warn_of_unused_grouping(q, &s->ranking))) ||
        (o->budget && !budget_read(&rules, &q->options, o->budget)))
        return false;
    bool ok = ask_about(s, NULL, NULL);
    for (size_t i = 0; ok && i < o->ranges.count; i++)
        ok = ask_about(s, o->ranges.items[i], NULL);
    for (size_t i = 0; ok && i < rules.count; i++)
        ok = ask_for_rule(s, &rules.items[i]);
    return ok;
}

static bool keep_run(save_state *s, str json)
{
    return spool_add(&s->runs, 0,
                     &(record){.order = s->run_count++,
                               .blob = json.ptr,
                               .blob_len = (uint32_t)json.len,
                               .key_len = (uint32_t)json.len});
}

/* A run that was saved before is copied as it is, with any answers that were not asked for now. */
static bool gather(const plan *asked, const file_answers *answered)
{
    save_state *s = asked->state;
    if (!grouping_agree(&s->grouping, s->query, answered))
        return false;
    if (answered->summary_path)
        return keep_run(s, answered->saved_json);
    return saved_file_write(&s->json, asked, answered) && keep_run(s, buffer_str(&s->json));
}

/* Without it, a check of the summary would pass where a check of the files does not. */
static bool keep_failed_file(const plan *asked, const char *path, const char *cause,
                             uint64_t offset)
{
    save_state *s = asked->state;
    return saved_failure_write(&s->json, str_of(path), str_of(cause ? cause : ""), offset) &&
           keep_run(s, buffer_str(&s->json));
}

static bool refuse_misuse(query *q)
{
    const options *o = &q->options;
    if (!o->output)
        return job_fail(&q->job, FAIL_USAGE, "save needs -o FILE, or -o - for standard output");
    if (o->format && strcmp(o->format, "json") != 0)
        return job_fail(&q->job, FAIL_USAGE, "-f: '%s' is no format of save, which writes json",
                        o->format);
    return (!o->name && o->rows == UNKNOWN && o->analysis.min == UNKNOWN) ||
           job_fail(&q->job, FAIL_USAGE,
                    "a summary chooses its own rows; give -n, --name and --min when you read it");
}

static bool run_save(query *q)
{
    save_state *s = q->state = POOL_NEW(q->pool, save_state);
    pool *p = pool_create(&q->job, "rows of one saved run");
    if (!s || !p || !refuse_misuse(q))
        return false;
    *s = (save_state){.query = q, .json.pool = p};
    spool_init(&s->runs, p, q->resources.tuning.table_bytes);
    if (!choose_questions(s))
        return false;
    plan asked = {.query = q,
                  .questions = s->questions.items,
                  .question_count = s->questions.count,
                  .measures_runs = true,
                  .finds_unmatched_flags = true,
                  .gather = gather,
                  .note_left_out = keep_failed_file,
                  .state = s};
    return percentiles_ask(&asked) && plan_run_on_inputs(&asked);
}

static bool write_summary(query *q, output *out)
{
    save_state *s = q->state;
    putf(out, "{\"" SUMMARY_KEY "\":%d,\"selectors\":", SUMMARY_VERSION);
    json_add_string(&out->text, str_of(q->shared_selectors));
    if (q->options.label) {
        put(out, ",\"label\":");
        json_add_string(&out->text, str_of(q->options.label));
    }
    if (s->grouping.grouping != RUNS_AUTO)
        putf(out, ",\"grouping\":\"%s\"", grouping_name(s->grouping.grouping));
    putf(out, ",\"run_count\":%" PRIu64 ",\"runs\":[", s->run_count);
    spool_cursor runs = {.pool = s->runs.pool};
    spool_cursor_open(&runs, &s->runs, 0);
    const char *separator = "\n";
    for (const record *run; output_flow(out) && (run = spool_cursor_next(&runs));) {
        put(out, separator);
        buffer_add_str(&out->text, record_blob(run));
        separator = ",\n";
    }
    put(out, "\n]}\n");
    return !job_failed(&q->job);
}

const command save_command = {
    .name = "save",
    .usage = "-o OUT [--budget FILE] FILE...",
    .summary = "a small summary that stands in for the files in stat, top, diff, check and trend",
    .examples = "hotspan save -o main.json runs/\n"
                "hotspan save --budget budget.txt -o main.json runs/\n"
                "hotspan save --by arg:detail -o headers.json.gz build/\n"
                "hotspan save -o week.json monday.json tuesday.json\n",
    .own_flags = TAKES_BY | TAKES_METRIC | TAKES_RUNS | TAKES_BUDGET | TAKES_LABEL | TAKES_NATIVE |
                 TAKES_FOLD | TAKES_PERCENTILES,
    .run = run_save,
    .in_library = true,
    .gather_summary = summary_gather,
    .writes_summary = true,
    .write = write_summary,
};
