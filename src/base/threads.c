#include "base/threads.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/bits.h"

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

int64_t thread_cpu_ns(void)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * INT64_C(1000000000) + used.tv_nsec;
}

size_t processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

size_t address_space_left(void)
{
    struct rlimit all, data;
    if (getrlimit(RLIMIT_AS, &all) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
        (all.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY))
        return SIZE_MAX;
    char pages[32];
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    const size_t used = fgets(pages, sizeof pages, file)
                            ? strtoul(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE)
                            : SIZE_MAX;
    fclose(file);
    const size_t limit = min_size(all.rlim_cur, data.rlim_cur);
    return limit - min_size(used, limit);
}

size_t descriptors_left(size_t enough)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return 0;
    size_t unused = 0;
    for (int fd = 0; (rlim_t)fd < limit.rlim_cur && unused < enough; fd++)
        unused += fcntl(fd, F_GETFD) < 0;
    return unused;
}
