/* Says what a file that is no trace is, so that the error can tell the user what to do. */
#ifndef FORMAT_SNIFF_H
#define FORMAT_SNIFF_H

#include "base/str.h"

enum { SNIFF_BYTES = 512 };

/* Whether there is a control byte that text never has. */
bool sniff_is_binary(str head);

/* Such a file starts as a Perfetto trace does. */
bool sniff_is_xplane(str head);

/* Whether a bracket comes first, or nothing yet, but for white space. */
bool sniff_opens_json(str head);

/* The same for a comment, with which a settings file may start. */
bool sniff_opens_comment(str head);

/* Whether fewer bytes than that already look like JSON, so that reading need not wait for more. */
bool sniff_is_json(str head);

/* From the first SNIFF_BYTES of the file. NULL if they may be JSON. */
const char *sniff_head(str head);

/* From the first bytes of JSON in which no event or sample was found. NULL if they say nothing. */
const char *sniff_foreign_trace(str head);

/* From a key of the outermost object. NULL if it says nothing. */
const char *sniff_key(str key);

#endif
