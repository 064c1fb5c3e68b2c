#include "index/by_need.h"
#include "index/index_state.h"
#include "index/runs.h"
#include "index/tables.h"
#include "index/validation.h"
#include "resolve/resolve.h"

static bool is_regular_file(const char *path)
{
    file_status status;
    return path && system_status(path, &status) && status.type == FILE_IS_REGULAR;
}

const char *index_find(pool *p, const char *folder)
{
    const char *input = pool_job(p)->path, *path = folder ? index_path(p, folder) : NULL;
    if (!is_regular_file(path) && !is_regular_file(path = index_path(p, NULL)))
        return NULL;
    return strcmp(input, "-") != 0 && is_regular_file(input) ? path : NULL;
}

/* Another release's header may be of another size, so its start is looked at before its seal. */
static bool read_header(trace_index *x)
{
    job *j = x->file.job;
    index_header *header = &x->header;
    if (file_read_at(x->file.fd, header, sizeof *header, 0) == sizeof *header &&
        memcmp(header->magic, INDEX_MAGIC, sizeof header->magic) == 0 &&
        header->build != build_stamp())
        return job_fail(j, FAIL_DAMAGED, "another version of hotspan wrote it");
    buffer sealed = {.pool = x->pool};
    if (block_read(&x->file, HEADER_BLOCK, &sealed).len == 0)
        return false;
    memcpy(header, sealed.bytes, sizeof *header);
    x->file.seed = header->seed;
    return (header->size == x->file.size || refuse_index(j)) &&
           (input_stamp_still_fits(x->pool, &header->input) ||
            job_fail(j, FAIL_DAMAGED, "the file has changed since it was made"));
}

trace_index *index_open(pool *p, const char *path)
{
    trace_index *x = POOL_NEW(p, trace_index);
    if (!x)
        return NULL;
    *x = (trace_index){p, {pool_job(p), path, system_open(path, OPEN_TO_PEEK)}};
    file_status status;
    if (x->file.fd < 0 || !file_close_with(p, x->file.fd) ||
        !system_open_status(x->file.fd, &status)) {
        job_fail_errno(x->file.job, FAIL_DAMAGED, "it cannot be opened");
        return NULL;
    }
    x->file.size = status.size;
    if (!read_header(x))
        return NULL;
    coder c = coder_for_reading(&x->file, p, x->header.answer_list);
    CODE_VEC(&c, p, x->answers);
    CODE_VEC(&c, p, x->levels);
    return coder_is_ok(&c) ? x : NULL;
}

static bool load_into(trace *t, trace_index *x, pool *passing)
{
    run_list runs = {0};
    coder c = coder_for_reading(&x->file, passing, x->header.tables);
    code_tables(&c, t);
    code_run_list(&c, t->pool, &runs);
    if (!coder_is_ok(&c) || !coder_expect(&c, tables_are_valid(t)))
        return false;
    /* A second pass over a binary trace needs the first to tell it where slices end. */
    const bool needs_first_pass = t->facts.format == FORMAT_PERFETTO && (t->needs & NEED_TEXT);
    if (needs_first_pass || !narrow_to_needs(t) || !runs_attach(t, &x->file, runs))
        return false;
    if (t->needs & NEEDS_OF_SOURCE_MAPS) {
        c = coder_for_reading(&x->file, passing, x->header.source_maps);
        code_source_maps(&c, &t->source_maps);
    }
    if (coder_is_ok(&c) && (t->needs & NEED_SCRIPTS)) {
        c = coder_for_reading(&x->file, passing, x->header.scripts);
        code_source_maps(&c, &t->scripts);
    }
    t->index = x;
    return coder_is_ok(&c) && trace_apply_source_maps(t);
}

trace *index_load(trace_index *x, need_set needs, string_list arg_paths, const char *maps_dir)
{
    job *j = x->file.job;
    /* Args are fetched by where in the text a slice lies, which that of a track does not say. */
    if ((needs & NEED_SIZES) || ((needs & NEED_TRACKS) && arg_paths.count))
        return NULL;
    needs |= arg_paths.count ? NEED_PAIRS : 0;
    pool *passing = pool_create(j, "buffers");
    trace *t = passing ? trace_create(j, needs, arg_paths, maps_dir) : NULL;
    if (t && !load_into(t, x, passing)) {
        trace_destroy(t);
        t = NULL;
    }
    pool_destroy(passing);
    return t;
}

bool index_give_up(job *j)
{
    return job_fail(j, FAIL_CANCELLED, "the index cannot answer this");
}

bool index_verify(const trace *t, job *j, bool (*is_used)(uint32_t lane))
{
    return !t->index || runs_verify(t, j, is_used);
}
