/* The threads that make the answers, so that the server's own never waits for one. Quick requests
 * have threads of their own. */
#ifndef SERVER_WORKERS_H
#define SERVER_WORKERS_H

#include "command/view/served.h"

/* One request. Its job has the memory, and the failure if there is one. */
typedef struct task {
    resources resources;
    job job;
    page_request request;
    const request_kind *kind;
    atomic_bool is_unwanted;
    store body;
    void *owner;
    struct task *next; /* in its queue */
} task;

/* NULL if there is no memory. */
task *task_create(const served_trace *s, const request_kind *kind);
void task_destroy(task *t);

enum { QUICK_WORKERS = 2, SLOW_WORKERS = 3 };

typedef struct {
    struct worker_crew *crew;
    task *first;
} task_queue;

typedef struct worker_crew {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    task_queue quick, slow, done;
    bool is_stopping;
    int wake_up[2]; /* a pipe, whose first end can be read when a task is done */
    pthread_t threads[QUICK_WORKERS + SLOW_WORKERS];
    size_t thread_count;
} worker_crew;

/* False if errno says why not. Stop it in any case. */
bool crew_start(worker_crew *c);

void crew_add(worker_crew *c, task *t);

/* The next task that is done, or NULL. */
task *crew_take(worker_crew *c);

/* Waits until every task is done. Those can then be taken. */
void crew_stop(worker_crew *c);

#endif
