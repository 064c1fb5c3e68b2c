/* Joins the events of each network request, which come from several processes. */
#include "names/url.h"
#include "resolve/steps.h"
#include "trace/request_lanes.h"

typedef struct {
    request request;
    int64_t planned, sent, finished;    /* the first of the first two, or UNKNOWN */
    request_blocking changed_to;        /* a preload becomes blocking once the page uses it */
    int64_t priority, changed_priority; /* the second may be UNKNOWN */
    buffer url, type, initiator, packed;
} joined_parts;

static void add_send(joined_parts *j, const request_part *part)
{
    request *whole = &j->request;
    if (j->sent == UNKNOWN) {
        j->sent = part->time;
        whole->offset = part->offset;
        whole->thread = part->thread;
        whole->label = part->label;
        whole->facts.first_url = part->facts.first_url;
        buffer_set(&j->initiator, part->texts.initiator);
    }
    /* A repeat is a redirect, and the last one counts. */
    buffer_set(&j->url, part->texts.url);
    buffer_set(&j->type, part->texts.type);
    whole->facts.frame = part->facts.frame;
    whole->facts.blocking = part->facts.blocking;
    j->priority = part->amount;
}

static void add_part(joined_parts *j, const request_part *part)
{
    if (part->role == EVENT_REQUEST_PLANNED && j->planned == UNKNOWN) {
        j->planned = part->time;
    } else if (part->role == EVENT_RESPONSE) {
        j->request.status = part->amount;
        j->request.facts.sent_to_server = part->facts.sent_to_server;
        j->request.facts.first_byte = part->facts.first_byte;
    } else if (part->role == EVENT_REQUEST_FINISHED) {
        j->finished = part->time;
        j->request.bytes = part->amount;
        j->request.facts.network_end = part->facts.network_end;
    } else if (part->role == EVENT_BLOCKING_CHANGED) {
        j->changed_to = part->facts.blocking;
    } else if (part->role == EVENT_PRIORITY_CHANGED) {
        j->changed_priority = part->amount;
    } else if (part->role == EVENT_REQUEST_SENT) {
        add_send(j, part);
    }
}

/* Chrome's own pages, such as the pop-up of its address bar, load while any page is recorded. */
static bool is_left_out(const trace *t, str url)
{
    const uint32_t page = t->page.main_thread;
    return str_starts(url, "data:") ||
           (url_is_browsers_own(url) &&
            (page == NO_ID || !url_is_browsers_own(t->threads.items[page].url)));
}

static void add_request(trace *t, joined_parts *j)
{
    request *whole = &j->request;
    whole->texts =
        (request_texts){buffer_str(&j->type), buffer_str(&j->initiator), buffer_str(&j->url)};
    if (j->sent == UNKNOWN || is_left_out(t, whole->texts.url))
        return;
    whole->start = j->planned != UNKNOWN ? j->planned : j->sent;
    whole->dur = j->finished == UNKNOWN ? UNKNOWN : max64(0, j->finished - whole->start);
    if (j->changed_to != BLOCKING_UNRECORDED)
        whole->facts.blocking = j->changed_to;
    const int64_t priority = j->changed_priority != UNKNOWN ? j->changed_priority : j->priority;
    /* Scripts that the parser waits for get no more than High. */
    whole->facts.is_urgent = priority == PRIORITY_VERY_HIGH ||
                             (priority == PRIORITY_HIGH && str_is(whole->texts.type, "Script"));
    add_to_lane(t, LANE_REQUESTS, request_pack(whole, &j->packed));
}

bool resolve_requests(trace *t)
{
    spool_cursor parts = open_lane_to_resolve(t, LANE_REQUEST_PARTS, "merge buffers");
    joined_parts j = {.url.pool = parts.pool,
                      .type.pool = parts.pool,
                      .initiator.pool = parts.pool,
                      .packed.pool = parts.pool};
    for (const record *r = spool_cursor_next(&parts); r;) {
        const uint64_t key = request_part_unpack(r).key;
        j.request =
            (request){.status = UNKNOWN, .bytes = UNKNOWN, .key = key, .facts = NO_REQUEST_FACTS};
        j.planned = j.sent = j.finished = j.changed_priority = UNKNOWN;
        j.changed_to = BLOCKING_UNRECORDED;
        for (; r && request_part_unpack(r).key == key; r = spool_cursor_next(&parts)) {
            const request_part part = request_part_unpack(r);
            add_part(&j, &part);
        }
        add_request(t, &j);
    }
    pool_destroy(parts.pool);
    return !job_failed(t->job);
}
