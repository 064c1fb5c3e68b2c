/* Joins the events of each network request, which come from several processes. */
#include "resolve/steps.h"

typedef struct {
    request request;
    int64_t planned, sent, finished; /* the first of the first two, or UNKNOWN */
    buffer url;
} joined_parts;

static void add_part(joined_parts *j, const request_part *part)
{
    if (part->role == ROLE_REQUEST_PLANNED && j->planned == UNKNOWN) {
        j->planned = part->time;
    } else if (part->role == ROLE_RESPONSE) {
        j->request.status = part->amount;
    } else if (part->role == ROLE_REQUEST_FINISHED) {
        j->finished = part->time;
        j->request.bytes = part->amount;
    } else if (part->role == ROLE_REQUEST_SENT) {
        if (j->sent == UNKNOWN) {
            j->sent = part->time;
            j->request.offset = part->offset;
            j->request.thread = part->thread;
            j->request.label = part->label;
        }
        buffer_set(&j->url, part->url); /* a repeat is a redirect */
    }
}

static void add_request(trace *t, joined_parts *j)
{
    request *whole = &j->request;
    whole->url = buffer_str(&j->url);
    if (j->sent == UNKNOWN || str_starts(whole->url, "data:"))
        return;
    whole->start = j->planned != UNKNOWN ? j->planned : j->sent;
    whole->dur = j->finished == UNKNOWN ? UNKNOWN : max64(0, j->finished - whole->start);
    add_to_lane(t, LANE_REQUESTS, request_pack(whole));
}

bool resolve_requests(trace *t)
{
    spool_cursor parts = open_lane_to_resolve(t, LANE_REQUEST_PARTS, "merge buffers");
    joined_parts j = {.url.pool = parts.pool};
    for (const record *r = spool_cursor_next(&parts); r;) {
        const uint64_t key = request_part_unpack(r).key;
        j = (joined_parts){{.status = UNKNOWN, .bytes = UNKNOWN}, UNKNOWN, UNKNOWN, UNKNOWN, j.url};
        for (; r && request_part_unpack(r).key == key; r = spool_cursor_next(&parts)) {
            const request_part part = request_part_unpack(r);
            add_part(&j, &part);
        }
        add_request(t, &j);
    }
    pool_destroy(parts.pool);
    return !job_failed(t->job);
}
