/* Reads many files, the small ones side by side, and gathers them in the order they were named. */
#include "base/system.h"
#include "base/threads.h"
#include "query/answer_file.h"
#include "query/heap_profiles.h"
#include "query/ninja_logs.h"
#include "query/node_threads.h"
#include "query/overwrite.h"
#include "query/producer_questions.h"

/* A file with more text keeps all threads busy by itself, and side by side they would add up in
 * memory. */
#define SMALL_TEXT_BYTES (4 * MIB)

/* For the inputs and temporary files of a thread's two slots. The query keeps two such shares. */
enum { DESCRIPTORS_PER_THREAD = 32, SHARES_OF_THE_QUERY = 2 };

typedef struct {
    file_work file_work;
    bool done;
} batch_slot;

typedef struct {
    const plan *asked;
    query *query;
    const input_list *files;
    file_fates fates;
    const bool *chosen; /* by file, if only some are read; else NULL */
    size_t threads;
    job first_failure; /* only its message is used */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    batch_slot *slots;
    size_t slot_count, started, gathered, end;
    bool gathering, stopped;
} file_batch;

/* Whether it hides a run is known only when the files beside it have been read. */
static void pass_over(file_batch *b, file_fate *fate, const char *cause, uint64_t offset)
{
    *fate = (file_fate){FILE_WAS_NO_TRACE, dict_add_str(&b->fates.causes, str_of(cause)), offset};
}

static void take_failure(file_batch *b, const input_file *file, const file_work *r, file_fate *fate)
{
    query *q = b->query;
    const failure kind = r->job.failure;
    /* An earlier report goes unmentioned, so that a second run writes the same as the first. */
    if (!file->named && is_the_output(&q->options, file))
        return;
    if (is_merely_no_trace(file, kind) &&
        !str_ends(name_uncompressed(str_of(file->path)), ".heapprofile")) {
        pass_over(b, fate, r->job.message, r->job.failure_offset);
        return;
    }
    *fate = (file_fate){FILE_WAS_LOST};
    job_fail_like(&b->first_failure, &r->job);
    if (kind == FAIL_NO_MATCH && node_threads_around(q->node_threads, file->path)) {
        fate->is_unmatched_thread = true;
        fate->cause = dict_add_str(&b->fates.causes, str_of(r->job.message));
        return;
    }
    /* Each file of a build does other work, so few have any one name. */
    if (kind == FAIL_NO_MATCH && r->is_part_of_build && b->asked->adds_files_up)
        plan_warn(b->asked, WARN_FILE_SKIPPED, file->path, r->job.message, 1, NO_OFFSET);
    else
        plan_leave_out(b->asked, file->path, r->job.message, r->job.failure_offset);
}

static bool gather_summary(const plan *asked, const trace *summary)
{
    const command *c = asked->query->command;
    bool possible = !asked->visit && c->gather_summary;
    for (size_t i = 0; i < asked->question_count; i++)
        possible &= c->does_without_trees || asked->questions[i].analysis->combine != COMBINE_TREE;
    return possible ? c->gather_summary(asked, summary)
                    : job_fail(summary->job, FAIL_USAGE,
                               "a saved summary cannot answer this, which needs the traces "
                               "themselves; stat, top, diff, check, trend and the table stat of "
                               "sql read summaries");
}

static void gather_file_work(file_batch *b, const input_file *file, file_work *r)
{
    query *q = b->query;
    file_fate *fate = &b->fates.of[file - b->files->items];
    const uint64_t before = b->asked->recordings->all.count;
    if (r->is_empty_array && is_merely_no_trace(file, FAIL_NOT_TRACE)) {
        pass_over(b, fate, "an empty JSON array", NO_OFFSET);
        return;
    }
    b->asked->recordings->from_earlier_inputs = b->asked->recordings->all.count;
    if (r->index_note[0])
        query_note(q, r->index_note);
    q->could_use_index |= r->lacks_index && !r->summary && !job_failed(&r->job) && file->size &&
                          strcmp(file->path, "-") != 0;
    if (!job_failed(&r->job) &&
        !(r->summary ? gather_summary(b->asked, r->summary)
                     : plan_gather(b->asked, &r->file_answers)) &&
        !job_failed(&q->job))
        job_fail_like(&q->job, &r->job);
    if (!job_failed(&r->job)) {
        fate->outcome = r->summary ? FILE_WAS_SUMMARY : FILE_WAS_TRACE;
        readers_narrow(&q->readers, file->readers);
        return;
    }
    /* These are no fault of the file, or come when part of it has been counted. */
    const failure kind = r->job.failure;
    if (kind == FAIL_USAGE || kind == FAIL_MEMORY || kind == FAIL_WRITE ||
        b->asked->recordings->all.count > before)
        job_fail_like(&q->job, &r->job);
    take_failure(b, file, r, fate);
}

/* Whether other threads may have taken what the job lacked: memory, descriptors or disk space. */
static bool may_succeed_alone(const job *j)
{
    return j->failure == FAIL_LIMIT || j->failure == FAIL_MEMORY || j->failure == FAIL_READ ||
           j->failure == FAIL_WRITE;
}

/* Says whether the file could be read. */
static bool read_alone(file_batch *b, const input_file *file)
{
    file_work r;
    answer_file_by_producer(&r, b->asked, file->path, b->threads, FILE_MAY_BE_MAPPED);
    /* A pipe cannot be read again, and a visit may have written some of its output. */
    const bool can_repeat =
        file->size && strcmp(file->path, "-") != 0 && !r.file_answers.has_begun_writing;
    const bool lacked_memory = r.job.failure == FAIL_LIMIT || r.job.failure == FAIL_MEMORY;
    if (b->threads > 1 && lacked_memory && can_repeat) {
        job_release(&r.job);
        b->query->resources.bytes_expected += file->size;
        answer_file_by_producer(&r, b->asked, file->path, 1, FILE_MAY_BE_MAPPED);
    }
    const bool was_read = !job_failed(&r.job);
    gather_file_work(b, file, &r);
    job_release(&r.job);
    return was_read;
}

static bool try_to_gather(file_batch *b)
{
    batch_slot *slot = &b->slots[b->gathered % b->slot_count];
    if (b->gathering || !slot->done)
        return false;
    if (may_succeed_alone(&slot->file_work.job) || resources_are_tight(&b->query->resources)) {
        b->stopped = true;
        return true;
    }
    b->gathering = true;
    pthread_mutex_unlock(&b->lock);
    gather_file_work(b, &b->files->items[b->gathered], &slot->file_work);
    job_release(&slot->file_work.job);
    pthread_mutex_lock(&b->lock);
    b->gathering = slot->done = false;
    b->stopped |= ++b->gathered == b->end || job_failed(&b->query->job);
    return true;
}

static bool try_to_read(file_batch *b)
{
    if (b->started == b->end || b->started == b->gathered + b->slot_count)
        return false;
    const size_t index = b->started++;
    batch_slot *slot = &b->slots[index % b->slot_count];
    pthread_mutex_unlock(&b->lock);
    answer_file_by_producer(&slot->file_work, b->asked, b->files->items[index].path, 1,
                            FILE_BESIDE_OTHERS);
    pthread_mutex_lock(&b->lock);
    slot->done = true;
    return true;
}

static void work(void *state, size_t index)
{
    file_batch *b = state;
    (void)index;
    pthread_mutex_lock(&b->lock);
    while (!b->stopped) {
        if (try_to_gather(b) || try_to_read(b))
            pthread_cond_broadcast(&b->changed);
        else
            pthread_cond_wait(&b->changed, &b->lock);
    }
    pthread_mutex_unlock(&b->lock);
}

/* Leaves in `gathered` how far it came. */
static void read_side_by_side(file_batch *b, size_t threads)
{
    b->slot_count = 2 * threads;
    b->started = b->gathered;
    b->stopped = false;
    if (!(b->slots = POOL_ARRAY(b->query->pool, batch_slot, b->slot_count)))
        return;
    run_on_threads(threads, work, b);
    for (size_t i = 0; i < b->slot_count; i++)
        if (b->slots[i].done)
            job_release(&b->slots[i].file_work.job);
    pool_free(b->query->pool, b->slots);
}

static bool is_small(const input_file *file)
{
    return file->size > 0 && file->size <= SMALL_TEXT_BYTES && strcmp(file->path, "-") != 0 &&
           source_guess_text_size(file->path, file->size) <= SMALL_TEXT_BYTES;
}

static size_t most_side_by_side(const file_batch *b)
{
    if (b->asked->visit || b->threads == 1 || b->files->count < 2)
        return 1;
    const size_t enough = (b->threads + SHARES_OF_THE_QUERY) * DESCRIPTORS_PER_THREAD;
    const size_t shares = system_descriptors_left(enough) / DESCRIPTORS_PER_THREAD;
    return shares > SHARES_OF_THE_QUERY ? shares - SHARES_OF_THE_QUERY : 1;
}

/* False if the file is to be read. */
static bool skip(file_batch *b, size_t index)
{
    const char *cause = unit_passed_over_by_name(b->asked, &b->files->items[index]);
    if (cause)
        pass_over(b, &b->fates.of[index], cause, NO_OFFSET);
    return cause || (b->chosen && !b->chosen[index]);
}

static void read_files(file_batch *b)
{
    const input_file *files = b->files->items;
    size_t side_by_side = most_side_by_side(b);
    while (b->gathered < b->files->count && !job_failed(&b->query->job)) {
        if (skip(b, b->gathered)) {
            b->gathered++;
            continue;
        }
        b->end = max_size(b->end, b->gathered);
        while (side_by_side > 1 && b->end < b->files->count && !skip(b, b->end) &&
               is_small(&files[b->end]))
            b->end++;
        if (side_by_side == 1 || b->end - b->gathered < 2) {
            read_alone(b, &files[b->gathered++]);
            continue;
        }
        read_side_by_side(b, min_size(side_by_side, b->end - b->gathered));
        /* A file that can be read only alone shows that there is no room for so many. */
        if (b->gathered < b->end && !job_failed(&b->query->job) &&
            read_alone(b, &files[b->gathered++]))
            side_by_side /= 2;
    }
}

static void read_lone_heap_profiles(file_batch *b, pool *p)
{
    if (job_failed(&b->query->job) || !(b->chosen = lone_heap_profiles(p, b->asked, &b->fates)))
        return;
    b->gathered = b->end = 0;
    b->query->reads_lone_heap_profiles = true;
    read_files(b);
    b->query->reads_lone_heap_profiles = false;
}

static void fail_for_lack_of_traces(const file_batch *b)
{
    job *j = &b->query->job;
    if (job_failed(&b->first_failure))
        job_fail_like(j, &b->first_failure);
    else if (b->files->count)
        job_fail(j, FAIL_NOT_TRACE, "%s%s: no %s is among the files", b->files->items[0].path,
                 b->files->count > 1 ? " and the rest" : "",
                 b->query->options.heap ? "heap profile" : "trace or CPU profile");
    else
        job_fail(j, FAIL_NOT_TRACE, "there are no files in the folder or list that was named");
}

bool plan_run(const plan *asked, const input_list *files)
{
    query *q = asked->query;
    if (files->count && !refuse_to_overwrite(&q->options, files))
        return false;
    pool *p = pool_create(&q->job, "files");
    reading_order order = put_logs_last(p, asked, files);
    files = &order.files;
    for (size_t i = 0; i < order.count_with_logs; i++)
        q->resources.bytes_expected += files->items[i].size;
    recording_list recordings;
    recordings_init(&recordings, p);
    plan own = *asked;
    own.recordings = own.recordings ? own.recordings : &recordings;
    file_batch b = {.asked = &own,
                    .query = q,
                    .files = files,
                    .fates = {files, POOL_ARRAY(p, file_fate, order.count_with_logs), {.pool = p}},
                    .threads = query_thread_count(q)};
    job_init(&b.first_failure, &q->resources, NULL);
    pthread_mutex_init(&b.lock, NULL);
    pthread_cond_init(&b.changed, NULL);
    q->node_threads = node_threads_find(p, files);
    read_files(&b);
    let_logs_in(&order, &own);
    read_files(&b);
    read_lone_heap_profiles(&b, p);
    pthread_cond_destroy(&b.changed);
    pthread_mutex_destroy(&b.lock);
    if (own.recordings->all.count == 0 && !asked->may_find_nothing)
        fail_for_lack_of_traces(&b);
    job_release(&b.first_failure);
    const bool ok = !job_failed(&q->job) && settle_losses(&own, &b.fates);
    q->node_threads = NULL;
    pool_destroy(p);
    return ok;
}

/* A file that could not be looked at has no inode. */
static bool warn_of_repeats(query *q, const input_list *files)
{
    dict seen = {.pool = pool_create(&q->job, "files")};
    const char *first = NULL;
    uint64_t count = 0;
    for (size_t i = 0; seen.pool && i < files->count; i++) {
        const input_file *file = &files->items[i];
        const size_t known = dict_count(&seen);
        const dict_key key = {{(const char *)&file->device, sizeof file->device},
                              .tag = file->inode};
        if (file->inode && dict_add(&seen, key) < known && count++ == 0)
            first = file->path;
    }
    pool_destroy(seen.pool);
    return !job_failed(&q->job) &&
           (count == 0 || query_warn(q, WARN_NAMED_TWICE, first, NULL, count, NO_OFFSET));
}

bool query_list_inputs(query *q, size_t skipped, input_list *files)
{
    const options *o = &q->options;
    if (o->inputs.count <= skipped && !o->files_from)
        return job_fail(&q->job, FAIL_USAGE,
                        "name a file, a folder, or - for standard input (see: hotspan %s --help)",
                        q->command->name);
    for (size_t i = skipped; i < o->inputs.count; i++)
        if (!inputs_add(q->pool, files, o->inputs.items[i]))
            return false;
    return (!o->files_from || inputs_add_from(q->pool, files, o->files_from)) &&
           (files->count < 2 || warn_of_repeats(q, files));
}

bool plan_run_on_inputs(const plan *asked)
{
    input_list files = {0};
    return query_list_inputs(asked->query, 0, &files) && plan_run(asked, &files);
}
