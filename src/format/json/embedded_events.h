/* What `record` adds to the metadata of a .cpuprofile: traceEvents and loopTurns.
 *
 * Only the end of the file tells that it is a profile, and of which thread. So they wait in a spool
 * until then. */
#ifndef FORMAT_JSON_EMBEDDED_EVENTS_H
#define FORMAT_JSON_EMBEDDED_EVENTS_H

#include "format/json/items.h"
#include "spool/spool.h"
#include "json/capture.h"

typedef struct {
    spool held;
    json_capture capture;
    warning_set warnings;
    bool lists_turns;
} embedded_events;

void embedded_events_init(embedded_events *h, pool *p);

/* Each takes every token of its member's value. `depth` is that of the metadata's object. */
void embedded_events_add_event(embedded_events *h, const json_tokenizer *t, json_token token,
                               size_t depth);
void embedded_events_add_turn(embedded_events *h, sink to, const json_tokenizer *t,
                              json_token token, size_t depth);

/* Gives them to the sink, on the profile's thread whichever they name. */
bool embedded_events_push(embedded_events *h, item_reader *to, const document_facts *facts);

#endif
