/* Works out what the path of -o stands for. */
#ifndef CLI_OUTPUT_PATH_H
#define CLI_OUTPUT_PATH_H

#include "base/pool.h"

typedef struct {
    const char *path;  /* with links in its last part followed; it need not exist */
    int descriptor;    /* N for a name such as /dev/fd/N, which /dev/stdout leads to; else -1 */
    bool is_held_open; /* a descriptor of another process, as in /proc/PID/fd/N */
} output_path;

/* False means that the job has failed. */
bool output_path_resolve(pool *p, const char *typed, output_path *out);

#endif
