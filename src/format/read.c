#include "format/read.h"

bool read_finish(document *d, source *from, job *j, document_facts *facts)
{
    const stream_damage damage = source_damage(from);
    if (job_failed(j))
        return false;
    if (damage == STREAM_CORRUPT && j->position == NO_OFFSET)
        return job_fail(j, FAIL_DAMAGED, "the compressed data is damaged from its start");
    if (damage == STREAM_CORRUPT || damage == STREAM_BAD_CHECKSUM)
        job_warn_detail(j, WARN_BAD_COMPRESSION, j->position,
                        damage == STREAM_CORRUPT ? "it cannot be decoded further"
                                                 : "its checksum is wrong");
    if (damage == STREAM_TRAILING || damage == STREAM_TRAILING_TRACE)
        warning_add(&j->warnings,
                    damage == STREAM_TRAILING ? WARN_TRAILING_TEXT : WARN_SECOND_TRACE,
                    j->position);
    return document_finish(d, damage == STREAM_CUT, facts);
}

bool read_all(pool *p, source *from, sink to, document_facts *facts)
{
    to.whole_slices = source_notes(from);
    document *d = document_create(p, to);
    source_block block = {0};
    for (bool more = d != NULL; more && source_next(from, &block) && source_load(from, &block);)
        more = document_feed(d, block.text);
    source_drop(from, &block);
    return d && read_finish(d, from, pool_job(p), facts);
}

second_pass second_pass_begin(job *j, source *from)
{
    second_pass pass = {j, j->warnings, pool_create(j, "bytes in one event")};
    pass.is_ready = pass.pool && source_rewind(from);
    return pass;
}

void second_pass_end(second_pass *pass)
{
    pool_destroy(pass->pool);
    pass->job->warnings = pass->counted;
    pass->job->position = NO_OFFSET;
}

bool read_again(job *j, source *from, sink to)
{
    second_pass pass = second_pass_begin(j, from);
    const bool ok = pass.is_ready && read_all(pass.pool, from, to, &(document_facts){0});
    second_pass_end(&pass);
    return ok;
}
