/* A line on standard error for a run that takes more than a second. */
#ifndef TERMINAL_PROGRESS_H
#define TERMINAL_PROGRESS_H

#include "base/job.h"

#define WIPE_LINE "\r\x1b[K"

typedef struct {
    const resources *resources;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stop;
    bool running, stopping;
} progress;

/* Does nothing unless standard error is a terminal. */
void progress_start(progress *p, const resources *shared);

/* Wipes the line. Accepts one that is all zero. */
void progress_stop(progress *p);

#endif
