/* The selectors of a query as text, to save with a summary and to compare with those saved. */
#ifndef OPTIONS_SELECTOR_FLAGS_H
#define OPTIONS_SELECTOR_FLAGS_H

#include "options/options.h"

/* Appends a flag and its value, quoted alike on every system; or nothing, if the value is NULL. */
bool add_portable_flag(buffer *out, const char *name, const char *value);

/* The selectors but for -r, as flags in a fixed order, so that equal choices give equal text. */
const char *selectors_as_flags(pool *p, const options *o);

typedef enum { WITH_MAPS, WITHOUT_MAPS } maps_flag;

/* Such flags as this build writes them. Earlier ones used the quotes of the system that ran them.
 */
const char *selectors_rewritten(pool *p, const char *as_flags, maps_flag maps);

/* Whether two such texts choose the same. With --base-maps, each side has maps of its own. */
bool selectors_are_same(pool *p, const options *o, const char *a, const char *b);

/* The same text for a message, where none at all reads "no selectors". */
const char *selectors_in_words(const char *as_flags);

/* Whether those flags have -t or -p. */
bool selectors_choose_threads(const char *as_flags);

#endif
