/* The source maps that DevTools or `record` saved in metadata.sourceMaps. */
#ifndef TRACE_SAVED_MAPS_H
#define TRACE_SAVED_MAPS_H

#include "source/stored_text.h"
#include "trace/trace.h"

typedef struct {
    pool *pool;
    stored_text all;
    dict urls; /* of their scripts */
    VEC(uint64_t) offsets;
} saved_maps;

bool saved_maps_init(saved_maps *maps, pool *p, const trace *t);

/* The text starts with the script's map, and goes on past its end. */
bool saved_maps_find(const saved_maps *maps, str url, stored_text *out);

#endif
