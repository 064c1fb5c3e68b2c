/* Ends cleanly when the run is interrupted, or a mapped file is pulled away. */
#ifndef TERMINAL_SIGNALS_H
#define TERMINAL_SIGNALS_H

#include "base/job.h"

/* Installs the handlers. Call it again with NULL before `shared` is released. */
void signals_watch(const resources *shared);

#endif
