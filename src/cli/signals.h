/* Ends cleanly when the run is interrupted, or a mapped file is pulled away. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include "base/job.h"

/* Installs the handlers. Call it again with NULL before `shared` is released. */
void signals_watch(const resources *shared);

#endif
