/* The model of one recording. Threads, call trees and the commonest names are in memory; all else
 * is in the lanes of its spool, from where it can be replayed any number of times.
 *
 * collect/ fills it while the text is read, and resolve/ completes it. From then on it is const. */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include "format/document.h"
#include "format/whole_slices.h"
#include "spool/spool.h"
#include "trace/half_lanes.h"
#include "trace/lanes.h"
#include "trace/needs.h"
#include "trace/outlines.h"
#include "trace/producer.h"
#include "trace/profile.h"

/* What a thread had in the recording. In a cut, this is more than the file still holds. */
typedef struct {
    uint64_t events, samples;
    event_class lost_classes; /* of slices that the cut may have left out */
} recorded_amounts;

/* Where the tasks of a thread come from. Only a query that needs them finds that out. */
typedef enum { TASKS_ARE_SLICES, TASKS_BY_TURNS, TASKS_BY_GUESSING } task_source;

typedef struct {
    uint64_t events, samples;
    uint64_t clang_totals, torch_spans, critical_path_steps; /* among the events */
    uint64_t llvm_totals;      /* the clang_totals with the arg "avg ms" */
    event_class slice_classes; /* of all its slices together */
    /* If it has events: the latest start or end of a slice, and the latest start of a task that is
     * an X event. Each may be UNKNOWN. */
    int64_t last_moment, last_whole_task;
    recorded_amounts recorded;
    bool repeats_work; /* its slices only sum up those of other threads */
    bool has_slices;   /* with a length */
    task_source tasks;
    uint32_t process;
    uint32_t profile; /* or NO_ID */
    str name, url;
    str script; /* the first that it ran or fetched, of those with a URL that says something */
    bool named; /* by a thread_name event */

    /* Only an index knows these, which say what a replay of part of the slices would miss. */
    bool slices_nest;            /* none starts inside another and ends after it */
    event_class classes_in_lane; /* as slice_classes, without those of an E that found no B */
} thread_info;

typedef struct {
    str name, url;
    bool is_page; /* it has held the main frame */
    bool url_is_main;
} process_info;

typedef struct {
    uint32_t process;
    int64_t id;
} layer_tree;

typedef struct {
    uint32_t main_thread; /* or NO_ID */
    uint64_t main_frame;  /* a hash of its id */

    VEC(layer_tree) layer_trees; /* of the main frame; dropped frames name one */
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

/* The bounds of each kind of event. Which kinds count depends on who wrote the trace, and that is
 * known only at the end. */
typedef struct {
    time_bounds usual;   /* slices, and instants of phase I */
    time_bounds generic; /* instants of phase i, and async halves */
    time_bounds at_zero; /* any of those with a ts of 0 */
    time_bounds counters;
    uint64_t zero_offset; /* of the first event with a ts of 0 */
    uint64_t roles;       /* a bit for each role that was seen */
} trace_extent;

#define NO_EXTENT ((trace_extent){NO_BOUNDS, NO_BOUNDS, NO_BOUNDS, NO_BOUNDS, NO_OFFSET, 0})

/* `kind` is one of the extent's own bounds. */
ALWAYS_INLINE void extent_include(trace_extent *extent, time_bounds *kind, str name, int64_t start,
                                  int64_t dur, uint64_t offset)
{
    /* Histograms carry times from long before the recording. */
    if (UNLIKELY(str_ends(name, "::UMA")))
        return;
    if (UNLIKELY(start == 0)) {
        bounds_include(&extent->at_zero, 0, dur);
        extent->zero_offset = min_size(extent->zero_offset, offset);
    } else {
        bounds_include(kind, start, start + dur);
    }
}

/* What the end of a range is. */
typedef enum {
    ENDS_ANYHOW,  /* at a time, a function, or the end of a slice or of a list's row */
    ENDS_AT_MARK, /* or at the end of a span */
    ENDS_IN_INPUTS_PAINT,
    ENDS_IN_LARGEST_PAINT,
    RANGE_ENDINGS
} range_ending;

/* What a file that `cut -r` wrote says of the recording that it came from. */
typedef struct {
    buffer json; /* empty for any other file */
    int64_t zero, end;
    time_bounds kept;         /* from the first moment of the range to its last */
    bool has_closing_samples; /* the last of each profile only ends the one before it */

    /* Where the range was, if it named one of several occurrences; else NULL. */
    const char *range;
    int64_t range_start, range_end;
    range_ending range_ending;
    uint32_t range_thread; /* of its end, or NO_ID */
} cut_facts;

/* A cut also holds the tasks at the far ends of the waits that cross its edges. */
static inline bool cut_only_surrounds(const cut_facts *cut, int64_t start, int64_t end)
{
    return end <= cut->kept.least || start >= cut->kept.most;
}

/* What names a frame. Each has a need of its own. */
typedef enum {
    FRAME_OF_NODE = 1 << 0,
    FRAME_OF_CALL = 1 << 1,
    FRAME_OF_CULPRIT = 1 << 2,
    FRAME_OF_INVALIDATION = 1 << 3,
    FRAME_OF_LINK = 1 << 4,
    FRAME_OF_STYLE_CHANGE = 1 << 5,
    FRAME_OF_STALE_MARK = 1 << 6,

    /* The others are positions in running code. */
    FRAME_DEFINES_FUNCTION = FRAME_OF_NODE | FRAME_OF_CALL,
} frame_use;

/* A query may need the async spans of some of these, and not of the others. */
typedef enum {
    SPANS_OF_TIMINGS,
    SPANS_OF_INPUTS,
    OTHER_SPANS,
    SPANS_OF_READER, /* the ends on a binary trace's tracks, which every query pairs */
    SPAN_FAMILIES
} span_family;

/* What pairing found in each family, from which an index tells what a query would be warned of. */
typedef struct {
    uint64_t unpaired[SPAN_FAMILIES], first_unpaired[SPAN_FAMILIES];
    bool crosses_families; /* an end closed a span of another family */
} async_pairing;

typedef struct trace {
    job *job; /* that builds it. NULL once it is open, since each question has a job of its own */
    const char *path;
    pool *pool, *tree_pool;
    need_set needs;
    string_list arg_paths;     /* see trace/args.h */
    const char *maps_dir;      /* or NULL */
    uint64_t hash_seed;        /* of the hashes in its lanes */
    struct trace_index *index; /* that it was loaded from, or NULL; see index/index.h */

    /* Parsing threads fill these under the lock, so ids follow no order. A thread that guessed
     * wrong where an event starts may add entries that nothing refers to. */
    pthread_mutex_t lock;
    dict labels;      /* name and cat; see text_ref */
    dict arg_values;  /* see text_ref */
    dict texts;       /* names of threads, types of input, URLs */
    dict frames;      /* see format/frame.h */
    dict thread_ids;  /* pid and tid */
    dict profile_ids; /* pid and id */

    /* Filled as blocks are committed. */
    spool spool;
    store source_maps; /* those in the trace's metadata, as JSON */
    store scripts;     /* see trace/scripts.h */
    trace_extent extent;
    uint64_t task_count;
    atomic_bool is_full_of_tasks; /* the parsing threads look at this */
    thread_outlines outlines;
    early_pairing early;
    VEC(thread_info) threads;
    VEC(profile) profiles;
    call_tree *shared_tree;  /* Hermes has one for all threads */
    VEC(uint8_t) frame_uses; /* frame_use bits */
    id_map locations;        /* from a $vscode location to the frame with the original position */
    document_facts facts;
    bool left_open; /* the array of events, or the file, lacks its end */
    cut_facts cut;

    /* Set when it is resolved. */
    buffer packed_pair, packed_on_track;
    uint64_t next_span_offset; /* see format/whole_slices.h */
    whole_slices whole_slices;
    int64_t zero, end;
    uint64_t samples;
    async_pairing pairing;
    bool has_timeline; /* the devtools.timeline category was recorded */
    producer_id producer;
    bool loses_ends; /* as Chrome does, also inside other programs; only for resolve/ */
    str compiled;    /* the source of a clang trace, or empty */
    str project;     /* the configuration file of a tsc trace, or empty */
    event_class *label_classes;
    dict process_ids;
    VEC(process_info) processes;
    VEC(uint32_t) thread_order; /* the threads that exist, by pid and tid */
    page_info page;
    VEC(call_stack) stacks; /* see trace/stacks.h */
    uint32_t unknown_stack;
    id_map clean_frames;   /* for each frame with credentials, the same without */
    id_map frame_aliases;  /* the frame to show in place of each: a clean one, or a source map's */
    string_list map_files; /* those under maps_dir that gave aliases */
    dict url_traits;       /* see trace/source_maps.h */

    /* Only if its threads are the tracks of another trace; see filter/tracks.h. */
    const struct trace *of_threads;
    const uint32_t *writers; /* by thread: the one of that trace that wrote it */
} trace;

/* The label of the slices whose names are not kept. */
enum { NAMELESS = 0 };

trace *trace_create(job *j, need_set needs, string_list arg_paths, const char *maps_dir);

/* Frees it before its job ends. Accepts NULL. */
void trace_destroy(trace *t);

/* Copies them. */
bool trace_keep_facts(trace *t, const document_facts *facts);

/* A copy among the trace's texts, without credentials. It is empty on failure. */
str trace_keep_text(trace *t, str text);

/* A cursor in `p` on a lane of a resolved trace. It is empty on failure. */
static inline spool_cursor trace_read(const trace *t, pool *p, uint32_t lane)
{
    spool_cursor c = {.pool = p};
    spool_cursor_open_settled(&c, &t->spool, lane);
    return c;
}

/* The same for a reader that can do without what lies outside the window. */
static inline spool_cursor trace_read_within(const trace *t, pool *p, uint32_t lane,
                                             time_window wanted)
{
    spool_cursor c = {.pool = p};
    spool_cursor_open_within(&c, &t->spool, lane, wanted);
    return c;
}

/* A placeholder label has this in its tag, with the classes of the names that it stands for. */
#define PLACEHOLDER_TAG (UINT64_C(1) << 63)

/* Stands for an id or a URL where it is only compared with others. */
static inline uint64_t trace_hash(const trace *t, str text)
{
    return hash_key(t->hash_seed, (dict_key){.a = text});
}

/* For an image_node. It is small enough to stand for a time in a range. */
static inline uint64_t trace_hash_of_image(const trace *t, str url)
{
    return trace_hash(t, url) >> 4;
}

/* For an async_half. Never 0, which stands for no name. */
static inline uint64_t trace_hash_of_span_name(const trace *t, str name)
{
    return (trace_hash(t, name) >> 2) + 1;
}

/* The text need not end in NUL. */
static inline str trace_label_name(const trace *t, text_ref label)
{
    return label.text.len ? label.text : dict_get(&t->labels, label.id).a;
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

/* What clang compiled, or else the file's name up to .json. It has no pointer for other producers.
 */
str trace_source(const trace *t);

/* The dict of threads also holds what wrong guesses met, and the tids that process names came on.
 */
static inline bool trace_has_thread(const trace *t, uint32_t thread)
{
    const thread_info *own = thread == NO_ID ? NULL : &t->threads.items[thread];
    return own && (own->recorded.events || own->recorded.samples || own->named);
}

static inline const process_info *trace_process_of(const trace *t, uint32_t thread)
{
    return &t->processes.items[t->threads.items[thread].process];
}

/* NULL if the thread has none. */
static inline const profile *trace_profile_of(const trace *t, uint32_t thread)
{
    const uint32_t index = t->threads.items[thread].profile;
    return index == NO_ID ? NULL : &t->profiles.items[index];
}

static inline bool trace_saw(const trace *t, event_role role)
{
    return t->extent.roles >> role & 1;
}

static inline const producer_traits *trace_traits(const trace *t)
{
    return &producer_traits_of[t->producer];
}

/* Otherwise LANE_SPANS has only the timings and interactions that were asked for. */
static inline bool trace_has_all_spans(const trace *t)
{
    return (t->needs & NEED_ASYNC) || ((t->needs & NEED_SPARE_SPANS) && !t->is_full_of_tasks);
}

/* Whether the spans of a binary trace are put on their tracks. */
static inline bool trace_wants_binary_tracks(const trace *t)
{
    return (t->needs & NEED_TRACK_SCOPES) || ((t->needs & NEED_TRACKS) && trace_has_all_spans(t));
}

/* In a cut, this may lie past the trace's own end. */
static inline int64_t trace_recording_end(const trace *t)
{
    return t->cut.json.len ? max64(t->end, t->cut.end) : t->end;
}

/* Whether Chrome marked where the recording starts. */
static inline bool trace_has_tracing_start(const trace *t)
{
    return trace_saw(t, EVENT_STARTED_IN_BROWSER) || trace_saw(t, EVENT_STARTED_IN_PAGE) ||
           trace_saw(t, EVENT_WORKER);
}

/* The URL of a script that was made in memory is a random id, or the code itself. */
static inline bool url_names_script(str url)
{
    return url.len && !str_starts(url, "blob:") && !str_starts(url, "data:");
}

/* A profile with only hit counts has no order in time. */
bool trace_has_only_hit_counts(const trace *t);

/* The key of a frame in the dict. A function without a name becomes "(anonymous)". */
dict_key trace_frame_key(call_frame frame);

/* Says that a committed event names the frame. False on failure, and for NO_ID. */
bool trace_note_frame_use(trace *t, uint32_t frame, frame_use use);

/* Only a copy of the recording may have this, since its URL can hold credentials. */
static inline call_frame trace_frame_as_written(const trace *t, uint32_t frame)
{
    return frame_from_key(dict_get(&t->frames, frame));
}

static inline call_frame trace_frame(const trace *t, uint32_t frame)
{
    const uint32_t clean = id_map_get(&t->clean_frames, frame);
    return trace_frame_as_written(t, clean == NO_ID ? frame : clean);
}

/* The frame to report in place of this one. */
static inline uint32_t trace_shown_frame(const trace *t, uint32_t frame)
{
    const uint32_t alias = id_map_get(&t->frame_aliases, frame);
    return alias == NO_ID ? frame : alias;
}

#endif
