/* A budget's section of selectors, such as [--where name=Source -t all]. */
#ifndef COMMAND_CHECK_SECTION_H
#define COMMAND_CHECK_SECTION_H

#include "options/options.h"

typedef struct {
    const char *text;  /* as written */
    const char *saved; /* its flags but for -r, in a fixed order; a summary's answers go by this */
    options own;       /* only what it says */
    selectors all;     /* with those of the command line, which may all match nothing */
} selector_section;

/* Whether the text after a [ starts with a selector's flag. */
bool section_has_selectors(str text);

/* The ] that closes it, outside quotes and before any comment; or NULL. */
const char *section_find_end(str text);

/* `text` lies between the brackets, and `place` leads any message. It lives in the options' pool;
 * NULL on failure. */
const selector_section *section_parse(const options *o, str text, const char *place);

/* What the section's flags match in one file; see section_matches.c. Its argument is the section.
 */
extern const analysis section_matches;

/* The names of its rows, besides each flag that matches by itself. */
#define MATCHED_THREADS "threads"
#define MATCHED_SLICES "slices"
#define MATCHED_SPANS "spans"
#define MATCHED_ANY_RECORDS "any" /* there are slices or spans for --where to choose among */

/* Adds each of its flags -t, -p, --track, --cat and --focus, as those rows name it. */
bool section_list_flags(pool *p, const selector_section *s, string_list *out);

#endif
