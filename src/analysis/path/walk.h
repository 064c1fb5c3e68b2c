/* Walks from the end of a range back to its start, through the work and waiting that the end
 * depended on. Time never goes forward. */
#ifndef ANALYSIS_PATH_WALK_H
#define ANALYSIS_PATH_WALK_H

#include "analysis/path/guess.h"

typedef struct {
    wait_cause kind;
    int64_t start, end;
    uint32_t thread;
    uint32_t frame; /* at the start of its link, or NO_ID */
    str url;
    bool is_guessed;
    bool precedes_guess; /* the walk came to it through a guess */
} path_step;

typedef struct path_walk path_walk;
struct path_walk {
    aggregator *agg;
    thread_tasks *tasks;
    void (*found)(path_walk *w,
                  const path_step *step); /* the last comes first, and none is empty */
    spool_cursor inputs;

    /* Where it is. */
    occurrence whole;
    int64_t at;
    uint32_t thread;
    path_task task; /* that holds `at`, if any */
    bool is_guessed, has_guessed;
};

void walk_back(path_walk *w, occurrence whole, range_ending ending);

/* The rest is shared with paints.c. */

/* Adds a step from `start` up to where the walk is, and goes there. */
void walk_add(path_walk *w, wait_cause kind, int64_t start);

/* Goes back to the start of the task that the walk is in. */
void walk_through_task(path_walk *w);

/* Waits since the end of that task, and goes into it; without one, since the range's start. */
void walk_to_task(path_walk *w, wait_cause kind, path_task task);

void walk_to_guess(path_walk *w);

/* paints.c: these take the walk from the paint to where links lead on, or to the range's start. */
void walk_from_inputs_paint(path_walk *w);
void walk_from_largest_paint(path_walk *w);

#endif
