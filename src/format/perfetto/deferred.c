/* Flows, and the spans of a second pass. Any writer may add to them, at any time, so they wait in a
 * spool that puts them in order. */
#include "format/perfetto/giver.h"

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

typedef struct {
    uint64_t track;
    int64_t dur;
} span_head;

void perfetto_defer_span(perfetto_reader *r, const track_event *whole, uint64_t offset)
{
    const span_head head = {whole->id, whole->dur};
    defer(r, LANE_OF_SPANS, whole, offset, whole->phase == 'I',
          (str){(const char *)&head, sizeof head});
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
    e.id_kind = (id_kind)(rec->cpu >> 1 & 3);
    e.in_micros = rec->cpu >> 3 & 1;
    e.bytes = (uint64_t)rec->cpu >> 4;
    return e;
}

typedef struct {
    spool_cursor notes;
    const record *next;
    uint64_t track;
    buffer scope;
} scope_reader;

static str scope_of_span(scope_reader *s, uint64_t offset, uint64_t uuid)
{
    for (; s->next && (uint64_t)s->next->time <= offset; s->next = spool_cursor_next(&s->notes)) {
        s->track = s->next->order;
        buffer_set(&s->scope, record_blob(s->next));
    }
    return s->track == uuid ? buffer_str(&s->scope) : STR("");
}

static void push_spans(perfetto_reader *r, spool_cursor *spans)
{
    const whole_slices *noted = r->sink.whole_slices;
    scope_reader scopes = {{.pool = r->pool}, .scope.pool = r->pool};
    if (noted && spool_cursor_open_settled(&scopes.notes, noted->spool, noted->lane_of_scopes))
        scopes.next = spool_cursor_next(&scopes.notes);
    for (const record *rec; !job_failed(r->job) && (rec = spool_cursor_next(spans));) {
        span_head head;
        memcpy(&head, rec->blob, sizeof head);
        track_event e = unpack(rec, str_from(record_blob(rec), sizeof head));
        r->next_offset = (uint64_t)rec->time;
        e.id = head.track;
        e.phase = e.phase == 'E' ? 'n' : 'b';
        if (e.phase == 'b')
            e.id_scope = scope_of_span(&scopes, (uint64_t)rec->time, head.track);
        perfetto_push(r, &e);
        if (e.phase == 'n' || head.dur == UNKNOWN)
            continue;
        e.phase = 'e';
        e.ts += head.dur;
        e.args.len = e.bytes = 0;
        perfetto_push(r, &e);
    }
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

static void push_all(perfetto_reader *r)
{
    spool_cursor cursor = {.pool = r->pool};
    const uint64_t after_spans = r->next_offset + SPAN_OFFSETS_PER_HALF * r->span_halves;
    if (spool_cursor_open(&cursor, &r->deferred, LANE_OF_SPANS))
        push_spans(r, &cursor);
    r->next_offset = after_spans;
    if (spool_cursor_open(&cursor, &r->deferred, LANE_OF_FLOWS))
        push_flows(r, &cursor);
}

static void push_into_relay(void *reader, relay *to)
{
    perfetto_use_relay(reader, to);
    push_all(reader);
    perfetto_use_relay(reader, NULL);
}

void perfetto_push_deferred(perfetto_reader *r)
{
    const resources *shared = r->job->resources;
    if (r->has_second_thread && r->deferred.store.flushed && !resources_are_tight(shared))
        relay_run(r->job, shared->tuning.block_bytes / 4, push_into_relay, r);
    else
        push_all(r);
}
