#include "collect/collector.h"

#include "names/credentials.h"

collector *collector_create(pool *p, trace *t)
{
    collector *c = POOL_NEW(p, collector);
    if (!c)
        return NULL;
    *c = (collector){.trace = t,
                     .pool = p,
                     .needs = t->needs,
                     .args.pool = p,
                     .scratch.pool = p,
                     .arg_text.pool = p,
                     .label_text.pool = p,
                     .route.pool = p,
                     .packed.pool = p};
    batch_init(&c->batch, p);
    c->batch.top_level_lane_of = t->spool.pending.top_level_lane_of;
    known_events_init(&c->known);
    const bool ready =
        dict_cache_init(&c->labels, p, &t->labels, &t->lock, 11) &&
        dict_cache_init(&c->arg_values, p, &t->arg_values, &t->lock, t->needs & NEED_ARG ? 8 : 1) &&
        dict_cache_init(&c->threads, p, &t->thread_ids, &t->lock, 8) &&
        dict_cache_init(&c->frames, p, &t->frames, &t->lock, t->needs & NEED_SAMPLES ? 12 : 6) &&
        dict_cache_init(&c->texts, p, &t->texts, &t->lock, 6) &&
        dict_cache_init(&c->profiles, p, &t->profile_ids, &t->lock, 4);
    return ready ? c : NULL;
}

void collector_begin(collector *c, block_result *result)
{
    c->result = result;
}

bool collector_end(collector *c)
{
    collect_end_text_block(c);
    for (size_t i = 0; i < c->result->threads.count; i++)
        id_map_set(&c->tally_places, c->pool, c->result->threads.items[i].thread, NO_ID);
    return batch_pack(&c->batch, &c->result->records);
}

NEVER_INLINE uint32_t collect_thread(collector *c, const event *e)
{
    const bool has_both = event_has(e, FIELD_PID) && event_has(e, FIELD_TID);
    const dict_key key = {has_both ? e->fields[FIELD_PID] : event_pid(e),
                          has_both ? e->fields[FIELD_TID] : event_tid(e), 0};
    const dict_cached *found = dict_cache_add(&c->threads, &key);
    return found ? found->id : NO_ID;
}

json_node collect_args(collector *c, const event *e)
{
    if (e->args_dropped)
        warning_add(&c->result->warnings, WARN_ARGS_TOO_LARGE, e->offset);
    return json_lookup_parse(&c->args, event_text(e, FIELD_ARGS));
}

str name_within_limit(collector *c, str name, uint64_t offset)
{
    if (name.len > NAME_MAX_BYTES)
        job_fail_at(c->trace->job, FAIL_LIMIT, offset, "a name is longer than the limit of 1 MiB");
    return str_first(name, NAME_MAX_BYTES);
}

/* Once the dict is full, a text that this thread has not cached stays out of it. That takes no
 * lock. */
static bool stays_out(collector *c, dict_cache *cache, const dict_key *key)
{
    if (cache->shared_bytes <= c->trace->job->resources->tuning.spool_bytes || key->a.len == 0 ||
        key->a.len > NAME_MAX_BYTES)
        return false;
    const dict_cached *set = dict_cache_set(cache, key);
    return !dict_cached_is(&set[0], key) && !dict_cached_is(&set[1], key);
}

/* The classes themselves would make every entry of the cache larger. */
static uint32_t note_of_classes(collector *c, event_class classes)
{
    uint32_t note = 0;
    while (note < c->noted_classes.count && c->noted_classes.items[note] != classes)
        note++;
    return note < c->noted_classes.count || VEC_PUSH(c->pool, c->noted_classes, classes) ? note
                                                                                         : NO_ID;
}

text_ref collect_uncached_label(collector *c, const dict_key *written, event_class *classes)
{
    const dict_key *key =
        &(dict_key){without_credentials(written->a, &c->label_text), written->b, 0};
    *classes = classes_of_label(&c->known, key->a, key->b);
    const bool travels = !(*classes & (IS_LISTED | IS_INCLUDE)) && stays_out(c, &c->labels, key);
    const dict_key stand_in = {{empty_padded, 0}, key->b, PLACEHOLDER_TAG | *classes};
    dict_cached *label = dict_cache_add(&c->labels, travels ? &stand_in : key);
    if (!label)
        return interned(NAMELESS);
    label->note = note_of_classes(c, *classes);
    return travels ? (text_ref){label->id, key->a} : interned(label->id);
}

text_ref collect_label(collector *c, str name, const event *e)
{
    const dict_key key = {name, event_text(e, FIELD_CAT), 0};
    const dict_cached *cached = dict_cache_set(&c->labels, &key);
    event_class classes;
    return dict_cached_is(cached, &key) ? interned(cached->id)
                                        : collect_uncached_label(c, &key, &classes);
}

text_ref collect_arg_value(collector *c, str text)
{
    const dict_key key = {text, {empty_padded, 0}, 0};
    return text.len > NAME_MAX_BYTES || stays_out(c, &c->arg_values, &key)
               ? (text_ref){NO_ID, text}
               : interned(cached_id(&c->arg_values, key));
}
