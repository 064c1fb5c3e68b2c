/* The folder that one `record` fills: its profiles, the scripts that Node preloads, and the hidden
 * files through which those scripts say what they started and finished. */
#ifndef RECORD_FOLDER_H
#define RECORD_FOLDER_H

#include "query/query.h"

typedef struct {
    query *query;
    const char *name; /* a plain name in the working folder */
} record_folder;

/* Where these two return false or NULL, the query has failed. */
bool record_folder_create(record_folder *f, query *q);

/* Returns the absolute path of the script to preload. */
const char *record_folder_add_scripts(const record_folder *f);

/* Empty if memory ran out, so that whatever uses it fails. */
const char *record_folder_path(const record_folder *f, const char *name);

size_t record_folder_profiles(const record_folder *f);

/* The threads that began a profile and have not finished it. */
size_t record_folder_unsaved(const record_folder *f);

/* Whether a process was left alone because it ran under --permission. */
bool record_folder_saw_restricted(const record_folder *f);

/* Lists the profiles and tidies up; a folder without any is removed. Returns false if some are
 * missing. */
bool record_folder_close(const record_folder *f);

#endif
