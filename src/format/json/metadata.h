/* The `metadata` of a trace or profile. It can hold whole scripts, so it is streamed, not captured.
 */
#ifndef FORMAT_JSON_METADATA_H
#define FORMAT_JSON_METADATA_H

#include "format/json/embedded_events.h"

typedef struct {
    buffer fields[METADATA_FIELDS];
    size_t depth; /* of its object */
    int key;
    json_writer maps;
    embedded_events embedded;
    bool embeds_scripts;

    /* What `record` says of its file. */
    uint64_t dropped_events;
    bool lacks_freed; /* this Node cannot keep freed objects in a heap profile */
} metadata_reader;

void metadata_init(metadata_reader *m, pool *p);

/* Takes every token of the value of `metadata`. */
void metadata_add(metadata_reader *m, sink to, const json_tokenizer *t, json_token token,
                  buffer *scratch);

#endif
