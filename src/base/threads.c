#include "base/threads.h"

#include <pthread.h>

/* Nothing recurses, and the usual 8 MiB for each thread would count against ulimit -v. */
enum { STACK_BYTES = 1 << 20 };

typedef struct {
    void (*work)(void *state, size_t index);
    void *state;
    size_t index;
    pthread_t thread;
} worker;

static void *run_worker(void *argument)
{
    const worker *w = argument;
    w->work(w->state, w->index);
    return NULL;
}

void run_on_threads(size_t count, void (*work)(void *state, size_t index), void *state)
{
    worker workers[MOST_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    size_t started = 1;
    for (; started < count && started < MOST_THREADS; started++) {
        workers[started] = (worker){.work = work, .state = state, .index = started};
        if (pthread_create(&workers[started].thread, &attributes, run_worker, &workers[started]) !=
            0)
            break;
    }
    pthread_attr_destroy(&attributes);
    work(state, 0);
    while (--started > 0)
        pthread_join(workers[started].thread, NULL);
}
