#include "collect/collector.h"

#include "format/event.h"

collector *collector_create(pool *p, trace *t)
{
    collector *c = POOL_NEW(p, collector);
    if (!c)
        return NULL;
    *c = (collector){.trace = t, .pool = p, .needs = t->needs, .args.pool = p, .scratch.pool = p};
    batch_init(&c->batch, p);
    c->batch.top_level_lane_of = t->spool.pending.top_level_lane_of;
    known_events_init(&c->classes);
    const bool ready =
        dict_cache_init(&c->labels, p, &t->labels, &t->lock, 11) &&
        dict_cache_init(&c->threads, p, &t->thread_ids, &t->lock, 8) &&
        dict_cache_init(&c->frames, p, &t->frames, &t->lock, t->needs & NEED_SAMPLES ? 12 : 6) &&
        dict_cache_init(&c->texts, p, &t->texts, &t->lock, 6) &&
        dict_cache_init(&c->profiles, p, &t->profile_ids, &t->lock, 4);
    return ready ? c : NULL;
}

void collector_begin(collector *c, block_result *h)
{
    c->block_result = h;
}

bool collector_end(collector *c)
{
    for (size_t i = 0; i < c->block_result->threads.count; i++)
        c->tally_places.items[c->block_result->threads.items[i].thread] = 0;
    return batch_pack(&c->batch, &c->block_result->records);
}

NEVER_INLINE uint32_t collect_thread(collector *c, const event *e)
{
    const bool has_both = event_has(e, FIELD_PID) && event_has(e, FIELD_TID);
    const dict_key key = {has_both ? e->fields[FIELD_PID] : event_pid(e),
                          has_both ? e->fields[FIELD_TID] : event_tid(e), 0};
    const dict_cached *found = dict_cache_add(&c->threads, &key);
    return found ? found->id : NO_ID;
}

ALWAYS_INLINE thread_tally *tally_of(collector *c, uint32_t thread)
{
    block_result *h = c->block_result;
    if (UNLIKELY(thread == NO_ID || !VEC_COVER(c->pool, c->tally_places, thread)))
        return NULL;
    uint32_t *place = &c->tally_places.items[thread];
    if (UNLIKELY(*place == 0)) {
        if (!VEC_PUSH(h->records.pool, h->threads, (thread_tally){.thread = thread}))
            return NULL;
        *place = (uint32_t)h->threads.count;
    }
    return &h->threads.items[*place - 1];
}

/* Threads take turns too unevenly for a guess that the next event is on the same one. */
ALWAYS_INLINE thread_tally *tally_of_event(collector *c, const event *e)
{
    const str pid = event_text(e, FIELD_PID), tid = event_text(e, FIELD_TID);
    if (UNLIKELY(((pid.len - 1) | (tid.len - 1)) >= 8))
        return tally_of(c, collect_thread(c, e));
    const uint64_t pid_word = padded_head(pid), tid_word = padded_head(tid);
    recent_thread *recent =
        &c->recent_threads[(pid_word + 3 * tid_word) * UINT64_C(0x9e3779b97f4a7c15) >>
                           (64 - RECENT_THREAD_BITS)];
    const uint32_t lengths = (uint32_t)(pid.len << 4 | tid.len);
    if (UNLIKELY((recent->pid ^ pid_word) | (recent->tid ^ tid_word) | (recent->lengths ^ lengths)))
        *recent = (recent_thread){pid_word, tid_word, lengths, collect_thread(c, e)};
    return tally_of(c, recent->thread);
}

json_node collect_args(collector *c, const event *e)
{
    if (e->args_dropped)
        warning_add(&c->block_result->warnings, WARN_ARGS_TOO_LARGE, e->offset);
    return json_lookup_parse(&c->args, event_text(e, FIELD_ARGS));
}

ALWAYS_INLINE void extend_bounds(collector *c, const event *e, int64_t dur, time_bounds *bounds)
{
    trace_extent *extent = &c->block_result->extent;
    /* Histograms carry times from long before the recording. */
    if (UNLIKELY(str_ends(event_text(e, FIELD_NAME), "::UMA")))
        return;
    if (UNLIKELY(e->ts == 0)) {
        bounds_include(&extent->at_zero, 0, dur);
        extent->zero_offset = min_size(extent->zero_offset, e->offset);
    } else {
        bounds_include(bounds, e->ts, e->ts + dur);
    }
}

static int64_t odd_duration(collector *c, const event *e)
{
    if (e->dur != UNKNOWN)
        warning_add(&c->block_result->warnings, WARN_NEGATIVE_DURATION, e->offset);
    else if (!event_has(e, FIELD_DUR))
        warning_add(&c->block_result->warnings, WARN_NO_DURATION, e->offset);
    return 0;
}

/* Sets the record's label, and returns the traits of its name. */
ALWAYS_INLINE uint32_t label_slice(collector *c, const event *e, record *r)
{
    const dict_key key = {event_text(e, FIELD_NAME), event_text(e, FIELD_CAT), 0};
    if (!(c->needs & NEED_NAMES) && e->phase == 'X' && classes_of_name(&c->classes, key.a) == 0)
        return repeating_category(key.b);
    dict_cached *label = dict_cache_add(&c->labels, &key);
    if (UNLIKELY(!label))
        return 0;
    if (UNLIKELY(label->note == NO_ID))
        label->note = classes_of_label(&c->classes, key.a, key.b);
    r->label = label->id;
    return label->note;
}

static void count_repeat(thread_tally *tally, uint32_t classes)
{
    tally->clang_totals += (classes & IS_CLANG_TOTAL) != 0;
    tally->torch_spans += (classes & IS_TORCH_SPAN) != 0;
    tally->critical_path_steps += (classes & IS_CRITICAL_PATH) != 0;
}

ALWAYS_INLINE void take_slice(collector *c, const event *e, thread_tally *tally, bool whole)
{
    record r = {.time = e->ts, .order = half_order(e->offset, e->phase == 'E')};
    if (whole)
        r.dur = LIKELY(e->dur >= 0) ? e->dur : odd_duration(c, e);
    extend_bounds(c, e, r.dur, &c->block_result->extent.usual);
    const uint32_t thread = tally->thread, classes = label_slice(c, e, &r);
    tally->has_slices |= r.dur > 0 || !whole;
    tally->slice_classes |= classes;
    tally->tasks += (classes & IS_TASK) != 0;
    if (UNLIKELY(classes & (IS_CLANG_TOTAL | IS_TORCH_SPAN | IS_CRITICAL_PATH)))
        count_repeat(tally, classes);
    if (UNLIKELY(role_of(classes)) && e->phase != 'E')
        collect_page_event(c, e, thread, role_of(classes));
    if (!(c->needs & (whole ? NEED_SLICES : NEED_SLICES | NEED_HALVES)))
        return;

    r.cpu = event_time(e, whole ? FIELD_TDUR : FIELD_TTS);
    if (whole && r.cpu < 0)
        r.cpu = UNKNOWN;
    if (UNLIKELY(c->needs & NEED_ARG))
        r.value = collect_arg(c, e);
    slice_detail detail;
    /* An E may have no name to say what its args are. */
    const uint32_t likely_classes =
        e->phase == 'E' && !event_text(e, FIELD_NAME).len ? IS_STYLE | IS_GC_PAUSE : classes;
    if (likely_classes && slice_detail_is_needed(c->needs, likely_classes)) {
        detail = collect_slice_detail(c, e, likely_classes);
        r.blob = (const char *)&detail;
        r.blob_len = memcmp(&detail, &NO_DETAIL, sizeof detail) ? sizeof detail : 0;
    }
    batch_add(&c->batch, lane_of(thread, whole ? LANE_SLICES : LANE_HALVES), &r);
}

ALWAYS_INLINE void take_instant(collector *c, const event *e, thread_tally *tally)
{
    trace_extent *extent = &c->block_result->extent;
    const uint32_t thread = tally->thread, repeats = repeating_category(event_text(e, FIELD_CAT));
    if (UNLIKELY(repeats))
        count_repeat(tally, repeats);
    if (e->phase != 'R')
        extend_bounds(c, e, 0, e->phase == 'i' ? &extent->generic : &extent->usual);
    const event_role role = role_of(classes_of_name(&c->classes, event_text(e, FIELD_NAME)));
    if (role)
        collect_page_event(c, e, thread, role);
    if (c->needs & NEED_TIMINGS)
        collect_mark(c, e, thread, role);
}

static void take_size(collector *c, const event *e)
{
    const int64_t dur = e->phase == 'X' ? e->dur : 0;
    const record r = {.order = e->offset,
                      .cpu = e->phase == 'M' ? UNKNOWN : e->ts,
                      .value = (int64_t)e->bytes,
                      .label = collect_label(c, event_text(e, FIELD_NAME), e),
                      .thread = collect_thread(c, e),
                      .blob = (const char *)&dur,
                      .blob_len = dur > 0 ? sizeof dur : 0};
    batch_add(&c->batch, LANE_SIZES, &r);
}

static void take_event(void *target, const event *e)
{
    collector *c = target;
    if (UNLIKELY(c->needs & NEED_SIZES))
        take_size(c, e);
    if (UNLIKELY(e->phase == 'M')) {
        collect_name(c, e);
        return;
    }
    thread_tally *tally = tally_of_event(c, e);
    if (UNLIKELY(!tally))
        return;
    tally->events++;
    if (e->phase == 'X') {
        take_slice(c, e, tally, true);
        return;
    }
    switch (e->phase) {
    case 'B':
    case 'E':
        take_slice(c, e, tally, false);
        break;
    case 'I':
    case 'i':
    case 'R':
        take_instant(c, e, tally);
        break;
    case 'b':
    case 'e':
    case 'S':
    case 'F':
        extend_bounds(c, e, 0, &c->block_result->extent.generic);
        collect_async_half(c, e, tally->thread);
        break;
    case 'n':
        if (str_is(event_text(e, FIELD_NAME), "SoftNavigationStart"))
            collect_page_event(c, e, tally->thread, ROLE_SOFT_NAVIGATION);
        break;
    case 'C':
        bounds_include(&c->block_result->extent.counters, e->ts, e->ts);
        break;
    case 'P':
        collect_profile_event(c, e, tally->thread);
        break;
    case 's':
    case 't':
    case 'f':
        break;
    default:
        /* Async steps, objects, memory dumps, clock marks and contexts hold no time. */
        if (!e->phase || !strchr("TpNODVvc()=", e->phase))
            warning_add(&c->block_result->warnings, WARN_UNKNOWN_PHASE, e->offset);
    }
}

/* Only the sequential parser reaches metadata, so this is no guess. */
static void take_source_maps(void *target, str piece)
{
    const collector *c = target;
    if (c->needs & (NEED_SAMPLES | NEED_CALLS | NEED_CULPRITS))
        store_append(&c->trace->source_maps, piece.ptr, piece.len);
}

/* Likewise no guess. */
static void take_cut_facts(void *target, str json)
{
    buffer_set(&((collector *)target)->trace->cut.json, json);
}

static void take_summary_part(void *target, str key, str json)
{
    collector *c = target;
    if (buffer_set(&c->scratch, key) && buffer_add_str(&c->scratch, json))
        batch_add(&c->batch, LANE_SUMMARY,
                  &(record){.order = c->summary_parts++,
                            .value = (int64_t)key.len,
                            .blob = c->scratch.bytes,
                            .blob_len = (uint32_t)c->scratch.len});
}

sink collector_sink(collector *c)
{
    static const sink_calls calls = {
        .event = take_event,
        .node = collect_document_node,
        .numbers = collect_document_numbers,
        .stack_sample = collect_stack_sample,
        .stack_node = collect_stack_node,
        .location = collect_location,
        .source_maps = take_source_maps,
        .cut_facts = take_cut_facts,
        .summary_part = take_summary_part,
    };
    return (sink){&calls, c};
}
