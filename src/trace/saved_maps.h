/* The source maps that DevTools or `record` saved in metadata.sourceMaps. */
#ifndef TRACE_SAVED_MAPS_H
#define TRACE_SAVED_MAPS_H

#include "source/stored_text.h"
#include "trace/trace.h"

typedef struct {
    str url; /* of the script, as it was written */
    text_piece entry;
    uint64_t map_start;
} saved_map;

typedef struct {
    pool *pool;
    stored_text all;
    dict urls; /* without credentials */
    VEC(saved_map) of_urls;
} saved_maps;

bool saved_maps_init(saved_maps *maps, pool *p, const trace *t);

/* The text starts with the script's map, and goes on past its end. */
bool saved_maps_find(const saved_maps *maps, str url, stored_text *out);

#endif
