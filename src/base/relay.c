#include "base/relay.h"

#include "base/threads.h"

enum { CHUNKS = 8 };

typedef struct {
    relay sender;
    void (*send)(void *state, relay *to);
    void *state;
    size_t chunk_bytes;
    struct {
        char *bytes;
        size_t len;
    } chunks[CHUNKS];

    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t sent, received;
    bool is_receiving, has_ended;
} ring;

/* Called with the lock, which it lets go of meanwhile. Either thread may receive, so the sender
 * never waits for one that is asleep, or that could not be started. */
static void receive_or_wait(ring *g)
{
    if (g->is_receiving || g->received == g->sent) {
        pthread_cond_wait(&g->changed, &g->lock);
        return;
    }
    const size_t next = g->received % CHUNKS;
    g->is_receiving = true;
    pthread_mutex_unlock(&g->lock);
    g->sender.receive(g->sender.target, (str){g->chunks[next].bytes, g->chunks[next].len});
    pthread_mutex_lock(&g->lock);
    g->is_receiving = false;
    g->received++;
    pthread_cond_broadcast(&g->changed);
}

static void send_chunk(ring *g, size_t most_waiting)
{
    const size_t filled = g->sent % CHUNKS;
    g->chunks[filled].len = (size_t)(g->sender.at - g->chunks[filled].bytes);
    pthread_mutex_lock(&g->lock);
    g->sent += g->chunks[filled].len > 0;
    pthread_cond_broadcast(&g->changed);
    while (g->sent - g->received > most_waiting)
        receive_or_wait(g);
    pthread_mutex_unlock(&g->lock);
    g->sender.at = g->chunks[g->sent % CHUNKS].bytes;
    g->sender.end = g->sender.at + g->chunk_bytes;
}

void relay_drain(relay *r)
{
    send_chunk((ring *)r, 0);
}

bool relay_turn_chunk(relay *r, size_t size)
{
    ring *g = (ring *)r;
    const bool fits = size <= g->chunk_bytes;
    send_chunk(g, fits ? CHUNKS - 1 : 0);
    return fits;
}

static void take_role(void *state, size_t index)
{
    ring *g = state;
    if (index == 0) {
        g->send(g->state, &g->sender);
        relay_drain(&g->sender);
    }
    pthread_mutex_lock(&g->lock);
    g->has_ended |= index == 0;
    pthread_cond_broadcast(&g->changed);
    while (!g->has_ended)
        receive_or_wait(g);
    pthread_mutex_unlock(&g->lock);
}

bool relay_run(job *j, size_t chunk_bytes, void (*send)(void *state, relay *to), void *state)
{
    pool *p = pool_create(j, "parsing threads");
    ring g = {.send = send, .state = state, .chunk_bytes = chunk_bytes / 8 * 8};
    const size_t stride = g.chunk_bytes + PADDING;
    char *bytes = pool_array(p, CHUNKS, stride);
    if (bytes) {
        for (size_t i = 0; i < CHUNKS; i++)
            g.chunks[i].bytes = bytes + i * stride;
        g.sender = (relay){bytes, bytes + g.chunk_bytes};
        pthread_mutex_init(&g.lock, NULL);
        pthread_cond_init(&g.changed, NULL);
        run_on_threads(2, take_role, &g);
        pthread_cond_destroy(&g.changed);
        pthread_mutex_destroy(&g.lock);
    }
    pool_destroy(p);
    return bytes != NULL;
}
