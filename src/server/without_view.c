/* Stands in for `view` on Windows, which has no package of libevent. */
#include "server/view.h"

bool view_serve(query *q)
{
    return job_fail(&q->job, FAIL_USAGE,
                    "view does not run on Windows; use: hotspan FILE -o report.html");
}
