/* Turns the runs of a summary back into the answers about each file. */
#include "analysis/build/slice_subjects.h"
#include "analysis/build/steps.h"
#include "analysis/matching_lengths.h"
#include "analysis/registry.h"
#include "analysis/samples/stack_depth.h"
#include "base/shell.h"
#include "format/document.h"
#include "names/credentials.h"
#include "query/heap_profiles.h"
#include "runs/runs.h"
#include "summary/run.h"
#include "summary/summary.h"
#include "trace/file_lanes.h"
#include "json/number.h"
#include "json/string.h"

/* What a summary says for all its files. */
typedef struct {
    int64_t version;
    const char *selectors;
    run_grouping grouping;
    const char *label; /* or NULL */
} summary_header;

/* The KEY of the `save --by KEY` that keeps the answer, or NULL if it needs none. */
static const char *key_to_save(const question *q)
{
    const char *name = question_name(q);
    const bool is_usual =
        strcmp(name, top_functions.name) == 0 || strcmp(name, top_events.name) == 0;
    return is_ranking(q->analysis) && (!is_usual || question_folds(q) || q->has_percentiles) ? name
                                                                                             : NULL;
}

static bool refuse_question(saved_file *run, const question *q)
{
    buffer wanted = {.pool = run->pool};
    const char *key = key_to_save(q);
    if (q->section)
        buffer_printf(&wanted, " the section [%s]", q->section);
    if (key && buffer_add_str(&wanted, STR(" --by")))
        shell_add_word(&wanted, str_of(key));
    if (q->native)
        buffer_add_str(&wanted, STR(" --native"));
    if (question_folds(q))
        buffer_add_str(&wanted, STR(" --fold"));
    if (q->has_percentiles)
        buffer_add_str(&wanted, STR(" --percentiles"));
    if (q->range && buffer_add_str(&wanted, STR(" -r")))
        shell_add_word(&wanted, str_of(q->range->text));
    if (wanted.len == 0)
        return saved_file_damaged(run, "answers");
    const char *own_flags = run->asked->query->command->flags_for_save;
    return job_fail(pool_job(run->pool), FAIL_USAGE,
                    "the summary cannot answer%s, since it was saved without that; make one with: "
                    "hotspan save%s -o OUT FILE...",
                    wanted.bytes, own_flags ? own_flags : wanted.bytes);
}

/* The producer whose files alone have such rows, or PRODUCER_UNKNOWN. */
static producer_id only_producer_of(const question *q)
{
    if (q->only_for)
        return q->only_for;
    if (question_is_of_steps(q))
        return PRODUCER_NINJA;
    const key_list keys = question_keys(q);
    return keys.count == 1 && keys.items->kind == KEY_SOURCE ? PRODUCER_CLANG : PRODUCER_UNKNOWN;
}

static table *read_answer(saved_file *run, const question *q, const row_choice *choice)
{
    const analysis *a = q->analysis;
    const json_node saved = saved_answer(run, q);
    const row_choice order = analysis_order(a);
    const char *needed = order.weight ? order.weight : order.sort;
    /* Only the graph of a diff asks for these, and it does without. */
    if (a == &top_subjects)
        return table_give(question_table(pool_job(run->pool), q, choice), run->pool);
    const producer_id only_for = only_producer_of(q);
    const bool has_no_rows = only_for && only_for != run->producer;
    /* Without the first, only a median over several files is unknown. The others are marked as
     * dropped, which fails only what looks at them. */
    const bool may_be_lacking =
        a->only_for_medians || a == &matching_lengths || a == &unseen_total || q->only_for;
    if (saved == JSON_ABSENT && (has_no_rows || may_be_lacking)) {
        table *empty = table_give(question_table(pool_job(run->pool), q, choice), run->pool);
        if (empty)
            empty->dropped.count = !has_no_rows && !a->only_for_medians;
        return empty;
    }
    if (saved == JSON_ABSENT
            ? !refuse_question(run, q)
            : needed && !saved_has_column(run, saved, needed) && !saved_file_damaged(run, needed))
        return NULL;
    return saved_rows(run, saved, "rows", question_table(pool_job(run->pool), q, choice));
}

/* Its one row, with any metrics of -m that were not saved. */
static table *read_stat(saved_file *run, const question *asked)
{
    const analysis_options *settings = asked->settings;
    table *saved = read_answer(run, asked, NULL);
    if (!saved || (table_row_count(saved) != 1 && !saved_file_damaged(run, "stat")))
        return NULL;
    cell *row = table_copy_row(run->pool, saved, table_first_row(saved));
    for (size_t i = 0; row && i < settings->metrics.count; i++) {
        const custom_metric *metric = &settings->metrics.items[i];
        if (!saved_has_column(run, saved_answer(run, asked), metric->column_name) &&
            !saved_metric(run, metric, asked, &row[stat_row.column_count + i]))
            return NULL;
    }
    table *out = table_give(
        analysis_table(pool_job(run->pool), &stat_row, settings, &asked->choice), run->pool);
    return row && out && table_add(out, row) ? out : NULL;
}

/* A warning of a later release keeps its level, so that a loss stays a loss. */
static bool pass_on_unknown_warning(saved_file *run, json_node saved, int64_t count, int64_t offset)
{
    result *r = &run->asked->query->result;
    const str level_name = json_str_at(&run->json, saved, "level"),
              code = json_str_at(&run->json, saved, "code");
    warning_level level = LEVEL_NOTE;
    while (level < LEVEL_LOSS && !str_is(level_name, warning_level_name(level)))
        level++;
    r->worst = level > r->worst ? level : r->worst;
    const char *message =
        pool_printf(run->pool, "the release that saved it reported %.*s", STR_ARG(code));
    return message && table_add(r->warnings, (cell[]){cell_text(str_of(warning_level_name(level))),
                                                      cell_text(code), cell_text(str_of(message)),
                                                      cell_number(count), cell_text(run->path),
                                                      cell_number(offset)});
}

static bool read_warnings(saved_file *run, warning_set *set, const char **details)
{
    json_lookup *l = &run->json;
    const json_node list = json_get(l, run->root, "warnings");
    bool ok = json_type_of(l, list) == JSON_IS_ARRAY || saved_file_damaged(run, "warnings");
    for (json_node at = json_first(l, list); ok && at != JSON_ABSENT; at = json_next(l, at)) {
        const str code = json_str_at(l, at, "code"), detail = json_str_at(l, at, "detail");
        const int64_t count = json_int_at(l, at, "count"), offset = json_int_at(l, at, "offset");
        warning_kind kind = 0;
        while (kind < WARNING_KINDS && !str_is(code, warning_describe(kind)->code))
            kind++;
        if (count < 1 || code.len == 0) {
            ok = saved_file_damaged(run, "warnings");
        } else if (kind == WARNING_KINDS) {
            ok = pass_on_unknown_warning(run, at, count, offset);
        } else {
            warning_add_many(set, kind, offset < 0 ? NO_OFFSET : (uint64_t)offset, (uint64_t)count);
            ok = detail.len == 0 || (details[kind] = pool_copy(run->pool, detail));
        }
    }
    return ok;
}

static bool read_description(saved_file *run, file_answers *out)
{
    json_lookup *l = &run->json;
    job *j = pool_job(run->pool);
    const json_node has_samples = json_get(l, run->root, "has_samples");
    out->has_samples = json_is_true(l, has_samples);
    out->has_only_spans = json_true_at(l, run->root, "has_only_spans");
    out->input = saved_rows(run, json_get(l, run->root, "input"), "rows", inputs_table(j));
    /* `top --by thread` and its like look at every thread, unless the user chose some. */
    const json_node all = run->asked->all_threads && !selectors_choose_threads(out->saved_selectors)
                              ? saved_answer(run, &(question){&list_threads})
                              : JSON_ABSENT;
    out->threads = saved_rows(run, all != JSON_ABSENT ? all : json_get(l, run->root, "threads"),
                              "rows", threads_table(j));
    if (all == JSON_ABSENT)
        out->unchosen_threads = (uint64_t)max64(0, json_int_at(l, run->root, "unchosen_threads"));
    return out->input && out->threads &&
           (table_row_count(out->input) == 1 || saved_file_damaged(run, "input")) &&
           (json_type_of(l, has_samples) == JSON_IS_BOOL || saved_file_damaged(run, "has_samples"));
}

/* A run from before version 3 has none, but its input tells clang's source and whether it is empty.
 */
static file_identity read_identity(saved_file *run, const cell *input)
{
    json_lookup *l = &run->json;
    const json_node saved = json_get(l, run->root, "identity");
    if (saved != JSON_ABSENT)
        return (file_identity){
            json_has(l, saved, "part") ? pool_copy(run->pool, json_str_at(l, saved, "part")) : NULL,
            json_scaled(l, json_get(l, saved, "start_us"), 3),
            json_scaled(l, json_get(l, saved, "end_us"), 3),
            json_true_at(l, saved, "starts_processes"),
            json_true_at(l, saved, "is_empty"),
            .run_id = json_has(l, saved, "run_id")
                          ? pool_copy(run->pool, json_str_at(l, saved, "run_id"))
                          : NULL};
    const bool is_clangs = producer_named(text_of(input[INPUT_PRODUCER])) == PRODUCER_CLANG;
    return (file_identity){
        is_clangs ? part_of_clang(run->pool, text_of(input[INPUT_COMPILED]), run->path) : NULL,
        UNKNOWN, UNKNOWN,
        .is_empty = input[INPUT_EVENTS].number == 0 && input[INPUT_SAMPLES].number == 0,
        .is_unknown = !is_clangs};
}

static bool read_run_facts(saved_file *run, file_answers *out)
{
    json_lookup *l = &run->json;
    const cell *input = table_first_row(out->input);
    if (!input)
        return false;
    run->producer = producer_named(text_of(input[INPUT_PRODUCER]));
    out->identity = read_identity(run, input);
    for (json_node at = json_first(l, json_get(l, run->root, "unmatched_flags")); at != JSON_ABSENT;
         at = json_next(l, at))
        (void)VEC_PUSH(run->pool, out->unmatched_flags, pool_copy(run->pool, json_str(l, at)));
    return !job_failed(pool_job(run->pool));
}

static bool gather_run(pool *p, const plan *asked, str json, const summary_header *header)
{
    const char *details[WARNING_KINDS] = {0};
    saved_file run;
    if (header->version < FIRST_VERSION_WITHOUT_CREDENTIALS)
        json = without_credentials(json, &(buffer){.pool = p});
    if (!saved_file_open(&run, p, asked, json))
        return false;
    file_answers out = {.path = run.path.ptr,
                        .warning_details = details,
                        .answers = pool_array(p, asked->question_count, sizeof(table *)),
                        .summary_path = pool_job(p)->path,
                        .saved_selectors = header->selectors,
                        .saved_label = header->label,
                        .saved_grouping = header->grouping,
                        .saved_json = json};
    if (!out.answers || !read_warnings(&run, &out.warnings, details))
        return false;
    if (json_true_at(&run.json, run.root, "left_out"))
        return plan_leave_out(asked, out.path, details[WARN_FILE_FAILED],
                              out.warnings.count[WARN_FILE_FAILED]
                                  ? out.warnings.first_offset[WARN_FILE_FAILED]
                                  : NO_OFFSET);
    bool ok = (!run.is_in_bytes || heap_profile_can_answer(asked, pool_job(p))) &&
              read_description(&run, &out) && read_run_facts(&run, &out);
    for (size_t i = 0; ok && i < asked->question_count; i++) {
        const question *own = &asked->questions[i], used = question_answered(own, &out);
        /* The page of a diff does without its graph. */
        if (own->analysis->combine == COMBINE_TREE || own->only_without_slices)
            continue;
        out.answers[i] = own->analysis->is_metrics ? read_stat(&run, own)
                                                   : read_answer(&run, &used, &own->choice);
        ok = out.answers[i] != NULL;
    }
    return ok && plan_gather(asked, &out);
}

/* NULL if the JSON is no string. */
static const char *copy_string(pool *p, str json)
{
    if (!str_starts(json, "\""))
        return NULL;
    return pool_copy(p,
                     json_text(str_between(json.ptr + 1, str_end(json) - 1), &(buffer){.pool = p}));
}

/* Checks all that is not a run. */
static bool read_header(pool *p, const trace *summary, summary_header *out)
{
    job *j = summary->job;
    int64_t version = UNKNOWN, promised = UNKNOWN, runs = 0;
    const char *saved_selectors = NULL, *label = NULL, *grouping = grouping_name(RUNS_AUTO);
    spool_cursor parts = {.pool = p};
    spool_cursor_open_settled(&parts, &summary->spool, LANE_SUMMARY);
    for (const record *part; (part = spool_cursor_next(&parts));) {
        const str key = summary_part_unpack(part).key, json = summary_part_unpack(part).json;
        runs += str_is(key, "runs");
        if (str_is(key, SUMMARY_KEY))
            version = json_integer(json);
        else if (str_is(key, "run_count"))
            promised = json_integer(json);
        else if (str_is(key, "selectors"))
            saved_selectors = copy_string(p, json);
        else if (str_is(key, "grouping"))
            grouping = copy_string(p, json);
        else if (str_is(key, "label"))
            label = copy_string(p, json);
    }
    *out = (summary_header){
        version, saved_selectors ? selectors_rewritten(p, saved_selectors, WITH_MAPS) : NULL,
        grouping ? grouping_named(str_of(grouping)) : RUNS_UNSAID, label};
    bool repaired = false;
    for (warning_kind kind = WARN_CUT_FILE; kind <= WARN_TRAILING_TEXT; kind++)
        repaired |= j->warnings.count[kind] > 0;
    if (version > SUMMARY_VERSION)
        job_fail(j, FAIL_USAGE,
                 "the summary has version %lld, and this hotspan reads up to version %d; use a "
                 "newer hotspan",
                 (long long)version, SUMMARY_VERSION);
    else if (repaired)
        job_fail(j, FAIL_DAMAGED, "the summary is damaged: it is not one valid JSON document");
    else if (version < 1 || !saved_selectors || promised < 1)
        job_fail(j, FAIL_DAMAGED, "the summary is damaged: it has no valid '%s'",
                 version < 1       ? SUMMARY_KEY
                 : saved_selectors ? "run_count"
                                   : "selectors");
    else if (out->grouping == RUNS_UNSAID)
        job_fail(j, FAIL_DAMAGED, "the summary is damaged: it has no valid 'grouping'");
    else if (runs != promised)
        job_fail(j, FAIL_DAMAGED, "the summary is damaged: it should have %lld runs, but has %lld",
                 (long long)promised, (long long)runs);
    return !job_failed(j) && out->selectors;
}

static bool can_answer(pool *p, const plan *asked, const char *saved_selectors)
{
    const query *q = asked->query;
    const char *wanted = selectors_as_flags(p, &q->options),
               *unmapped = selectors_rewritten(p, saved_selectors, WITHOUT_MAPS);
    if (asked->is_of_base && q->options.base_maps && unmapped &&
        strcmp(unmapped, saved_selectors) == 0)
        return job_fail(pool_job(p), FAIL_USAGE,
                        "--base-maps cannot act on a summary; save its files again with --maps");
    return wanted &&
           ((!*wanted && q->options.selector_words.len == 0) ||
            selectors_are_same(p, &q->options, wanted, saved_selectors) ||
            job_fail(pool_job(p), FAIL_USAGE,
                     "the summary was saved with %s, so it cannot answer for %s; save the files "
                     "again with the selectors that you want",
                     selectors_in_words(saved_selectors), *wanted ? wanted : "--thread auto"));
}

bool summary_gather(const plan *asked, const trace *summary)
{
    pool *p = pool_create(summary->job, "buffers");
    summary_header header = {0};
    spool_cursor parts = {.pool = p};
    bool ok = p && read_header(p, summary, &header) && can_answer(p, asked, header.selectors) &&
              spool_cursor_open_settled(&parts, &summary->spool, LANE_SUMMARY);
    for (const record *part; ok && (part = spool_cursor_next(&parts));) {
        if (!str_is(summary_part_unpack(part).key, "runs"))
            continue;
        pool *for_run = pool_create(summary->job, "rows of one saved run");
        ok = for_run && gather_run(for_run, asked, summary_part_unpack(part).json, &header);
        pool_destroy(for_run);
    }
    pool_destroy(p);
    return ok && !job_failed(summary->job);
}
