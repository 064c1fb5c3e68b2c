/* One run of `record`, which fills one folder. */
#ifndef RECORD_RUN_H
#define RECORD_RUN_H

#include "record/child.h"
#include "record/folder.h"

typedef struct {
    query *query;
    record_folder folder;
    child_end end;
    bool partial; /* the program failed, or some of what it did is missing */
} single_run;

/* A repeat that was cut short would pass for a quick one beside the whole ones before it. */
static inline bool run_is_given_up(const single_run *r)
{
    return r->end.interrupted && r->folder.run > 1;
}

/* Where these return false, the query has failed. */

/* Runs the query's inputs as a program, whose Node processes profile themselves. `node_options` is
 * the user's own NODE_OPTIONS, or NULL. */
bool run_program(single_run *r, const char *node_options);

/* Has Node attach to the query's --attach, or load its input in a browser. */
bool run_client(single_run *r);

#endif
