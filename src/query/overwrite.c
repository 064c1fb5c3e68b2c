#include "query/overwrite.h"

#include "query/answer_file.h"

bool is_the_output(const options *o, const input_file *file)
{
    file_status target;
    return o->output && strcmp(o->output, "-") != 0 &&
           (system_status(o->output, &target) || system_link_status(o->output, &target)) &&
           file->device == target.device && file->inode == target.inode;
}

bool may_hold_a_trace(const query *q, const char *path)
{
    /* A query of its own, so that no selector has a say. */
    query plain;
    bool may = true;
    if (query_init(&plain)) {
        file_run r;
        plain.resources.temp_dir = q->resources.temp_dir;
        plain.resources.tuning = q->resources.tuning;
        plain.resources.memory_limit = q->resources.memory_limit - q->resources.memory_used;
        answer_file(&r, &(plan){.query = &plain}, path, 1, FILE_PLAIN);
        may = !is_merely_no_trace(&(input_file){.path = path}, r.job.failure);
        job_release(&r.job);
    }
    query_release(&plain);
    return may;
}

bool refuse_to_overwrite(query *q, const input_list *files)
{
    const char *path = q->options.output;
    file_status target;
    if (!path || strcmp(path, "-") == 0 || !system_status(path, &target) ||
        target.type != FILE_IS_REGULAR)
        return true;
    for (const input_file *file = files->items; file < files->items + files->count; file++)
        if (file->device == target.device && file->inode == target.inode &&
            (file->named || may_hold_a_trace(q, file->path)))
            return job_fail(&q->job, FAIL_USAGE, "-o %s would overwrite an input", path);
    return true;
}
