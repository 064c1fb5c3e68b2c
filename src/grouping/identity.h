/* What the content of a file says about the run that it belongs to. A summary keeps this. */
#ifndef GROUPING_IDENTITY_H
#define GROUPING_IDENTITY_H

#include "trace/trace.h"

typedef struct {
    const char *part;      /* clang's source, tsc's project or PyTorch's rank; or NULL */
    int64_t start, end;    /* on the machine's clock, which its processes share; or UNKNOWN */
    bool starts_processes; /* it has a frame of Node's child_process */
    bool is_empty;         /* it has no samples, and no events but metadata */
    bool is_unknown;       /* an older summary kept none of this */
    const char *run_id;    /* that `record` gave a profile; or NULL */
} file_identity;

/* The texts live in `p`. */
file_identity identity_of_trace(pool *p, const trace *t);

/* clang does not always name its source, and its trace is then named after that. */
const char *part_of_clang(pool *p, str compiled, str path);

#endif
