/* Asks the same questions of every input, and adds the answers up. */
#ifndef QUERY_TOTALS_H
#define QUERY_TOTALS_H

#include "query/answer_file.h"

typedef struct {
    question question; /* its choice is for the rows once they are added up */
    bool callers;

    /* Set by totals_run(). Where no input has samples, the analysis is the one for that case. */
    const analysis *used;
    table *rows;
} total;

/* A question whose rows come in their usual order, the first or heaviest `limit` of them. */
total total_of(const analysis *a, const range_spec *range, size_t limit);

/* `base` gives all of the request but its questions and gather(). */
bool totals_run(plan base, total *totals, size_t count);

/* The path in args that "--by arg:PATH" names, or NULL. */
const char *arg_path_of(const char *subject);

#endif
