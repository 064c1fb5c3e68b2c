/* The `metadata` of a trace or profile. It can hold whole scripts, so it is streamed, not captured.
 */
#ifndef FORMAT_METADATA_H
#define FORMAT_METADATA_H

#include "format/model.h"
#include "json/capture.h"

typedef enum {
    METADATA_SOURCE,
    METADATA_START_TIME,
    METADATA_ORIGIN,
    /* `record` adds these to a profile. The thread is Node's threadId, so 0 is the main one. */
    METADATA_COMMAND,
    METADATA_PID,
    METADATA_THREAD,
    METADATA_FIELDS
} metadata_field;

typedef struct {
    buffer fields[METADATA_FIELDS];
    size_t depth; /* of its object */
    int key;
    json_writer maps;
    bool embeds_scripts;
} metadata_reader;

/* Each of these is an array of objects, which have a script's `url` and can hold all its text. */
static inline bool metadata_key_embeds_scripts(str key)
{
    return str_is(key, "sourceMaps") || str_is(key, "resources");
}

void metadata_init(metadata_reader *m, pool *p);

/* Takes every token of the value of `metadata`. */
void metadata_add(metadata_reader *m, sink to, const json_tokenizer *t, json_token token,
                  buffer *scratch);

#endif
