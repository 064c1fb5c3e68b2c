#include "format/json/embedded_events.h"

#include "format/event.h"

/* An event's time is its offset, its value its size in the file, and its label whether it lost its
 * args. A turn's time is its own, and its order is its offset. */
enum { LANE_OF_EVENTS, LANE_OF_TURNS };

enum { ITEMS_IN_BLOCK = 4096 };

void embedded_events_init(embedded_events *h, pool *p)
{
    *h = (embedded_events){.capture.out.text.pool = p};
    spool_init(&h->held, p, pool_job(p)->resources->tuning.table_bytes);
}

void embedded_events_add_event(embedded_events *h, const json_tokenizer *t, json_token token,
                               size_t depth)
{
    json_capture *c = &h->capture;
    if (!c->active && token == JSON_OBJECT && t->depth == depth + 2)
        json_capture_start(c, t, token);
    if (!c->active || !json_capture_add(c, t, token))
        return;
    if (c->dropped_name)
        job_fail_at(pool_job(h->held.pool), FAIL_LIMIT, c->offset,
                    "a name is longer than the limit of 1 MiB");
    spool_add(&h->held, LANE_OF_EVENTS,
              &(record){.time = (int64_t)c->offset,
                        .value = (int64_t)(json_tokenizer_offset(t) - c->offset),
                        .label = c->dropped_args,
                        .blob = c->out.text.bytes,
                        .blob_len = (uint32_t)c->out.text.len});
}

void embedded_events_add_turn(embedded_events *h, sink to, const json_tokenizer *t,
                              json_token token, size_t depth)
{
    int64_t time;
    if (t->depth != depth + 1 || token == JSON_COMMA)
        return;
    if (token == JSON_ARRAY)
        h->lists_turns = true;
    else if (token != JSON_NUMBER || !json_micros(json_token_text(t), &time))
        warning_add(&h->warnings, WARN_BAD_TIME, t->token_offset);
    else if (to.calls->loop_turn)
        spool_add(&h->held, LANE_OF_TURNS, &(record){.time = time, .order = t->token_offset});
}

static void put_on_thread(event *e, const document_facts *facts)
{
    static const char zero[PADDING] = "0";
    const bool says_whose = profile_names_thread(facts);
    e->fields[FIELD_PID] = says_whose ? facts->metadata[METADATA_PID] : (str){zero, 1};
    e->fields[FIELD_TID] = says_whose ? facts->metadata[METADATA_THREAD] : (str){zero, 1};
    e->present |= 1u << FIELD_PID | 1u << FIELD_TID;
}

/* Slices or further samples would change the figures that the profile's own samples give. */
static bool is_mark_or_async(const event *e)
{
    return e->phase && strchr("IiRbenSF", e->phase) &&
           !str_is(event_text(e, FIELD_NAME), "CpuProfile");
}

static void push_event(item_reader *r, const record *held, const document_facts *facts)
{
    const str json = record_blob(held);
    event e = {.offset = (uint64_t)held->time,
               .bytes = (uint64_t)held->value,
               .args_dropped = held->label != 0};
    if (!event_parse(json.ptr, str_end(json), JSON_MAX_DEPTH, &e, &r->scratch) ||
        !event_is_whole(&e)) {
        warning_add(&r->tally->warnings, WARN_NOT_AN_EVENT, e.offset);
        return;
    }
    if (!event_read_times(&e, &r->tally->warnings))
        return;
    if (!is_mark_or_async(&e)) {
        warning_add(&r->tally->warnings, WARN_UNKNOWN_PHASE, e.offset);
        return;
    }
    put_on_thread(&e, facts);
    r->tally->events++;
    if (r->sink.calls->event)
        r->sink.calls->event(r->sink.target, &e);
}

static void push_turn(sink to, int64_t time, uint64_t offset, const document_facts *facts)
{
    event e = {.phase = 'i', .ts = time, .dur = UNKNOWN, .offset = offset, .is_derived = true};
    put_on_thread(&e, facts);
    to.calls->loop_turn(to.target, &e);
}

bool embedded_events_push(embedded_events *h, item_reader *to, const document_facts *facts)
{
    const job *j = pool_job(h->held.pool);
    const sink_calls *calls = to->sink.calls;
    spool_cursor cursor = {.pool = h->held.pool};
    uint64_t pushed = 0;
    for (uint32_t lane = LANE_OF_EVENTS; lane <= LANE_OF_TURNS; lane++) {
        spool_cursor_open(&cursor, &h->held, lane);
        for (const record *r; !job_failed(j) && (r = spool_cursor_next(&cursor));) {
            if (lane == LANE_OF_EVENTS)
                push_event(to, r, facts);
            else
                push_turn(to->sink, r->time, r->order, facts);
            if (++pushed % ITEMS_IN_BLOCK == 0 && calls->end_of_block)
                calls->end_of_block(to->sink.target);
        }
    }
    if (h->lists_turns && calls->loop_turn && spool_count(&h->held, LANE_OF_TURNS) == 0)
        push_turn(to->sink, facts->start_time == UNKNOWN ? 0 : facts->start_time, 0, facts);
    warning_move(&to->tally->warnings, &h->warnings);
    return !job_failed(j);
}
