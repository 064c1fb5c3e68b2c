#include "format/ninja/step_events.h"

#include "base/time_heap.h"
#include "format/event.h"
#include "json/string.h"

/* About what the sink keeps of an event besides its name. */
enum { EVENT_WEIGHT = 128, EVENT_DEPTH = 2 };

typedef struct {
    reading *to;
    pool *pool;
    time_heap busy; /* threads, by the end of their step */
    time_heap idle; /* by their number, so that the lowest is used first */
    buffer json, scratch;
    event event;
    uint64_t next_offset;
    size_t bytes_in_block;
} step_pusher;

static uint32_t take_thread(step_pusher *p, const log_entry *step)
{
    while (time_heap_is_due(&p->busy, step->start)) {
        const uint32_t freed = time_heap_pop(&p->busy).id;
        time_heap_push(p->pool, &p->idle, (timed_id){freed, freed});
    }
    const uint32_t thread =
        p->idle.count ? time_heap_pop(&p->idle).id : (uint32_t)p->busy.count + 1;
    time_heap_push(p->pool, &p->busy, (timed_id){step->end, thread});
    return thread;
}

/* The keys are in Chrome's order, for which the parser has its fastest path. */
static bool write_json(buffer *out, const log_entry *step, uint32_t thread)
{
    return buffer_set(out, STR("{\"args\":{},\"cat\":\"step\",\"dur\":")) &&
           json_add_micros(out, (step->end - step->start) * MS) &&
           buffer_add_str(out, STR(",\"name\":")) && json_add_string(out, step->output) &&
           buffer_add_str(out, STR(",\"ph\":\"X\",\"pid\":\"" NINJA_LOG_NAME "\",\"tid\":")) &&
           json_add_unsigned(out, thread) && buffer_add_str(out, STR(",\"ts\":")) &&
           json_add_micros(out, step->start * MS) && buffer_add_char(out, '}');
}

static void end_block_if_full(step_pusher *p, size_t added)
{
    const sink to = p->to->sink;
    p->bytes_in_block += added;
    if (p->bytes_in_block < pool_job(p->pool)->resources->tuning.block_bytes ||
        !to.calls->end_of_block)
        return;
    p->bytes_in_block = 0;
    to.calls->end_of_block(to.target);
}

/* Offsets must rise, so they count the steps' lines as if those stood in this order. */
static void push_step(void *state, const log_entry *step)
{
    step_pusher *p = state;
    item_tally *tally = &p->to->tally;
    event *e = &p->event;
    if (!write_json(&p->json, step, take_thread(p, step)))
        return;
    const str json = buffer_str(&p->json);
    if (!event_parse(json.ptr, str_end(json), EVENT_DEPTH, e, &p->scratch) ||
        !event_read_times(e, &tally->warnings))
        return;
    if (!str_equal(e->fields[FIELD_NAME], step->output))
        warning_add(&tally->warnings, WARN_BAD_UTF8, step->offset);
    e->json = json;
    e->offset = p->next_offset;
    e->bytes = step->bytes;
    p->next_offset += step->bytes;
    tally->events++;
    if (p->to->sink.calls->event)
        p->to->sink.calls->event(p->to->sink.target, e);
    end_block_if_full(p, EVENT_WEIGHT + step->output.len);
}

uint64_t push_last_build(reading *to, log_lines *lines, int64_t version)
{
    pool *p = lines->pool;
    step_pusher pusher = {to, p, .json.pool = p, .scratch.pool = p};
    return find_last_build(lines, version, push_step, &pusher);
}
