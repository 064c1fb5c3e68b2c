#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/signals.h"

static bool choose_color(destination *d, query *q)
{
    const char *when = q->options.color ? q->options.color : "auto", *no_color = getenv("NO_COLOR"),
               *terminal = getenv("TERM");
    const bool is_terminal = isatty(d->out.fd);
    struct winsize size;
    if (is_terminal && ioctl(d->out.fd, TIOCGWINSZ, &size) == 0)
        d->out.width = size.ws_col;
    d->out.color = strcmp(when, "always") == 0 ||
                   (strcmp(when, "auto") == 0 && is_terminal && !(no_color && *no_color) &&
                    !(terminal && strcmp(terminal, "dumb") == 0));
    return d->out.color || strcmp(when, "auto") == 0 || strcmp(when, "never") == 0 ||
           job_fail(&q->job, FAIL_USAGE, "--color: '%s' is not auto, always or never", when);
}

static bool is_same_file(const char *path, const struct stat *other)
{
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_dev == other->st_dev &&
           status.st_ino == other->st_ino;
}

/* Traces are checked when their folders have been listed; these are the other files that are read.
 */
static bool is_named_input(const options *o, const struct stat *target)
{
    bool found = is_same_file(o->files_from, target) || is_same_file(o->budget, target) ||
                 is_same_file(o->base, target);
    for (size_t i = 0; i < o->inputs.count; i++)
        found |= is_same_file(o->inputs.items[i], target);
    return found;
}

/* Hidden, so that a folder that is also an input does not offer it for reading. */
static int open_beside(destination *d, query *q, const struct stat *existing)
{
    char *resolved = existing ? realpath(q->options.output, NULL) : NULL;
    d->path = pool_copy(q->pool, str_of(resolved ? resolved : q->options.output));
    free(resolved);
    const char *slash = d->path ? strrchr(d->path, '/') : NULL;
    char *name = d->path ? pool_printf(q->pool, "%.*s.hotspan-XXXXXX",
                                       slash ? (int)(slash + 1 - d->path) : 0, d->path)
                         : NULL;
    if (!name)
        return -1;
    signals_protect(name);
    const int fd = mkostemp(name, O_CLOEXEC);
    const mode_t mask = umask(0);
    umask(mask);
    if (fd >= 0) {
        d->temporary = name;
        fchmod(fd, existing ? existing->st_mode & 0777 : 0666 & ~mask);
    }
    return fd;
}

bool destination_open(destination *d, query *q)
{
    const char *path = q->options.output;
    *d = (destination){0};
    output_init(&d->out, q->pool, STDOUT_FILENO, "the output");
    if (!path || strcmp(path, "-") == 0)
        return choose_color(d, q);
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISREG(status.st_mode) && is_named_input(&q->options, &status))
        return job_fail(&q->job, FAIL_USAGE, "-o %s would overwrite an input", path);
    const int fd = exists && !S_ISREG(status.st_mode) ? open(path, O_WRONLY | O_CLOEXEC)
                                                      : open_beside(d, q, exists ? &status : NULL);
    if (fd < 0)
        return job_fail_errno(&q->job, FAIL_WRITE, "cannot write %s", path);
    output_init(&d->out, q->pool, fd, path);
    return choose_color(d, q) && output_compress(&d->out, compression_of_name(path));
}

bool destination_close(destination *d, query *q, bool keep)
{
    bool ok = keep && output_finish(&d->out);
    const bool synced = !ok || !d->temporary || fsync(d->out.fd) == 0 || errno == EINVAL;
    const bool closed = d->out.fd == STDOUT_FILENO || close(d->out.fd) == 0;
    if (ok && !(synced && closed && (!d->temporary || rename(d->temporary, d->path) == 0)))
        ok = job_fail_errno(&q->job, FAIL_WRITE, "cannot write %s", d->out.name);
    if (!ok && d->temporary)
        unlink(d->temporary);
    signals_protect(NULL);
    return ok;
}
