/* Handles the events that may say why a thread woke up. resolve/wake_ups.c pairs them. */
#include "collect/wait_events.h"

#include "collect/slice_args.h"
#include "trace/wait_lanes.h"
#include "json/number.h"

/* An id means something only among those of its family. */
typedef enum {
    OF_NOTHING,
    OF_REQUEST,
    OF_MESSAGE,
    OF_FLOW,

    /* Each document or worker counts these from 1. */
    OF_SOCKET,
    OF_TIMER,
    OF_IDLE_CALLBACK,
    OF_POSTED_TASK,
} id_family;

static const char *const id_members[] = {
    [OF_REQUEST] = "requestId", [OF_MESSAGE] = "traceId",  [OF_SOCKET] = "identifier",
    [OF_TIMER] = "timerId",     [OF_IDLE_CALLBACK] = "id", [OF_POSTED_TASK] = "taskId",
};

typedef struct {
    str name;
    wait_event_kind kind;
    id_family family;
} wait_event_rule;

#define RULE(name, kind, family)                                                                   \
    {                                                                                              \
        {name, sizeof(name) - 1}, kind, family                                                     \
    }

/* Each of these has IS_WAIT_EVENT in known_events.c. */
static const wait_event_rule rules[] = {
    RULE("TimerInstall", WAIT_EVENT_TIMER_SET, OF_TIMER),
    RULE("TimerFire", WAIT_EVENT_TIMER_FIRED, OF_TIMER),
    RULE("BeginMainThreadFrame", WAIT_EVENT_FRAME, OF_NOTHING),
    RULE("ResourceReceivedData", WAIT_EVENT_DATA_ARRIVED, OF_REQUEST),
    RULE("ResourceWillSendRequest", WAIT_EVENT_REQUESTED, OF_REQUEST),
    RULE("ResourceSendRequest", WAIT_EVENT_REQUESTED, OF_REQUEST),
    RULE("ResourceReceiveResponse", WAIT_EVENT_DATA_ARRIVED, OF_REQUEST),
    RULE("ResourceFinish", WAIT_EVENT_DOWNLOADED, OF_REQUEST),
    RULE("v8.parseOnBackground", WAIT_EVENT_PARSED, OF_REQUEST),
    RULE("WebSocketCreate", WAIT_EVENT_REQUESTED, OF_SOCKET),
    RULE("WebSocketReceiveHandshakeResponse", WAIT_EVENT_DATA_ARRIVED, OF_SOCKET),
    RULE("WebSocketReceive", WAIT_EVENT_DATA_ARRIVED, OF_SOCKET),
    RULE("SchedulePostMessage", WAIT_EVENT_MESSAGE_SENT, OF_MESSAGE),
    RULE("HandlePostMessage", WAIT_EVENT_MESSAGE_HANDLED, OF_MESSAGE),
    RULE("RequestIdleCallback", WAIT_EVENT_TIMER_SET, OF_IDLE_CALLBACK),
    RULE("FireIdleCallback", WAIT_EVENT_TIMER_FIRED, OF_IDLE_CALLBACK),
    RULE("SchedulePostTaskCallback", WAIT_EVENT_TIMER_SET, OF_POSTED_TASK),
    RULE("RunPostTaskCallback", WAIT_EVENT_TIMER_FIRED, OF_POSTED_TASK),
    RULE("WidgetBaseInputHandler::OnHandleInputEvent", WAIT_EVENT_INPUT, OF_NOTHING),
    RULE("RenderWidgetInputHandler::OnHandleInputEvent", WAIT_EVENT_INPUT, OF_NOTHING),
    RULE("WebFrameWidgetImpl::HandleInputEvent", WAIT_EVENT_INPUT, OF_NOTHING),
    RULE("WebViewImpl::handleInputEvent", WAIT_EVENT_INPUT, OF_NOTHING),
};

/* The members of args.data that matter, as written. */
typedef struct {
    str id, document, finish_time;
    bool has_url;
    bool was_delayed; /* an idle callback that timed out, or a task that was posted with a delay */
    json_walk stack;
} wait_event_args;

/* These events are many, and a walk costs far less than tokens for their stacks and headers. */
static wait_event_args read_args(const event *e, id_family family)
{
    wait_event_args args = {STR(""), STR(""), STR("")};
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    if (family == OF_NOTHING || !json_walk_into(&w, "data"))
        return args;
    while (json_walk_member(&w)) {
        if (json_walk_key_is(&w, "stackTrace"))
            args.stack = json_walk_enter(&w);
        const str value = json_walk_value(&w);
        double delay;
        if (str_is(w.key, id_members[family]))
            args.id = value;
        else if (json_walk_key_is(&w, "frame"))
            args.document = value;
        else if (json_walk_key_is(&w, "finishTime"))
            args.finish_time = value;
        else if (json_walk_key_is(&w, "url"))
            args.has_url = true;
        else if (json_walk_key_is(&w, "timedOut"))
            args.was_delayed = str_is(value, "true");
        else if (json_walk_key_is(&w, "delay"))
            args.was_delayed = json_double(value, &delay) && delay > 0;
    }
    return args;
}

static uint64_t key_of(const collector *c, str id, str scope, uint64_t tag)
{
    return hash_key(c->trace->job->resources->hash_seed, (dict_key){id, scope, tag}) >> 2;
}

/* An event without an id is paired with no other. */
static uint64_t pairing_key(const collector *c, const event *e, uint32_t thread, id_family family,
                            const wait_event_args *args)
{
    if (args->id.len == 0)
        return e->offset;
    return family >= OF_SOCKET ? key_of(c, args->id, args->document, (uint64_t)thread << 8 | family)
                               : key_of(c, args->id, STR(""), family);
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
    wait_event_args args = read_args(e, rule->family);
    if (rule->kind == WAIT_EVENT_TIMER_FIRED && rule->family != OF_TIMER && !args.was_delayed)
        return;
    wait_event noted = {pairing_key(c, e, thread, rule->family, &args),
                        rule->kind,
                        e->ts,
                        UNKNOWN,
                        e->offset,
                        thread,
                        NO_ID};
    if ((rule->kind == WAIT_EVENT_REQUESTED || rule->kind == WAIT_EVENT_PARSED) && args.has_url)
        noted.url = url_of(c, e);
    if (rule->kind == WAIT_EVENT_TIMER_SET && json_walk_item(&args.stack))
        noted.frame = collect_frame(c, json_walk_enter(&args.stack), FRAME_OF_TIMER);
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
    const uint64_t family = key_of(c, categories, local ? event_pid(e) : STR(""), OF_FLOW);
    const wait_event noted = {key_of(c, id, event_text(e, FIELD_NAME), family),
                              e->phase == 's' ? WAIT_EVENT_FLOW_STARTED : WAIT_EVENT_FLOW_ARRIVED,
                              e->ts,
                              UNKNOWN,
                              e->offset,
                              thread,
                              NO_ID};
    collect(c, LANE_WAIT_EVENTS, wait_event_pack(&noted));
}
