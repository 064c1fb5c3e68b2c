#include "query/runs/runs.h"

#include <math.h>

#include "base/statistics.h"
#include "query/runs/held_files.h"
#include "query/runs/sum.h"

enum { UNEVEN_RATIO = 5 };

/* Choosing the grouping */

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

/* Placing each file in a group */

/* Files that may be one run. Two cases are split later: clang's traces that all compile the same
 * source are repeats, and Node's profiles may come from several processes that had the same pid. */
typedef struct {
    uint64_t number;
    uint64_t first_source, sources; /* hashes: of one source, and the sum of all */
    bool sources_differ;
} file_group;

typedef struct {
    const plan *asked;
    pool *pool;
    run_taker taker;
    grouping_choice *choice;
    run_census *census;

    dict folders, group_keys;
    VEC(file_group) groups; /* by id in group_keys; a file that is a run by itself has none */
    uint64_t group_count;
    held_files held;
    buffer folder;

    VEC(double) busy; /* by run */
    buffer busiest;   /* the name of the run with the most */
    double most_busy;
    uint64_t build_sources; /* of the first build */
    bool builds_differ;
} grouper;

/* The tag of a group's key. */
typedef enum { GROUP_NONE, GROUP_PROCESS, GROUP_CLANG, GROUP_FOLDER, GROUP_ALL } group_kind;

static group_kind kind_of_group(run_grouping grouping, const held_file *file, bool is_clang)
{
    switch (grouping) {
    case RUNS_FILE:
        return GROUP_NONE;
    case RUNS_FOLDER:
        return GROUP_FOLDER;
    case RUNS_ALL:
        return GROUP_ALL;
    default:
        return file->is_node_profile ? GROUP_PROCESS : is_clang ? GROUP_CLANG : GROUP_NONE;
    }
}

static file_group *find_group(grouper *g, group_kind kind, const held_file *file)
{
    const uint64_t place[] = {kind == GROUP_ALL ? 0 : file->folder,
                              kind == GROUP_PROCESS ? file->node.pid : 0};
    buffer key = {.pool = g->pool};
    const uint32_t id = buffer_add(&key, place, sizeof place)
                            ? dict_add(&g->group_keys, (dict_key){buffer_str(&key), .tag = kind})
                            : NO_ID;
    pool_free(g->pool, key.bytes);
    if (id == g->groups.count && !VEC_PUSH(g->pool, g->groups, (file_group){g->group_count++}))
        return NULL;
    return id == NO_ID ? NULL : &g->groups.items[id];
}

/* Builds in different checkouts have the same sources, so the sum is of file names alone. */
static void note_source(file_group *group, str compiled)
{
    const uint64_t hash = hash_key(0, (dict_key){.a = compiled}) | 1;
    if (!group->first_source)
        group->first_source = hash;
    group->sources_differ |= hash != group->first_source;
    group->sources += hash_key(0, (dict_key){.a = path_file_name(compiled)});
}

static bool note_busy_time(grouper *g, const whole_run *run)
{
    size_t first = 0;
    while (first < g->asked->question_count && !g->asked->questions[first].analysis->is_metrics)
        first++;
    if (first == g->asked->question_count)
        return true;
    table *stat = run->answers[first];
    const double busy = (double)max64(0, role_number(stat, table_first_row(stat), ROLE_BUSY));
    if (busy > g->most_busy) {
        g->most_busy = busy;
        buffer_set(&g->busiest, str_of(run->name));
    }
    return VEC_PUSH(g->pool, g->busy, busy);
}

static bool hand_over(grouper *g, const whole_run *run)
{
    run_census *census = g->census;
    census->unit = census->runs == 0 || census->unit == run->unit ? run->unit : RUN_IS_MIXED;
    census->runs++;
    census->files += run->file_count;
    return note_busy_time(g, run) && g->taker.take_run(g->asked, run);
}

static bool place_file(const plan *own_plan, const file_answers *answered)
{
    grouper *g = own_plan->state;
    if (!grouping_agree(g->choice, g->asked->query, answered) ||
        (g->taker.take_file && !g->taker.take_file(g->asked, answered)))
        return false;
    const str path = str_of(answered->path);
    const bool is_clang = str_is(input_text(answered->input, INPUT_PRODUCER), "clang");
    held_file file = {.path = answered->path, .summary_path = answered->summary_path};
    file.is_node_profile = node_profile_name_parse(path, &file.node);
    const group_kind kind = kind_of_group(g->choice->grouping, &file, is_clang);
    g->census->seldom_repeated &= is_clang || kind == GROUP_ALL;

    /* A file that is a run by itself goes straight to the command, unless earlier files are being
     * held: then it is held too, so that the runs keep their order. */
    if (kind == GROUP_NONE && g->groups.count == 0)
        return hand_over(
            g, &(whole_run){
                   RUN_IS_FILE, file.path, 1, {file.path}, file.summary_path, answered->answers});
    if (kind == GROUP_NONE) {
        file.group = g->group_count++;
        return held_files_add(&g->held, &file, answered);
    }
    if (!path_folder(path, &g->folder) ||
        (file.folder = dict_add_str(&g->folders, buffer_str(&g->folder))) == NO_ID)
        return false;
    file_group *group = find_group(g, kind, &file);
    if (!group)
        return false;
    if (kind == GROUP_CLANG) {
        const str compiled = input_text(answered->input, INPUT_COMPILED);
        note_source(group, compiled.len ? compiled : path_file_name(path));
    }
    file.group = group->number;
    return held_files_add(&g->held, &file, answered);
}

/* Making runs of the files that were held */

typedef struct {
    pool *pool; /* NULL between runs */
    whole_run run;
    run_sum sum;
    str folder; /* that holds all its files */
} open_run;

/* The first profile that a process writes is that of its main thread. A second such profile is from
 * another process with the same pid, as is usual in containers. */
static bool continues_process(const held_file *before, const held_file *file)
{
    return before->is_node_profile && file->is_node_profile && before->folder == file->folder &&
           before->node.pid == file->node.pid &&
           !(file->node.thread == 0 && file->node.sequence == 1);
}

static run_unit unit_of(const grouper *g, size_t group_id, const held_file *file)
{
    if (group_id == g->groups.count || g->groups.items[group_id].number != file->group)
        return RUN_IS_FILE;
    switch ((group_kind)dict_get(&g->group_keys, (uint32_t)group_id).tag) {
    case GROUP_PROCESS:
        return RUN_IS_PROCESS;
    case GROUP_CLANG:
        return g->groups.items[group_id].sources_differ ? RUN_IS_BUILD : RUN_IS_FILE;
    case GROUP_FOLDER:
        return RUN_IS_FOLDER;
    default:
        return RUN_IS_ALL;
    }
}

static bool start_run(grouper *g, open_run *open, run_unit unit)
{
    *open = (open_run){pool_create(pool_job(g->pool), "rows of one run"), .run.unit = unit};
    return open->pool && run_sum_init(&open->sum, open->pool, g->asked, g->held.used);
}

static bool add_file(grouper *g, open_run *open, const held_file *file)
{
    whole_run *run = &open->run;
    if (run->unit != RUN_IS_FILE) {
        const str folder = dict_str(&g->folders, file->folder);
        open->folder = run->file_count ? common_folder(open->folder, folder) : folder;
    }
    if (run->file_count < MOST_PATHS_OF_A_RUN)
        run->paths[run->file_count] = pool_copy(open->pool, str_of(file->path));
    if (file->summary_path && !run->summary_path)
        run->summary_path = pool_copy(open->pool, str_of(file->summary_path));
    run->file_count++;
    size_t question_index;
    for (const cell *row; (row = held_files_next_row(&g->held, &question_index));)
        if (!run_sum_add(&open->sum, question_index, row))
            return false;
    return !job_failed(pool_job(g->pool));
}

/* A file that dropped a row adds nothing to it, so any sum of the run may be too low. */
static bool mark_partial_sums(const grouper *g, const whole_run *run)
{
    for (size_t i = 0; i < g->asked->question_count; i++)
        if (run->answers[i])
            run->answers[i]->dropped = (dropped_rows){.count = g->held.dropped[i]};
    return true;
}

static bool end_run(grouper *g, open_run *open)
{
    whole_run *run = &open->run;
    if (!open->pool)
        return true;
    run->name = run->unit == RUN_IS_FILE || run->unit == RUN_IS_PROCESS
                    ? run->paths[0]
                    : pool_copy(open->pool, open->folder);
    const bool ok = run->name && (run->answers = run_sum_finish(&open->sum, str_of(run->name))) &&
                    mark_partial_sums(g, run) && hand_over(g, run);
    pool_destroy(open->pool);
    open->pool = NULL;
    return ok;
}

static void note_build(grouper *g, const file_group *build)
{
    if (!g->build_sources)
        g->build_sources = build->sources;
    g->builds_differ |= build->sources != g->build_sources;
}

static bool hand_over_held_runs(grouper *g)
{
    open_run open = {0};
    held_file before = {0}, file;
    size_t group_id = 0;
    bool ok = held_files_open(&g->held);
    for (; ok && held_files_next(&g->held, &file); before = file) {
        while (group_id < g->groups.count && g->groups.items[group_id].number < file.group)
            group_id++;
        const run_unit unit = unit_of(g, group_id, &file);
        const bool same_process = continues_process(&before, &file);
        if (!open.pool || file.group != before.group || unit == RUN_IS_FILE ||
            (unit == RUN_IS_PROCESS && !same_process))
            ok = end_run(g, &open) && start_run(g, &open, unit);
        if (ok && !same_process)
            run_sum_start_process(&open.sum);
        if (unit == RUN_IS_BUILD)
            note_build(g, &g->groups.items[group_id]);
        ok = ok && add_file(g, &open, &file);
    }
    ok = ok && !job_failed(pool_job(g->pool)) && end_run(g, &open);
    /* A run that failed half way owns tables, and must go before the job frees them. */
    pool_destroy(open.pool);
    return ok;
}

/* A median over things that are not repeats hides a change in any one of them. */
static bool warn_of_uneven_runs(grouper *g)
{
    if (g->busy.count == 0)
        return true;
    sort_numbers(g->busy.items, g->busy.count);
    const double median = median_of(g->busy.items, g->busy.count);
    const char *detail = NULL, *path = NULL;
    if (g->builds_differ) {
        detail = "the folders hold different sources; --runs all makes them one build";
    } else if (g->most_busy > UNEVEN_RATIO * median) {
        path = buffer_str(&g->busiest).ptr;
        detail = pool_printf(g->pool,
                             "this one is busy for %s, and the median for %s; --runs says what "
                             "one run is",
                             format_time((int64_t)fmin(g->most_busy, 9e18)).text,
                             format_time((int64_t)median).text);
    }
    return !detail || query_warn(g->asked->query, WARN_UNEVEN_RUNS, path, detail, 1, NO_OFFSET);
}

bool runs_read(const plan *asked, const input_list *files, run_taker taker, grouping_choice *choice,
               run_census *census)
{
    pool *p = pool_create(&asked->query->job, "files");
    grouper g = {asked,
                 p,
                 taker,
                 choice,
                 census,
                 .folders.pool = p,
                 .group_keys.pool = p,
                 .folder.pool = p,
                 .busiest.pool = p};
    plan own_plan = *asked;
    own_plan.gather = place_file;
    own_plan.state = &g;
    *census = (run_census){.seldom_repeated = true};
    const bool ok = p && held_files_init(&g.held, p, asked) && plan_run(&own_plan, files) &&
                    hand_over_held_runs(&g) && warn_of_uneven_runs(&g);
    census->grouping = grouping_name(choice->grouping);
    pool_destroy(p);
    return ok;
}

bool runs_list_inputs(query *q, size_t skipped, input_list *files)
{
    const options *o = &q->options;
    if (o->inputs.count <= skipped && !o->files_from)
        return job_fail(&q->job, FAIL_USAGE,
                        "name a file, a folder, or - for standard input (see: hotspan %s --help)",
                        q->command->name);
    for (size_t i = skipped; i < o->inputs.count; i++)
        if (!inputs_add(q->pool, files, o->inputs.items[i]))
            return false;
    return !o->files_from || inputs_add_from(q->pool, files, o->files_from);
}

static bool add_census(table *t, cell side_name, const run_census *census)
{
    static const char *const units[] = {
        [RUN_IS_FILE] = "file",     [RUN_IS_PROCESS] = "process", [RUN_IS_BUILD] = "build",
        [RUN_IS_FOLDER] = "folder", [RUN_IS_ALL] = "all",         [RUN_IS_MIXED] = "mixed",
    };
    return census->runs == 0 ||
           table_add(t, (cell[]){side_name, cell_text(str_of(census->grouping)),
                                 cell_text(str_of(units[census->unit])),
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
