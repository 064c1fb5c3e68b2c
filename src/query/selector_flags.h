/* The selectors of a query as text, to save with a summary and to compare with those saved. */
#ifndef QUERY_SELECTOR_FLAGS_H
#define QUERY_SELECTOR_FLAGS_H

#include "query/options.h"

/* The selectors but for -r, as flags in a fixed order, so that equal choices give equal text. */
const char *selectors_as_flags(pool *p, const options *o);

/* The same text for a message, where none at all reads "no selectors". */
const char *selectors_in_words(const char *as_flags);

/* Whether those flags have -t or -p. */
bool selectors_choose_threads(const char *as_flags);

#endif
