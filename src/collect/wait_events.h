/* For NEED_WAIT_EVENTS. collector.h has the handler of the events with IS_WAIT_EVENT. */
#ifndef COLLECT_WAIT_EVENTS_H
#define COLLECT_WAIT_EVENTS_H

#include "collect/collector.h"

/* An event of phase s, t or f. */
void collect_flow(collector *c, const event *e, uint32_t thread);

#endif
