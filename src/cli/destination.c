#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/output_path.h"
#include "cli/signals.h"

static bool choose_color(output *out, const options *o)
{
    const char *when = o->color ? o->color : "auto", *no_color = getenv("NO_COLOR"),
               *terminal = getenv("TERM");
    const bool is_terminal = isatty(out->fd);
    struct winsize size;
    if (is_terminal && ioctl(out->fd, TIOCGWINSZ, &size) == 0)
        out->width = size.ws_col;
    out->color = strcmp(when, "always") == 0 ||
                 (strcmp(when, "auto") == 0 && is_terminal && !(no_color && *no_color) &&
                  !(terminal && strcmp(terminal, "dumb") == 0));
    return out->color || strcmp(when, "auto") == 0 || strcmp(when, "never") == 0 ||
           job_fail(pool_job(out->text.pool), FAIL_USAGE,
                    "--color: '%s' is not auto, always or never", when);
}

static bool is_same_file(const char *path, const struct stat *other)
{
    struct stat status;
    return path &&
           (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
           status.st_dev == other->st_dev && status.st_ino == other->st_ino;
}

/* The files of folders and lists are checked when those have been read. */
static bool is_named_input(const options *o, const struct stat *target)
{
    bool found = is_same_file(o->files_from, target) || is_same_file(o->budget, target) ||
                 is_same_file(o->base, target);
    for (size_t i = 0; i < o->inputs.count; i++)
        found |= is_same_file(o->inputs.items[i], target);
    return found;
}

/* Links can lead from the folder of --maps to anywhere, so a map counts wherever it lies. */
static bool may_be_source_map(const options *o, const output_path *target)
{
    return o->maps_dir &&
           (str_ends(str_of(o->output), ".map") || str_ends(str_of(target->path), ".map"));
}

static bool spare_inputs(job *j, const options *o, const output_path *target,
                         const struct stat *existing)
{
    if (is_named_input(o, existing))
        return job_fail(j, FAIL_USAGE, "-o %s would overwrite an input", o->output);
    return !may_be_source_map(o, target) ||
           job_fail(j, FAIL_USAGE, "-o %s would overwrite an input: --maps reads source maps",
                    o->output);
}

/* A rename asks only for the folder's permission, and root has every permission. */
static bool spare_read_only(job *j, const char *path, const struct stat *existing)
{
    if (!(existing->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return job_fail(j, FAIL_WRITE, "cannot write %s: the file is read-only", path);
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ||
           job_fail_errno(j, FAIL_WRITE, "cannot write %s", path);
}

/* Only root can give a file away, but a member of its group can keep that. Some file systems have
 * neither owners nor modes, so none of this is an error. */
static void set_owner_and_mode(int fd, const struct stat *existing)
{
    const mode_t mask = umask(0);
    umask(mask);
    const bool same_group = existing && fchown(fd, (uid_t)-1, existing->st_gid) == 0;
    const bool same_owner = existing && fchown(fd, existing->st_uid, (gid_t)-1) == 0;
    fchmod(fd,
           existing ? existing->st_mode & (same_owner && same_group ? 07777 : 0777) : 0666 & ~mask);
}

/* Hidden, so that a folder that is also an input does not offer it for reading. */
static int open_beside(destination *d, pool *p, const char *path, const struct stat *existing)
{
    d->path = path;
    char *name = pool_printf(p, "%.*s.hotspan-XXXXXX", folder_length(path), path);
    if (!name)
        return -1;
    signals_protect(name);
    const int fd = mkostemp(name, O_CLOEXEC);
    if (fd >= 0) {
        d->temporary = name;
        set_owner_and_mode(fd, existing);
    }
    return fd;
}

/* A copy shares the position and the flags, where opening its name again would not. */
static int copy_descriptor(int fd)
{
    const int flags_of_fd = fcntl(fd, F_GETFL);
    if (flags_of_fd >= 0 && (flags_of_fd & O_ACCMODE) != O_RDONLY)
        return fcntl(fd, F_DUPFD_CLOEXEC, 0);
    errno = EBADF;
    return -1;
}

/* -1 means that the job has failed, or else that errno says why. */
static int open_path(destination *d, pool *p, const options *o)
{
    output_path target;
    struct stat status;
    if (!output_path_resolve(p, o->output, &target))
        return -1;
    const bool exists = stat(o->output, &status) == 0, is_file = exists && S_ISREG(status.st_mode);
    if (!exists && errno != ENOENT)
        return -1;
    if (is_file && !spare_inputs(pool_job(p), o, &target, &status))
        return -1;
    if (target.descriptor >= 0)
        return copy_descriptor(target.descriptor);
    if (target.is_held_open || (exists && !is_file))
        return open(o->output, O_WRONLY | O_CLOEXEC | O_NOCTTY | (is_file ? O_APPEND : 0));
    if (exists && !spare_read_only(pool_job(p), o->output, &status))
        return -1;
    return open_beside(d, p, target.path, exists ? &status : NULL);
}

static bool names_a_path(const options *o)
{
    return o->output && strcmp(o->output, "-") != 0;
}

static bool start_output(destination *d, pool *p, int fd, const options *o)
{
    output_init(&d->out, p, fd, names_a_path(o) ? o->output : "the output");
    d->is_open = fd >= 0;
    if (!d->is_open)
        return job_fail_errno(pool_job(p), FAIL_WRITE, "cannot write %s", d->out.name);
    return !names_a_path(o) || output_compress(&d->out, compression_of_name(o->output));
}

static bool open_output(destination *d, pool *p, const options *o)
{
    *d = (destination){0};
    return start_output(d, p, names_a_path(o) ? open_path(d, p, o) : copy_descriptor(STDOUT_FILENO),
                        o);
}

bool destination_open(destination *d, pool *p, const options *o)
{
    return open_output(d, p, o) && choose_color(&d->out, o);
}

bool destination_restart(destination *d, pool *p, const options *o)
{
    /* A FIFO stays open, since its reader would take a close for the end. */
    if (d->is_open && !d->temporary)
        return d->out.written == 0 && start_output(d, p, d->out.fd, o);
    destination_close(d, false);
    return open_output(d, p, o);
}

bool destination_close(destination *d, bool keep)
{
    bool ok = d->is_open && keep && output_finish(&d->out);
    const bool synced = !ok || !d->temporary || fsync(d->out.fd) == 0 || errno == EINVAL;
    const bool closed = !d->is_open || close(d->out.fd) == 0;
    if (ok && !(synced && closed && (!d->temporary || rename(d->temporary, d->path) == 0)))
        ok = job_fail_errno(pool_job(d->out.text.pool), FAIL_WRITE, "cannot write %s", d->out.name);
    if (!ok && d->temporary)
        unlink(d->temporary);
    signals_protect(NULL);
    d->is_open = false;
    d->temporary = NULL;
    return ok;
}
