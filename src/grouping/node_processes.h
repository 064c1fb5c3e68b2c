/* Finds which of Node's profiles are threads of one process, and which process started which. */
#ifndef GROUPING_NODE_PROCESSES_H
#define GROUPING_NODE_PROCESSES_H

#include "grouping/recordings.h"

/* Each of these is the index of a recording: the recording's own, unless it has company. */
typedef struct {
    uint32_t process; /* the first profile of its process */
    uint32_t family;  /* the same for the outermost process that may have started it */
} node_lineage;

/* One for each recording, in `p`. NULL on failure. */
node_lineage *node_lineages(pool *p, const recording_list *recordings);

#endif
