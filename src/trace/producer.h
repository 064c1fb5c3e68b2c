/* The programs whose traces hotspan knows. resolve/producer.c tells which wrote a trace. */
#ifndef TRACE_PRODUCER_H
#define TRACE_PRODUCER_H

#include "base/str.h"

typedef enum {
    PRODUCER_UNKNOWN,
    PRODUCER_CHROME,
    PRODUCER_NODE,
    PRODUCER_CLANG,
    PRODUCER_TSC,
    PRODUCER_PYTORCH,
    PRODUCER_BAZEL,
    PRODUCER_WEBPACK,
    PRODUCER_NINJA,
    PRODUCERS
} producer_id;

typedef struct {
    const char *name;     /* as the output has it; NULL if it is unknown */
    bool writes_parts;    /* each file is one source, project or rank of a run */
    bool compiles;        /* so a change may well remove one of its files */
    bool seldom_repeated; /* a run takes so long that a gate has only one or two */

    bool is_part_of_build; /* a file is one of the many compilations of a build */
    bool writes_includes;  /* see resolve/includes.c */
    bool writes_totals;    /* made-up threads sum up its work, in slices named "Total ..." */
    bool has_subjects;     /* see analysis/build/slice_subjects.h */
    bool halves_overlap;   /* its B and E events pair by id, and are measures */
} producer_traits;

extern const producer_traits producer_traits_of[PRODUCERS];

producer_id producer_named(str name);

/* Whether the start of a text shows that a browser or Node wrote it. Their reports take one pass.
 */
bool opens_as_v8_does(str opening_text);

#endif
