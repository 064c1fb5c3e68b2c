#include "format/json/metadata.h"

#include "json/string.h"

enum {
    KEY_SOURCE_MAPS = METADATA_FIELDS,
    KEY_OTHER,
    FIELD_MAX_BYTES = 256,
    COMMAND_MAX_BYTES = 4096
};

void metadata_init(metadata_reader *m, pool *p)
{
    *m = (metadata_reader){.key = KEY_OTHER, .maps.text.pool = p};
    for (int field = 0; field < METADATA_FIELDS; field++)
        m->fields[field].pool = p;
}

static int key_named(str name)
{
    static const char *const names[] = {"source", "startTime", "dataOrigin", "command",
                                        "pid",    "threadId",  "sourceMaps"};
    int key = 0;
    while (key < KEY_OTHER && !str_is(name, names[key]))
        key++;
    return key;
}

static void pass_on_map_token(metadata_reader *m, sink to, const json_tokenizer *t,
                              json_token token)
{
    m->maps.text.len = 0;
    json_write_token(&m->maps, t, token);
    to.calls->source_maps(to.target, buffer_str(&m->maps.text));
}

void metadata_add(metadata_reader *m, sink to, const json_tokenizer *t, json_token token,
                  buffer *scratch)
{
    const bool is_own_key = token == JSON_KEY && t->depth == m->depth;
    m->embeds_scripts |= is_own_key && metadata_key_embeds_scripts(json_token_text(t));
    if (is_own_key)
        m->key = key_named(json_token_text(t));
    else if (t->depth < m->depth)
        m->key = KEY_OTHER;
    else if (m->key == KEY_SOURCE_MAPS && to.calls->source_maps)
        pass_on_map_token(m, to, t, token);
    else if (m->key < METADATA_FIELDS && token == JSON_STRING && t->depth == m->depth &&
             t->text.len <= (m->key == METADATA_COMMAND ? COMMAND_MAX_BYTES : FIELD_MAX_BYTES))
        buffer_set(&m->fields[m->key], json_text(json_token_text(t), scratch));
}
