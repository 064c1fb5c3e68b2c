/* Async spans and flows. Any writer may add to them, at any time, so their parts wait in a spool
 * that brings them together in time order. */
#include "format/perfetto/state.h"

void perfetto_defer(perfetto_reader *r, uint32_t lane, record rec)
{
    /* The sink's own spool is filling meanwhile, so this one keeps its runs short. */
    r->deferred.run_bytes =
        min_size(r->deferred.run_bytes, r->job->resources->tuning.spool_bytes / 4);
    rec.order = r->deferred_count++;
    rec.blob = r->deferred_text.bytes;
    rec.blob_len = (uint32_t)r->deferred_text.len;
    spool_add(&r->deferred, lane, &rec);
}

/* Records sort by `time`, and then by `dur` downward. */
static void defer(perfetto_reader *r, uint32_t lane, const track_event *e, uint64_t key, bool ends,
                  str head)
{
    buffer *text = &r->deferred_text;
    if (!buffer_set(text, head) || !buffer_add_str(text, e->name) ||
        !buffer_add_str(text, e->categories) || !buffer_add_str(text, e->args))
        return;
    perfetto_defer(
        r, lane,
        (record){.time = (int64_t)key,
                 .dur = -e->ts,
                 .cpu = (int64_t)(e->bytes << 4 | e->in_micros << 3 | e->id_kind << 1 | ends),
                 .value = (int64_t)e->name.len,
                 .label = (uint32_t)e->categories.len,
                 .thread = e->thread});
}

/* Its blob starts with the offset of its packet. */
void perfetto_defer_half(perfetto_reader *r, const track_event *half)
{
    defer(r, LANE_OF_HALVES, half, half->id, half->phase == 'E',
          (str){(const char *)&r->offset, sizeof r->offset});
}

void perfetto_defer_flow(perfetto_reader *r, const track_event *at, uint64_t id, bool terminates)
{
    track_event use = track_event_at('s', at->thread, at->ts);
    use.in_micros = at->in_micros;
    use.name = at->name;
    use.categories = at->categories;
    defer(r, LANE_OF_FLOWS, &use, id, terminates, STR(""));
}

/* `texts` is the blob from the name on. The phase is E if it ends something. */
static track_event unpack(const record *rec, str texts)
{
    track_event e = track_event_at(rec->cpu & 1 ? 'E' : 'B', rec->thread, -rec->dur);
    e.name = str_first(texts, (size_t)rec->value);
    e.categories = str_first(str_from(texts, e.name.len), rec->label);
    e.args = str_from(texts, e.name.len + e.categories.len);
    e.id = (uint64_t)rec->time;
    e.id_kind = (id_kind)(rec->cpu >> 1 & 3);
    e.in_micros = rec->cpu >> 3 & 1;
    e.bytes = (uint64_t)rec->cpu >> 4;
    return e;
}

static void push_spans(perfetto_reader *r, spool_cursor *halves)
{
    span_stack stack = {.texts.pool = r->tables};
    for (const record *rec; !job_failed(r->job) && (rec = spool_cursor_next(halves));) {
        const track_event half = unpack(rec, str_from(record_blob(rec), sizeof r->offset));
        if (half.id != stack.uuid)
            perfetto_empty_stack(r, &stack);
        if (stack.spans.count == 0)
            stack.id_kind = half.id_kind;
        stack.uuid = half.id;
        memcpy(&r->offset, rec->blob, sizeof r->offset);
        (half.phase == 'B' ? perfetto_begin : perfetto_end)(r, &stack, &half);
    }
    perfetto_empty_stack(r, &stack);
}

/* Each use of an id is linked to the one before, and the link has the name of where it starts. */
static void push_flows(perfetto_reader *r, spool_cursor *uses)
{
    buffer *texts = &r->deferred_text;
    record previous = {.cpu = 1};
    uint64_t links = 0;
    for (const record *rec; !job_failed(r->job) && (rec = spool_cursor_next(uses));) {
        track_event link = unpack(&previous, buffer_str(texts));
        if (link.phase != 'E' && previous.time == rec->time) {
            link.id_kind = ID_UNSCOPED;
            link.id = links++;
            link.is_derived = true;
            link.phase = 's';
            perfetto_push(r, &link);
            link.phase = 'f';
            link.thread = rec->thread;
            link.ts = -rec->dur;
            link.in_micros = unpack(rec, record_blob(rec)).in_micros;
            perfetto_push(r, &link);
        }
        previous = *rec;
        buffer_set(texts, record_blob(rec));
    }
}

void perfetto_push_deferred(perfetto_reader *r)
{
    spool_cursor cursor = {.pool = r->pool};
    if (spool_cursor_open(&cursor, &r->deferred, LANE_OF_HALVES))
        push_spans(r, &cursor);
    if (spool_cursor_open(&cursor, &r->deferred, LANE_OF_FLOWS))
        push_flows(r, &cursor);
}
