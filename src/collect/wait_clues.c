/* Handles the events that may say why a thread woke up. resolve/wake_ups.c pairs them. */
#include "collect/wait_clues.h"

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
    clue_kind kind;
    id_family family;
} clue_rule;

#define RULE(name, kind, family)                                                                   \
    {                                                                                              \
        {name, sizeof(name) - 1}, kind, family                                                     \
    }

/* Each of these has IS_WAIT_CLUE in known_events.c. */
static const clue_rule rules[] = {
    RULE("TimerInstall", CLUE_TIMER_SET, OF_TIMER),
    RULE("TimerFire", CLUE_TIMER_FIRED, OF_TIMER),
    RULE("BeginMainThreadFrame", CLUE_FRAME, OF_NOTHING),
    RULE("ResourceReceivedData", CLUE_DATA_ARRIVED, OF_REQUEST),
    RULE("ResourceWillSendRequest", CLUE_REQUESTED, OF_REQUEST),
    RULE("ResourceSendRequest", CLUE_REQUESTED, OF_REQUEST),
    RULE("ResourceReceiveResponse", CLUE_DATA_ARRIVED, OF_REQUEST),
    RULE("ResourceFinish", CLUE_DOWNLOADED, OF_REQUEST),
    RULE("v8.parseOnBackground", CLUE_PARSED, OF_REQUEST),
    RULE("WebSocketCreate", CLUE_REQUESTED, OF_SOCKET),
    RULE("WebSocketReceiveHandshakeResponse", CLUE_DATA_ARRIVED, OF_SOCKET),
    RULE("WebSocketReceive", CLUE_DATA_ARRIVED, OF_SOCKET),
    RULE("SchedulePostMessage", CLUE_MESSAGE_SENT, OF_MESSAGE),
    RULE("HandlePostMessage", CLUE_MESSAGE_HANDLED, OF_MESSAGE),
    RULE("RequestIdleCallback", CLUE_TIMER_SET, OF_IDLE_CALLBACK),
    RULE("FireIdleCallback", CLUE_TIMER_FIRED, OF_IDLE_CALLBACK),
    RULE("SchedulePostTaskCallback", CLUE_TIMER_SET, OF_POSTED_TASK),
    RULE("RunPostTaskCallback", CLUE_TIMER_FIRED, OF_POSTED_TASK),
    RULE("WidgetBaseInputHandler::OnHandleInputEvent", CLUE_INPUT, OF_NOTHING),
    RULE("RenderWidgetInputHandler::OnHandleInputEvent", CLUE_INPUT, OF_NOTHING),
    RULE("WebFrameWidgetImpl::HandleInputEvent", CLUE_INPUT, OF_NOTHING),
    RULE("WebViewImpl::handleInputEvent", CLUE_INPUT, OF_NOTHING),
};

/* The members of args.data that matter, as written. */
typedef struct {
    str id, document, finish_time;
    bool has_url;
    bool was_delayed; /* an idle callback that timed out, or a task that was posted with a delay */
    json_walk stack;
} clue_args;

/* These events are many, and a walk costs far less than tokens for their stacks and headers. */
static clue_args read_args(const event *e, id_family family)
{
    clue_args args = {STR(""), STR(""), STR("")};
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
                            const clue_args *args)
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

void collect_wait_clue(collector *c, const event *e, uint32_t thread)
{
    const clue_rule *rule = rules;
    while (rule < rules + COUNT_OF(rules) && !str_equal(rule->name, event_text(e, FIELD_NAME)))
        rule++;
    if (rule == rules + COUNT_OF(rules))
        return;
    clue_args args = read_args(e, rule->family);
    if (rule->kind == CLUE_TIMER_FIRED && rule->family != OF_TIMER && !args.was_delayed)
        return;
    wait_clue clue = {pairing_key(c, e, thread, rule->family, &args),
                      rule->kind,
                      e->ts,
                      UNKNOWN,
                      e->offset,
                      thread,
                      NO_ID};
    if ((rule->kind == CLUE_REQUESTED || rule->kind == CLUE_PARSED) && args.has_url)
        clue.url = url_of(c, e);
    if (rule->kind == CLUE_TIMER_SET && json_walk_item(&args.stack))
        clue.frame = collect_frame(c, json_walk_enter(&args.stack), FRAME_OF_TIMER);
    if (rule->kind == CLUE_PARSED)
        clue.until = time_clamp(e->ts + (e->phase == 'X' ? max64(e->dur, 0) : 0));
    if (rule->kind == CLUE_DOWNLOADED) {
        clue.until = download_time(e, args.finish_time);
        collect(c, LANE_WAIT_CLUES, wait_clue_pack(&clue));
        clue.kind = CLUE_DATA_ARRIVED;
    }
    collect(c, LANE_WAIT_CLUES, wait_clue_pack(&clue));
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
    const wait_clue clue = {key_of(c, id, event_text(e, FIELD_NAME), family),
                            e->phase == 's' ? CLUE_FLOW_STARTED : CLUE_FLOW_ARRIVED,
                            e->ts,
                            UNKNOWN,
                            e->offset,
                            thread,
                            NO_ID};
    collect(c, LANE_WAIT_CLUES, wait_clue_pack(&clue));
}
