/* Who may ask. Other users of the machine can reach the port, and so can any page in a browser. */
#ifndef SERVER_GUARDS_H
#define SERVER_GUARDS_H

#include "base/str.h"

enum { SECRET_DIGITS = 32 };

typedef struct {
    char text[SECRET_DIGITS + 1];
} secret;

/* False if the system has no random bytes; errno then says why. */
bool secret_make(secret *out);

/* It takes as long however many digits are right. */
bool secret_is(const secret *known, str guess);

/* With any port, since ssh -L may forward from another. A name that merely resolves to this machine
 * is not enough: its owner's pages would count as the server's own. Each may be NULL. */
bool host_is_loopback(const char *host);
bool origin_is_loopback(const char *origin);

#endif
