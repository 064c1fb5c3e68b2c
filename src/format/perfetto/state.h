/* Shared by the files that make up the Perfetto reader. Their enums name fields as Perfetto's
 * .proto files do. */
#ifndef FORMAT_PERFETTO_STATE_H
#define FORMAT_PERFETTO_STATE_H

#include "base/id_map.h"
#include "base/pair_map.h"
#include "format/perfetto/clocks.h"
#include "format/perfetto/wire.h"
#include "format/reader.h"
#include "format/whole_slices.h"
#include "spool/spool.h"

ALWAYS_INLINE uint32_t map_get(const pair_map *map, uint64_t key)
{
    return pair_map_get(map, (uint32_t)(key >> 32), (uint32_t)key);
}

static inline uint32_t map_set(pair_map *map, pool *p, uint64_t key, uint32_t value)
{
    return pair_map_set(map, p, (uint32_t)(key >> 32), (uint32_t)key, value);
}

/* Frees its slots, which leaves it empty. */
static inline void map_clear(pair_map *map, pool *p)
{
    pool_free(p, map->slots);
    *map = (pair_map){0};
}

typedef VEC(uint64_t) uuid_list;

/* Adds the value of a repeated field, or all its values if they are packed as that wire type. */
void uuid_list_add(pool *p, uuid_list *list, const wire *field, unsigned type);

/* Names and categories are kept as plain text, and the rest as JSON. */
typedef enum {
    INTERNED_CATEGORIES,
    INTERNED_NAMES,
    INTERNED_ARG_NAMES,
    INTERNED_ARG_STRINGS,
    INTERNED_LOCATIONS,
    INTERNED_TABLES
} interned_table;

typedef enum { TRACK_GLOBAL, TRACK_OF_PROCESS, TRACK_OF_THREAD } track_scope;

typedef struct {
    uint32_t thread; /* for a process, the one whose tid is the pid */
    track_scope scope;
    bool is_child;             /* not the thread's or the process's own */
    uint32_t counter;          /* its index, or NO_ID */
    uint64_t missing_ancestor; /* one that had not been described yet, or 0 */
} track;

ALWAYS_INLINE bool track_is_threads_own(const track *t)
{
    return t && t->scope == TRACK_OF_THREAD && !t->is_child;
}

#define UNDESCRIBED_TRACK(r, uuid) ((track){(r)->global_thread, TRACK_GLOBAL, true, NO_ID, uuid})

/* From an id to where a text's length and bytes are. Writers count ids from 1, but need not. */
typedef struct {
    id_map by_small_id;
    pair_map by_large_id;
} text_places;

/* What a sequence's defaults come to, which saves most events every look-up. */
typedef struct {
    uint64_t version; /* of the reader's tracks; 0 if the defaults have changed */
    bool has_track;
    track track;
    uint32_t writer;     /* or NO_ID */
    bool is_threads_own; /* the track is */
    int64_t cpu_unit_ns; /* if the first default counter holds steps of CPU time; else 0 */
} usual_lookups;

/* Each has its own uuids, sequences, clocks and pids. */
typedef struct {
    uint32_t index;
    uint64_t salt; /* makes its uuids differ from those of other machines */
    clock_table clocks;
} machine;

/* The packets of one writer. Each builds on those before it, back to the last clear. */
typedef struct {
    uint64_t id;
    uint32_t index;
    machine *machine;
    bool is_valid; /* nothing has been lost since the last clear */

    text_places interned[INTERNED_TABLES];
    buffer texts;
    sequence_clocks clocks;
    uint32_t default_clock;
    uint64_t default_track;
    uuid_list default_counters[2]; /* for whole numbers, and for doubles */
    pair_map total_places;         /* from a counter's index to its place in `totals` */
    VEC(double) totals;
    uint64_t clears;
    int64_t cpu_ns; /* the total of its steps of CPU time */

    uint32_t thread;         /* of the writer, or NO_ID */
    int64_t time_us, cpu_us; /* what the deltas of older writers count from */
    usual_lookups usual;
} sequence;

typedef enum { COUNTS_VALUES, COUNTS_CPU_TIME, COUNTS_INSTRUCTIONS } counter_kind;

typedef struct {
    counter_kind kind;
    bool is_incremental;
    bool is_placed, has_namesake; /* in its process, once that is known */
    bool may_be_late;             /* values may have come before its descriptor */
    uint32_t name;                /* in the reader's `names` */
    int64_t multiplier;
    uint64_t uuid;
} counter;

typedef struct {
    pair_map places; /* from a uuid */
    VEC(track) tracks;
} track_table;

/* A process has these too, as the thread whose tid is its pid. */
typedef struct {
    uint32_t name, process_name; /* in the reader's `names`, plus 1 */
    uint32_t machine;
    int32_t pid; /* these two as they were written; the thread may go by others */
    int64_t tid;
    bool is_thread, is_process;
    bool has_track, has_process_track; /* a descriptor has claimed it */
    bool process_has_kind;             /* a name that is better than its command line */
} thread_facts;

typedef enum { ID_NONE, ID_UNSCOPED, ID_LOCAL, ID_GLOBAL } id_kind;

/* An event on its way to the sink. Its texts are padded. */
typedef struct {
    char phase, instant_scope;
    bool in_micros;           /* see clock_time */
    bool is_derived, is_half; /* see event */
    bool is_state;
    id_kind id_kind;
    uint32_t thread;
    uint64_t id;
    int64_t ts, dur, cpu_ts, cpu_dur; /* any may be UNKNOWN */
    str name, categories, id_scope;
    str args; /* a JSON object, or empty */
    uint64_t bytes;
    bool has_flows; /* in the reader's lists */
} track_event;

/* An initialiser would clear it with a string instruction, which is slow to start. */
ALWAYS_INLINE track_event track_event_at(char phase, uint32_t thread, int64_t ts)
{
    track_event e;
    e.phase = phase;
    e.instant_scope = '\0';
    e.in_micros = e.is_derived = e.is_half = e.is_state = e.has_flows = false;
    e.id_kind = ID_NONE;
    e.thread = thread;
    e.id = e.bytes = 0;
    e.ts = ts;
    e.dur = e.cpu_ts = e.cpu_dur = UNKNOWN;
    e.name = e.categories = e.id_scope = e.args = (str){0};
    return e;
}

/* A dictionary or an array of an annotation, as far as it has been written. */
typedef struct {
    wire values, keys;
    uint64_t value_tag;
    bool is_dictionary, is_nested_value;
} open_container;

typedef enum {
    LEFT_OUT_FTRACE,
    LEFT_OUT_HEAP,
    LEFT_OUT_SAMPLES,
    LEFT_OUT_OTHER,
    LEFT_OUT_KINDS
} left_out_kind;

/* Finds packets in bytes that are split anywhere. */
typedef struct {
    buffer partial;   /* the start of a packet whose end has not come yet */
    uint64_t offset;  /* where that packet starts */
    uint64_t size;    /* its size with the framing, once that is known; else 0 */
    uint64_t skipped; /* how much has passed of a packet that is too large to hold */
    bool stopped;
} framer;

/* The lanes of the reader's own spool. */
enum { LANE_OF_WAITING, LANE_OF_SPANS, LANE_OF_FLOWS };

enum { WAITING_BUCKET_BITS = 12 };

/* What the recorder lost of one buffer. The last of them also counts for any beyond. */
typedef struct {
    uint64_t chunks, bytes, offset;
} buffer_loss;

enum { MOST_BUFFERS = 64 };

typedef struct {
    pool *pool, *tables;
    job *job;
    sink sink;
    item_tally *tally;
    framer file;
    bool has_known_packet, has_timed_event;

    /* The packet that is being read. */
    uint64_t offset, bytes;
    sequence *sequence;
    buffer name, categories, id_scope, args;
    VEC(open_container) containers;
    uuid_list counter_tracks[2], counter_values[2]; /* whole numbers, and doubles */
    uuid_list flows[2];                             /* those that go on, and those that end here */

    pair_map sequence_places;
    VEC(sequence *) sequences;
    pair_map machine_places;
    VEC(machine *) machines;

    dict threads, names, counter_names;
    VEC(thread_facts) thread_facts;
    uint32_t global_thread, reused_tids, reused_pids;
    pair_map processes;     /* from a machine and a pid to the latest process that had them */
    pair_map tree_names[2]; /* from a machine and a tid, or a pid, to what a ProcessTree calls it */
    track_table lasting_tracks, async_tracks, older_async_tracks;
    VEC(counter) counters;
    uint64_t tracks_version; /* rises with each descriptor */

    int64_t *latest_waiting; /* by a hash of the track; NULL until an event has to wait */
    buffer merged_args;
    spool deferred;
    uint64_t deferred_count;
    buffer deferred_text;

    uint64_t next_offset;
    uint64_t span_halves, after_others; /* next_offset, were it not for those */
    struct giver *giver;
    relay *relay; /* to the giver, while another thread has it; else NULL */
    uint32_t relayed_thread;
    bool has_second_thread;    /* it has been given a relay */
    spool_cursor whole_slices; /* those of the sink */
    const record *next_whole;
    buffer scalars, json;

    uint64_t packet_bytes;
    struct {
        uint64_t packets, bytes, offset;
    } left_out[LEFT_OUT_KINDS];
    buffer_loss losses[MOST_BUFFERS];
    uint64_t event_buffers; /* a bit for each that the configuration sends track events to */
} perfetto_reader;

static inline void perfetto_warn(perfetto_reader *r, warning_kind kind)
{
    warning_add(&r->tally->warnings, kind, r->offset);
}

/* A uuid or a flow's id of the packet that is being read, made unique among machines. */
ALWAYS_INLINE uint64_t perfetto_uuid(const perfetto_reader *r, uint64_t written)
{
    return written ? written ^ r->sequence->machine->salt : 0;
}

ALWAYS_INLINE str padded_or_empty(str text)
{
    return text.len ? text : (str){empty_padded, 0};
}

/* packet.c. Returns the field of compressed packets, if that is what it holds; else a tag of 0. */
wire perfetto_take_packet(perfetto_reader *r, str packet);
void perfetto_warn_of_damage(perfetto_reader *r, const char *cause);

/* left_out.c */
void perfetto_leave_out(perfetto_reader *r, left_out_kind kind);
left_out_kind left_out_kind_of(uint64_t tag); /* LEFT_OUT_KINDS for bookkeeping */
void perfetto_report_left_out(perfetto_reader *r);

/* losses.c */
void perfetto_take_config(perfetto_reader *r, str config);
void perfetto_take_stats(perfetto_reader *r, str stats);
void perfetto_report_losses(perfetto_reader *r);

/* interned.c */
void add_location_members(buffer *out, str source_location); /* each with a comma */
bool perfetto_intern(perfetto_reader *r, str interned_data);
str perfetto_unknown_text(perfetto_reader *r, interned_table table);
bool add_valid_text(buffer *out, str bytes);

ALWAYS_INLINE str perfetto_interned(perfetto_reader *r, interned_table table, uint64_t id)
{
    const text_places *places = &r->sequence->interned[table];
    uint32_t at = id_map_get(&places->by_small_id, id);
    if (UNLIKELY(at == NO_ID) && (at = map_get(&places->by_large_id, id)) == NO_ID)
        return perfetto_unknown_text(r, table);
    uint32_t len;
    memcpy(&len, r->sequence->texts.bytes + at, sizeof len);
    return (str){r->sequence->texts.bytes + at + sizeof len, len};
}

/* threads.c. Threads are ids in the reader's `threads`, and a process is the thread whose tid is
 * its pid. NO_ID means that the job has failed. Ids are those of the sequence's machine. `known` is
 * what the descriptor's track was until now, or NULL. */
uint32_t perfetto_numbered_thread(perfetto_reader *r, int64_t pid, int64_t tid);
uint32_t perfetto_process(perfetto_reader *r, int32_t pid);
uint32_t perfetto_thread(perfetto_reader *r, int32_t pid, int64_t tid);
uint32_t perfetto_thread_beside(perfetto_reader *r, uint32_t other, int64_t tid);
uint32_t perfetto_process_of_track(perfetto_reader *r, int32_t pid, const track *known);
uint32_t perfetto_thread_of_track(perfetto_reader *r, int32_t pid, int64_t tid, const track *known);
void perfetto_name(perfetto_reader *r, uint32_t thread, bool of_process, str name);
void perfetto_take_process_tree(perfetto_reader *r, str tree);
void perfetto_name_the_nameless(perfetto_reader *r);

/* tracks.c */
void perfetto_take_track(perfetto_reader *r, str descriptor);
void perfetto_take_bare_thread(perfetto_reader *r, str descriptor);
void perfetto_take_bare_process(perfetto_reader *r, str descriptor);
const track *perfetto_track(const perfetto_reader *r, uint64_t uuid); /* or NULL */

/* event_owner.c. The writer is the thread of the event's sequence, or NO_ID. */
void perfetto_hand_on(perfetto_reader *r, track_event *e, const track *on, uint64_t uuid,
                      uint32_t writer);

/* waiting.c. The event's flows are those in the reader's lists, if it has any. */
void perfetto_wait(perfetto_reader *r, const track_event *e, clock_time time, uint64_t uuid,
                   const track *on);
void perfetto_release_waiting(perfetto_reader *r);

/* Once a track turns out to be a thread's own, its events must still not pass those that wait. */
void perfetto_keep_order_on_thread(perfetto_reader *r, uint64_t uuid);

/* The threads' own tracks have buckets apart. If one of their halves waited only because of a
 * shared hash, it would come out of order, and the whole file would be read again. */
ALWAYS_INLINE size_t waiting_bucket_of(uint64_t uuid, bool is_threads_own)
{
    return 2 * (uuid * UINT64_C(0x9e3779b97f4a7c15) >> (64 - WAITING_BUCKET_BITS)) + is_threads_own;
}

/* An event must not pass a waiting one of its track and time, since ties go by the file's order. */
ALWAYS_INLINE bool perfetto_would_overtake(const perfetto_reader *r, uint64_t uuid, const track *on,
                                           int64_t ts)
{
    return r->latest_waiting &&
           ts <= r->latest_waiting[waiting_bucket_of(uuid, track_is_threads_own(on))];
}

/* counters.c */
uint32_t perfetto_add_counter(perfetto_reader *r, uint64_t uuid, const track *on, str name,
                              str descriptor);
void perfetto_forget_totals(perfetto_reader *r, sequence *s);
void perfetto_release_value(perfetto_reader *r, const track_event *e, const track *on);
/* Pushes a value, unless it is the writer's CPU time. That is returned; anything else gives
 * UNKNOWN. */
int64_t perfetto_count(perfetto_reader *r, uint64_t uuid, clock_time time, double value,
                       uint64_t bytes);

/* annotations.c. Appends a member and a comma to r->args. False if it is damaged. */
bool perfetto_add_annotation(perfetto_reader *r, str annotation);
/* Appends the bracket, in the place of a last comma if there is one. */
void close_json_container(buffer *out, char bracket);

/* track_event.c. The time is the packet's. False if the event is damaged. */
bool perfetto_take_event(perfetto_reader *r, str message, clock_time time);

/* deferred.c */
void perfetto_defer(perfetto_reader *r, uint32_t lane, record rec); /* with r->deferred_text */
/* `dur` is UNKNOWN if it has no end. */
void perfetto_defer_span(perfetto_reader *r, const track_event *whole, uint64_t offset);
void perfetto_defer_flow(perfetto_reader *r, const track_event *at, uint64_t id, bool terminates);
void perfetto_push_deferred(perfetto_reader *r);

/* giver.c */
void add_hexadecimal(buffer *out, uint64_t number);

/* push.c */
void perfetto_push(perfetto_reader *r, const track_event *e);
/* Counts the packet's bytes under that name, a literal, for `top --by size`. */
void perfetto_push_overhead(perfetto_reader *r, const char *name, uint64_t bytes);
void perfetto_push_track(perfetto_reader *r, uint64_t uuid, uint64_t parent, str name);

#endif
