/* Source maps, version 3, index maps too.
 *
 * A map is never held. The positions to look up are known first, and the map is streamed past
 * them: once for its sections, once for its mappings, and once for the names and sources that those
 * chose. */
#ifndef SOURCE_SOURCE_MAP_H
#define SOURCE_SOURCE_MAP_H

#include "base/dict.h"
#include "format/model.h"

typedef struct {
    call_frame generated; /* a column of 0 stands for the start of the line */
    call_frame original;
    bool is_definition; /* where a function's parameters start, rather than code that was running */
    bool mapped;
} script_position;

/* Text that can be read more than once. */
typedef struct {
    /* Returns how many bytes it read; fewer than `size` only at the end. */
    size_t (*read)(const void *from, uint64_t offset, char *into, size_t size);
    const void *from;
    uint64_t start;
} map_text;

/* `order` lists positions of one script by line and column. Their new text goes into `texts`.
 * Returns NULL, or what is wrong with the map; nothing is then mapped. */
const char *source_map_look_up(job *j, map_text text, script_position *positions,
                               const uint32_t *order, size_t count, dict *texts);

#endif
