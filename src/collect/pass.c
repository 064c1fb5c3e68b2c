#include "collect/pass.h"

#include "collect/collector.h"
#include "format/parallel.h"

static sink create_collector(void *t, pool *p, bool is_sequential)
{
    collector *c = collector_create(p, t);
    (void)is_sequential;
    return c ? collector_sink(c) : (sink){0};
}

static void *create_result(void *t, pool *p)
{
    block_result *result = POOL_NEW(p, block_result);
    (void)t;
    if (result)
        block_result_init(result, p);
    return result;
}

static void begin(void *c, void *result)
{
    block_result_clear(result);
    collector_begin(c, result);
}

static bool end(void *c)
{
    return collector_end(c);
}

static bool commit(void *t, void *result)
{
    return block_result_commit(result, t);
}

static bool has_had_enough(void *t)
{
    return ((trace *)t)->early.has_failed;
}

bool parse_source(trace *t, source *from, size_t threads)
{
    const block_work work = {t,   create_collector, create_result, begin,
                             end, commit,           has_had_enough};
    pool *p = pool_create(t->job, "threads, or bytes in one event,");
    document_facts facts;
    source_keep_notes(from, NULL);
    const bool ok = p && read_in_parallel(p, from, &work, threads, &facts) &&
                    !t->early.has_failed && trace_keep_facts(t, &facts);
    t->left_open = ok && facts.left_open;
    t->whole_slices = (whole_slices){&t->spool, LANE_WHOLE_SLICES, LANE_TRACK_SCOPES};
    source_keep_notes(from, &t->whole_slices);
    pool_destroy(p);
    return ok && spool_flush(&t->spool) && commit_chunks(t);
}
