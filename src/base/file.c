#include "base/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

static uint64_t offset_after(uint64_t offset, size_t done)
{
    return offset == CURRENT_POSITION ? offset : offset + done;
}

ssize_t file_read_at(int fd, void *into, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        const ssize_t got =
            system_read(fd, (char *)into + done, size - done, offset_after(offset, done));
        if (got < 0)
            return -1;
        if (got == 0)
            break;
        done += (size_t)got;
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
        const ssize_t put =
            system_write(fd, (const char *)bytes + done, size - done, offset_after(offset, done));
        if (put < 0)
            return false;
        done += (size_t)put;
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
    const int fd = is_stdin ? STANDARD_INPUT : system_open(path, OPEN_TO_READ);
    ssize_t got = fd < 0 ? -1 : STEP;
    for (char *room; got == STEP && (room = buffer_room(into, STEP));)
        if ((got = file_read(fd, room, STEP)) > 0)
            into->len += (size_t)got;
    if (got < 0)
        job_fail_errno(pool_job(into->pool), FAIL_READ, "%s: cannot read", path);
    if (fd >= 0 && !is_stdin)
        system_close(fd);
    return !job_failed(pool_job(into->pool)) && buffer_add(into, "", 0);
}

bool file_status_of(const char *path, file_status *out)
{
    return strcmp(path, "-") == 0 ? system_open_status(STANDARD_INPUT, out)
                                  : system_status(path, out);
}

bool path_lies_in(const char *path, const char *folder)
{
    const size_t len = strlen(folder) - str_ends(str_of(folder), "/");
    return strncmp(path, folder, len) == 0 && (path[len] == '/' || path[len] == '\0');
}

static void close_descriptor(void *fd)
{
    system_close(*(int *)fd);
}

bool file_close_with(pool *p, int fd)
{
    int *held = POOL_NEW(p, int);
    if (!held) {
        system_close(fd);
        return false;
    }
    *held = fd;
    return pool_defer(p, close_descriptor, held);
}

static const char *temp_dir(const job *j, path_text *room)
{
    const char *chosen = j->resources->temp_dir;
    return chosen && *chosen ? chosen : system_temp_folder(room);
}

bool temp_file_fail(job *j)
{
    path_text room;
    return job_fail_errno(j, FAIL_WRITE,
                          "cannot use the temporary folder %s (--temp-dir chooses another)",
                          temp_dir(j, &room));
}

int temp_file_create(pool *p)
{
    path_text room;
    const int fd = system_create_nameless(temp_dir(pool_job(p), &room));
    if (fd < 0) {
        temp_file_fail(pool_job(p));
        return -1;
    }
    return file_close_with(p, fd) ? fd : -1;
}

file_readers readers_of(const file_status *status)
{
    enum { OTHERS_READ = 0004, GROUP_READS = 0040 };
    if (status->type != FILE_IS_REGULAR || (status->mode & OTHERS_READ))
        return (file_readers){READ_BY_ALL};
    return (file_readers){status->mode & GROUP_READS ? READ_BY_GROUP : READ_BY_OWNER,
                          status->group};
}

void readers_narrow(file_readers *readers, file_readers others)
{
    if (others.circle > readers->circle)
        *readers = others;
    else if (others.circle == READ_BY_GROUP && others.group != readers->group)
        readers->circle = READ_BY_OWNER;
}

#define UNIQUE_PART "XXXXXX"

bool staged_file_open(staged_file *f, pool *p, const char *path, const file_status *like)
{
    *f = (staged_file){.fd = -1,
                       .path = path,
                       .like = like ? *like : (file_status){0},
                       .resources = pool_job(p)->resources};
    const str beside = {path, system_folder_length(path)};
    /* Hidden, so that a folder that is also an input does not offer it for reading. */
    char *name = pool_printf(p, "%.*s.hotspan-" UNIQUE_PART, STR_ARG(beside)),
         *folder = pool_printf(p, "%.*s.", STR_ARG(beside));
    if (!name || !folder)
        return false;
    f->fd = system_create_nameable(folder);
    if ((f->has_hidden_name = f->fd < 0 && errno == EOPNOTSUPP)) {
        f->resources->unfinished_path = name;
        if ((f->fd = system_create_unique(name)) < 0)
            f->resources->unfinished_path = NULL;
    }
    f->hidden_path = f->fd < 0 ? NULL : name;
    return f->fd >= 0;
}

/* A link replaces nothing, so an existing file is replaced by way of the hidden name. */
static bool give_name(staged_file *f)
{
    enum { MOST_TRIES = 100 };
    bool is_named = system_give_name(f->fd, f->path);
    char *unique = f->hidden_path + strlen(f->hidden_path) - strlen(UNIQUE_PART);
    for (int i = 0; !is_named && errno == EEXIST && i < MOST_TRIES; i++) {
        snprintf(unique, sizeof UNIQUE_PART, "%06" PRIx64, system_random() & 0xffffff);
        is_named = f->has_hidden_name = system_give_name(f->fd, f->hidden_path);
    }
    f->resources->unfinished_path = f->has_hidden_name ? f->hidden_path : NULL;
    return is_named;
}

static bool close_staged(staged_file *f, bool keep)
{
    if (keep)
        system_set_permissions(f->fd, f->like.type == FILE_IS_REGULAR ? &f->like : NULL,
                               f->readers);
    const bool is_named =
        keep && (f->is_cache || system_sync(f->fd)) && (f->has_hidden_name || give_name(f));
    const bool kept = system_close(f->fd) && is_named &&
                      (!f->has_hidden_name || system_replace(f->hidden_path, f->path));
    const int cause = errno;
    if (!kept && (f->has_hidden_name || is_named))
        system_remove(f->has_hidden_name ? f->hidden_path : f->path);
    f->resources->unfinished_path = f->hidden_path = NULL;
    errno = cause;
    return kept;
}

bool staged_file_keep(staged_file *f)
{
    return close_staged(f, true);
}

void staged_file_drop(staged_file *f)
{
    if (f->hidden_path)
        close_staged(f, false);
}
