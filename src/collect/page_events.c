/* Handlers for the events that state a fact and take no time: names, marks, and what happened to
 * the page and its requests. */
#include "collect/collector.h"
#include "json/number.h"

static void add_with_blob(collector *c, shared_lane lane, record r, str blob)
{
    r.blob = blob.ptr;
    r.blob_len = (uint32_t)blob.len;
    batch_add(&c->batch, lane, &r);
}

/* For text that is carried in records and so never meets the limit of the dicts. */
static str bounded_name(collector *c, const event *e, str name)
{
    if (name.len > NAME_MAX_BYTES)
        job_fail_at(c->trace->job, FAIL_LIMIT, e->offset,
                    "a name is longer than the limit of 1 MiB");
    return str_first(name, NAME_MAX_BYTES);
}

void collect_name(collector *c, const event *e)
{
    const str kind = event_text(e, FIELD_NAME);
    if (str_is(kind, "thread_name") || str_is(kind, "process_name")) {
        const record r = {
            .order = e->offset, .value = kind.ptr[0] == 'p', .thread = collect_thread(c, e)};
        add_with_blob(c, LANE_NAMES, r,
                      bounded_name(c, e, json_str_at(&c->args, collect_args(c, e), "name")));
    } else if (str_is(kind, "TracingStartedInBrowser") && e->ts != UNKNOWN && e->ts != 0) {
        /* tsc writes this one as metadata. */
        collect_page_event(c, e, collect_thread(c, e), ROLE_STARTED_IN_BROWSER);
    }
}

static void collect_request_part(collector *c, const event *e, uint32_t thread, event_role role)
{
    json_lookup *args = &c->args;
    const json_node data = json_get(args, collect_args(c, e), "data");
    if (!json_has(args, data, "requestId"))
        return;
    const dict_key id = {.a = json_str_at(args, data, "requestId")};
    record r = grouped_record(hash_key(c->trace->job->resources->hash_seed, id), e->ts);
    r.order = e->offset;
    r.cpu = role;
    r.label = collect_label(c, event_text(e, FIELD_NAME), e);
    r.thread = thread;
    r.value = json_int_at(args, data, role == ROLE_RESPONSE ? "statusCode" : "encodedDataLength");
    str url = role == ROLE_REQUEST_SENT ? json_str_at(args, data, "url") : STR("");
    if (str_starts(url, "data:"))
        url = STR("data:");
    add_with_blob(c, LANE_REQUEST_PARTS, r, bounded_name(c, e, url));
}

static void collect_shift(collector *c, const event *e, uint32_t thread)
{
    json_lookup *args = &c->args;
    const json_node data = json_get(args, collect_args(c, e), "data");
    const char *field =
        json_has(args, data, "weighted_score_delta") ? "weighted_score_delta" : "score";
    double score;
    if (json_true_at(args, data, "had_recent_input") ||
        !json_double(json_str_at(args, data, field), &score))
        return;
    const record r = {.time = e->ts,
                      .order = e->offset,
                      .label = collect_label(c, event_text(e, FIELD_NAME), e),
                      .thread = thread};
    add_with_blob(c, LANE_SHIFTS, r, (str){(const char *)&score, sizeof score});
}

static void collect_dropped_frame(collector *c, const event *e, uint32_t thread)
{
    const json_node root = collect_args(c, e);
    const int64_t sequence = json_int_at(&c->args, root, "frameSeqId");
    /* Before frames had numbers, each event was one frame. */
    record r = grouped_record(sequence == UNKNOWN ? ~e->offset : (uint64_t)sequence, e->ts);
    r.order = e->offset;
    r.thread = thread;
    r.value = json_int_at(&c->args, root, "layerTreeId");
    batch_add(&c->batch, LANE_DROPPED_FRAMES, &r);
}

void collect_page_event(collector *c, const event *e, uint32_t thread, event_role role)
{
    const bool wants_metrics = c->needs & NEED_PAGE_METRICS;
    c->block_result->extent.roles |= 1u << role;
    if (role <= ROLE_NAVIGATION || (role <= ROLE_LAST_OF_PAGE && wants_metrics)) {
        const record r = {.time = e->ts, .order = e->offset, .label = role, .thread = thread};
        add_with_blob(c, LANE_PAGE_EVENTS, r, event_text(e, FIELD_ARGS));
    } else if (role >= ROLE_REQUEST_PLANNED && role <= ROLE_REQUEST_FINISHED &&
               (c->needs & NEED_REQUESTS)) {
        collect_request_part(c, e, thread, role);
    } else if (role == ROLE_LAYOUT_SHIFT && wants_metrics) {
        collect_shift(c, e, thread);
    } else if (role == ROLE_DROPPED_FRAME && wants_metrics) {
        collect_dropped_frame(c, e, thread);
    } else if (role == ROLE_WHOLE_PROFILE) {
        collect_whole_profile(c, e, thread);
    } else if (role == ROLE_COMPILED_MODULE) {
        add_with_blob(c, LANE_MODULES, (record){.time = e->ts, .order = e->offset},
                      bounded_name(c, e, json_str_at(&c->args, collect_args(c, e), "detail")));
    }
}

static time_stamp_end read_stamp_end(collector *c, const event *e, json_node at)
{
    json_lookup *args = &c->args;
    time_stamp_end end = {UNKNOWN, NO_ID};
    if (json_type_of(args, at) == JSON_IS_STRING && json_str(args, at).len)
        end.label = collect_label(c, json_str(args, at), e);
    else if (json_type_of(args, at) == JSON_IS_NUMBER && json_scaled(args, at, 3) != 0)
        end.time = json_scaled(args, at, 3);
    return end;
}

/* With a start, console.timeStamp records a span. Its ends may name any earlier stamp. */
static void collect_time_stamp(collector *c, const event *e, uint32_t thread)
{
    json_lookup *args = &c->args;
    const json_node data = json_get(args, collect_args(c, e), "data");
    const str name = json_str_at(args, data, json_has(args, data, "name") ? "name" : "message");
    record r = {
        .time = e->ts, .order = e->offset, .label = collect_label(c, name, e), .thread = thread};
    const time_stamp_ends ends = {read_stamp_end(c, e, json_get(args, data, "start")),
                                  read_stamp_end(c, e, json_get(args, data, "end"))};
    const bool is_span = ends.start.time != UNKNOWN || ends.start.label != NO_ID;
    if (!is_span)
        batch_add(&c->batch, LANE_MARKS, &r);
    add_with_blob(c, LANE_TIME_STAMPS, r, (str){(const char *)&ends, is_span ? sizeof ends : 0});
}

void collect_mark(collector *c, const event *e, uint32_t thread, event_role role)
{
    const str categories = event_text(e, FIELD_CAT);
    if (!may_be_timing(categories) || !is_user_timing(categories)) {
        if (role == ROLE_TIME_STAMP)
            collect_time_stamp(c, e, thread);
        return;
    }
    /* The browser's own milestones share the category. */
    if (role == ROLE_NAVIGATION || role == ROLE_MILESTONE ||
        json_has(&c->args, collect_args(c, e), "frame"))
        return;
    const record r = {.time = e->ts,
                      .order = e->offset,
                      .label = collect_label(c, event_text(e, FIELD_NAME), e),
                      .thread = thread};
    batch_add(&c->batch, LANE_MARKS, &r);
}
