/* What the path of a file says about the run that it belongs to. */
#ifndef GROUPING_NUMBERING_H
#define GROUPING_NUMBERING_H

#include "base/dict.h"

/* The numbers in CPU.DATE.TIME.PID.THREAD.SEQUENCE.cpuprofile, as Node names its profiles, or in
 * Heap.DATE.TIME.PID.THREAD.SEQUENCE.heapprofile. */
typedef struct {
    uint64_t date, time, pid, thread, sequence;
    bool is_heap;
} node_profile_name;

/* False if the file is not named so. A suffix for compression may follow. */
bool node_profile_name_parse(str path, node_profile_name *out);

str path_file_name(str path);

/* What stands before the file's name, with its slash; empty if nothing does. */
static inline str path_folder(str path)
{
    return str_between(path.ptr, path_file_name(path).ptr);
}

/* Replaces `out` with the path, spelt without "./" and doubled slashes. */
bool path_tidy(str path, buffer *out);

/* The deepest folder that holds both tidy paths, as path_folder() gives one. */
str common_folder(str a, str b);

/* Whether one tidy path is the other, or its last parts. */
bool paths_end_alike(str a, str b);

/* The name without the suffix of a compressor, also of one that hotspan cannot read. */
str name_uncompressed(str name);

/* Names are numbered alike if they differ only in their numbers, as run-9 and run-10 do. This gives
 * a key that only those in one folder share; the folder may be empty. It lies in `room`. */
dict_key numbering_of(str folder, str name, buffer *room);

/* CMake names a folder so for each target. Such folders are parts of a build, and never repeats. */
static inline bool is_folder_of_target(str name)
{
    return str_ends(name, ".dir");
}

#endif
