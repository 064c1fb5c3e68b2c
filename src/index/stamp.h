/* Where a file's index lies, and what it must have been made from to be used. */
#ifndef INDEX_STAMP_H
#define INDEX_STAMP_H

#include "base/file.h"

#define INDEX_EXTENSION ".hotspan"

typedef struct {
    uint64_t size, inode;
    int64_t modified_ns, changed_ns;
    uint64_t sampled_content, whole_content; /* checksums */
} input_stamp;

/* Of the job's file. False means that the job has failed. */
bool input_stamp_take(pool *p, size_t threads, input_stamp *out);

/* Whether the job's file is what it was. False too if it cannot be read, which fails the job. */
bool input_stamp_still_fits(pool *p, const input_stamp *earlier);

/* Differs between any two versions of the sources, and between machines whose words differ. */
uint64_t build_stamp(void);

/* Beside the job's file; or in the folder, unless that is NULL. NULL on failure, and if the file
 * has no real path. */
const char *index_path(pool *p, const char *folder);

#endif
