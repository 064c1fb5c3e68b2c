/* What the path of a file says about the run that it belongs to. */
#ifndef QUERY_RUNS_NAMES_H
#define QUERY_RUNS_NAMES_H

#include "base/vec.h"

/* The numbers in CPU.DATE.TIME.PID.THREAD.SEQUENCE.cpuprofile, as Node names its profiles. */
typedef struct {
    uint64_t date, time, pid, thread, sequence;
} node_profile_name;

/* False if the file is not named so. A suffix for compression may follow. */
bool node_profile_name_parse(str path, node_profile_name *out);

str path_file_name(str path);

/* Replaces `out` with the file's folder, spelt without "./" and doubled slashes; "." for none. */
bool path_folder(str path, buffer *out);

/* The deepest folder that holds both, as a part of `a`; or ".". */
str common_folder(str a, str b);

#endif
