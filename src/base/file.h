/* Whole reads and writes, temporary files, and files that appear whole or not at all. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/system.h"
#include "base/vec.h"

/* These retry until done. A read is short only at the end of the file; -1 or false sets errno. */
ssize_t file_read(int fd, void *into, size_t size);
ssize_t file_read_at(int fd, void *into, size_t size, uint64_t offset);
bool file_write(int fd, const void *bytes, size_t size);
bool file_write_at(int fd, const void *bytes, size_t size, uint64_t offset);

/* For small files; "-" is standard input. False means that the job has failed. */
bool file_read_whole(const char *path, buffer *into);

/* As system_status(), but "-" is standard input. */
bool file_status_of(const char *path, file_status *out);

static inline bool file_is_same(const file_status *a, const file_status *b)
{
    return a->device == b->device && a->inode == b->inode;
}

/* Whether a real path is the real path of that folder, or beneath it. */
bool path_lies_in(const char *path, const char *folder);

/* Closes `fd` when the pool is destroyed; or at once, if this fails. */
bool file_close_with(pool *p, int fd);

/* An open file without a name, closed with the pool. -1 means that the job has failed. */
int temp_file_create(pool *p);

/* Fails the job with errno, the temporary folder and the way to choose another. */
bool temp_file_fail(job *j);

/* A pipe or a device tells nothing of who may see its bytes, so it gives everyone. */
file_readers readers_of(const file_status *status);

/* Leaves those who are among both. */
void readers_narrow(file_readers *readers, file_readers others);

/* A file that appears at its path only once it is whole. Until then it has no name, or where the
 * system needs one, a hidden name beside the path. An interrupt of the command line removes that,
 * or the latest if there are several. */
typedef struct {
    int fd;
    const char *path;
    char *hidden_path; /* NULL unless it is open */
    bool has_hidden_name;
    file_status like; /* all zero for none */
    resources *resources;

    /* The caller may set these before it keeps the file. */
    file_readers readers;
    bool is_cache; /* its reader notices damage, so nobody waits until it is on the disk */
} staged_file;

/* It will get the permissions of `like`, or for NULL those of a new file. `path` is borrowed. False
 * means that the job has failed, or else that errno says why. */
bool staged_file_open(staged_file *f, pool *p, const char *path, const file_status *like);

/* Puts the file in place; or removes it, sets errno and returns false. */
bool staged_file_keep(staged_file *f);

/* Removes the file, unless it is closed already. */
void staged_file_drop(staged_file *f);

#endif
