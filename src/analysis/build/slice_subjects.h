/* What a build's slice is about: its header, template, file or target. Pictures show that, since a
 * graph of slices that are all called Source says nothing. */
#ifndef ANALYSIS_BUILD_SLICE_SUBJECTS_H
#define ANALYSIS_BUILD_SLICE_SUBJECTS_H

#include "replay/analysis.h"

enum { SUBJECT_KEY_COUNT = 6 };

/* An analysis that is asked with these as its keys makes the pass keep the subjects. */
extern const row_key subject_keys[SUBJECT_KEY_COUNT];

/* Start from subject_finder_of(). */
typedef struct {
    const trace *trace;
    size_t places[SUBJECT_KEY_COUNT];
    buffer symbol;
} subject_finder;

subject_finder subject_finder_of(const aggregator *agg);

/* The subject as the name, and the slice's own name in place of a URL. Bazel's actions are named
 * well already, so with a target it is the other way round. It lasts until the next call. */
call_frame slice_as_frame(subject_finder *f, const slice *s);

/* As top_events and slice_tree, with slices told apart by their subjects. */
extern const analysis top_subjects, subject_tree;

/* A tree of all the subjects of a large build would not fit in memory. So where a file has more
 * events than this, or than the uint64_t that the question's argument points to, the tree gives
 * only its longer slices their subjects. */
enum { MOST_EVENTS_WITH_SUBJECTS = 200000 };

#endif
