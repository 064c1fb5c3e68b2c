/* Finds each script's source map and text, in the trace or under --maps, and applies the maps. */
#ifndef TRACE_SOURCE_MAPS_H
#define TRACE_SOURCE_MAPS_H

#include "source/source_map.h"
#include "trace/trace.h"

/* The trace's `url_traits` has a URL that its frames show once for each of these that holds, as the
 * tag. */
typedef enum {
    URL_IS_MAPPED,  /* a map gave it, or applies to it */
    URL_HAS_SOURCE, /* its text is known; an original source may also lie under --maps */
} url_trait;

/* Whether a finder could find anything. */
bool source_maps_exist(const trace *t);

typedef struct source_finder source_finder;

/* NULL on failure. */
source_finder *source_finder_create(pool *p, const trace *t);

/* Fills in the positions that a map covers; their text goes into `texts`. A missing or broken map
 * is a warning. Unless it is NULL, `files` gets the path of each map under --maps that served, in
 * the pool of `texts`. */
bool source_finder_map(source_finder *f, script_position *positions, size_t count, dict *texts,
                       string_list *files);

/* The text that a position is shown in, after source_finder_map() with its `wants_source`. It lasts
 * as long as `owner` and the finder. */
bool source_finder_text(source_finder *f, const script_position *position, pool *owner,
                        stored_text *out);

/* source_finder_map(), with a finder of its own. */
bool source_maps_look_up(const trace *t, script_position *positions, size_t count, dict *texts,
                         string_list *files);

#endif
