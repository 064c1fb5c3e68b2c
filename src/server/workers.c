#include "server/workers.h"

#include <errno.h>
#include <event2/util.h>
#include <stdlib.h>
#include <unistd.h>

/* Systems differ in how much a thread gets unless it asks. */
#define STACK_BYTES (2 * MIB)

task *task_create(const served_trace *s, const request_kind *kind)
{
    task *t = calloc(1, sizeof *t);
    if (!t)
        return NULL;
    resources_init(&t->resources);
    served_share_limits(s, &t->resources);
    job_init(&t->job, &t->resources, NULL);
    t->kind = kind;
    t->request = (page_request){s, .is_unwanted = &t->is_unwanted, .job = &t->job,
                                .pool = pool_create(&t->job, "bytes in one answer")};
    if (t->request.pool)
        store_init(&t->body, t->request.pool, 4 * t->resources.tuning.table_bytes);
    return t;
}

void task_destroy(task *t)
{
    job_release(&t->job);
    free(t);
}

static bool add_to_body(void *body, str bytes)
{
    return store_append(body, bytes.ptr, bytes.len);
}

/* Only the body outlasts it, since that may wait long for a slow reader. */
static void run(task *t)
{
    page_request request = t->request;
    output out;
    if (t->is_unwanted)
        job_fail(&t->job, FAIL_CANCELLED, "cancelled");
    if (job_failed(&t->job) || !(request.pool = pool_create(&t->job, "bytes in one answer")))
        return;
    output_init_with_function(request.out = &out, request.pool, add_to_body, &t->body);
    if (t->kind->answer(&request))
        output_finish(&out);
    else
        job_fail(&t->job, FAIL_CANCELLED, "cancelled");
    pool_destroy(request.pool);
}

static void append(task_queue *queue, task *t)
{
    task **end = &queue->first;
    while (*end)
        end = &(*end)->next;
    t->next = NULL;
    *end = t;
}

static task *take_first(task_queue *queue)
{
    task *first = queue->first;
    if (first)
        queue->first = first->next;
    return first;
}

static void *work(void *state)
{
    task_queue *queue = state;
    worker_crew *c = queue->crew;
    pthread_mutex_lock(&c->lock);
    while (queue->first || !c->is_stopping) {
        task *t = take_first(queue);
        if (!t) {
            pthread_cond_wait(&c->changed, &c->lock);
            continue;
        }
        pthread_mutex_unlock(&c->lock);
        run(t);
        pthread_mutex_lock(&c->lock);
        append(&c->done, t);
        file_write(c->wake_up[1], "", 1);
    }
    pthread_mutex_unlock(&c->lock);
    return NULL;
}

bool crew_start(worker_crew *c)
{
    *c = (worker_crew){.quick.crew = c, .slow.crew = c, .wake_up = {-1, -1}};
    pthread_mutex_init(&c->lock, NULL);
    pthread_cond_init(&c->changed, NULL);
    if (pipe(c->wake_up) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(c->wake_up); i++)
        evutil_make_socket_closeonexec(c->wake_up[i]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = 0;
    while (!error && c->thread_count < COUNT_OF(c->threads)) {
        error = pthread_create(&c->threads[c->thread_count], &attributes, work,
                               c->thread_count < QUICK_WORKERS ? &c->quick : &c->slow);
        c->thread_count += !error;
    }
    pthread_attr_destroy(&attributes);
    errno = error;
    return !error;
}

void crew_add(worker_crew *c, task *t)
{
    pthread_mutex_lock(&c->lock);
    append(t->kind->is_quick ? &c->quick : &c->slow, t);
    pthread_cond_broadcast(&c->changed);
    pthread_mutex_unlock(&c->lock);
}

task *crew_take(worker_crew *c)
{
    pthread_mutex_lock(&c->lock);
    task *t = take_first(&c->done);
    pthread_mutex_unlock(&c->lock);
    char byte;
    if (t)
        file_read(c->wake_up[0], &byte, 1);
    return t;
}

void crew_stop(worker_crew *c)
{
    pthread_mutex_lock(&c->lock);
    c->is_stopping = true;
    pthread_cond_broadcast(&c->changed);
    pthread_mutex_unlock(&c->lock);
    while (c->thread_count)
        pthread_join(c->threads[--c->thread_count], NULL);
}
