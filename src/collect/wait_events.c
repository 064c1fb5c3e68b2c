/* Handles the events that may say why a thread woke up. resolve/wake_ups.c pairs them. */
#include "collect/wait_events.h"

#include "collect/slice_args.h"
#include "trace/wait_lanes.h"
#include "json/number.h"

static const char *const id_members[LINK_KINDS] = {
    [LINK_REQUEST] = "requestId", [LINK_MESSAGE] = "traceId",    [LINK_SOCKET] = "identifier",
    [LINK_TIMER] = "timerId",     [LINK_POSTED_TASK] = "taskId", [LINK_YIELD] = "taskId",
    [LINK_IDLE_CALLBACK] = "id",  [LINK_ANIMATION_FRAME] = "id",
};

typedef struct {
    str name;
    wait_event_kind kind;
    link_kind link;
} wait_event_rule;

#define RULE(name, kind, link)                                                                     \
    {                                                                                              \
        {name, sizeof(name) - 1}, kind, link                                                       \
    }

/* Each of these has IS_WAIT_EVENT in known_events.c. */
static const wait_event_rule rules[] = {
    RULE("TimerInstall", WAIT_EVENT_SCHEDULED, LINK_TIMER),
    RULE("TimerFire", WAIT_EVENT_TIMER_FIRED, LINK_TIMER),
    RULE("RequestAnimationFrame", WAIT_EVENT_SCHEDULED, LINK_ANIMATION_FRAME),
    RULE("FireAnimationFrame", WAIT_EVENT_CALLED_BACK, LINK_ANIMATION_FRAME),
    RULE("BeginMainThreadFrame", WAIT_EVENT_FRAME, NO_LINK),
    RULE("ResourceReceivedData", WAIT_EVENT_DATA_ARRIVED, LINK_REQUEST),
    RULE("ResourceWillSendRequest", WAIT_EVENT_REQUESTED, LINK_REQUEST),
    RULE("ResourceSendRequest", WAIT_EVENT_REQUESTED, LINK_REQUEST),
    RULE("ResourceReceiveResponse", WAIT_EVENT_DATA_ARRIVED, LINK_REQUEST),
    RULE("ResourceFinish", WAIT_EVENT_DOWNLOADED, LINK_REQUEST),
    RULE("v8.parseOnBackground", WAIT_EVENT_PARSED, LINK_REQUEST),
    RULE("WebSocketCreate", WAIT_EVENT_REQUESTED, LINK_SOCKET),
    RULE("WebSocketReceiveHandshakeResponse", WAIT_EVENT_DATA_ARRIVED, LINK_SOCKET),
    RULE("WebSocketReceive", WAIT_EVENT_DATA_ARRIVED, LINK_SOCKET),
    RULE("WebSocketSend", WAIT_EVENT_SOCKET_SENT, LINK_SOCKET),
    RULE("SchedulePostMessage", WAIT_EVENT_MESSAGE_SENT, LINK_MESSAGE),
    RULE("HandlePostMessage", WAIT_EVENT_MESSAGE_HANDLED, LINK_MESSAGE),
    RULE("RequestIdleCallback", WAIT_EVENT_SCHEDULED, LINK_IDLE_CALLBACK),
    RULE("FireIdleCallback", WAIT_EVENT_CALLED_BACK, LINK_IDLE_CALLBACK),
    RULE("SchedulePostTaskCallback", WAIT_EVENT_SCHEDULED, LINK_POSTED_TASK),
    RULE("RunPostTaskCallback", WAIT_EVENT_CALLED_BACK, LINK_POSTED_TASK),
    RULE("ScheduleYieldContinuation", WAIT_EVENT_SCHEDULED, LINK_YIELD),
    RULE("RunYieldContinuation", WAIT_EVENT_CALLED_BACK, LINK_YIELD),
    RULE("WidgetBaseInputHandler::OnHandleInputEvent", WAIT_EVENT_INPUT, NO_LINK),
    RULE("RenderWidgetInputHandler::OnHandleInputEvent", WAIT_EVENT_INPUT, NO_LINK),
    RULE("WebFrameWidgetImpl::HandleInputEvent", WAIT_EVENT_INPUT, NO_LINK),
    RULE("WebViewImpl::handleInputEvent", WAIT_EVENT_INPUT, NO_LINK),
};

/* The members of args.data that matter, as written. */
typedef struct {
    str id, document, finish_time;
    bool has_url;
    bool timed_out; /* an idle callback did */
    int64_t delay;
    unsigned flags;
    json_walk stack;
} wait_event_args;

static int64_t read_delay(str milliseconds)
{
    double delay;
    return json_double(milliseconds, &delay) && delay > 0 && delay < 1e12 ? (int64_t)(delay * 1e6)
                                                                          : 0;
}

/* These events are many, and a walk costs far less than tokens for their stacks and headers. */
static wait_event_args read_args(const event *e, link_kind link)
{
    wait_event_args args = {STR(""), STR(""), STR("")};
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    if (link == NO_LINK || !json_walk_into(&w, "data"))
        return args;
    while (json_walk_member(&w)) {
        if (json_walk_key_is(&w, "stackTrace")) {
            args.stack = json_walk_enter(&w);
            w.at = strict_value_among(w.at, w.limit, w.max_depth, e->known_items);
            continue;
        }
        const str value = json_walk_value(&w);
        if (str_is(w.key, id_members[link]))
            args.id = value;
        else if (json_walk_key_is(&w, "frame"))
            args.document = value;
        else if (json_walk_key_is(&w, "finishTime"))
            args.finish_time = value;
        else if (json_walk_key_is(&w, "url"))
            args.has_url = true;
        else if (json_walk_key_is(&w, "timedOut"))
            args.timed_out = str_is(value, "true");
        else if (str_is(w.key, link == LINK_TIMER ? "timeout" : "delay"))
            args.delay = read_delay(value);
        else if (json_walk_key_is(&w, "singleShot") && str_is(value, "false"))
            args.flags |= LINK_REPEATS;
        else if (json_walk_key_is(&w, "resourceType") && str_is(value, "Font"))
            args.flags |= LINK_IS_FONT;
    }
    return args;
}

static uint64_t key_of(const collector *c, str id, str scope, uint64_t tag)
{
    return hash_key(c->trace->job->resources->hash_seed, (dict_key){id, scope, tag}) >> 2;
}

/* An event without an id is paired with no other. */
static uint64_t pairing_key(const collector *c, const event *e, uint32_t thread, link_kind link,
                            const wait_event_args *args)
{
    if (args->id.len == 0)
        return e->offset;
    return link >= LINK_SOCKET ? key_of(c, args->id, args->document, (uint64_t)thread << 8 | link)
                               : key_of(c, args->id, STR(""), link);
}

static str url_of(collector *c, const event *e)
{
    const str url = json_str_at(&c->args, collect_args(c, e), "data.url");
    return str_starts(url, "data:") ? STR("data:") : name_within_limit(c, url, e->offset);
}

/* finishTime is in seconds. It is 0 for a request that failed or never went to the network. */
static int64_t download_time(const event *e, str finish_time)
{
    double seconds;
    return json_double(finish_time, &seconds) && seconds > 0 && seconds * 1e9 < (double)e->ts
               ? (int64_t)(seconds * 1e9)
               : e->ts;
}

void collect_wait_event(collector *c, const event *e, uint32_t thread)
{
    const wait_event_rule *rule = rules;
    while (rule < rules + COUNT_OF(rules) && !str_equal(rule->name, event_text(e, FIELD_NAME)))
        rule++;
    if (rule == rules + COUNT_OF(rules))
        return;
    wait_event_args args = read_args(e, rule->link);
    wait_event noted = {pairing_key(c, e, thread, rule->link, &args),
                        rule->kind,
                        e->ts,
                        UNKNOWN,
                        e->offset,
                        thread,
                        NO_ID,
                        .link = rule->link,
                        .flags = args.flags};
    if (rule->kind == WAIT_EVENT_CALLED_BACK && (args.timed_out || args.delay))
        noted.kind = WAIT_EVENT_TIMER_FIRED;
    if ((rule->kind == WAIT_EVENT_REQUESTED || rule->kind == WAIT_EVENT_PARSED) && args.has_url)
        noted.url = url_of(c, e);
    if (!wait_event_wakes_thread(rule->kind) && json_walk_item(&args.stack))
        noted.frame = collect_frame(c, json_walk_enter(&args.stack), FRAME_OF_LINK);
    if (rule->kind == WAIT_EVENT_SCHEDULED)
        noted.until = time_clamp(sum_capped(e->ts, args.delay));
    if (rule->kind == WAIT_EVENT_PARSED && e->phase == 'B') {
        collect(c, LANE_BEGUN_PARSES, begun_parse_pack(&noted));
        return;
    }
    if (rule->kind == WAIT_EVENT_PARSED)
        noted.until = time_clamp(e->ts + (e->phase == 'X' ? max64(e->dur, 0) : 0));
    if (rule->kind == WAIT_EVENT_DOWNLOADED) {
        noted.until = download_time(e, args.finish_time);
        collect(c, LANE_WAIT_EVENTS, wait_event_pack(&noted));
        noted.kind = WAIT_EVENT_DATA_ARRIVED;
    }
    collect(c, LANE_WAIT_EVENTS, wait_event_pack(&noted));
}

void collect_flow(collector *c, const event *e, uint32_t thread)
{
    const str categories = event_text(e, FIELD_CAT);
    bool local;
    const str id = event_id(e, &local);
    /* The collector's helper threads report back all the time, and nobody waits for them. */
    if (id.len == 0 || str_ends(categories, "v8.gc"))
        return;
    const uint64_t family = key_of(c, categories, local ? event_pid(e) : STR(""), NO_LINK);
    const wait_event noted = {key_of(c, id, event_text(e, FIELD_NAME), family),
                              e->phase == 's' ? WAIT_EVENT_FLOW_STARTED : WAIT_EVENT_FLOW_ARRIVED,
                              e->ts,
                              UNKNOWN,
                              e->offset,
                              thread,
                              NO_ID};
    collect(c, LANE_WAIT_EVENTS, wait_event_pack(&noted));
}
