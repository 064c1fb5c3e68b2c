/* Carries the calls of the sink to another thread, as messages that hold their own texts. */
#include "format/perfetto/giver.h"

typedef enum { SENT_EVENT, SENT_THREAD, SENT_OVERHEAD, SENT_TRACK } message_kind;

/* The end of a slice is this alone. Other events go on with their rest, their texts, or both. */
typedef struct {
    uint32_t size; /* of the whole message */
    uint8_t kind;
    char phase;
    bool in_micros : 1, is_half : 1, has_rest : 1, has_texts : 1;
    uint64_t offset, bytes;
    int64_t ts, cpu_ts;
} message;

typedef struct {
    uint64_t id;
    int64_t dur, cpu_dur;
    id_kind id_kind;
    char instant_scope;
    bool is_derived;
} rest_of_event;

/* A text is its length, its bytes and a NUL. */
enum { TEXT_FRAME_BYTES = sizeof(uint32_t) + 1, SHORT_TEXT_BYTES = 48 };

ALWAYS_INLINE char *put_text(char *to, str padded)
{
    const uint32_t len = (uint32_t)padded.len;
    memcpy(to, &len, sizeof len);
    to += sizeof len;
    if (len > SHORT_TEXT_BYTES)
        memcpy(to, padded.ptr, len);
    else if (len)
        memcpy(to, padded.ptr, SHORT_TEXT_BYTES);
    to[len] = '\0';
    return to + len + 1;
}

ALWAYS_INLINE str take_text(const char **from)
{
    uint32_t len;
    memcpy(&len, *from, sizeof len);
    const str text = {*from + sizeof len, len};
    *from += len + TEXT_FRAME_BYTES;
    return text;
}

/* Returns where its parts go, or NULL. */
ALWAYS_INLINE char *add_message(relay *to, message head, size_t part_bytes)
{
    const size_t size = (sizeof head + part_bytes + 7) / 8 * 8;
    message *added = relay_add(to, size);
    if (!added)
        return NULL;
    head.size = (uint32_t)size;
    *added = head;
    return (char *)(added + 1);
}

NEVER_INLINE static bool relay_thread(perfetto_reader *r, uint32_t thread)
{
    const dict_key ids = dict_get(&r->threads, thread);
    char *to = add_message(r->relay, (message){.kind = SENT_THREAD},
                           ids.a.len + ids.b.len + 2 * TEXT_FRAME_BYTES);
    if (!to)
        return false;
    put_text(put_text(to, ids.a), ids.b);
    r->relayed_thread = thread;
    return true;
}

bool perfetto_relay_event(perfetto_reader *r, const track_event *e, uint64_t offset)
{
    if (UNLIKELY(e->thread != r->relayed_thread) && !relay_thread(r, e->thread))
        return false;
    const size_t text_bytes = e->name.len + e->categories.len + e->args.len + e->id_scope.len;
    /* With ||, the compiler reads the flags as one word, which must wait for their separate writes.
     */
    const bool has_rest = (e->id != 0) | (e->dur != UNKNOWN) | (e->cpu_dur != UNKNOWN) |
                          (e->id_kind != ID_NONE) | (e->instant_scope != 0) | e->is_derived;
    char *to = add_message(r->relay,
                           (message){0, SENT_EVENT, e->phase, e->in_micros, e->is_half, has_rest,
                                     text_bytes > 0, offset, e->bytes, e->ts, e->cpu_ts},
                           (has_rest ? sizeof(rest_of_event) : 0) +
                               (text_bytes ? text_bytes + 4 * TEXT_FRAME_BYTES : 0));
    if (!to)
        return false;
    if (has_rest) {
        *(rest_of_event *)to =
            (rest_of_event){e->id, e->dur, e->cpu_dur, e->id_kind, e->instant_scope, e->is_derived};
        to += sizeof(rest_of_event);
    }
    if (text_bytes)
        put_text(put_text(put_text(put_text(to, e->name), e->categories), e->args), e->id_scope);
    return true;
}

ALWAYS_INLINE void receive_event(giver *g, const message *m, const char *from)
{
    track_event e = track_event_at(m->phase, NO_ID, m->ts);
    e.in_micros = m->in_micros;
    e.is_half = m->is_half;
    e.bytes = m->bytes;
    e.cpu_ts = m->cpu_ts;
    if (m->has_rest) {
        const rest_of_event *rest = (const rest_of_event *)from;
        e.id = rest->id;
        e.dur = rest->dur;
        e.cpu_dur = rest->cpu_dur;
        e.id_kind = rest->id_kind;
        e.instant_scope = rest->instant_scope;
        e.is_derived = rest->is_derived;
        from += sizeof *rest;
    }
    if (m->has_texts) {
        e.name = take_text(&from);
        e.categories = take_text(&from);
        e.args = take_text(&from);
        e.id_scope = take_text(&from);
    }
    perfetto_give_event(g, &e, g->thread[0], g->thread[1], m->offset);
}

/* The name is a literal, so its address will do. */
bool perfetto_relay_overhead(perfetto_reader *r, const char *name, uint64_t bytes)
{
    char *to =
        add_message(r->relay, (message){.kind = SENT_OVERHEAD, .offset = r->offset, .bytes = bytes},
                    sizeof name);
    if (to)
        *(const char **)to = name;
    return to != NULL;
}

bool perfetto_relay_track(perfetto_reader *r, uint64_t uuid, uint64_t parent, str name)
{
    const uint64_t ids[] = {uuid, parent};
    char *to = add_message(r->relay, (message){.kind = SENT_TRACK, .offset = r->offset},
                           sizeof ids + name.len + TEXT_FRAME_BYTES);
    if (to)
        put_text((char *)memcpy(to, ids, sizeof ids) + sizeof ids, name);
    return to != NULL;
}

NEVER_INLINE static void receive_other(giver *g, const message *m, const char *from)
{
    if (m->kind == SENT_THREAD) {
        for (int i = 0; i < 2; i++) {
            buffer_set(&g->thread_texts[i], take_text(&from));
            g->thread[i] = buffer_str(&g->thread_texts[i]);
        }
    } else if (m->kind == SENT_OVERHEAD) {
        perfetto_give_overhead(g, *(const char *const *)from, m->offset, m->bytes);
    } else {
        const uint64_t *ids = (const uint64_t *)from;
        from += 2 * sizeof *ids;
        g->sink.calls->track(g->sink.target, ids[0], ids[1], take_text(&from), m->offset);
    }
}

static void receive(void *target, str messages)
{
    giver *g = target;
    for (const char *at = messages.ptr; at < str_end(messages) && !job_failed(g->job);) {
        const message *m = (const message *)at;
        __builtin_prefetch((const void *)((uintptr_t)at + 1024));
        if (LIKELY(m->kind == SENT_EVENT))
            receive_event(g, m, at + sizeof *m);
        else
            receive_other(g, m, at + sizeof *m);
        at += m->size;
    }
}

void perfetto_use_relay(void *reader, relay *to)
{
    perfetto_reader *r = reader;
    if (r->relay)
        relay_drain(r->relay);
    r->relay = to;
    r->relayed_thread = NO_ID;
    if (to) {
        r->has_second_thread = true;
        to->receive = receive;
        to->target = r->giver;
    }
}
