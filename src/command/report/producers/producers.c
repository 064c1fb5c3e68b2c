/* The producers that have a report of their own. */
#include "command/report/producers/producer_report.h"

/* The first that recognises the inputs has them. */
static const producer *const producers[] = {
    &clang_producer,   &parallel_tsc_producer, &tsc_producer,     &bazel_producer,
    &pytorch_producer, &spans_producer,        &moments_producer,
};

const producer *producer_of_report(const report *r)
{
    for (size_t i = 0; i < COUNT_OF(producers); i++)
        if (producers[i]->recognises(r))
            return producers[i];
    return NULL;
}

bool report_is_all_from(const report *r, const char *name)
{
    bool all = true;
    table_cursor c = table_open(r->query->result.inputs);
    for (const cell *row; all && (row = table_next(&c));)
        all = str_is(text_of(row[INPUT_PRODUCER]), name);
    table_close(&c);
    return all;
}
