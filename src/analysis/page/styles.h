/* The columns of list_selectors, and what the report asks about restyling. */
#ifndef ANALYSIS_PAGE_STYLES_H
#define ANALYSIS_PAGE_STYLES_H

#include "replay/analysis.h"

/* list_selectors */
enum {
    SELECTOR_PATH,
    SELECTOR_TEXT,
    SELECTOR_TIME,
    SELECTOR_ATTEMPTS,
    SELECTOR_MATCHES,
    SELECTOR_COLUMNS
};

/* One row, or none: the longest restyling that followed a recorded change of a class or the like.
 */
extern const analysis longest_restyle;

enum {
    RESTYLE_START,
    RESTYLE_DUR,
    RESTYLE_CHANGE, /* the one that reached most elements, as in "class dark" */
    RESTYLE_FUNCTION,
    RESTYLE_URL,
    RESTYLE_LINE,
    RESTYLE_COLUMN,
    RESTYLE_HAS_OTHER_CHANGES,
    RESTYLE_COLUMNS
};

#endif
