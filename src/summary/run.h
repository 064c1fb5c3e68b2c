/* One run of a summary, to and from its JSON. A run here is all that was saved about one file. */
#ifndef SUMMARY_RUN_H
#define SUMMARY_RUN_H

#include "query/answer_file.h"
#include "json/lookup.h"

/* Whether it is one of `top`, whose rows a summary may drop. */
static inline bool is_ranking(const analysis *a)
{
    return strcmp(a->command, "top") == 0;
}

/* Writing: run_write.c */

/* Sets `out` to the run's JSON. If all rows would take more room than a run has, it keeps the
 * heaviest.
 *
 * A question with from_zero that follows the same one without is saved only as their difference,
 * which is what lies before time zero. A question that has lengths must be followed by those. */
bool saved_file_write(buffer *out, const plan *asked, const file_answers *answered);

/* The same for a file that could not be read. */
bool saved_failure_write(buffer *out, str path, str cause, uint64_t offset);

/* Reading: run_read.c */

/* Everything lives in `pool`, tables too, and a failure is its job's. */
typedef struct {
    pool *pool;
    const plan *asked;
    json_lookup json;
    json_node root;
    str path;
    VEC(str) urls;
    producer_id producer; /* for the caller to set */
    bool is_in_bytes;     /* its columns are named and read as table/weights.h says */
} saved_file;

bool saved_file_open(saved_file *run, pool *p, const plan *asked, str json);

/* Fails the job, saying that the member `what` is wrong. */
bool saved_file_damaged(const saved_file *run, const char *what);

/* JSON_ABSENT if it was not saved. */
json_node saved_answer(saved_file *run, const question *q);

/* Adds the rows under `member` of a saved table to `into`, which the run then owns, and notes in it
 * what was dropped. Columns are paired by name. Returns `into`, or NULL on failure. */
table *saved_rows(saved_file *run, json_node saved, const char *member, table *into);

/* `name` is the column's name as a time, even for a heap profile. */
bool saved_has_column(saved_file *run, json_node saved, const char *name);

/* metric.c: works out a metric of -m that was not saved, from the rows of `top`. */
bool saved_metric(saved_file *run, const custom_metric *metric, const question *stat, cell *value);

#endif
