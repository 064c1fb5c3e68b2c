/* Takes passwords and tokens out of URLs, so that no output passes them on. docs/output.md has the
 * rule. A URL may be the whole text or one word of it. */
#ifndef NAMES_CREDENTIALS_H
#define NAMES_CREDENTIALS_H

#include "base/vec.h"

/* Appends the text without its credentials. Doing that to the result changes nothing more. */
bool add_without_credentials(buffer *out, str text);

/* The text itself if it has none. Otherwise a copy without them, which replaces what `room` had. */
str without_credentials(str text, buffer *room);

#endif
