#include "terminal/progress.h"

#include <time.h>

#include "base/system.h"
#include "base/units.h"
#include "terminal/messages.h"

#define INTERVAL (200 * MS)

static int64_t now(void)
{
    return system_clock_ns(CLOCK_STEADY);
}

static void show(const resources *shared, int64_t elapsed)
{
    const int64_t done = (int64_t)shared->bytes_read, expected = (int64_t)shared->bytes_expected;
    const short_text rate = format_bytes(scale_by(done, SECOND, elapsed));
    if (expected == 0 || done > expected + expected / 8)
        print_formatted(WIPE_LINE "reading %s, %s/s", format_bytes(done).text, rate.text);
    else if (done >= expected)
        print_formatted(WIPE_LINE "read %s, adding up", format_bytes(expected).text);
    else
        print_formatted(
            WIPE_LINE "reading %s of %s (%s), %s/s, %s s left", format_bytes(done).text,
            format_bytes(expected).text, format_percent(done, expected).text, rate.text,
            format_count(scale_by(elapsed, expected - done, max64(done, 1)) / SECOND + 1).text);
}

static void *keep_showing(void *argument)
{
    progress *p = argument;
    const int64_t start = now();
    bool shown = false;
    pthread_mutex_lock(&p->lock);
    /* Only the time of day can be waited for on every system. */
    for (int64_t next = system_clock_ns(CLOCK_SINCE_1970) + SECOND; !p->stopping;) {
        if (pthread_cond_timedwait(&p->stop, &p->lock,
                                   &(struct timespec){next / SECOND, next % SECOND}) == 0)
            continue;
        show(p->resources, now() - start);
        shown = true;
        next = system_clock_ns(CLOCK_SINCE_1970) + INTERVAL;
    }
    pthread_mutex_unlock(&p->lock);
    if (shown)
        print_formatted(WIPE_LINE);
    return NULL;
}

void progress_start(progress *p, const resources *shared)
{
    if (!system_terminal(STANDARD_ERROR).takes_escapes)
        return;
    *p = (progress){.resources = shared};
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->stop, NULL);
    p->running = pthread_create(&p->thread, NULL, keep_showing, p) == 0;
}

void progress_stop(progress *p)
{
    if (!p->running)
        return;
    pthread_mutex_lock(&p->lock);
    p->stopping = true;
    pthread_cond_signal(&p->stop);
    pthread_mutex_unlock(&p->lock);
    pthread_join(p->thread, NULL);
    pthread_cond_destroy(&p->stop);
    pthread_mutex_destroy(&p->lock);
    p->running = false;
}
