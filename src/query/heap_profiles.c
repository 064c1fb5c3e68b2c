#include "query/heap_profiles.h"

#include "analysis/tracks.h"

static const char heap_profile_cause[] = "a heap profile beside other traces; --heap reads those",
                  other_cause[] = "no heap profile, which --heap asks for";

bool weighs_bytes(const analysis *a)
{
    return a == &top_functions || a == &top_files || a == &top_packages || a == &sample_tree ||
           a == &stat_row;
}

static const char *cause_to_pass_over(const plan *asked, bool is_heap_profile)
{
    const query *q = asked->query;
    if (asked->is_second_pass || q->reads_lone_heap_profiles || is_heap_profile == q->options.heap)
        return NULL;
    return is_heap_profile ? heap_profile_cause : other_cause;
}

const char *unit_passed_over_by_name(const plan *asked, const input_file *file)
{
    const str name = name_uncompressed(str_of(file->path));
    const bool is_heap_profile = str_ends(name, ".heapprofile");
    return !file->named && (is_heap_profile || str_ends(name, ".cpuprofile"))
               ? cause_to_pass_over(asked, is_heap_profile)
               : NULL;
}

static bool was_named(const options *o, const char *path)
{
    bool found = o->base && strcmp(o->base, path) == 0;
    for (size_t i = 0; !found && i < o->inputs.count; i++)
        found = strcmp(o->inputs.items[i], path) == 0;
    return found;
}

bool heap_profile_can_answer(const plan *asked, job *j)
{
    for (size_t i = 0; i < asked->question_count; i++)
        if (asked->questions[i].range)
            return job_fail(j, FAIL_USAGE, "a heap profile has no times, and so no range '%s'",
                            asked->questions[i].range->text);
    size_t first = 0; /* past those that only look for tracks */
    while (first < asked->question_count &&
           (asked->questions[first].selectors || asked->questions[first].analysis == &spare_tracks))
        first++;
    return (first < asked->question_count && weighs_bytes(asked->questions[first].analysis) &&
            asked->questions[first].native != NATIVE_EVERYWHERE) ||
           job_fail(j, FAIL_USAGE,
                    "a heap profile has only stacks and their bytes, which cannot answer this; try "
                    "tree, or top by function, file or package");
}

bool unit_suits_plan(const plan *asked, const trace *t, job *j)
{
    const bool is_heap_profile = t->facts.format == FORMAT_HEAPPROFILE;
    const char *cause = cause_to_pass_over(asked, is_heap_profile);
    if (cause && !was_named(&asked->query->options, j->path))
        return job_fail(j, FAIL_NOT_TRACE, "%s", cause);
    return !is_heap_profile || heap_profile_can_answer(asked, j);
}

static const char *unit_in_words(bool is_in_bytes)
{
    return is_in_bytes ? "bytes" : "times";
}

bool units_agree(query *q, const file_answers *answered, const cell *input)
{
    const options *o = &q->options;
    const bool is_in_bytes = str_is(text_of(input[INPUT_FORMAT]), format_name(FORMAT_HEAPPROFILE));
    if (table_row_count(q->result.inputs) == 0)
        q->result.is_in_bytes = is_in_bytes;
    if (is_in_bytes != q->result.is_in_bytes)
        return job_fail(
            &q->job, FAIL_USAGE,
            "%s holds %s and %s holds %s, which cannot be mixed; of a folder with both, "
            "--heap reads the heap profiles",
            q->first_path, unit_in_words(!is_in_bytes),
            answered->summary_path ? answered->summary_path : answered->path,
            unit_in_words(is_in_bytes));
    return o->analysis.min <= 0 || o->min_is_size == is_in_bytes ||
           job_fail(&q->job, FAIL_USAGE, "--min: %s holds %s, so give %s", answered->path,
                    unit_in_words(is_in_bytes),
                    is_in_bytes ? "a size such as 1MB" : "a time such as 50ms");
}

/* Numbers the folders that the command line names from 1. What a list names counts as one more. */
static uint32_t folder_of(const dict *named, str path)
{
    for (str folder = path_folder(path); folder.len;) {
        const str bare = str_first(folder, folder.len - 1);
        const uint32_t id = dict_find(named, (dict_key){.a = bare});
        if (id != NO_ID)
            return id + 1;
        folder = path_folder(bare);
    }
    return 0;
}

static bool was_passed_over(const file_fates *fates, size_t index, uint32_t cause)
{
    return fates->of[index].outcome == FILE_WAS_NO_TRACE && fates->of[index].cause == cause;
}

bool *lone_heap_profiles(pool *p, const plan *asked, const file_fates *fates)
{
    const query *q = asked->query;
    const input_list *files = fates->files;
    const uint32_t cause = dict_find(&fates->causes, (dict_key){.a = str_of(heap_profile_cause)});
    const bool has_times = table_row_count(q->result.inputs) && !q->result.is_in_bytes;
    /* The points of a trend are read one by one, but may be the entries of one folder. */
    if (cause == NO_ID || (has_times && asked->may_find_nothing))
        return NULL;
    dict named = {.pool = p};
    for (size_t i = 0; i < q->options.inputs.count; i++) {
        str word = str_of(q->options.inputs.items[i]);
        while (str_ends(word, "/"))
            word.len--;
        dict_add_str(&named, word);
    }
    bool *has_other = POOL_ARRAY(p, bool, dict_count(&named) + 1),
         *is_lone = POOL_ARRAY(p, bool, files->count), any = false;
    if (job_failed(pool_job(p)))
        return NULL;
    for (size_t i = 0; i < files->count; i++) {
        const file_outcome outcome = fates->of[i].outcome;
        has_other[folder_of(&named, str_of(files->items[i].path))] |=
            !files->items[i].named &&
            (outcome == FILE_WAS_SUMMARY ? has_times : outcome != FILE_WAS_NO_TRACE);
    }
    for (size_t i = 0; i < files->count; i++)
        any |= is_lone[i] = was_passed_over(fates, i, cause) &&
                            !has_other[folder_of(&named, str_of(files->items[i].path))];
    return any ? is_lone : NULL;
}
