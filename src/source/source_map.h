/* Source maps, version 3, index maps too.
 *
 * A map is never held. The positions to look up are known first, and the map is streamed past
 * them: once for its sections, once for its mappings, and once for the names and sources that those
 * chose. */
#ifndef SOURCE_SOURCE_MAP_H
#define SOURCE_SOURCE_MAP_H

#include "base/dict.h"
#include "format/model.h"
#include "source/stored_text.h"

typedef struct {
    call_frame generated; /* a column of 0 stands for the start of the line */
    bool is_definition; /* where a function's parameters start, rather than code that was running */
    bool wants_source;

    bool mapped;
    bool line_is_mixed;     /* the generated line comes from several lines */
    bool has_source;        /* the map holds it */
    bool name_is_in_source; /* which the map lacks; the function starts at the original place */
    call_frame original;
    text_piece source; /* among the map's `contents`, if it was wanted */
} script_position;

static inline const call_frame *position_shown(const script_position *position)
{
    return position->mapped ? &position->original : &position->generated;
}

typedef struct {
    stored_text text;
    str url;               /* that its sources are relative to */
    bool may_be_cut_short; /* it then serves as far as it goes, if its mappings are whole */
    store *contents;       /* gets the sources that are wanted */
} source_map;

/* `order` lists positions of one script by line and column. Their new text goes into `texts`.
 * Returns NULL, or what is wrong with the map; nothing is then mapped. */
const char *source_map_look_up(const source_map *map, script_position *positions,
                               const uint32_t *order, size_t count, dict *texts);

#endif
