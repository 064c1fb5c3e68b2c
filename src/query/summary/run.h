/* One run of a summary, to and from its JSON. */
#ifndef QUERY_SUMMARY_RUN_H
#define QUERY_SUMMARY_RUN_H

#include "query/answer_file.h"
#include "json/lookup.h"

/* saved_run_write.c. A question that repeats the one before it with from_zero set is saved
 * only as the difference: what lies before time zero. */
bool saved_run_write(buffer *out, const plan *asked, const file_answers *answered);

/* For a file that could not be read. */
bool saved_failure_write(buffer *out, str path, str cause, uint64_t offset);

/* saved_run_read.c. Everything lives in `pool`, tables too, and a failure is its job's. */
typedef struct {
    pool *pool;
    const plan *asked;
    json_lookup json;
    json_node root;
    str path;
    VEC(str) urls;
} saved_run;

bool saved_run_open(saved_run *run, pool *p, const plan *asked, str json);

/* Fails the job, saying that the member `what` is wrong. */
bool saved_run_damaged(const saved_run *run, const char *what);

/* JSON_ABSENT if it was not saved. */
json_node saved_answer(saved_run *run, const analysis *a, const range_spec *within);

/* Adds the rows under `member` of a saved table to `into`, which the run then owns. Columns are
 * paired by name. Returns `into`, or NULL on failure. */
table *saved_rows(saved_run *run, json_node saved, const char *member, table *into);

bool saved_has_column(saved_run *run, json_node saved, const char *name);

/* saved_metric.c: a metric of -m that was not saved, from the rows of `top`. */
bool saved_metric(saved_run *run, const custom_metric *metric, const range_spec *within,
                  cell *value);

#endif
