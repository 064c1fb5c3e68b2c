#include "input/stream.h"

#include "input/spotter.h"

enum { WINDOW_BYTES = 128 << 10 };

bool stream_window_init(stream_window *w, stream *from)
{
    *w = (stream_window){.from = from, .bytes = pool_resize(from->pool, NULL, WINDOW_BYTES)};
    w->next = w->bytes;
    return w->bytes != NULL;
}

bool stream_window_fill(stream_window *w, size_t wanted)
{
    if (w->left < wanted && !w->ended) {
        memmove(w->bytes, w->next, w->left);
        w->next = w->bytes;
        w->left += w->from->read(w->from, (char *)w->bytes + w->left, WINDOW_BYTES - w->left);
        w->ended = w->left < WINDOW_BYTES;
    }
    return w->left >= wanted;
}

typedef struct {
    stream base, *from;
    str head;
} unread_stream;

static size_t read_unread(stream *s, char *into, size_t size)
{
    unread_stream *u = (unread_stream *)s;
    const size_t held = min_size(size, u->head.len);
    memcpy(into, u->head.ptr, held);
    u->head = str_from(u->head, held);
    return held + (held < size ? u->from->read(u->from, into + held, size - held) : 0);
}

stream *stream_unread(stream *from, str head)
{
    unread_stream *u = POOL_NEW(from->pool, unread_stream);
    const char *copy = pool_copy(from->pool, head);
    if (!u || !copy)
        return NULL;
    *u = (unread_stream){{read_unread, from->damage, from->pool}, from, {copy, head.len}};
    return &u->base;
}

static size_t read_nothing(stream *s, char *into, size_t size)
{
    (void)s;
    (void)into;
    (void)size;
    return 0;
}

stream *stream_of_bytes(pool *p, str bytes, stream_damage *damage)
{
    stream *end = POOL_NEW(p, stream);
    if (!end)
        return NULL;
    *end = (stream){read_nothing, damage, p};
    return stream_unread(end, bytes);
}

stream_damage stream_window_drain(stream_window *w)
{
    for (trace_spotter spotter = {0}; stream_window_fill(w, 1); stream_window_take(w, w->left))
        if (spot_trace(&spotter, (str){(const char *)w->next, w->left}))
            return STREAM_TRAILING_TRACE;
    return STREAM_TRAILING;
}
