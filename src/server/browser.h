/* Shows an address in the user's browser. */
#ifndef SERVER_BROWSER_H
#define SERVER_BROWSER_H

#include <stdbool.h>

/* With the program that BROWSER names, or else the system's opener. It does not wait. False if that
 * cannot be started. */
bool browser_open(const char *address);

#endif
