#include "query/losses.h"

#include "grouping/grouping.h"
#include "query/node_threads.h"

/* What a name tells: its folder and its numbering, and as the tag one of these. */
enum { NAME_OF_FILE, NAME_OF_FOLDER };

typedef struct {
    const plan *asked;
    const file_fates *fates;
    grouping runs;
    dict used_folders; /* with their slashes; each has a trace somewhere beneath it */
    dict run_names;    /* the numberings of the traces, and of the folders that may be repeats */
    dict reported;
    buffer place, numbering;
} loss_finder;

static str tidy(loss_finder *f, const char *path, const char *ending)
{
    path_tidy(str_of(path), &f->place);
    buffer_add_str(&f->place, str_of(ending));
    return buffer_str(&f->place);
}

static str without_slash(str folder)
{
    return str_first(folder, folder.len - 1);
}

static dict_key name_key(loss_finder *f, str path, uint64_t kind)
{
    dict_key key = numbering_of(path_folder(path), path_file_name(path), &f->numbering);
    key.tag = kind;
    return key;
}

/* The folders of one build hold different parts, and some of them rightly hold none. */
static bool may_be_repeat(const loss_finder *f, str folder, file_outcome outcome, str around_all)
{
    return !is_folder_of_target(without_slash(folder)) &&
           (!f->asked->recordings->has_parts || outcome == FILE_WAS_SUMMARY ||
            folder.len <= around_all.len ||
            dict_find(&f->runs.repeats, (dict_key){.a = folder}) != NO_ID);
}

static void note_traces(loss_finder *f)
{
    const recording_list *read = f->asked->recordings;
    str around_all = read->all.count ? path_folder(read->all.items[0].place) : STR("");
    for (size_t i = 1; i < read->all.count; i++)
        around_all = common_folder(around_all, read->all.items[i].place);
    for (size_t i = 0; i < f->fates->files->count; i++) {
        const file_outcome outcome = f->fates->of[i].outcome;
        if (outcome == FILE_WAS_NO_TRACE)
            continue;
        const str place = tidy(f, f->fates->files->items[i].path, "");
        if (outcome != FILE_WAS_LOST)
            dict_add(&f->run_names, name_key(f, place, NAME_OF_FILE));
        for (str folder = path_folder(place); folder.len;
             folder = path_folder(without_slash(folder))) {
            dict_add_str(&f->used_folders, folder);
            if (outcome != FILE_WAS_LOST && may_be_repeat(f, folder, outcome, around_all))
                dict_add(&f->run_names, name_key(f, without_slash(folder), NAME_OF_FOLDER));
        }
    }
}

/* Only the outermost folder without a trace can have repeats beside it. */
static void look_at_folders_around(loss_finder *f, str place)
{
    str unused = {0};
    for (str folder = path_folder(place);
         folder.len && dict_find(&f->used_folders, (dict_key){.a = folder}) == NO_ID;
         folder = path_folder(without_slash(folder)))
        unused = without_slash(folder);
    if (unused.len == 0 || dict_find(&f->run_names, name_key(f, unused, NAME_OF_FOLDER)) == NO_ID)
        return;
    const size_t known = dict_count(&f->reported);
    if (dict_add_str(&f->reported, unused) == known)
        plan_leave_out(f->asked, dict_str(&f->reported, (uint32_t)known).ptr,
                       "this folder is numbered like the repeats beside it, but holds no trace",
                       NO_OFFSET);
}

static void settle_file(loss_finder *f, const char *path, const file_fate *fate)
{
    query *q = f->asked->query;
    const char *cause = dict_str(&f->fates->causes, fate->cause).ptr;
    const str place = tidy(f, path, "");
    if (dict_find(&f->run_names, name_key(f, place, NAME_OF_FILE)) == NO_ID)
        query_warn(q, WARN_FILE_SKIPPED, path, cause, 1, fate->offset);
    else
        plan_leave_out(
            f->asked, path,
            pool_printf(f->place.pool, "%s, though it is numbered like a trace beside it", cause),
            fate->offset);
    look_at_folders_around(f, place);
}

/* A worker can end before its first sample, so an empty profile is no loss beside others. */
static void report_empty_runs(loss_finder *f)
{
    const recording *all = f->asked->recordings->all.items;
    const size_t count = f->asked->recordings->all.count;
    const uint32_t *order = f->runs.order;
    for (size_t first = 0, end; first < count; first = end) {
        bool recorded_anything = false;
        end = grouping_run_end(&f->runs, first, count);
        for (size_t i = first; i < end; i++)
            recorded_anything |= !all[order[i]].identity.is_empty;
        for (size_t i = first; i < end; i++)
            if (all[order[i]].identity.is_empty && !(recorded_anything && all[order[i]].is_profile))
                query_warn(f->asked->query, WARN_EMPTY_RUN, all[order[i]].path, NULL, 1, NO_OFFSET);
    }
}

/* A thread that lacks a function, or is not the one named, is no loss if another of its process
 * answered. */
static void settle_threads(loss_finder *f)
{
    const node_threads *all = f->asked->query->node_threads;
    const input_list *files = f->fates->files;
    id_map answered = {0};
    for (size_t i = 0; i < files->count; i++) {
        const uint32_t process = node_threads_process(all, files->items[i].path);
        if (process != NO_ID && f->fates->of[i].outcome == FILE_WAS_TRACE)
            id_map_set(&answered, f->place.pool, process, 0);
    }
    for (size_t i = 0; i < files->count && !job_failed(&f->asked->query->job); i++) {
        if (!f->fates->of[i].is_unmatched_thread)
            continue;
        const char *path = files->items[i].path,
                   *cause = dict_str(&f->fates->causes, f->fates->of[i].cause).ptr;
        if (id_map_get(&answered, node_threads_process(all, path)) == NO_ID)
            plan_leave_out(f->asked, path, cause, NO_OFFSET);
        else
            plan_warn(f->asked, WARN_FILE_SKIPPED, path, cause, 1, NO_OFFSET);
    }
}

static bool has_a_time(const range_spec *spec)
{
    return spec && (spec->start.kind == END_TIME || spec->end.kind == END_TIME);
}

static bool takes_or_lists_times(const plan *asked)
{
    bool found = false;
    for (const question *q = asked->questions; q < asked->questions + asked->question_count; q++) {
        found |= has_a_time(q->range);
        for (size_t i = 0; asked->query->command->takes_kind && i < q->analysis->column_count; i++)
            found |= q->analysis->columns[i].type == COLUMN_MOMENT;
    }
    return found || (asked->query->options.ranges.count &&
                     has_a_time(asked->query->options.ranges.items[0]));
}

static bool are_of_one_run(const plan *asked, const recording *a, const recording *b)
{
    const node_threads *all = asked->query->node_threads;
    const uint32_t process = node_threads_process(all, a->path);
    return (a->identity.run_id && b->identity.run_id &&
            strcmp(a->identity.run_id, b->identity.run_id) == 0) ||
           (process != NO_ID && process == node_threads_process(all, b->path));
}

/* The times of two threads look as if they were on one clock. Once is enough to say otherwise. */
static void warn_of_own_time_zeros(const plan *asked)
{
    query *q = asked->query;
    const recording *all = asked->recordings->all.items;
    for (size_t i = 1; i < asked->recordings->all.count && !q->has_warned_of_time_zeros; i++) {
        const recording *a = &all[i - 1], *b = &all[i];
        if (a->identity.start == UNKNOWN || b->identity.start == UNKNOWN ||
            a->identity.start == b->identity.start || !are_of_one_run(asked, a, b))
            continue;
        const recording *early = a->identity.start < b->identity.start ? a : b,
                        *late = early == a ? b : a;
        q->has_warned_of_time_zeros = true;
        query_warn(q, WARN_OWN_TIME_ZERO, late->path,
                   pool_printf(q->pool,
                               "this one %s after %s; a range of marks is the same in all threads",
                               format_time(late->identity.start - early->identity.start).text,
                               path_file_name(str_of(early->path)).ptr),
                   1, NO_OFFSET);
    }
}

static bool has_anything_to_settle(const plan *asked, const file_fates *fates)
{
    bool found = dict_count(&fates->causes) || fates->files->empty_folders.count;
    for (size_t i = 0; asked->measures_runs && i < asked->recordings->all.count; i++)
        found |= asked->recordings->all.items[i].identity.is_empty;
    return found;
}

bool settle_losses(const plan *asked, const file_fates *fates)
{
    query *q = asked->query;
    const input_list *files = fates->files;
    for (size_t i = 0; i < files->copies.count; i++)
        query_warn(q, WARN_FILE_SKIPPED, files->copies.items[i],
                   "JAX's copy of the trace beside it", 1, NO_OFFSET);
    if (takes_or_lists_times(asked))
        warn_of_own_time_zeros(asked);
    if (!has_anything_to_settle(asked, fates))
        return !job_failed(&q->job);
    pool *p = pool_create(&q->job, "files");
    loss_finder f = {asked,
                     fates,
                     .used_folders.pool = p,
                     .run_names.pool = p,
                     .reported.pool = p,
                     .place.pool = p,
                     .numbering.pool = p};
    if (p && grouping_make(&f.runs, p, asked->recordings,
                           q->options.runs == RUNS_FOLDER ? RUNS_FOLDER : RUNS_AUTO)) {
        note_traces(&f);
        settle_threads(&f);
        for (size_t i = 0; i < files->count && !job_failed(&q->job); i++)
            if (fates->of[i].outcome == FILE_WAS_NO_TRACE)
                settle_file(&f, files->items[i].path, &fates->of[i]);
        for (size_t i = 0; i < files->empty_folders.count; i++)
            look_at_folders_around(&f, tidy(&f, files->empty_folders.items[i], "/"));
        if (asked->measures_runs)
            report_empty_runs(&f);
    }
    pool_destroy(p);
    return !job_failed(&q->job);
}
