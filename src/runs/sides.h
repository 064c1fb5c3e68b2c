/* Guards against a comparison whose sides are not the same work, measured in the same way. */
#ifndef RUNS_SIDES_H
#define RUNS_SIDES_H

#include "runs/runs.h"

/* Fails the query if one side has all files of the other and more, as runs/ has those of runs/base:
 * the shared files would pull the medians together. Equal sides are allowed. */
bool sides_are_apart(query *q, const input_list *base, const input_list *later);

/* Once both are read: fails the query if they were grouped by different facts, or if one source map
 * named the functions of two builds. Otherwise it notes their runs in the result. */
bool sides_are_comparable(query *q, const run_side *base, const run_side *later);

/* Reports a loss if the new runs lack files that the base's have, since they would look faster; and
 * if only one side's build ran under half of its steps, or the new one has fewer steps in all. */
bool sides_count_files(query *q, const run_side *base, const run_side *later);

/* Warns if its build ran under half of its steps. `path` may be NULL. */
bool side_warn_if_incremental(query *q, const run_side *side, const char *path);

/* Why a metric is not the same thing on both sides, or NULL if it is. `is_wall` is for the wall
 * time without a range, which is that of Ninja's log where there is one. */
const char *sides_refuse_metric(const run_side *base, const run_side *later, bool is_wall);

/* For a limit that is broken, but perhaps by noise: reports a loss if the runs of a side differ in
 * their files, since that may be all the noise there is. */
bool sides_allow_unsure(query *q, const run_side *base, const run_side *later);

/* What a run was doing when it died or hung is missing from its numbers. That is a loss, unless
 * the base ends so too. `base` is all zero if there is none. */
bool sides_end_alike(query *q, const run_side *base, const run_side *later);

#endif
