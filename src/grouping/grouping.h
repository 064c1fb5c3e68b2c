/* Decides which recordings are parts of one run, and which are repeats. docs/runs-and-noise.md has
 * the rules.
 */
#ifndef GROUPING_GROUPING_H
#define GROUPING_GROUPING_H

#include "grouping/recordings.h"
#include "options/options.h"

/* Where one recording belongs. Each group of them is known by the index of one of its members. */
typedef struct {
    uint32_t run;
    uint32_t side_by_side; /* those of the run that ran at the same time */
    run_unit unit;
    bool fills_folder;    /* no other run lies in the run's folder, so that can be its name */
    int64_t adds_to_wall; /* how far it outlasts those that `record` started before it in the run; 0
                             if it is not known */
} membership;

typedef struct {
    membership *of;     /* by recording */
    uint32_t *order;    /* the recordings, run by run, with those that ran side by side together */
    dict repeats;       /* the folders that are repeats, with their slashes */
    bool uses_identity; /* more than an older summary has went into some run */
    bool mixes_sets;    /* files that are each a run have names of several series */
} grouping;

/* The runs come in the order of their first recordings. Everything lives in `p`. */
bool grouping_make(grouping *out, pool *p, const recording_list *recordings, run_grouping how);

/* The end of the run that starts at that place of `order`. */
size_t grouping_run_end(const grouping *g, size_t first, size_t count);

#endif
