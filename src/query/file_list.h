/* From what the user named to a list of files. */
#ifndef QUERY_FILE_LIST_H
#define QUERY_FILE_LIST_H

#include "base/file.h"

typedef struct {
    const char *path;
    uint64_t size; /* 0 if it is not known */
    bool named;    /* by the user, rather than found in a folder or a list */
    uint64_t device, inode;
    file_readers readers;
} input_file;

/* A VEC of files, and what else was met in folders. */
typedef struct {
    input_file *items;
    size_t count, capacity;
    string_list empty_folders;
    string_list copies; /* of a trace beside them, in another format */
} input_list;

static inline input_file input_file_of(const char *path, const file_status *status, bool named)
{
    return (input_file){path,           status->size,  named,
                        status->device, status->inode, readers_of(status)};
}

/* A folder adds the files beneath it, in name order, but for hidden ones other than Ninja's log. */
bool inputs_add(pool *p, input_list *list, const char *path);

/* The paths in a file, or in standard input for "-": one to a line, or NUL-separated. Blank lines
 * are skipped. The file may be UTF-16. */
bool inputs_add_from(pool *p, input_list *list, const char *list_path);

/* Whether a file whose reading failed with `kind` is simply no trace, and so is skipped rather than
 * counted as lost. */
bool is_merely_no_trace(const input_file *file, failure kind);

#endif
