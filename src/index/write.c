#include <errno.h>

#include "index/by_need.h"
#include "index/index_state.h"
#include "index/runs.h"
#include "index/tables.h"

static void end_writing(void *index)
{
    trace_index *x = index;
    staged_file_drop(&x->staged);
    pthread_mutex_destroy(&x->adding);
}

static bool make_folders(pool *p, const char *folder)
{
    char *path = pool_printf(p, "%s/", folder);
    if (!path)
        return false;
    system_unify_separators(path);
    file_status status;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        /* Another run may make it at the same moment. */
        if (!system_status(path, &status) && !system_make_folder(path) && errno != EEXIST)
            return job_fail_errno(pool_job(p), FAIL_WRITE, "cannot make the folder %s", path);
        *slash = '/';
    }
    return true;
}

static bool look_at_input(job *j, file_status *input)
{
    if (!file_status_of(j->path, input))
        return job_fail_errno(j, FAIL_READ, "cannot open");
    return (input->type == FILE_IS_REGULAR && strcmp(j->path, "-") != 0) ||
           job_fail(j, FAIL_USAGE, "only a file can have an index; save the stream to one first");
}

static bool fail_to_write(const trace_index *x)
{
    const bool is_refused = errno == EACCES || errno == EROFS;
    return job_fail_errno(x->file.job, FAIL_WRITE, "cannot write %s%s", x->file.path,
                          is_refused ? " (--index-dir names another folder)" : "");
}

trace_index *index_create(pool *p, const char *folder, size_t threads)
{
    job *j = pool_job(p);
    trace_index *x = POOL_NEW(p, trace_index);
    file_status input;
    if (!x || !look_at_input(j, &input) || (folder && !make_folders(p, folder)))
        return NULL;
    *x = (trace_index){p, {j, index_path(p, folder), -1, system_random(), HEADER_BLOCK.size}};
    if (!x->file.path)
        job_fail_errno(j, FAIL_READ, "cannot open");
    if (job_failed(j) || !input_stamp_take(p, threads, &x->header.input))
        return NULL;
    /* It tells what the file does, so those may read it who may read the file. */
    input.mode = (input.mode & 0666) | 0200;
    if (!staged_file_open(&x->staged, p, x->file.path, &input))
        fail_to_write(x);
    x->file.fd = x->staged.fd;
    x->staged.is_cache = true;
    if (job_failed(j))
        return NULL;
    pthread_mutex_init(&x->adding, NULL);
    return pool_defer(p, end_writing, x) ? x : NULL;
}

need_set index_needs(void)
{
    /* What a pass keeps for a second one is not stored. */
    return NEEDS_OF_INDEX & ~(need_set)NEED_TEXT;
}

bool index_add_trace(trace_index *x, trace *t, size_t threads)
{
    pool *p = pool_create(t->job, "buffers");
    run_list runs = {0};
    if (!p || !runs_write(t, &x->file, threads, p, &runs))
        return false;
    coder c = coder_for_writing(&x->file, p);
    code_tables(&c, t);
    code_run_list(&c, p, &runs);
    coder_finish(&c, &x->header.tables);
    c = coder_for_writing(&x->file, p);
    code_source_maps(&c, &t->source_maps);
    coder_finish(&c, &x->header.source_maps);
    c = coder_for_writing(&x->file, p);
    code_source_maps(&c, &t->scripts);
    coder_finish(&c, &x->header.scripts);
    pool_destroy(p);
    return !job_failed(t->job);
}

static bool write_header(trace_index *x)
{
    index_header *header = &x->header;
    memcpy(header->magic, INDEX_MAGIC, sizeof header->magic);
    header->build = build_stamp();
    header->seed = x->file.seed;
    header->size = x->file.size;
    x->file.seed = 0;
    buffer bytes = {.pool = x->pool};
    return buffer_add(&bytes, header, sizeof *header) && block_put(&x->file, &bytes, 0);
}

bool index_keep(trace_index *x, const char **path, uint64_t *size)
{
    coder c = coder_for_writing(&x->file, x->pool);
    CODE_VEC(&c, x->pool, x->answers);
    CODE_VEC(&c, x->pool, x->levels);
    if (!coder_finish(&c, &x->header.answer_list))
        return false;
    if (!input_stamp_still_fits(x->pool, &x->header.input))
        return job_fail(x->file.job, FAIL_READ, "the file changed while its index was being made");
    *path = x->file.path;
    *size = x->file.size;
    return write_header(x) && (staged_file_keep(&x->staged) || fail_to_write(x));
}
