/* The folder that one run of `record` fills: its recordings, the scripts that Node runs, and the
 * hidden files through which those scripts say what they started and finished. */
#ifndef RECORD_FOLDER_H
#define RECORD_FOLDER_H

#include "query/query.h"

typedef struct {
    query *query;
    const char *name; /* from the working folder */
    int64_t run;      /* from 1 */
    bool was_there;   /* and empty */
} record_folder;

/* Where these three return false or NULL, the query has failed. `chosen` ends in a slash; for NULL
 * the folder is named by the time. */
bool record_folder_create(record_folder *f, query *q, const char *chosen);

/* The numbered subfolder of one repeat. */
bool record_folder_create_repeat(record_folder *f, const record_folder *all, int64_t run);

/* Writes the scripts and their settings. Returns the absolute path of the one named `entry`. */
const char *record_folder_add_scripts(const record_folder *f, const char *entry);

void record_folder_remove_scripts(const record_folder *f);

/* Leaves only `entry`, empty. A daemon that the program started has it in NODE_OPTIONS, and any
 * Node that it starts later would die without it. */
void record_folder_retire_scripts(const record_folder *f, const char *entry);

/* The CPU profiles and traces that are whole. */
size_t record_folder_recordings(const record_folder *f);

/* The threads that began a profile and have not finished it. */
size_t record_folder_unsaved(const record_folder *f);

/* Whether a process was left alone because it ran under --permission. */
bool record_folder_saw_restricted(const record_folder *f);

/* What the scripts wrote into the hidden file of that name, such as "error"; often nothing. */
str record_folder_lines(const record_folder *f, const char *name);

/* Says what was kept, and removes the hidden files. Returns false if some profiles are missing. */
bool record_folder_close(const record_folder *f);

/* With all that is in it. */
void record_folder_remove(const record_folder *f);

#endif
