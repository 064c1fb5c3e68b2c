/* Answers about a whole trace that its index keeps, so that they take no replay. */
#ifndef INDEX_ANSWERS_H
#define INDEX_ANSWERS_H

#include "replay/analysis.h"

typedef enum {
    ANSWER_IN_FULL,   /* it holds only for a query with the very same needs */
    ANSWER_FOR_TIMES, /* only its times are used, which no other need changes */
} answer_use;

/* As analyses_run(), but takes the answers from the trace's index if that has them all. An index
 * that is being written gets them. */
bool answers_recall(const view *v, answer_use use, const analysis_options *options,
                    const analysis *const *analyses, table *const *tables, size_t count);

/* For an index that is being written: keeps the times of analyses that will be asked for one by
 * one. */
bool answers_keep_times(const view *v, const analysis_options *options,
                        const analysis *const *analyses, size_t count);

#endif
