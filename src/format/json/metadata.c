#include "format/json/metadata.h"

#include "json/number.h"
#include "json/string.h"

enum {
    KEY_SOURCE_MAPS = METADATA_FIELDS,
    KEY_EVENTS,
    KEY_TURNS,
    KEY_DROPPED,
    KEY_OVERFLOWED,
    KEY_INCLUDES_FREED,
    KEY_OTHER,
    FIELD_MAX_BYTES = 256,
    COMMAND_MAX_BYTES = 4096
};

void metadata_init(metadata_reader *m, pool *p)
{
    *m = (metadata_reader){.key = KEY_OTHER, .maps.text.pool = p};
    for (int field = 0; field < METADATA_FIELDS; field++)
        m->fields[field].pool = p;
    embedded_events_init(&m->embedded, p);
}

static int key_named(str name)
{
    static const char *const names[KEY_OTHER] = {[METADATA_SOURCE] = "source",
                                                 [METADATA_START_TIME] = "startTime",
                                                 [METADATA_ORIGIN] = "dataOrigin",
                                                 [METADATA_COMMAND] = "command",
                                                 [METADATA_PID] = "pid",
                                                 [METADATA_THREAD] = "threadId",
                                                 [METADATA_RUN] = "runId",
                                                 [KEY_SOURCE_MAPS] = "sourceMaps",
                                                 [KEY_EVENTS] = "traceEvents",
                                                 [KEY_TURNS] = "loopTurns",
                                                 [KEY_DROPPED] = "droppedEvents",
                                                 [KEY_OVERFLOWED] = "bufferOverflowed",
                                                 [KEY_INCLUDES_FREED] = "includesFreed"};
    int key = 0;
    while (key < KEY_OTHER && !(names[key] && str_is(name, names[key])))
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

static void take_scalar(metadata_reader *m, const json_tokenizer *t, json_token token)
{
    const bool is_true = token == JSON_LITERAL && str_is(json_token_text(t), "true");
    if (m->key == KEY_DROPPED && token == JSON_NUMBER)
        m->dropped_events = (uint64_t)max64(0, json_integer(json_token_text(t)));
    else if (m->key == KEY_OVERFLOWED && is_true)
        m->dropped_events = max_size(m->dropped_events, 1);
    else if (m->key == KEY_INCLUDES_FREED)
        m->lacks_freed = !is_true;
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
    else if (m->key == KEY_EVENTS)
        embedded_events_add_event(&m->embedded, t, token, m->depth);
    else if (m->key == KEY_TURNS)
        embedded_events_add_turn(&m->embedded, to, t, token, m->depth);
    else if (m->key > KEY_TURNS && t->depth == m->depth)
        take_scalar(m, t, token);
    else if (m->key < METADATA_FIELDS && token == JSON_STRING && t->depth == m->depth &&
             t->text.len <= (m->key == METADATA_COMMAND ? COMMAND_MAX_BYTES : FIELD_MAX_BYTES))
        buffer_set(&m->fields[m->key], json_text(json_token_text(t), scratch));
}
