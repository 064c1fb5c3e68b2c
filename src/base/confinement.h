/* Keeps a whole process from reading outside some folders. The system module asks before it opens,
 * lists or looks at any path, so no reader of traces, maps, indexes or budgets has to. The library
 * never turns it on. */
#ifndef BASE_CONFINEMENT_H
#define BASE_CONFINEMENT_H

#include <stdbool.h>

/* Borrows the real paths of the folders, which end with NULL. NULL lifts it. Call it while no other
 * thread runs. */
void confine_to(const char *const *real_folders);

/* Whether the path, with its links followed, is in one of them. One that does not exist goes by
 * the nearest folder around it that does. False sets errno. */
bool confinement_allows(const char *path);

/* The same, but never for a pipe or a device, which could hold up the process for good. */
bool confinement_allows_opening(const char *path);

#endif
