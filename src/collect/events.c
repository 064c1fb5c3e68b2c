/* Sends each event to the handler of its phase, and handles slices. Every event passes through
 * here. */
#include "collect/collector.h"
#include "collect/pairing.h"
#include "collect/tracks.h"
#include "collect/wait_events.h"
#include "format/event.h"
#include "trace/file_lanes.h"
#include "trace/half_lanes.h"
#include "json/walk.h"

NEVER_INLINE static thread_tally *add_tally(collector *c, uint32_t thread)
{
    block_result *result = c->result;
    if (thread == NO_ID)
        return NULL;
    const thread_tally empty = {thread, .last_moment = UNKNOWN, .last_whole_task = UNKNOWN,
                                .is_outlined = outlines_claim(&c->trace->outlines, thread),
                                .outer_start = INT64_MAX};
    return VEC_PUSH(result->records.pool, result->threads, empty) &&
                   id_map_set(&c->tally_places, c->pool, thread,
                              (uint32_t)result->threads.count - 1) != NO_ID
               ? &VEC_LAST(result->threads)
               : NULL;
}

ALWAYS_INLINE thread_tally *tally_of(collector *c, uint32_t thread)
{
    const uint32_t place = id_map_get(&c->tally_places, thread);
    return LIKELY(place != NO_ID) ? &c->result->threads.items[place] : add_tally(c, thread);
}

/* Threads take turns too often for remembering only the last to help, so short ids go through a
 * small table of their own. */
ALWAYS_INLINE thread_tally *tally_of_event(collector *c, const event *e)
{
    const str pid = event_text(e, FIELD_PID), tid = event_text(e, FIELD_TID);
    const bool both_fit_a_word =
        ((pid.len - 1) | (tid.len - 1)) < 8; /* an empty one wraps around */
    if (UNLIKELY(!both_fit_a_word))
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

ALWAYS_INLINE void extend_bounds(collector *c, const event *e, int64_t dur, time_bounds *bounds)
{
    extent_include(&c->result->extent, bounds, event_text(e, FIELD_NAME), e->ts, dur, e->offset);
}

static int64_t odd_duration(collector *c, const event *e)
{
    if (e->dur != UNKNOWN)
        warning_add(&c->result->warnings, WARN_NEGATIVE_DURATION, e->offset);
    else if (!event_has(e, FIELD_DUR))
        warning_add(&c->result->warnings, WARN_NO_DURATION, e->offset);
    return 0;
}

/* Sets the slice's label, and returns its classes. */
ALWAYS_INLINE event_class label_slice(collector *c, const event *e, slice_record *s,
                                      bool is_outlined)
{
    const dict_key key = {event_text(e, FIELD_NAME), event_text(e, FIELD_CAT), 0};
    if ((is_outlined || !(c->needs & NEED_NAMES)) && e->phase == 'X' &&
        classes_of_name(&c->known, key.a) == 0)
        return repeating_category(key.b);
    if (e->phase == 'E' && (key.a.len | key.b.len) == 0)
        return 0;
    const dict_cached *set = dict_cache_set(&c->labels, &key);
    const dict_cached *cached = LIKELY(dict_cached_is(set, &key)) ? set
                                : dict_cached_is(set + 1, &key)   ? set + 1
                                                                  : NULL;
    if (LIKELY(cached && cached->note != NO_ID)) {
        s->label.id = cached->id;
        return c->noted_classes.items[cached->note];
    }
    event_class classes;
    s->label = collect_uncached_label(c, &key, &classes);
    return classes;
}

static bool has_average(const event *e)
{
    json_walk args = json_walk_over(event_text(e, FIELD_ARGS));
    return json_walk_into(&args, "avg ms");
}

static void count_repeat(thread_tally *tally, const event *e, event_class classes)
{
    tally->llvm_totals += (classes & IS_CLANG_TOTAL) && has_average(e);
    tally->clang_totals += (classes & IS_CLANG_TOTAL) != 0;
    tally->torch_spans += (classes & IS_TORCH_SPAN) != 0;
    tally->critical_path_steps += (classes & IS_CRITICAL_PATH) != 0;
}

/* For a slice or an instant that says something besides how long it took. */
static void take_meaning(collector *c, const event *e, uint32_t thread, event_class classes)
{
    if (role_of(classes))
        collect_page_event(c, e, thread, role_of(classes));
    if ((classes & IS_WAIT_EVENT) && (c->needs & NEED_WAIT_EVENTS))
        collect_wait_event(c, e, thread);
}

ALWAYS_INLINE bool is_inner_slice(thread_tally *tally, const slice_record *s)
{
    if (s->start >= tally->outer_start && s->start + s->dur <= tally->outer_end)
        return true;
    tally->outer_start = s->start;
    tally->outer_end = s->start + s->dur;
    return false;
}

/* The one collector of a binary trace makes no guesses, and commits for itself. */
ALWAYS_INLINE bool pairs_early(const collector *c, const event *e)
{
    return e->has_binary_times && c->trace->early.is_tried;
}

ALWAYS_INLINE void take_slice(collector *c, const event *e, thread_tally *tally, bool whole)
{
    slice_record s = {.start = e->ts,
                      .offset = e->offset,
                      .is_end = e->phase == 'E',
                      .label.id = NAMELESS,
                      .arg = NO_TEXT};
    if (whole)
        s.dur = LIKELY(e->dur >= 0) ? e->dur : odd_duration(c, e);
    extend_bounds(c, e, s.dur, &c->result->extent.usual);
    const uint32_t thread = tally->thread;
    const event_class classes = label_slice(c, e, &s, tally->is_outlined);
    if (UNLIKELY(classes & IS_CALL) && !tally->has_script)
        collect_script(c, e, thread);
    tally->has_slices |= s.dur > 0 || !whole;
    tally->slice_classes |= classes;
    tally->tasks += (classes & IS_TASK) != 0;
    tally->last_moment = max64(tally->last_moment, s.start + s.dur);
    tally->last_whole_task =
        max64(tally->last_whole_task, whole && (classes & IS_TASK) ? s.start : UNKNOWN);
    if (UNLIKELY(classes & (IS_CLANG_TOTAL | IS_TORCH_SPAN | IS_CRITICAL_PATH)))
        count_repeat(tally, e, classes);
    if (UNLIKELY(classes & (HAS_ROLE | IS_WAIT_EVENT)) && e->phase != 'E')
        take_meaning(c, e, thread, classes);
    if (!(c->needs & (whole ? NEED_SLICES : NEED_SLICES | NEED_HALVES)) &&
        (whole || !needs_extras(c, e)))
        return;

    slice_detail detail;
    /* An E may have no name to say what its args are. */
    const event_class likely_classes =
        e->phase == 'E' && !event_text(e, FIELD_NAME).len && has_args(e) ? IS_STYLE | IS_GC_PAUSE
                                                                         : classes;
    if (likely_classes && slice_detail_is_needed(c->needs, likely_classes)) {
        detail = collect_slice_detail(c, e, likely_classes);
        s.detail = memcmp(&detail, &NO_DETAIL, sizeof detail) ? &detail : NULL;
    }
    if (whole && tally->is_outlined && is_inner_slice(tally, &s))
        return;
    s.cpu = event_time(e, whole ? FIELD_TDUR : FIELD_TTS);
    if (whole && s.cpu < 0)
        s.cpu = UNKNOWN;
    if (UNLIKELY(c->needs & NEED_ARG))
        s.arg = collect_arg(c, e);
    if (whole) {
        collect(c, lane_of(thread, LANE_SLICES), slice_pack(&s, &c->packed));
        return;
    }
    const record half = slice_half_pack(
        &(slice_half){s, e->is_binary_half ? e->rounding : 0, extras_of_half(c, e, s.is_end)},
        &c->packed);
    if (pairs_early(c, e))
        pair_early(c->trace, thread, &half, classes & IS_TASK);
    else
        collect(c, lane_of(thread, LANE_HALVES), half);
}

ALWAYS_INLINE void take_instant(collector *c, const event *e, thread_tally *tally)
{
    trace_extent *extent = &c->result->extent;
    const uint32_t thread = tally->thread;
    const event_class repeats = repeating_category(event_text(e, FIELD_CAT));
    if (UNLIKELY(repeats))
        count_repeat(tally, e, repeats);
    if (e->phase != 'R')
        extend_bounds(c, e, 0, e->phase == 'i' ? &extent->generic : &extent->usual);
    const event_class classes = classes_of_name(&c->known, event_text(e, FIELD_NAME));
    if (classes & (HAS_ROLE | IS_WAIT_EVENT))
        take_meaning(c, e, thread, classes);
    if (c->needs & NEED_TIMINGS)
        collect_mark(c, e, thread, role_of(classes));
}

static void take_size(collector *c, const event *e)
{
    const event_size size = {e->phase == 'M' ? UNKNOWN : e->ts,
                             e->phase == 'X' ? max64(e->dur, 0) : 0,
                             (int64_t)e->bytes,
                             e->offset,
                             collect_thread(c, e),
                             collect_label(c, event_text(e, FIELD_NAME), e)};
    collect(c, LANE_SIZES, event_size_pack(&size));
}

static void take_event(void *target, const event *e)
{
    collector *c = target;
    if (UNLIKELY(c->needs & NEED_SIZES) && !e->is_derived && !e->is_binary_half)
        take_size(c, e);
    if (UNLIKELY(c->needs & NEED_TEXT_BLOCKS))
        collect_into_text_block(c, e);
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
        tally->events -= e->is_binary_half && e->phase == 'E';
        take_slice(c, e, tally, false);
        if (UNLIKELY(event_has(e, FIELD_ID))) {
            /* Halves with ids may turn out to be spans. */
            if (pairs_early(c, e))
                c->trace->early.has_failed = true;
            collect_half_with_id(c, e, tally->thread);
        }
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
        if (UNLIKELY(is_state(e))) {
            collect_state(c, e, tally->thread);
            break;
        }
        /* What a half on a track counts for is known once it is paired. */
        if (e->is_binary_half)
            tally->events -= e->phase == 'e';
        else
            extend_bounds(c, e, 0, &c->result->extent.generic);
        collect_async_half(c, e, tally->thread);
        break;
    case 'n':
        if (str_is(event_text(e, FIELD_NAME), "SoftNavigationStart"))
            collect_page_event(c, e, tally->thread, EVENT_SOFT_NAVIGATION);
        else
            collect_async_instant(c, e, tally->thread);
        break;
    case 'C':
        bounds_include(&c->result->extent.counters, e->ts, e->ts);
        if (c->needs & NEED_COUNTERS)
            collect_counter(c, e, tally->thread);
        break;
    case 'P':
        collect_profile_event(c, e, tally->thread);
        break;
    case 's':
    case 't':
    case 'f':
        tally->events -= e->is_derived;
        if (c->needs & NEED_FLOWS)
            collect_flow(c, e, tally->thread);
        break;
    default:
        /* Async steps, objects, memory dumps, clock marks and contexts hold no time. */
        if (!e->phase || !strchr("TpNODVvc()=", e->phase))
            warning_add(&c->result->warnings, WARN_UNKNOWN_PHASE, e->offset);
    }
}

/* Only the sequential parser reads the members beside the events. It never guesses, so these three
 * may change the trace. */
static void take_source_maps(void *target, str piece)
{
    const collector *c = target;
    if (c->needs & NEEDS_OF_SOURCE_MAPS)
        store_append(&c->trace->source_maps, piece.ptr, piece.len);
}

static void take_cut_facts(void *target, str json)
{
    buffer_set(&((collector *)target)->trace->cut.json, json);
}

/* The handlers look only inside marks and some known events. */
static bool reads_args(void *target, str name, str categories)
{
    const collector *c = target;
    const event_class classes = classes_of_name(&c->known, name);
    const event_role role = role_of(classes);
    if (c->needs & NEED_ARG)
        return true;
    if (role == EVENT_SCRIPT)
        return c->needs & NEED_SCRIPTS;
    if (needs_of_role(role))
        return c->needs & needs_of_role(role);
    return role ||
           (classes & (IS_WAIT_EVENT | IS_CALL | COMPILES_MODULE | IS_HANDLER | IS_LAYOUT |
                       IS_STYLE | IS_GC_PAUSE | IS_CLANG_TOTAL)) ||
           is_mark_category(categories);
}

static void take_overhead(void *target, str name, uint64_t offset, uint64_t bytes)
{
    event unowned = {.phase = 'M', .offset = offset, .bytes = bytes};
    unowned.present = 1u << FIELD_NAME;
    unowned.fields[FIELD_NAME] = name;
    if (((collector *)target)->needs & NEED_SIZES)
        take_size(target, &unowned);
}

static void commit_block(void *target)
{
    collector *c = target;
    if (collector_end(c))
        block_result_commit(c->result, c->trace);
}

static void take_summary_part(void *target, str key, str json)
{
    collector *c = target;
    collect(c, LANE_SUMMARY,
            summary_part_pack(&(summary_part){c->summary_parts++, key, json}, &c->packed));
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
        .overhead = take_overhead,
        .track = collect_track,
        .loop_turn = collect_loop_turn,
        .end_of_block = commit_block,
        .reads_args = reads_args,
    };
    return (sink){&calls, c, .skips_flows = !(c->needs & NEED_FLOWS)};
}
