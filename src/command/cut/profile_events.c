#include "command/cut/profile_events.h"

#include <inttypes.h>

#include "export/cpuprofile.h"
#include "json/number.h"
#include "json/walk.h"

enum { TRACE_IDS_AT_ONCE = 1024 };

void profile_events_init(profile_events *p, pool *memory, const view *v)
{
    *p = (profile_events){.pool = memory, .view = v, .text.pool = memory};
    spool_init(&p->trace_ids, memory, v->job->resources->tuning.table_bytes);
}

/* Reading */

/* The value of a member, or nothing. A string loses its quotes. */
static str member(str object, const char *key)
{
    for (json_walk w = json_walk_over(object); json_walk_member(&w);) {
        const str value = json_walk_value(&w);
        if (str_is(w.key, key))
            return value;
    }
    return (str){empty_padded, 0};
}

static void read_scripts(profile_events *p, const call_tree *tree, str nodes)
{
    for (json_walk w = json_walk_over(nodes); json_walk_item(&w);) {
        const str node = json_walk_value_if(&w, '{');
        const uint32_t found = call_tree_find(tree, json_integer(member(node, "id")));
        const int64_t script = json_integer(member(member(node, "callFrame"), "scriptId"));
        if (found != NO_ID && script >= 0 && script < INT32_MAX)
            id_map_set(&p->script_of_stack, p->pool, found, (uint32_t)script);
    }
}

/* These tie an event to the stack that was running when it began. */
static void read_trace_ids(profile_events *p, uint32_t thread, const call_tree *tree, str ids)
{
    for (json_walk w = json_walk_over(ids); json_walk_member(&w);) {
        const uint32_t found = call_tree_find(tree, json_integer(json_walk_value(&w)));
        if (found != NO_ID)
            spool_add(&p->trace_ids, thread,
                      &(record){.order = p->trace_id_count++,
                                .label = found,
                                .blob = w.key.ptr,
                                .blob_len = (uint32_t)w.key.len});
    }
}

void profile_events_read(profile_events *p, uint32_t thread, const event *e)
{
    const profile *own = trace_profile_of(p->view->trace, thread);
    if (!own || !own->tree || !VEC_COVER(p->pool, p->last_chunk, thread))
        return;
    const int64_t since = min64(p->last_chunk.items[thread], e->ts);
    p->last_chunk.items[thread] = e->ts;
    const str parts = member(member(event_text(e, FIELD_ARGS), "data"), "cpuProfile");
    read_scripts(p, own->tree, member(parts, "nodes"));
    if (range_overlaps(p->view->range, since, e->ts + 1))
        read_trace_ids(p, thread, own->tree, member(parts, "trace_ids"));
}

/* Writing */

typedef struct {
    profile_events *events;
    trace_writer *to;
    const profile_builder *profile_builder;
    uint32_t thread;
    size_t number;
    buffer data;
} chunk_writer;

/* Writes an event with what `data` holds, and empties that. */
static void put_event(chunk_writer *w, const char *name, int64_t ts)
{
    const trace *t = w->events->view->trace;
    buffer *text = &w->events->text;
    text->len = 0;
    add_event_head(text, t, w->thread, str_of(name), STR("disabled-by-default-v8.cpu_profiler"),
                   'P', ts);
    buffer_printf(text, ",\"id\":\"0x%zx\",\"args\":{\"data\":{", w->number);
    buffer_add_str(text, buffer_str(&w->data));
    if (buffer_add_str(text, STR("}}}")))
        trace_writer_event(w->to, buffer_str(text));
    w->data.len = 0;
}

static void put_trace_ids(chunk_writer *w)
{
    const profile_builder *x = w->profile_builder;
    spool_cursor ids = {.pool = x->pool};
    spool_cursor_open(&ids, &w->events->trace_ids, w->thread);
    const record *id = spool_cursor_next(&ids);
    while (id) {
        size_t count = 0;
        for (; id && count < TRACE_IDS_AT_ONCE; id = spool_cursor_next(&ids))
            if (id_map_get(&x->node_of_stack, id->label) != NO_ID)
                buffer_printf(&w->data, "%s\"%.*s\":%" PRIu32,
                              count++ ? "," : "\"cpuProfile\":{\"trace_ids\":{",
                              STR_ARG(record_blob(id)),
                              node_id(id_map_get(&x->node_of_stack, id->label)));
        if (count && buffer_add_str(&w->data, STR("}}")))
            put_event(w, "ProfileChunk", x->start);
    }
}

static void put_profile(chunk_writer *w)
{
    const profile_builder *x = w->profile_builder;
    buffer_printf(&w->data, "\"startTime\":%s", format_micros(x->start).text);
    put_event(w, "Profile", x->start);
    for (size_t done = 0, ticks = 0; done < x->paths.nodes.count;) {
        done += add_chunk_of_nodes(&w->data, x, done, &ticks);
        put_event(w, "ProfileChunk", x->start);
    }
    if (x->step == 0)
        put_trace_ids(w);
    int64_t clock = x->start;
    for (uint64_t done = 0; done < x->count && !job_failed(pool_job(x->pool));) {
        done += add_chunk_of_samples(&w->data, x, done, &clock);
        put_event(w, "ProfileChunk", max64(clock, x->start));
    }
}

void profile_events_write(profile_events *p, trace_writer *to, const profile_builder *x,
                          uint32_t thread, size_t number)
{
    if (x->count)
        put_profile(&(chunk_writer){p, to, x, thread, number, {.pool = x->pool}});
}
