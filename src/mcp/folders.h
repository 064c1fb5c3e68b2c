/* The folders that `mcp` serves. */
#ifndef MCP_FOLDERS_H
#define MCP_FOLDERS_H

#include "query/query.h"

typedef struct {
    const char *const *paths; /* real ones, and then NULL */
    const char *in_words;
} served_folders;

/* Those that the command line names, or else the working one. They live in its pool. */
bool folders_find(served_folders *out, query *command_line);

/* Appends a line that names some files in them that may be recordings, if there are any. */
void folders_name_recordings(const served_folders *folders, buffer *out);

#endif
