/* Reads Perfetto's binary traces, and pushes the events that its JSON export would hold.
 *
 * A slice or a span is pushed as its halves, as they come; but see format/whole_slices.h. Events
 * whose track or clock was described late come after the others. Flows come last, since they can be
 * linked only once they are sorted by time. An event's offset is that of its packet, raised where
 * needed so that offsets only rise. */
#ifndef FORMAT_PERFETTO_PERFETTO_H
#define FORMAT_PERFETTO_PERFETTO_H

#include "format/document.h"

typedef struct perfetto_reader perfetto_reader;

/* Whether a file that starts with these bytes is to be read as a Perfetto trace. */
bool perfetto_recognise(str head);

/* The tally gets the events and the warnings. */
perfetto_reader *perfetto_create(pool *p, sink to, item_tally *tally);

/* Takes bytes that are split anywhere. False when nothing more is wanted. */
bool perfetto_feed(perfetto_reader *r, str bytes);

/* Pushes what was held back, and fails the job if nothing usable was read. `cut` says that the
 * bytes are known to be cut short. */
bool perfetto_finish(perfetto_reader *r, bool cut, document_facts *facts);

#endif
