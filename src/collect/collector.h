/* The phase handlers: a sink that turns events into records. Each parsing thread has its own.
 *
 * A thread may have guessed wrong where its first event starts, so a collector changes nothing in
 * the trace but its dicts. It fills a block_result, which is later committed in file order, or
 * dropped. The exception is in pairing.h. */
#ifndef COLLECT_COLLECTOR_H
#define COLLECT_COLLECTOR_H

#include "trace/half_lanes.h"
#include "trace/text_blocks.h"
#include "trace/trace.h"
#include "json/lookup.h"

/* What one block adds to a thread_info. */
typedef struct {
    uint32_t thread, events, tasks, clang_totals, llvm_totals, torch_spans, critical_path_steps;
    event_class slice_classes;
    int64_t last_moment, last_whole_task;
    bool has_slices, has_script;
    bool is_outlined;               /* see trace/outlines.h */
    int64_t outer_start, outer_end; /* of the last slice that was kept of such a thread */
} thread_tally;

typedef struct {
    uint32_t frame;
    frame_use use;
} used_frame;

typedef struct {
    buffer records; /* packed */
    buffer notes;   /* about profiles; see profile_notes.h */
    buffer scripts; /* see trace/scripts.h */
    VEC(thread_tally) threads;
    VEC(used_frame) frames; /* those that slices name */
    trace_extent extent;
    warning_set warnings;
} block_result;

/* A pid and a tid of up to eight bytes each, as words. */
typedef struct {
    uint64_t pid, tid;
    uint32_t lengths, thread;
} recent_thread;

enum { RECENT_THREAD_BITS = 8 };

typedef struct {
    trace *trace;
    pool *pool;
    need_set needs;
    block_result *result;
    batch batch;
    id_map tally_places; /* from a thread to its index among those of the result */
    recent_thread recent_threads[1 << RECENT_THREAD_BITS];
    dict_cache labels, arg_values, threads, frames, texts, profiles;
    VEC(event_class) noted_classes; /* by the note of a cached label; there are few */
    known_events known;
    json_lookup args;
    buffer scratch, packed; /* the second is for the blob of a record */
    buffer arg_text, label_text, route;
    uint64_t summary_parts, chunk_notes;
    text_block text_block; /* that the last event went into */
    bool has_text_block;
} collector;

void block_result_init(block_result *result, pool *p);

/* Empties it, and keeps its memory. */
void block_result_clear(block_result *result);

/* Adds it to the trace and clears it. One thread at a time. */
bool block_result_commit(block_result *result, trace *t);

/* After the last block: gives the profiles the samples of their chunks. */
bool commit_chunks(trace *t);

collector *collector_create(pool *p, trace *t);
sink collector_sink(collector *c);

/* Between these two the sink may be called. */
void collector_begin(collector *c, block_result *result);
bool collector_end(collector *c);

/* The rest is for the handlers. Ids are NO_ID once the job has failed. */

static inline uint32_t cached_id(dict_cache *cache, dict_key key)
{
    const dict_cached *found = dict_cache_add(cache, &key);
    return found ? found->id : NO_ID;
}

static inline uint32_t collect_text(collector *c, str text)
{
    return cached_id(&c->texts, (dict_key){text, {empty_padded, 0}, 0});
}

ALWAYS_INLINE void collect(collector *c, uint32_t lane, record r)
{
    batch_add(&c->batch, lane, &r);
}

ALWAYS_INLINE bool has_args(const event *e)
{
    return event_text(e, FIELD_ARGS).len > strlen("{}") || e->args_dropped;
}

/* Sizes and a second pass count the two halves of a binary trace's slice or span together. */
ALWAYS_INLINE bool needs_extras(const collector *c, const event *e)
{
    return (c->needs & (NEED_SIZES | NEED_TEXT)) && e->is_binary_half;
}

ALWAYS_INLINE half_extras extras_of_half(const collector *c, const event *e, bool is_end)
{
    if (LIKELY(!needs_extras(c, e)))
        return (half_extras){0};
    const bool keeps_args = is_end && (c->needs & NEED_TEXT) && has_args(e);
    return (half_extras){c->needs & NEED_SIZES ? (uint32_t)e->bytes : 0,
                         keeps_args ? e->fields[FIELD_ARGS] : STR("")};
}

/* The event's own label, always interned. It is for events whose name is known. */
static inline uint32_t collect_known_label(collector *c, const event *e)
{
    return cached_id(&c->labels,
                     (dict_key){event_text(e, FIELD_NAME), event_text(e, FIELD_CAT), 0});
}

/* A label with that name and the event's categories. The name loses any credentials. Its
 * text, if any, lasts until the next label is made. */
text_ref collect_label(collector *c, str name, const event *e);

/* The same for a key that is not the first of its set in the cache. Sets *classes. */
text_ref collect_uncached_label(collector *c, const dict_key *written, event_class *classes);

text_ref collect_arg_value(collector *c, str text);

/* Fails the job if the name is over the limit of the dicts, which text in a record never meets. */
str name_within_limit(collector *c, str name, uint64_t offset);

uint32_t collect_thread(collector *c, const event *e);

/* The root of the event's args, in c->args. Counts a loss if they were too large to keep. */
json_node collect_args(collector *c, const event *e);

/* slice_args.c */
bool slice_detail_is_needed(need_set needs, event_class classes);
slice_detail collect_slice_detail(collector *c, const event *e, event_class classes);

/* The values at the trace's arg_paths; see trace/args.h. Their text lasts until the next call. */
text_ref collect_arg(collector *c, const event *e);

/* page_events.c */
void collect_name(collector *c, const event *e);
void collect_page_event(collector *c, const event *e, uint32_t thread, event_role role);

/* For the roles whose events are many or large: the needs that read them. Else 0. */
need_set needs_of_role(event_role role);

/* requests.c */
void collect_request_part(collector *c, const event *e, uint32_t thread, event_role role);

/* scripts.c: for a call or a request, and for an EVENT_SCRIPT */
void collect_script(collector *c, const event *e, uint32_t thread);
void collect_script_entry(collector *c, const event *e, uint32_t thread);

/* marks.c */
bool is_mark_category(str categories);
void collect_mark(collector *c, const event *e, uint32_t thread, event_role role);

/* counters.c: a C event, and Chrome's UpdateCounters */
void collect_counter(collector *c, const event *e, uint32_t thread);
void collect_page_counters(collector *c, const event *e, uint32_t thread);

/* wait_events.c */
void collect_wait_event(collector *c, const event *e, uint32_t thread);

/* invalidations.c */
void collect_invalidation(collector *c, const event *e, uint32_t thread, event_role role);
void collect_reached_element(collector *c, const event *e, uint32_t thread);
void collect_stale_mark(collector *c, const event *e, uint32_t thread);
void collect_selector_times(collector *c, const event *e, uint32_t thread);

/* text_blocks.c */
void collect_into_text_block(collector *c, const event *e);
void collect_end_text_block(collector *c);

/* async.c */
void collect_async_half(collector *c, const event *e, uint32_t thread);
void collect_async_instant(collector *c, const event *e, uint32_t thread);
void collect_loop_turn(void *target, const event *e);
void collect_half_with_id(collector *c, const event *e, uint32_t thread);

/* profiles.c */
void collect_profile_event(collector *c, const event *e, uint32_t thread);
void collect_whole_profile(collector *c, const event *e, uint32_t thread);
void collect_document_node(void *target, const profile_node *node);
void collect_document_numbers(void *target, series kind, const int64_t *values, size_t count);
void collect_stack_sample(void *target, const event *e, int64_t node);
void collect_stack_node(void *target, const profile_node *node);
void collect_location(void *target, int64_t location, const call_frame *place);

#endif
