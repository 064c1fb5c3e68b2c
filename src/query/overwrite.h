/* Keeps -o from replacing a recording, which may be the only one there is. */
#ifndef QUERY_OVERWRITE_H
#define QUERY_OVERWRITE_H

#include "options/options.h"
#include "query/file_list.h"

typedef enum {
    HOLDS_OTHER, /* such as an earlier report */
    HOLDS_SUMMARY,
    HOLDS_DERIVED_TRACE, /* that `cut` or `export` wrote */
    HOLDS_RECORDING,     /* even a damaged one; in doubt, a file does */
} file_content;

/* Reads no more of the file than it takes to tell. */
file_content look_into(const char *path);

bool is_the_output(const options *o, const input_file *file);

/* Fails the job of the options if -o is one of the files. One that was found in a folder and is
 * neither trace nor summary may be overwritten. */
bool refuse_to_overwrite(const options *o, const input_list *files);

#endif
