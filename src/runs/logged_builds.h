/* What the Ninja logs of one side say about its builds. */
#ifndef RUNS_LOGGED_BUILDS_H
#define RUNS_LOGGED_BUILDS_H

#include "runs/runs.h"

/* Start from (logged_builds){.pool = p}. */
typedef struct {
    pool *pool;
    VEC(logged_build) of_files; /* by recording; all zero for one that is no log */
    VEC(logged_build) of_runs;  /* those that have a log */
} logged_builds;

/* `input` is its row among the inputs. */
bool logged_builds_add_log(logged_builds *b, size_t recording_index, const cell *input);

/* `members` are the indexes of its recordings. */
bool logged_builds_add_run(logged_builds *b, const uint32_t *members, size_t count);

/* For `build` in a run_side. All zero if no run has a log. */
logged_build typical_build(logged_builds *b);

/* "3 of 10 steps". */
void describe_steps_run(buffer *out, logged_build build);

#endif
