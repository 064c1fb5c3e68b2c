/* What the requests for one handler of a server have in common. */
#ifndef NAMES_ROUTE_H
#define NAMES_ROUTE_H

#include "base/vec.h"

/* Appends the URL without its query, and with $ for each segment that looks like an id. */
bool route_add(buffer *out, str url);

#endif
