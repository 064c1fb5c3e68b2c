/* Settings of malloc(). They hold for the whole process, so the library leaves them to its host. */
#ifndef CLI_ALLOCATOR_H
#define CLI_ALLOCATOR_H

#include "base/job.h"

/* Call it before any thread starts. */
void allocator_tune(const resources *shared);

#endif
