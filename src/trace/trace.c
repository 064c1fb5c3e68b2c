#include "trace/trace.h"

#include "trace/source_maps.h"

#define DAY (86400 * SECOND)

static void destroy_lock(void *lock)
{
    pthread_mutex_destroy(lock);
}

static uint32_t top_level_lane_of(uint32_t lane)
{
    const bool holds_slices =
        lane >= SHARED_LANES && (lane - SHARED_LANES) % THREAD_LANES == LANE_SLICES;
    return holds_slices ? lane - LANE_SLICES + LANE_TOP_LEVEL : 0;
}

trace *trace_create(job *j, unsigned needs, const char *arg_path, const char *maps_dir)
{
    pool *p = pool_create(j, "threads");
    trace *t = POOL_NEW(p, trace);
    pool *names = pool_create(j, "distinct names"),
         *records = pool_create(j, "threads with buffered records");
    if (!t || !names || !records)
        return NULL;
    *t = (trace){.job = j,
                 .pool = p,
                 .tree_pool = pool_create(j, "call-tree nodes"),
                 .needs = needs,
                 .arg_path = arg_path,
                 .maps_dir = maps_dir,
                 .extent = NO_EXTENT};
    t->cut.json.pool = p;
    t->labels.pool = t->texts.pool = t->frames.pool = names;
    t->thread_ids.pool = t->profile_ids.pool = t->process_ids.pool = p;
    spool_init(&t->spool, records, j->resources->tuning.spool_bytes);
    t->spool.pending.top_level_lane_of = needs & NEED_TOP_LEVEL ? top_level_lane_of : NULL;
    store_init(&t->source_maps, records, j->resources->tuning.table_bytes);
    pthread_mutex_init(&t->lock, NULL);
    const bool ready = pool_defer(p, destroy_lock, &t->lock) && t->tree_pool &&
                       dict_add(&t->labels, (dict_key){0}) == NAMELESS;
    return ready ? t : NULL;
}

void trace_destroy(trace *t)
{
    if (!t)
        return;
    pool_destroy(t->tree_pool);
    pool_destroy(t->labels.pool);
    pool_destroy(t->spool.pool);
    pool_destroy(t->pool);
}

dict_key frame_key(const call_frame *frame)
{
    static const char anonymous[PADDING] = ANONYMOUS_NAME;
    return (dict_key){frame->name.len ? frame->name : str_of(anonymous), frame->url,
                      (uint64_t)frame->line << 32 | frame->column};
}

call_frame trace_frame(const trace *t, uint32_t frame)
{
    const dict_key key = dict_get(&t->frames, frame);
    return (call_frame){key.a, key.b, (uint32_t)(key.tag >> 32), (uint32_t)key.tag};
}

static bool describe_labels(trace *t)
{
    known_events index;
    known_events_init(&index);
    t->label_classes = POOL_ARRAY(t->labels.pool, uint32_t, dict_count(&t->labels));
    for (uint32_t label = 0; t->label_classes && label < dict_count(&t->labels); label++)
        t->label_classes[label] = IS_ANY | classes_of_label(&index, trace_label_name(t, label),
                                                            trace_label_category(t, label));
    return t->label_classes != NULL;
}

static void include_samples(const trace *t, time_bounds *bounds)
{
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const profile *p = trace_profile_of(t, t->thread_order.items[i]);
        if (!p || p->times.count == 0)
            continue;
        const int64_t base = p->absolute_times ? 0 : p->start;
        bounds_include(bounds, time_clamp(base + p->all_times.least),
                       time_clamp(base + p->all_times.most));
    }
}

/* DevTools' bounds suit Chrome. Other producers start at zero, write `i`, or have only spans or
 * samples. */
static void widen_for_generic_trace(trace *t, time_bounds *bounds)
{
    const trace_extent *extent = &t->extent;
    bounds_include(bounds, extent->generic.least, extent->generic.most);
    include_samples(t, bounds);
    if (extent->zero_offset == NO_OFFSET)
        return;
    if (bounds->least <= bounds->most && bounds->least - extent->at_zero.most > DAY)
        warning_add(&t->job->warnings, WARN_ZERO_TIME, extent->zero_offset);
    else
        bounds_include(bounds, extent->at_zero.least, extent->at_zero.most);
}

static void find_bounds(trace *t, int64_t started_at)
{
    time_bounds bounds = t->extent.usual;
    if (!trace_has_tracing_start(t) || bounds.least > bounds.most)
        widen_for_generic_trace(t, &bounds);
    if (bounds.least > bounds.most)
        bounds = t->extent.counters;
    if (bounds.least > bounds.most)
        bounds = (time_bounds){0, 0};
    t->zero = started_at != UNKNOWN ? started_at : bounds.least;
    t->end = bounds.most;
    if (t->facts.format == FORMAT_CPUPROFILE) {
        t->zero = t->facts.start_time != UNKNOWN ? t->facts.start_time : t->zero;
        t->end = t->facts.end_time > t->zero ? t->facts.end_time : t->end;
    }
    if (t->cut.json.len) {
        t->zero = t->cut.zero;
        t->end = min64(t->end, t->cut.end);
    }
    t->end = max64(t->end, t->zero);
}

bool trace_has_only_hit_counts(const trace *t)
{
    for (size_t id = 0; id < t->profiles.count; id++)
        if (t->profiles.items[id].untimed)
            return true;
    return false;
}

static bool find_compiled_source(trace *t)
{
    spool_cursor modules = {.pool = pool_create(t->job, "merge buffers")};
    const record *first = trace_is_clangs(t) && spool_cursor_open(&modules, &t->spool, LANE_MODULES)
                              ? spool_cursor_next(&modules)
                              : NULL;
    const str source = first ? record_blob(first) : STR("");
    t->compiled = (str){pool_copy(t->pool, source), source.len};
    pool_destroy(modules.pool);
    return !job_failed(t->job);
}

bool trace_keep_facts(trace *t, const document_facts *facts)
{
    t->facts = *facts;
    for (int field = 0; field < METADATA_FIELDS; field++)
        t->facts.metadata[field].ptr = pool_copy(t->pool, facts->metadata[field]);
    return !job_failed(t->job);
}

bool trace_finish(trace *t)
{
    int64_t started_at = UNKNOWN;
    t->job->position = NO_OFFSET;
    if (!describe_labels(t) || !trace_read_cut_facts(t) || !trace_build_profiles(t) ||
        !trace_name_threads(t) || !trace_find_page(t, &started_at))
        return false;
    find_bounds(t, started_at);
    return find_compiled_source(t) && trace_find_sample_gaps(t) && trace_pair_slices(t) &&
           trace_pair_includes(t) && trace_pair_spans(t) && trace_resolve_time_stamps(t) &&
           trace_merge_interactions(t) && trace_join_requests(t) && spool_flush(&t->spool) &&
           source_maps_apply(t) && !job_failed(t->job);
}
