#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define CURRENT_POSITION UINT64_MAX

/* After a call has failed: whether to try it again. Another process that shares a descriptor may
 * have made it non-blocking, and relies on that, so this waits and leaves the flag alone. */
static bool may_retry(int fd, short event)
{
    return errno == EINTR ||
           (errno == EAGAIN && (poll(&(struct pollfd){fd, event, 0}, 1, -1) > 0 || errno == EINTR));
}

ssize_t file_read_at(int fd, void *into, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        char *to = (char *)into + done;
        const ssize_t got = offset == CURRENT_POSITION
                                ? read(fd, to, size - done)
                                : pread(fd, to, size - done, (off_t)(offset + done));
        if (got == 0)
            break;
        if (got < 0 && !may_retry(fd, POLLIN))
            return -1;
        done += got > 0 ? (size_t)got : 0;
    }
    return (ssize_t)done;
}

ssize_t file_read(int fd, void *into, size_t size)
{
    return file_read_at(fd, into, size, CURRENT_POSITION);
}

bool file_write_at(int fd, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        const char *from = (const char *)bytes + done;
        const ssize_t put = offset == CURRENT_POSITION
                                ? write(fd, from, size - done)
                                : pwrite(fd, from, size - done, (off_t)(offset + done));
        if (put < 0 && !may_retry(fd, POLLOUT))
            return false;
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

bool file_write(int fd, const void *bytes, size_t size)
{
    return file_write_at(fd, bytes, size, CURRENT_POSITION);
}

bool file_read_whole(const char *path, buffer *into)
{
    enum { STEP = 16 << 10 };
    const bool is_stdin = strcmp(path, "-") == 0;
    const int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? -1 : STEP;
    for (char *room; got == STEP && (room = buffer_room(into, STEP));)
        if ((got = file_read(fd, room, STEP)) > 0)
            into->len += (size_t)got;
    if (got < 0)
        job_fail_errno(pool_job(into->pool), FAIL_READ, "%s: cannot read", path);
    if (fd >= 0 && !is_stdin)
        close(fd);
    return !job_failed(pool_job(into->pool)) && buffer_add(into, "", 0);
}

static void close_descriptor(void *fd)
{
    close(*(int *)fd);
}

bool file_close_with(pool *p, int fd)
{
    int *held = POOL_NEW(p, int);
    if (!held) {
        close(fd);
        return false;
    }
    *held = fd;
    return pool_defer(p, close_descriptor, held);
}

/* Not /tmp, which is often RAM. */
static const char *temp_dir(const job *j)
{
    const char *dir = j->resources->temp_dir ? j->resources->temp_dir : getenv("TMPDIR");
    return dir && *dir ? dir : "/var/tmp";
}

bool temp_file_fail(job *j)
{
    return job_fail_errno(j, FAIL_WRITE,
                          "cannot use the temporary folder %s (--temp-dir chooses another)",
                          temp_dir(j));
}

int temp_file_create(pool *p)
{
    const char *dir = temp_dir(pool_job(p));
    int fd = open(dir, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0 && (errno == EOPNOTSUPP || errno == EISDIR)) {
        char *name = pool_printf(p, "%s/hotspan-XXXXXX", dir);
        if (!name)
            return -1;
        fd = mkostemp(name, O_CLOEXEC);
        if (fd >= 0)
            unlink(name);
    }
    if (fd < 0) {
        temp_file_fail(pool_job(p));
        return -1;
    }
    return file_close_with(p, fd) ? fd : -1;
}
