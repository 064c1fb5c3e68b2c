#include "command/sql/sql.h"

static bool refuse(query *q)
{
    return job_fail(&q->job, FAIL_USAGE,
                    "this build has no SQLite; install libsqlite3-dev and build hotspan again");
}

const char *sql_version(void)
{
    return NULL;
}

bool sql_run(query *q, const char *statement)
{
    (void)statement;
    return refuse(q);
}

table *sql_rows_for_json(const result *r)
{
    return r->rows;
}

bool sql_export_run(query *q)
{
    return refuse(q);
}

bool sql_export_write(query *q, output *out)
{
    (void)out;
    return refuse(q);
}
