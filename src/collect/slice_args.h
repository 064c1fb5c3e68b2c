/* What other handlers share with slice_args.c. */
#ifndef COLLECT_SLICE_ARGS_H
#define COLLECT_SLICE_ARGS_H

#include "collect/collector.h"
#include "json/walk.h"

/* Interns the call frame that `w` is the walk of. NO_ID if it is none. */
uint32_t collect_frame(collector *c, json_walk w, frame_use use);

#endif
