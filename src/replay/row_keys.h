/* What --by and --fold make of a slice: the name of its row. */
#ifndef REPLAY_ROW_KEYS_H
#define REPLAY_ROW_KEYS_H

#include "replay/includers.h"

typedef struct {
    const aggregator *agg;
    key_list by;
    size_t *arg_places; /* by key */
    includer_finder includers;
    buffer name, part, value;
    buffer keys; /* a JSON array, if the analysis has several */
} row_namer;

/* For an analysis with keys. */
void row_namer_init(row_namer *n, const aggregator *agg);

/* Sets the name and the keys. False if the slice lacks one of the keys. */
bool row_namer_take(row_namer *n, const slice *s);

/* A number that only slices of one row share, to remember that row by; or NO_ID. */
ALWAYS_INLINE uint32_t row_shortcut(const row_namer *n, const slice *s)
{
    const slice_record stored = slice_of(s);
    if (n->by.count > 1)
        return NO_ID;
    switch (n->by.items->kind) {
    case KEY_EVENT:
        return stored.label.text.len ? NO_ID : stored.label.id;
    case KEY_CATEGORY:
        return stored.label.id;
    case KEY_SOURCE:
        return 0;
    case KEY_ARG:
        return stored.arg.id;
    default:
        return NO_ID;
    }
}

#endif
