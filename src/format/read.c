#include "format/read.h"

static void warn_of_damage(job *j, stream_damage damage)
{
    if (damage == STREAM_CORRUPT || damage == STREAM_BAD_CHECKSUM)
        job_warn_detail(j, WARN_BAD_COMPRESSION, j->position,
                        damage == STREAM_CORRUPT ? "it cannot be decoded further"
                                                 : "its checksum is wrong");
    if (damage == STREAM_TRAILING || damage == STREAM_TRAILING_TRACE)
        warning_add(&j->warnings,
                    damage == STREAM_TRAILING ? WARN_TRAILING_TEXT : WARN_SECOND_TRACE,
                    j->position);
}

bool read_finish(document *d, source *from, job *j, document_facts *facts)
{
    const stream_damage damage = source_damage(from);
    if (job_failed(j))
        return false;
    if (damage == STREAM_CORRUPT && j->position == NO_OFFSET)
        return job_fail(j, FAIL_DAMAGED, "the compressed data is damaged from its start");
    if (document_warns(d))
        warn_of_damage(j, damage);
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

pool *second_pass_begin(job *j, source *from)
{
    pool *p = pool_create(j, "bytes in one event");
    return p && source_rewind(from) ? p : NULL;
}

bool second_pass_end(job *j, pool *p)
{
    pool_destroy(p);
    j->position = NO_OFFSET;
    return !job_failed(j);
}

bool read_again(job *j, source *from, sink to)
{
    pool *p = second_pass_begin(j, from);
    to.is_second_pass = true;
    if (p)
        read_all(p, from, to, &(document_facts){0});
    return second_pass_end(j, p);
}
