#include "cli/failure_report.h"

#include "query/overwrite.h"
#include "terminal/signals.h"

/* The run may have failed before it listed its folders, so any trace may be one of its inputs. */
static bool would_overwrite_a_trace(const query *q)
{
    const char *path = q->options.output;
    file_status status;
    return path && strcmp(path, "-") != 0 && system_status(path, &status) &&
           status.type == FILE_IS_REGULAR && look_into(path) != HOLDS_OTHER;
}

void failure_report_write(const query *q, const result_layout *layout, destination *to)
{
    if (would_overwrite_a_trace(q))
        return;
    /* The query's job takes no more work, and may have used up its memory. */
    resources spare;
    job own;
    resources_init(&spare);
    job_init(&own, &spare, NULL);
    signals_watch(&spare);
    pool *p = pool_create(&own, "messages");
    const bool started = p && destination_restart(to, p, &q->options);
    if (started) {
        char message[2 * MESSAGE_MAX];
        job_describe_failure(&q->job, message, sizeof message);
        layout->write_failure(&to->out, message);
    }
    if (!destination_close(to, started) && to->file.path)
        system_remove(to->file.path);
    signals_watch(&q->resources);
    job_release(&own);
}
