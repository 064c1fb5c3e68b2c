/* One input after the pass over its text: the distinct things in memory, and all else in the spool,
 * from where it can be replayed any number of times. */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include "format/document.h"
#include "spool/spool.h"
#include "trace/known_events.h"
#include "trace/profile.h"

/* What a query needs the pass to keep. */
typedef enum {
    NEED_SLICES = 1 << 0,
    NEED_NAMES = 1 << 1, /* of all slices; without it, only of those with traits */
    NEED_SAMPLES = 1 << 2,
    NEED_LINES = 1 << 3,
    NEED_ASYNC = 1 << 4,
    NEED_TIMINGS = 1 << 5, /* marks, measures and console timers */
    NEED_INTERACTIONS = 1 << 6,
    NEED_REQUESTS = 1 << 7,
    NEED_PAGE_METRICS = 1 << 8,
    NEED_CALLS = 1 << 9,
    NEED_HANDLERS = 1 << 10,
    NEED_LAYOUT_SIZES = 1 << 11,
    NEED_CULPRITS = 1 << 12,
    NEED_FREED_BYTES = 1 << 13,
    NEED_ARG = 1 << 14,
    NEED_SIZES = 1 << 15,
    NEED_TEXT = 1 << 16,        /* a second reading */
    NEED_PAIRS = 1 << 17,       /* where the halves of the slices and spans are */
    NEED_TOP_LEVEL = 1 << 18,   /* to tell quickly how busy each of many threads was */
    NEED_HALVES = 1 << 19,      /* the slices of B and E events, even without NEED_SLICES */
    NEED_SPARE_SPANS = 1 << 20, /* all async spans, unless the trace proves to be full of tasks */
} need;

/* Unless it says otherwise, a record has the event's ts, thread and label, and its offset as order.
 */
typedef enum {
    LANE_NAMES,       /* in file order; value: whether it names the process; blob: the name */
    LANE_PAGE_EVENTS, /* label: the role; blob: args */
    LANE_MARKS,
    LANE_TIME_STAMPS,    /* blob: time_stamp_ends, if it is a span */
    LANE_INCLUDE_HALVES, /* in file order; cpu: ts; value: as for slices; blob: the pairing key */
    LANE_MODULES,        /* blob: the source that clang compiled */
    LANE_LOAD_PARTS,     /* grouped; label: the role; value: candidateIndex; blob: URL */
    LANE_LOADS,          /* hard navigations of the main frame; blob: load_paints, then the URL */
    LANE_UNFINISHED,     /* open when their writer died; time: the offset; cpu: ts */
    LANE_ASYNC_HALVES,   /* grouped; cpu: a hash of the name, or 0; value and blob as for spans */
    LANE_SPARE_HALVES,   /* the same, for NEED_SPARE_SPANS */
    LANE_SPANS,          /* value: a span_kind; blob: interaction_timing, if it is an interaction */
    LANE_INTERACTION_PARTS,
    LANE_INTERACTIONS,   /* blob: interaction_timing */
    LANE_REQUEST_PARTS,  /* grouped; cpu: the role; value: status or bytes; blob: URL */
    LANE_REQUESTS,       /* dur is UNKNOWN if unfinished; cpu: status; value: bytes; blob: URL */
    LANE_SHIFTS,         /* blob: the score, a double; none for a navigation */
    LANE_DROPPED_FRAMES, /* grouped by frameSeqId; value: layerTreeId */
    LANE_SIZES,          /* in file order; cpu: ts; value: bytes; blob: dur, if it has one */
    LANE_PAIRS,   /* cpu: a pair_kind; order: the offset of the begin; value: that of the end */
    LANE_SUMMARY, /* in file order; the key, then the JSON, of each part of a summary */
    SHARED_LANES
} shared_lane;

typedef enum {
    LANE_SLICES,    /* value: 1 + the text at the arg path, or 0; blob: slice_detail, if any */
    LANE_TOP_LEVEL, /* the outermost slices, and a few more */
    LANE_HALVES,    /* B and E; cpu: tts */
    LANE_SAMPLES,   /* only for a profile that is far out of order */
    THREAD_LANES
} thread_lane;

static inline uint32_t lane_of(uint32_t thread, thread_lane lane)
{
    return SHARED_LANES + thread * THREAD_LANES + lane;
}

/* Sorting by a key and then by time brings the parts of one thing together, with no table of open
 * ones that could grow. */
static inline record grouped_record(uint64_t key, int64_t ts)
{
    return (record){.time = (int64_t)key, .dur = -ts};
}

static inline int64_t grouped_time(const record *r)
{
    return -r->dur;
}

/* The order of a half is twice its offset, plus one for an end. */
static inline uint64_t half_order(uint64_t offset, bool is_end)
{
    return 2 * offset + is_end;
}

typedef enum { PAIR_OF_HALVES, PAIR_OF_STAMPS } pair_kind;

typedef enum { SPAN_MEASURE, SPAN_TIMER, SPAN_ASYNC } span_kind;

/* What analyses read from the args of a slice. */
typedef struct {
    uint32_t frame; /* the function called, or the top of the stack; or NO_ID */
    uint32_t text;  /* the type of event dispatched, or NO_ID */
    int64_t elements, heap_before, heap_after;
} slice_detail;

#define NO_DETAIL ((slice_detail){NO_ID, NO_ID, UNKNOWN, UNKNOWN, UNKNOWN})

static inline slice_detail detail_of(const record *r)
{
    slice_detail detail = NO_DETAIL;
    if (r->blob_len == sizeof detail)
        memcpy(&detail, r->blob, sizeof detail);
    return detail;
}

typedef struct {
    int64_t processing_start, processing_end;
    int64_t type; /* a text id */
} interaction_timing;

/* An end of a console.timeStamp that is a span: a time, or an earlier stamp's label. */
typedef struct {
    int64_t time;  /* or UNKNOWN */
    int64_t label; /* or NO_ID */
} time_stamp_end;

typedef struct {
    time_stamp_end start, end;
} time_stamp_ends;

typedef struct {
    int64_t time; /* or UNKNOWN */
    uint64_t offset;
} paint;

typedef struct {
    paint first, largest;
} load_paints;

static inline load_paints paints_of(const record *load)
{
    load_paints paints;
    memcpy(&paints, load->blob, sizeof paints);
    return paints;
}

/* What a thread had in the recording. In a cut, this is more than the file still holds. */
typedef struct {
    uint64_t events, samples;
    uint32_t lost_classes; /* of slices that the cut may have left out */
} recorded_amounts;

typedef struct {
    uint64_t events, samples;
    uint64_t clang_totals, torch_spans, critical_path_steps; /* among the events */
    uint32_t slice_classes;                                  /* of all its slices together */
    recorded_amounts recorded;
    bool repeats_work; /* its slices only sum up those of other threads */
    bool has_slices;   /* with a length */
    uint32_t process;
    uint32_t profile; /* or NO_ID */
    str name, url;
    bool named;
} thread_info;

typedef struct {
    str name, url;
    bool is_page, url_is_main;
} process_info;

typedef struct {
    uint32_t process;
    int64_t id;
} layer_tree;

typedef struct {
    uint32_t main_thread; /* or NO_ID */

    VEC(layer_tree) layer_trees;
} page_info;

/* The extent of some events; `least` is above `most` while there are none. */
typedef struct {
    int64_t least, most;
} time_bounds;

#define NO_BOUNDS ((time_bounds){TIME_LIMIT, -TIME_LIMIT})

static inline void bounds_include(time_bounds *b, int64_t least, int64_t most)
{
    b->least = min64(b->least, least);
    b->most = max64(b->most, most);
}

/* Kept apart until it is known which of them count. */
typedef struct {
    time_bounds usual, generic, at_zero, counters; /* generic: i, and async halves */
    uint64_t zero_offset;
    uint32_t roles; /* a bit for each role that was seen */
} trace_extent;

#define NO_EXTENT ((trace_extent){NO_BOUNDS, NO_BOUNDS, NO_BOUNDS, NO_BOUNDS, NO_OFFSET, 0})

/* What a file that `cut -r` wrote says of the recording that it came from. */
typedef struct {
    buffer json; /* empty for any other file */
    int64_t zero, end;
    bool has_closing_samples; /* the last of each profile only ends the one before it */

    /* Where the range was, if it named one of several occurrences; else NULL. */
    const char *range;
    int64_t range_start, range_end;
} cut_facts;

typedef enum { FRAME_DEFINES_FUNCTION = 1, FRAME_IS_RUNNING_CODE = 2 } frame_use;

typedef struct {
    job *job;
    pool *pool, *tree_pool;
    unsigned needs;
    const char *arg_path, *maps_dir; /* either may be NULL */

    /* Parsing threads fill these under the lock. Ids follow no order. */
    pthread_mutex_t lock;
    dict labels; /* name, cat */
    dict texts;
    dict frames;      /* name, URL, position */
    dict thread_ids;  /* pid, tid */
    dict profile_ids; /* pid, id */

    spool spool;
    store source_maps; /* as JSON */
    trace_extent extent;
    uint64_t task_count;
    atomic_bool is_full_of_tasks; /* the parsing threads look at this */
    VEC(thread_info) threads;
    VEC(profile) profiles;
    call_tree *shared_tree;  /* Hermes has one for all threads */
    VEC(uint8_t) frame_uses; /* frame_use bits; a frame without any is from a wrong guess */
    VEC(uint32_t) locations; /* $vscode: 1 + a frame with the original position, or 0 */

    /* From here on, set by trace_finish(). */
    document_facts facts;
    bool left_open; /* the array of events, or the file, lacks its end */
    int64_t zero, end;
    cut_facts cut;
    uint64_t samples;
    bool has_timeline; /* the devtools.timeline category was recorded */
    str compiled;      /* the source of a clang trace, or empty */
    uint32_t *label_classes;
    dict process_ids;
    VEC(process_info) processes;
    VEC(uint32_t) thread_order; /* the threads that exist, by pid and tid */
    page_info page;
    VEC(call_stack) stacks;
    uint32_t unknown_stack;
    VEC(uint32_t) frame_aliases; /* 1 + the frame that a source map shows in its place, or 0 */
} trace;

/* The label of the slices whose names are not kept. */
enum { NAMELESS = 0 };

trace *trace_create(job *j, unsigned needs, const char *arg_path, const char *maps_dir);

/* Frees it before its job ends. Accepts NULL. */
void trace_destroy(trace *t);

/* Once all text is read: pairs halves, names threads, finds the page and time zero. */
bool trace_keep_facts(trace *t, const document_facts *facts);
bool trace_finish(trace *t);

static inline str trace_label_name(const trace *t, uint32_t label)
{
    return dict_get(&t->labels, label).a;
}

static inline str trace_label_category(const trace *t, uint32_t label)
{
    return dict_get(&t->labels, label).b;
}

static inline str trace_pid(const trace *t, uint32_t thread)
{
    return dict_get(&t->thread_ids, thread).a;
}

static inline str trace_tid(const trace *t, uint32_t thread)
{
    return dict_get(&t->thread_ids, thread).b;
}

/* The dict of threads also holds what wrong guesses met, and the tids that process names came on.
 */
static inline bool trace_has_thread(const trace *t, uint32_t thread)
{
    const thread_info *own = thread == NO_ID ? NULL : &t->threads.items[thread];
    return own && (own->recorded.events || own->recorded.samples || own->named);
}

static inline process_info *trace_process_of(const trace *t, uint32_t thread)
{
    return &t->processes.items[t->threads.items[thread].process];
}

static inline profile *trace_profile_of(const trace *t, uint32_t thread)
{
    const uint32_t index = t->threads.items[thread].profile;
    return index == NO_ID ? NULL : &t->profiles.items[index];
}

static inline bool trace_saw(const trace *t, event_role role)
{
    return t->extent.roles >> role & 1;
}

static inline bool trace_is_clangs(const trace *t)
{
    return trace_saw(t, ROLE_COMPILATION);
}

static inline bool trace_has_all_spans(const trace *t)
{
    return (t->needs & NEED_ASYNC) || ((t->needs & NEED_SPARE_SPANS) && !t->is_full_of_tasks);
}

/* Whether Chrome marked where the recording starts. */
static inline bool trace_has_tracing_start(const trace *t)
{
    return trace_saw(t, ROLE_STARTED_IN_BROWSER) || trace_saw(t, ROLE_STARTED_IN_PAGE) ||
           trace_saw(t, ROLE_WORKER);
}

/* A profile with only hit counts has no order in time. */
bool trace_has_only_hit_counts(const trace *t);

/* A function without a name becomes "(anonymous)". */
dict_key frame_key(const call_frame *frame);
call_frame trace_frame(const trace *t, uint32_t frame);

/* The frame to report in place of this one. */
static inline uint32_t trace_shown_frame(const trace *t, uint32_t frame)
{
    return frame < t->frame_aliases.count && t->frame_aliases.items[frame]
               ? t->frame_aliases.items[frame] - 1
               : frame;
}

/* NO_ID on failure. */
uint32_t trace_add_stack(trace *t, uint32_t parent, uint32_t frame);

/* Adds to LANE_PAIRS, if that is needed. `whole` is the slice or span. */
bool trace_note_pair(trace *t, pair_kind kind, uint32_t thread, const record *whole,
                     uint64_t partner_offset);

/* The steps of trace_finish(), each in a file of its own. */
bool trace_read_cut_facts(trace *t);
bool trace_name_threads(trace *t);
bool trace_find_page(trace *t, int64_t *started_at);
bool trace_build_profiles(trace *t);
bool trace_find_sample_gaps(trace *t);
bool trace_pair_slices(trace *t);
bool trace_pair_includes(trace *t);
bool trace_pair_spans(trace *t);
bool trace_resolve_time_stamps(trace *t);
bool trace_merge_interactions(trace *t);
bool trace_join_requests(trace *t);

#endif
