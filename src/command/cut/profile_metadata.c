#include "command/cut/profile_metadata.h"

#include <inttypes.h>

#include "format/read.h"
#include "trace/saved_maps.h"
#include "json/string.h"

typedef struct {
    const metadata_choice *choice;
    store *into;
    buffer text;
    bool has_members;
    const char *open_array; /* the key of the one being written, or NULL */
    bool has_items;
    int64_t next_turn_due;
} metadata_writer;

static void flush(metadata_writer *w)
{
    store_append(w->into, w->text.bytes, w->text.len);
    w->text.len = 0;
}

static void start_member(metadata_writer *w, const char *key)
{
    buffer_printf(&w->text, "%s%s\"%s\":", w->open_array ? "]" : "",
                  w->has_members ? "," : ",\"metadata\":{", key);
    w->has_members = true;
    w->open_array = NULL;
}

static void open_array(metadata_writer *w, const char *key)
{
    if (w->open_array && strcmp(w->open_array, key) == 0)
        return;
    start_member(w, key);
    buffer_add_char(&w->text, '[');
    w->open_array = key;
    w->has_items = false;
}

static void add_item(metadata_writer *w, str json)
{
    buffer_add_str(&w->text, w->has_items ? STR(",") : STR(""));
    buffer_add_str(&w->text, json);
    w->has_items = true;
    flush(w);
}

static void take_event(void *target, const event *e)
{
    metadata_writer *w = target;
    if (!w->choice->keeps_event || !w->choice->keeps_event(w->choice->state, e))
        return;
    open_array(w, "traceEvents");
    add_item(w, e->json);
}

/* Even an empty list says that the turns were recorded. */
static void take_turn(void *target, const event *e)
{
    metadata_writer *w = target;
    if (!w->choice->turns_within)
        return;
    open_array(w, "loopTurns");
    if (e->ts < w->next_turn_due || !range_contains(w->choice->turns_within, e->ts))
        return;
    w->next_turn_due = e->ts + w->choice->turn_step;
    add_item(w, str_of(format_micros(e->ts).text));
}

static void add_text_member(metadata_writer *w, const char *key, str text)
{
    start_member(w, key);
    json_add_string(&w->text, text);
}

static void add_source_maps(metadata_writer *w)
{
    const embedded_scripts *named = w->choice->named;
    saved_maps saved;
    if (!saved_maps_init(&saved, w->text.pool, w->choice->view->trace))
        return;
    for (size_t i = 0; i < saved.of_urls.count; i++) {
        const saved_map *map = &saved.of_urls.items[i];
        if (named && !embedded_scripts_name(named, map->url))
            continue;
        open_array(w, "sourceMaps");
        add_item(w, STR(""));
        const stored_text entry = text_part(saved.all, map->entry.start, map->entry.size);
        char bytes[16 * KIB];
        for (uint64_t at = 0; at < map->entry.size; at += sizeof bytes)
            store_append(w->into, bytes, text_read(&entry, at, bytes, sizeof bytes).len);
    }
}

bool profile_metadata_write(const metadata_choice *choice, store *into)
{
    static const sink_calls calls = {
        .event = take_event, .loop_turn = take_turn, .reads_json = true};
    const view *v = choice->view;
    const str *fields = v->trace->facts.metadata;
    const uint64_t dropped = v->job->warnings.count[WARN_EVENTS_DROPPED];
    metadata_writer w = {choice,
                         into,
                         {.pool = pool_create(v->job, "bytes in one event")},
                         .next_turn_due = INT64_MIN};
    if (!w.text.pool)
        return false;
    if (fields[METADATA_PID].len) {
        add_text_member(&w, "command", fields[METADATA_COMMAND]);
        add_text_member(&w, "pid", fields[METADATA_PID]);
        add_text_member(&w, "threadId", fields[METADATA_THREAD]);
    }
    if (fields[METADATA_RUN].len)
        add_text_member(&w, "runId", fields[METADATA_RUN]);
    if (dropped) {
        start_member(&w, "droppedEvents");
        buffer_printf(&w.text, "%" PRIu64, dropped);
    }
    if (v->trace->facts.has_metadata)
        read_again(v->job, v->source, (sink){&calls, &w});
    if (choice->keeps_maps)
        add_source_maps(&w);
    if (w.has_members && buffer_printf(&w.text, "%s}", w.open_array ? "]" : ""))
        flush(&w);
    pool_destroy(w.text.pool);
    return !job_failed(v->job) && !job_failed(pool_job(into->tail.pool));
}
