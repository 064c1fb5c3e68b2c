#include "input/pipe_copies.h"

#include "base/file.h"

enum { OPENING_BYTES = 256 << 10 };

void pipe_copies_begin(pipe_copies *copies, resources *shared, opening_test *needs_no_copy)
{
    *copies = (pipe_copies){.needs_no_copy = needs_no_copy};
    job_init(&copies->job, shared, NULL);
    shared->pipe_copies = copies;
}

void pipe_copies_end(pipe_copies *copies)
{
    copies->job.resources->pipe_copies = NULL;
    job_release(&copies->job);
}

const pipe_copy *pipe_copy_of(const pipe_copies *copies, const char *path)
{
    const pipe_copy *copy = copies->first;
    while (copy && strcmp(copy->path, path) != 0)
        copy = copy->next;
    return copy;
}

pipe_copy *pipe_copy_start(pipe_copies *copies, const char *path)
{
    if (copies->are_whole || pipe_copy_of(copies, path))
        return NULL;
    if (!copies->pool)
        copies->pool = pool_create(&copies->job, "paths and options");
    pipe_copy *copy = copies->pool ? POOL_NEW(copies->pool, pipe_copy) : NULL;
    if (!copy || !(copy->path = pool_copy(copies->pool, str_of(path))))
        return NULL;
    copy->fd = temp_file_create(copies->pool);
    copy->could_not_be_written = copy->fd < 0;
    copy->needs_no_copy = copies->needs_no_copy;
    copy->next = copies->first;
    return copies->first = copy;
}

/* The descriptor is closed with the pool, but the disk space is wanted back now. */
static void give_up(pipe_copy *copy)
{
    if (system_truncate(copy->fd, 0))
        copy->size = 0;
    copy->fd = -1;
}

void pipe_copy_add(pipe_copy *copy, str stored_bytes)
{
    if (!copy || copy->fd < 0)
        return;
    copy->size += stored_bytes.len;
    copy->could_not_be_written = !file_write(copy->fd, stored_bytes.ptr, stored_bytes.len);
    if (copy->could_not_be_written)
        give_up(copy);
}

void pipe_copy_judge(pipe_copy *copy, str opening_text)
{
    if (copy && copy->fd >= 0 && copy->needs_no_copy(str_first(opening_text, OPENING_BYTES)))
        give_up(copy);
}
