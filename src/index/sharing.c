#include "index/sharing.h"

#include "index/index_state.h"

trace_index *index_share(pool *p, const trace_index *first)
{
    trace_index *x = POOL_NEW(p, trace_index);
    if (!x)
        return NULL;
    *x = *first;
    x->pool = p;
    x->file.job = pool_job(p);
    return x;
}

const char *index_name(const trace_index *x)
{
    return x->file.path;
}
