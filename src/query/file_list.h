/* From what the user named to a list of files. */
#ifndef QUERY_FILE_LIST_H
#define QUERY_FILE_LIST_H

#include <sys/stat.h>

#include "base/vec.h"

typedef struct {
    const char *path;
    uint64_t size; /* 0 if it is not known */
    bool named;    /* by the user, rather than found in a folder or a list */
    uint64_t device, inode;
} input_file;

typedef VEC(input_file) input_list;

static inline input_file input_file_of(const char *path, const struct stat *status, bool named)
{
    return (input_file){path, S_ISREG(status->st_mode) ? (uint64_t)status->st_size : 0, named,
                        status->st_dev, status->st_ino};
}

/* A folder adds the files beneath it, in name order, but for hidden ones. */
bool inputs_add(pool *p, input_list *list, const char *path);

/* The paths in a file, or in standard input for "-": one to a line, or NUL-separated. Blank lines
 * are skipped. */
bool inputs_add_from(pool *p, input_list *list, const char *list_path);

/* Whether the name suggests that the file was meant to be a trace. */
bool has_trace_extension(const char *path);

/* Whether a file whose reading failed with `kind` is simply no trace, and so is skipped rather than
 * counted as lost. */
bool is_merely_no_trace(const input_file *file, failure kind);

#endif
