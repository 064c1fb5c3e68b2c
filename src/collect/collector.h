/* The phase handlers: a sink that turns events into records. Each parsing thread has its own.
 *
 * A collector changes nothing in the trace but its dicts, since what it reads may prove to be a
 * wrong guess. It fills a harvest, and that is committed, in file order, or thrown away. */
#ifndef COLLECT_COLLECTOR_H
#define COLLECT_COLLECTOR_H

#include "trace/trace.h"
#include "json/lookup.h"

typedef struct {
    uint32_t thread, events, tasks, clang_totals, torch_spans, critical_path_steps;
    uint32_t slice_classes;
    bool has_slices;
} thread_tally;

typedef struct {
    uint32_t frame;
    frame_use use;
} used_frame;

typedef struct {
    buffer records; /* packed */
    buffer notes;   /* about profiles; see notes.h */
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
    unsigned needs;
    block_result *block_result;
    batch batch;
    VEC(uint32_t) tally_places; /* by thread: 1 + its index in the harvest, or 0 */
    recent_thread recent_threads[1 << RECENT_THREAD_BITS];
    dict_cache labels, threads, frames, texts, profiles;
    known_events classes;
    json_lookup args;
    buffer scratch;
    uint64_t summary_parts;
} collector;

void block_result_init(block_result *h, pool *p);

/* Empties it, and keeps its memory. */
void block_result_clear(block_result *h);

/* Adds it to the trace and clears it. One thread at a time. */
bool block_result_commit(block_result *h, trace *t);

collector *collector_create(pool *p, trace *t);
sink collector_sink(collector *c);

/* Between these two the sink may be called. */
void collector_begin(collector *c, block_result *h);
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

static inline uint32_t collect_label(collector *c, str name, const event *e)
{
    return cached_id(&c->labels, (dict_key){name, event_text(e, FIELD_CAT), 0});
}

uint32_t collect_thread(collector *c, const event *e);

/* The root of the event's args, in c->args. Counts a loss if they were too large to keep. */
json_node collect_args(collector *c, const event *e);

/* details.c */
bool slice_detail_is_needed(unsigned needs, uint32_t classes);
slice_detail collect_slice_detail(collector *c, const event *e, uint32_t classes);
int64_t collect_arg(collector *c, const event *e);

/* facts.c */
void collect_name(collector *c, const event *e);
void collect_page_event(collector *c, const event *e, uint32_t thread, event_role role);
void collect_mark(collector *c, const event *e, uint32_t thread, event_role role);

/* spans.c */
void collect_async_half(collector *c, const event *e, uint32_t thread);

/* chunks.c */
void collect_profile_event(collector *c, const event *e, uint32_t thread);
void collect_whole_profile(collector *c, const event *e, uint32_t thread);
void collect_document_node(void *target, const profile_node *node);
void collect_document_numbers(void *target, series kind, const int64_t *values, size_t count);
void collect_stack_sample(void *target, const event *e, int64_t node);
void collect_stack_node(void *target, const profile_node *node);
void collect_location(void *target, int64_t location, const call_frame *place);

#endif
