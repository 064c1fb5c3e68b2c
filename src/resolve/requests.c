/* Joins the events of each network request, which come from several processes. */
#include "trace/trace.h"

typedef struct {
    int64_t key, planned, sent, finished, status, bytes;
    uint64_t order;
    uint32_t thread, label;
    buffer url;
} request;

static void start_request(request *r, int64_t key)
{
    *r = (request){key, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, 0, 0, 0, r->url};
}

static bool add_part(request *r, const record *part)
{
    const int64_t time = grouped_time(part);
    if (part->cpu == ROLE_REQUEST_PLANNED && r->planned == UNKNOWN) {
        r->planned = time;
    } else if (part->cpu == ROLE_RESPONSE) {
        r->status = part->value;
    } else if (part->cpu == ROLE_REQUEST_FINISHED) {
        r->finished = time;
        r->bytes = part->value;
    } else if (part->cpu == ROLE_REQUEST_SENT) {
        if (r->sent == UNKNOWN) {
            r->sent = time;
            r->order = part->order;
            r->thread = part->thread;
            r->label = part->label;
        }
        return buffer_set(&r->url, record_blob(part)); /* a repeat is a redirect */
    }
    return true;
}

static bool add_request(trace *t, const request *r)
{
    const str url = buffer_str(&r->url);
    if (r->sent == UNKNOWN || str_starts(url, "data:"))
        return true;
    const int64_t start = r->planned != UNKNOWN ? r->planned : r->sent;
    const record whole = {.time = start,
                          .dur = r->finished == UNKNOWN ? UNKNOWN : max64(0, r->finished - start),
                          .order = r->order,
                          .cpu = r->status,
                          .value = r->bytes,
                          .label = r->label,
                          .thread = r->thread,
                          .blob = url.ptr,
                          .blob_len = (uint32_t)url.len};
    return spool_add(&t->spool, LANE_REQUESTS, &whole);
}

bool trace_join_requests(trace *t)
{
    spool_cursor c = {.pool = pool_create(t->job, "merge buffers")};
    request r = {.url.pool = c.pool};
    start_request(&r, 0);
    bool ok = c.pool && spool_cursor_open(&c, &t->spool, LANE_REQUEST_PARTS);
    while (ok) {
        const record *part = spool_cursor_next(&c);
        if (!part || part->time != r.key) {
            ok = add_request(t, &r);
            start_request(&r, part ? part->time : 0);
        }
        if (!part)
            break;
        ok = ok && add_part(&r, part);
    }
    pool_destroy(c.pool);
    return ok;
}
