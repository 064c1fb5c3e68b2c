#include "query/overwrite.h"

#include "format/read.h"

static file_content read_until_known(job *j, source *from, document *d)
{
    source_block block = {0};
    bool more = true, is_empty = true;
    while (more && !document_is_recording(d) && source_next(from, &block) &&
           source_load(from, &block)) {
        is_empty &= block.text.len == 0;
        more = document_feed(d, block.text);
    }
    source_drop(from, &block);
    document_facts facts = {0};
    if (!document_is_recording(d) && !is_empty)
        read_finish(d, from, j, &facts);
    if (document_is_recording(d))
        return document_is_derived(d) ? HOLDS_DERIVED_TRACE : HOLDS_RECORDING;
    if (!job_failed(j))
        return facts.format == FORMAT_SUMMARY ? HOLDS_SUMMARY : HOLDS_OTHER;
    const failure kind = j->failure == FAIL_NOT_JSON ? FAIL_NOT_TRACE : j->failure;
    return is_merely_no_trace(&(input_file){.path = j->path}, kind) ? HOLDS_OTHER : HOLDS_RECORDING;
}

file_content look_into(const char *path)
{
    static const sink_calls no_calls;
    /* The query's own job may have failed, or have used up its memory. */
    resources spare;
    job own;
    resources_init(&spare);
    job_init(&own, &spare, path);
    pool *p = pool_create(&own, "buffers");
    source *from = p ? source_open(p, 0) : NULL;
    document *d = from ? document_create(p, (sink){&no_calls}) : NULL;
    const file_content found = d ? read_until_known(&own, from, d) : HOLDS_RECORDING;
    if (from)
        source_close(from);
    job_release(&own);
    return found;
}

static bool names_a_file(const options *o)
{
    return o->output && strcmp(o->output, "-") != 0;
}

bool is_the_output(const options *o, const input_file *file)
{
    file_status target;
    return names_a_file(o) &&
           (system_status(o->output, &target) || system_link_status(o->output, &target)) &&
           file->device == target.device && file->inode == target.inode;
}

bool refuse_to_overwrite(const options *o, const input_list *files)
{
    file_status target;
    if (!names_a_file(o) || !system_status(o->output, &target) || target.type != FILE_IS_REGULAR)
        return true;
    for (const input_file *file = files->items; file < files->items + files->count; file++)
        if (file->device == target.device && file->inode == target.inode &&
            (file->named || look_into(file->path) != HOLDS_OTHER))
            return job_fail(pool_job(o->pool), FAIL_USAGE, "-o %s would overwrite an input",
                            o->output);
    return true;
}
