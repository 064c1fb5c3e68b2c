/* Reads one input of any format from bytes that are split anywhere, and pushes what it holds into
 * a sink. The first bytes choose one of the readers of format/reader.h. */
#ifndef FORMAT_DOCUMENT_H
#define FORMAT_DOCUMENT_H

#include "base/relay.h"
#include "base/vec.h"
#include "format/model.h"

typedef struct document document;

typedef enum {
    FORMAT_TRACE,
    FORMAT_CPUPROFILE,
    FORMAT_HEAPPROFILE,
    FORMAT_HERMES,
    FORMAT_NINJA_LOG,
    FORMAT_SUMMARY,
    FORMAT_PERFETTO
} input_format;

/* What Ninja calls its log. It is also the pid of the steps, by which a cut is known as a log. */
#define NINJA_LOG_NAME ".ninja_log"

/* The key that marks a file that `save` wrote. */
#define SUMMARY_KEY "hotspan_summary"

/* `cut` and `export` put this key into the first bytes of what they write, so that -o can tell
 * their files from a recording. */
#define DERIVED_KEY "hotspan_derived"

/* The member, led by a comma, by which a written file says that its recorder dropped events. */
#define INCOMPLETE_METADATA ",\"metadata\":{\"bufferOverflowed\":true}"

/* The member in which `cut -r` says what the whole recording had. */
#define CUT_FACTS_KEY "hotspan_cut"

typedef enum {
    METADATA_SOURCE,
    METADATA_START_TIME,
    METADATA_ORIGIN,
    /* `record` adds these to a profile. The thread is Node's threadId, so 0 is the main one. */
    METADATA_COMMAND,
    METADATA_PID,
    METADATA_THREAD,
    METADATA_RUN, /* the same for all processes of one run of the program */
    METADATA_FIELDS
} metadata_field;

/* Each of these is an array of objects, which have a script's `url` and can hold all its text. */
static inline bool metadata_key_embeds_scripts(str key)
{
    return str_is(key, "sourceMaps") || str_is(key, "resources");
}

/* The long arrays of JSON, which several threads can read. */
typedef enum {
    ITEMS_NONE,
    ITEMS_EVENTS,
    ITEMS_EVENT_LINES, /* JSON Lines: the commas are optional */
    ITEMS_NODES,
    ITEMS_STACK_SAMPLES,
    ITEMS_SAMPLE_IDS,
    ITEMS_DELTAS,
    ITEMS_TIMESTAMPS,
} item_kind;

/* What was read, apart from what the sink got. */
typedef struct {
    uint64_t events, nodes, samples, strangers;
    warning_set warnings;
} item_tally;

typedef struct {
    input_format format;
    uint64_t events;
    bool damaged;                 /* something is missing */
    bool is_one_array;            /* its events are JSON, with nothing else among them */
    bool is_bare;                 /* they have no object around them */
    bool left_open;               /* the writer stopped in the midst of its events */
    bool has_torch_members;       /* those that PyTorch's profiler writes beside its events */
    bool has_hermes_members;      /* samples and stackFrames, even if they are empty */
    bool has_metadata;            /* a member of that name */
    bool embeds_scripts;          /* its metadata has resources or source maps */
    int64_t start_time, end_time; /* of a profile, or UNKNOWN */
    int64_t rank;                 /* in a distributed PyTorch job, or UNKNOWN */
    uint64_t logged_steps;        /* in all the builds of a Ninja log; else 0 */
    uint64_t first_span_offset, first_span_byte; /* see format/whole_slices.h */
    str metadata[METADATA_FIELDS];
} document_facts;

/* Whether the whole file is the profile of one thread. */
static inline bool format_is_profile(input_format format)
{
    return format == FORMAT_CPUPROFILE || format == FORMAT_HEAPPROFILE;
}

/* Otherwise that thread is 0:0. */
static inline bool profile_names_thread(const document_facts *facts)
{
    return facts->metadata[METADATA_PID].len && facts->metadata[METADATA_THREAD].len;
}

document *document_create(pool *p, sink to);

/* Returns false when nothing more is wanted: the job has failed, or the document is over. */
bool document_feed(document *d, str bytes);

/* What the fast path would read next, if the last byte fed lies between two items. */
item_kind document_expects(const document *d);

/* The array that is being read, wherever in it the last byte lies. */
item_kind document_current_items(const document *d);

/* Accepts items that another thread has read from where document_expects() allowed it. */
void document_skip(document *d, size_t bytes, item_tally *tally);

/* Whether it is in a format that one thread must decode, while another can call the sink. */
bool document_can_relay(const document *d);

/* The sink is called through that relay, until this is given NULL, which drains it. */
void document_use_relay(document *d, relay *to);

/* False in a second pass. */
bool document_warns(const document *d);

/* Gives the job its warnings, and fails it if nothing usable was read. `cut` says that the text
 * is known to be cut short. */
bool document_finish(document *d, bool cut, document_facts *facts);

/* Whether what was fed so far is known to be a trace or a profile, of time or of memory. */
bool document_is_recording(const document *d);

/* Whether it has DERIVED_KEY. */
bool document_is_derived(const document *d);

const char *format_name(input_format format);

#endif
