/* Stands in for `record` on Windows, which lacks the signals that make Node save a profile. */
#include "record/record.h"

bool record_prepare(query *q)
{
    return job_fail(&q->job, FAIL_USAGE,
                    "record does not run on Windows; use: node --cpu-prof --cpu-prof-dir=profiles "
                    "app.js, and then: hotspan profiles");
}

bool record_run(query *q, bool *partial)
{
    (void)partial;
    return record_prepare(q);
}
