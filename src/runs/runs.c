#include "runs/runs.h"

#include <math.h>
#include <stdlib.h>

#include "query/ninja_logs.h"
#include "runs/log_grouping.h"
#include "runs/logged_builds.h"
#include "runs/sum.h"
#include "statistics/statistics.h"
#include "table/parking.h"

/* What programs call each, and what people do. */
static const struct {
    const char *name, *one, *many;
} run_units[] = {
    [RUN_IS_FILE] = {"file", "file", "files, each a run"},
    [RUN_IS_PROCESS] = {"process", "Node process", "Node processes"},
    [RUN_IS_BUILD] = {"build", "build", "builds"},
    [RUN_IS_RANKS] = {"ranks", "set of ranks", "sets of ranks"},
    [RUN_IS_SET] = {"set", "set of recordings", "sets of recordings"},
    [RUN_IS_FOLDER] = {"folder", "folder", "folders"},
    [RUN_IS_ALL] = {"all", "run", "runs"},
    [RUN_IS_MIXED] = {"mixed", "run", "runs of mixed kinds"},
};

enum { UNEVEN_RATIO = 5 };

bool grouping_agree(grouping_choice *choice, query *q, const file_answers *answered)
{
    const run_grouping own = q->options.runs != RUNS_UNSAID ? q->options.runs
                             : answered->summary_path       ? answered->saved_grouping
                                                            : RUNS_AUTO;
    const char *path = answered->summary_path ? answered->summary_path : answered->path;
    if (!choice->first_path) {
        *choice = (grouping_choice){own, pool_copy(q->pool, str_of(path))};
        return choice->first_path != NULL;
    }
    if (own == choice->grouping)
        return true;
    return job_fail(&q->job, FAIL_USAGE,
                    "%s (--runs %s) and %s (--runs %s) disagree on what one run is; say it for "
                    "both, as with --runs %s",
                    choice->first_path, grouping_name(choice->grouping), path, grouping_name(own),
                    grouping_name(own == RUNS_AUTO ? choice->grouping : own));
}

typedef struct {
    const plan *asked;
    pool *pool;
    run_callbacks callbacks;
    grouping_choice *choice;
    run_side *side;
    bool has_one_file;

    /* Which run a file belongs to is known only when all have been read, so its answers wait. */
    recording_list recordings;
    parking answers;
    VEC(parking_place) places; /* by recording */
    question *used; /* as they were answered; without an analysis where the answers are not kept */

    VEC(double) file_counts, busy; /* by run */
    buffer busiest;                /* the name of the run with the most */
    double most_busy;
    producer_count producers;
    logged_builds builds;
} side_reader;

/* Handing runs over */

static size_t count_logs(const side_reader *r, const uint32_t *members, size_t count)
{
    size_t logs = 0;
    for (size_t i = 0; i < count; i++)
        logs += r->recordings.all.items[members[i]].producer == PRODUCER_NINJA;
    return logs;
}

static bool note_busy_time(side_reader *r, const whole_run *run)
{
    size_t first = 0;
    while (first < r->asked->question_count && !r->asked->questions[first].analysis->is_metrics)
        first++;
    if (first == r->asked->question_count)
        return true;
    table *stat = run->answers[first];
    const double busy = (double)max64(0, role_number(stat, table_first_row(stat), ROLE_BUSY));
    if (busy > r->most_busy) {
        r->most_busy = busy;
        buffer_set(&r->busiest, str_of(run->name));
    }
    return VEC_PUSH(r->pool, r->busy, busy);
}

/* `members` are the indexes of its recordings. */
static bool hand_over(side_reader *r, whole_run *run, const uint32_t *members)
{
    run_census *census = &r->side->census;
    bool compiles = false, seldom_repeated = run->unit == RUN_IS_ALL;
    for (size_t i = 0; i < run->file_count; i++) {
        const producer_traits *traits =
            &producer_traits_of[r->recordings.all.items[members[i]].producer];
        compiles |= traits->compiles;
        seldom_repeated |= traits->seldom_repeated;
    }
    r->side->are_builds &= compiles;
    r->side->seldom_repeated &= seldom_repeated;
    census->unit = census->runs == 0 || census->unit == run->unit ? run->unit : RUN_IS_MIXED;
    census->one = run_units[census->unit].one;
    census->many = run_units[census->unit].many;
    census->runs++;
    census->files += run->file_count;
    run->producer = r->side->producer = main_producer(&r->producers);
    const size_t logs = r->side->has_only_logs ? 0 : count_logs(r, members, run->file_count);
    return logged_builds_add_run(&r->builds, members, run->file_count) &&
           VEC_PUSH(r->pool, r->file_counts, (double)(run->file_count - logs)) &&
           note_busy_time(r, run) && r->callbacks.take_run(r->asked, run);
}

/* A file that dropped a row adds nothing to it, so any sum of the run may be too low. What it says
 * of those rows holds only while no other file has any. */
static void note_dropped(dropped_rows *so_far, bool *has_rows, const parking_reader *from)
{
    if (from->rows_left == 0 && from->dropped.count == 0)
        return;
    *so_far =
        *has_rows ? (dropped_rows){.count = so_far->count + from->dropped.count} : from->dropped;
    *has_rows = true;
}

static table **add_up(side_reader *r, pool *p, const grouping *g, const uint32_t *members,
                      const whole_run *run)
{
    const size_t count = r->asked->question_count;
    dropped_rows *dropped = POOL_ARRAY(p, dropped_rows, count);
    bool *has_rows = POOL_ARRAY(p, bool, count);
    run_sum sum;
    bool ok = dropped && has_rows && run_sum_init(&sum, p, r->asked, r->used);
    sum.has_traces = count_logs(r, members, run->file_count) < run->file_count;
    for (size_t i = 0; ok && i < run->file_count; i++) {
        if (i && g->of[members[i]].side_by_side != g->of[members[i - 1]].side_by_side)
            run_sum_start_later(&sum);
        sum.least_wall = sum_capped(sum.least_wall, g->of[members[i]].adds_to_wall);
        const bool is_log = count_logs(r, members + i, 1);
        parking_reader answers = parking_open(&r->answers, p, r->places.items[members[i]]);
        for (size_t index = 0; ok && index < count; index++) {
            ok = parking_next_table(&answers);
            if (!is_log || !sum.has_traces ||
                log_answers_beside_traces(&r->asked->questions[index]))
                note_dropped(&dropped[index], &has_rows[index], &answers);
            for (const cell *row; ok && (row = parking_next_row(&answers));)
                ok = (is_log ? run_sum_add_of_log : run_sum_add)(&sum, index, row);
        }
        pool_free(p, answers.window.bytes);
        pool_free(p, answers.row.items);
    }
    table **sums = ok ? run_sum_finish(&sum, str_of(run->name)) : NULL;
    for (size_t index = 0; sums && index < count; index++)
        if (sums[index])
            sums[index]->dropped = dropped[index];
    return sums;
}

static const char *folder_name(pool *p, str folder)
{
    return pool_copy(p, folder.len > 1 ? str_first(folder, folder.len - 1)
                        : folder.len   ? folder
                                       : STR("."));
}

static int compare_paths(const void *a, const void *b)
{
    return str_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

static bool hand_over_parked_run(side_reader *r, const grouping *g, const uint32_t *members,
                                 size_t count)
{
    const membership *first = &g->of[members[0]];
    pool *p = pool_create(pool_job(r->pool), "rows of one run");
    const char **paths = pool_array(p, count, sizeof(const char *));
    whole_run run = {first->unit, .fills_folder = first->fills_folder && first->unit != RUN_IS_FILE,
                     .file_count = count, .paths = paths};
    if (!paths)
        return false;
    str folder = path_folder(r->recordings.all.items[members[0]].place);
    for (size_t i = 0; i < count; i++) {
        const recording *own = &r->recordings.all.items[members[i]];
        paths[i] = own->path;
        folder = common_folder(folder, own->place);
        run.summary_path = run.summary_path ? run.summary_path : own->summary_path;
    }
    qsort(paths, count, sizeof *paths, compare_paths);
    run.name = run.fills_folder ? folder_name(p, folder) : paths[0];
    if (run.name)
        run.answers = count == 1 && !run.fills_folder
                          ? parking_restore(&r->answers, p, r->places.items[members[0]],
                                            r->asked->question_count)
                          : add_up(r, p, g, members, &run);
    const bool ok = run.answers && hand_over(r, &run, members);
    pool_destroy(p);
    return ok;
}

static bool are_empty(const side_reader *r, const uint32_t *members, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!r->recordings.all.items[members[i]].identity.is_empty)
            return false;
    return true;
}

/* A run that recorded nothing is a loss, and no measurement, unless there is no other to show. */
static bool hand_over_parked_runs(side_reader *r, const grouping *g, size_t count)
{
    const bool skips_empty = r->asked->may_find_nothing || !are_empty(r, g->order, count);
    bool ok = true;
    for (size_t first = 0, end; ok && first < count; first = end) {
        end = grouping_run_end(g, first, count);
        if (!skips_empty || !are_empty(r, g->order + first, end - first))
            ok = hand_over_parked_run(r, g, g->order + first, end - first);
    }
    return ok;
}

/* Reading */

static bool note_for_side(side_reader *r, const file_answers *answered)
{
    run_side *side = r->side;
    pool *p = side->maps.pool;
    const size_t index = r->recordings.all.count - 1;
    const producer_id producer = r->recordings.all.items[index].producer;
    side->has_only_logs = ++r->producers.files[producer] == index + 1 && producer == PRODUCER_NINJA;
    if (producer == PRODUCER_NINJA)
        logged_builds_add_log(&r->builds, index, table_first_row(answered->input));
    for (size_t i = 0; i < answered->map_files.count; i++)
        dict_add_str(&side->maps, str_of(answered->map_files.items[i]));
    /* A thread of Chrome's that hung is measured to the end, since the others went on recording. */
    const bool died = answered->warnings.count[WARN_UNFINISHED] &&
                      VEC_LAST(r->recordings.all).producer != PRODUCER_CHROME;
    if ((died || answered->warnings.count[WARN_OPEN_RANGE] ||
         answered->warnings.count[WARN_UNANSWERED_REQUEST]) &&
        !side->stopped_early)
        side->stopped_early = pool_copy(p, str_of(answered->path));
    side->may_lack_freed |= answered->warnings.count[WARN_ONLY_ALIVE] > 0;
    if (answered->identity.is_unknown && !side->older_summary)
        side->older_summary = pool_copy(p, str_of(answered->summary_path));
    return !job_failed(pool_job(p));
}

static bool park(side_reader *r, const file_answers *answered)
{
    const size_t count = r->asked->question_count;
    table **kept = pool_array(r->pool, count, sizeof(table *));
    for (size_t i = 0; kept && i < count; i++) {
        const question used = question_answered(&r->asked->questions[i], answered);
        if (used.analysis->combine == COMBINE_TREE)
            continue;
        kept[i] = answered->answers[i];
        /* An answer without rows may be of any analysis, so it decides only until one has rows. */
        if (!r->used[i].analysis || table_row_count(kept[i]))
            r->used[i] = used;
    }
    parking_place place;
    const bool ok = kept && parking_add(&r->answers, kept, count, &place) &&
                    VEC_PUSH(r->pool, r->places, place);
    pool_free(r->pool, kept);
    return ok;
}

/* One large trace may have millions of rows, which need not wait. */
static bool is_only_run(const side_reader *r, const file_answers *answered)
{
    return r->has_one_file && !answered->summary_path && !answered->identity.is_empty &&
           r->choice->grouping <= RUNS_FILE;
}

static bool take_file(const plan *own_plan, const file_answers *answered)
{
    side_reader *r = own_plan->state;
    if (!grouping_agree(r->choice, r->asked->query, answered) || !note_for_side(r, answered) ||
        (r->callbacks.take_file && !r->callbacks.take_file(r->asked, answered)))
        return false;
    if (!is_only_run(r, answered))
        return park(r, answered);
    const bool is_process = r->choice->grouping == RUNS_AUTO &&
                            recording_is_nodes(r->recordings.all.items, &(node_profile_name){0});
    whole_run run = {is_process ? RUN_IS_PROCESS : RUN_IS_FILE, answered->path, .file_count = 1,
                     .paths = &answered->path, .answers = answered->answers};
    return hand_over(r, &run, &(uint32_t){0});
}

/* A median over things that are not repeats hides a change in any one of them. */
static bool warn_of_uneven_runs(side_reader *r, const grouping *g)
{
    if (r->busy.count == 0)
        return true;
    sort_numbers(r->busy.items, r->busy.count);
    const double median = median_of(r->busy.items, r->busy.count);
    const char *detail = NULL, *path = NULL;
    if (r->most_busy > UNEVEN_RATIO * median) {
        path = buffer_str(&r->busiest).ptr;
        detail = pool_printf(r->pool,
                             "this one is busy for %s, and the median for %s; --runs says what "
                             "one run is",
                             format_time((int64_t)fmin(r->most_busy, 9e18)).text,
                             format_time((int64_t)median).text);
    } else if (g->mixes_sets) {
        detail = "their names form several series, which do not match; give each repeat one "
                 "folder, with all its files";
    }
    return !detail || query_warn(r->asked->query, WARN_UNEVEN_RUNS, path, detail, 1, NO_OFFSET);
}

bool runs_read(const plan *asked, const input_list *files, run_callbacks callbacks,
               grouping_choice *choice, run_side *side)
{
    query *q = asked->query;
    pool *p = pool_create(&q->job, "files");
    side_reader r = {
        asked, p, callbacks, choice, side, files->count == 1, .busiest.pool = p, .builds.pool = p};
    *side = (run_side){
        .files = files, .are_builds = true, .seldom_repeated = true, .maps.pool = q->pool};
    if (!(r.used = POOL_ARRAY(p, question, asked->question_count)))
        return false;
    recordings_init(&r.recordings, p);
    parking_init(&r.answers, p);
    plan own_plan = *asked;
    own_plan.gather = take_file;
    own_plan.state = &r;
    own_plan.recordings = &r.recordings;
    own_plan.measures_runs = true;
    grouping g;
    size_t grouped;
    const bool ok = plan_run(&own_plan, files) &&
                    group_with_logs(&g, &grouped, p, &r.recordings, choice->grouping) &&
                    hand_over_parked_runs(&r, &g, r.places.count ? grouped : 0) &&
                    warn_of_uneven_runs(&r, &g);
    sort_numbers(r.file_counts.items, r.file_counts.count);
    side->median_files =
        r.file_counts.count ? median_of(r.file_counts.items, r.file_counts.count) : 0;
    side->is_ragged = r.file_counts.count && r.file_counts.items[0] != VEC_LAST(r.file_counts);
    side->runs_with_log = r.builds.of_runs.count;
    side->build = typical_build(&r.builds);
    side->mixes_series = ok && g.mixes_sets;
    side->is_grouped_by_identity = ok && g.uses_identity;
    side->census.grouping = grouping_name(choice->grouping);
    pool_destroy(p);
    return ok;
}

static bool add_census(table *t, cell side_name, const run_census *census)
{
    return census->runs == 0 ||
           table_add(t, (cell[]){side_name, cell_text(str_of(census->grouping)),
                                 cell_text(str_of(run_units[census->unit].name)),
                                 cell_number((int64_t)census->runs),
                                 cell_number((int64_t)census->files)});
}

bool runs_add_section(query *q)
{
    static const column columns[] = {
        {"side", COLUMN_TEXT, MERGE_FIRST},     {"grouping", COLUMN_TEXT, MERGE_FIRST},
        {"unit", COLUMN_TEXT, MERGE_FIRST},     {"runs", COLUMN_INTEGER, MERGE_FIRST},
        {"files", COLUMN_INTEGER, MERGE_FIRST},
    };
    const result *r = &q->result;
    table *t = table_create(&q->job, columns, COUNT_OF(columns), NULL);
    return t && add_census(t, cell_text(STR("base")), &r->base_runs) &&
           add_census(t, r->base_runs.runs ? cell_text(STR("new")) : NULL_CELL, &r->runs) &&
           query_add_section(q, (section){NO_SECTION_ID, "runs", t, .only_data = true});
}
