#include "trace/trace.h"

#include "names/credentials.h"

static void destroy_lock(void *lock)
{
    pthread_mutex_destroy(lock);
}

static uint32_t top_level_lane_of(uint32_t lane)
{
    const bool holds_slices = lane >= SHARED_LANES && kind_of_thread_lane(lane) == LANE_SLICES;
    return holds_slices ? lane - LANE_SLICES + LANE_TOP_LEVEL : 0;
}

trace *trace_create(job *j, need_set needs, string_list arg_paths, const char *maps_dir)
{
    pool *p = pool_create(j, "threads");
    trace *t = POOL_NEW(p, trace);
    pool *names = pool_create(j, "distinct names"),
         *records = pool_create(j, "threads with buffered records");
    if (!t || !names || !records)
        return NULL;
    *t = (trace){.job = j,
                 .path = j->path,
                 .pool = p,
                 .tree_pool = pool_create(j, "call-tree nodes"),
                 .needs = needs | (arg_paths.count ? NEED_ARG : 0),
                 .arg_paths = arg_paths,
                 .maps_dir = maps_dir,
                 .hash_seed = j->resources->hash_seed,
                 .extent = NO_EXTENT};
    t->cut.json.pool = t->packed_pair.pool = t->packed_on_track.pool = p;
    t->labels.pool = t->arg_values.pool = t->texts.pool = t->frames.pool = names;
    t->thread_ids.pool = t->profile_ids.pool = t->process_ids.pool = p;
    spool_init(&t->spool, records, j->resources->tuning.spool_bytes);
    t->spool.pending.top_level_lane_of = needs & NEED_TOP_LEVEL ? top_level_lane_of : NULL;
    store_init(&t->source_maps, records, j->resources->tuning.table_bytes);
    store_init(&t->scripts, records, j->resources->tuning.table_bytes);
    t->url_traits.pool = names;
    pthread_mutex_init(&t->lock, NULL);
    const bool ready = pool_defer(p, destroy_lock, &t->lock) && t->tree_pool &&
                       dict_add(&t->labels, (dict_key){0}) == NAMELESS;
    return ready ? t : NULL;
}

void trace_destroy(trace *t)
{
    if (!t)
        return;
    pool_destroy(t->early.pool);
    pool_destroy(t->tree_pool);
    pool_destroy(t->labels.pool);
    pool_destroy(t->spool.pool);
    pool_destroy(t->pool);
}

dict_key trace_frame_key(call_frame frame)
{
    static const char anonymous[PADDING] = ANONYMOUS_NAME;
    frame.name = frame.name.len ? frame.name : str_of(anonymous);
    return frame_to_key(frame);
}

bool trace_has_only_hit_counts(const trace *t)
{
    for (size_t id = 0; id < t->profiles.count; id++)
        if (t->profiles.items[id].untimed)
            return true;
    return false;
}

bool trace_keep_facts(trace *t, const document_facts *facts)
{
    t->facts = *facts;
    for (int field = 0; field < METADATA_FIELDS; field++)
        t->facts.metadata[field].ptr = pool_copy(t->pool, facts->metadata[field]);
    return !job_failed(t->job);
}

str trace_keep_text(trace *t, str text)
{
    buffer room = {.pool = t->pool};
    const uint32_t id =
        dict_add_str(&t->texts, str_first(without_credentials(text, &room), NAME_MAX_BYTES));
    pool_free(t->pool, room.bytes);
    return id == NO_ID ? STR("") : dict_str(&t->texts, id);
}

bool trace_note_frame_use(trace *t, uint32_t frame, frame_use use)
{
    if (frame == NO_ID || !VEC_COVER(t->tree_pool, t->frame_uses, frame))
        return false;
    t->frame_uses.items[frame] |= use;
    return true;
}

str trace_source(const trace *t)
{
    if (t->producer != PRODUCER_CLANG)
        return (str){0};
    if (t->compiled.len)
        return t->compiled;
    const str path = str_of(t->path);
    const char *slash = str_find_last(path, "/");
    const str name = slash ? str_between(slash + 1, str_end(path)) : path;
    const char *extension = str_find_last(name, ".json");
    return extension ? str_between(name.ptr, extension) : name;
}
