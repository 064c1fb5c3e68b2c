/* hotspan: where the time went in a V8 CPU profile or a Trace Event file, of any size.
 *
 * A reader calls you for each raw event. A query runs one of the command line's analyses and gives
 * you its rows or its output, or replays slices and samples for an aggregator of your own. An open
 * trace is read once, for any number of queries.
 *
 * The library never prints, exits, handles signals or keeps global state. A reader or a query is
 * for one thread at a time; different ones are independent, even on one open trace. The first error
 * on a handle sticks: later calls repeat it. All text is UTF-8, and all times are nanoseconds. */
#ifndef HOTSPAN_H
#define HOTSPAN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HOTSPAN_VERSION "0.3.0"

#define HOTSPAN_API __attribute__((visibility("default")))

/* A time or number that was not recorded. */
#define HOTSPAN_UNKNOWN INT64_MIN

/* Errors are negative. */
typedef enum hotspan_status {
    HOTSPAN_OK = 0,
    HOTSPAN_PARTIAL = 1,   /* done, but data is missing: a cut file, a broken event */
    HOTSPAN_CANCELLED = 2, /* the callback asked to stop */
    HOTSPAN_ERR_USAGE = -1,
    HOTSPAN_ERR_NO_MATCH = -2, /* a selector matches nothing */
    HOTSPAN_ERR_INPUT = -3,    /* not a trace, or nothing in it is usable */
    HOTSPAN_ERR_LIMIT = -4,    /* "mem", or one of the limits on input */
    HOTSPAN_ERR_IO = -5,
    HOTSPAN_ERR_MEMORY = -6
} hotspan_status;

/* Of the library that is linked, which may be newer than HOTSPAN_VERSION. */
HOTSPAN_API const char *hotspan_version(void);

/* Events */

typedef struct hotspan_event hotspan_event;

typedef enum hotspan_field {
    HOTSPAN_FIELD_NAME = 0,
    HOTSPAN_FIELD_CAT = 1,
    HOTSPAN_FIELD_PH = 2,
    HOTSPAN_FIELD_PID = 3, /* text, since files hold words and 64-bit numbers there */
    HOTSPAN_FIELD_TID = 4,
    HOTSPAN_FIELD_ID = 5,   /* `id`, or what `id2` holds */
    HOTSPAN_FIELD_ARGS = 6, /* compact JSON; absent if it was over 16 MiB */
    HOTSPAN_FIELD_JSON = 7  /* the whole event, as compact JSON */
} hotspan_field;

/* Text ends in NUL, and lasts until the callback returns. It is NULL if the event lacks the field.
 * `length` may be NULL; it matters only for text that holds a NUL of its own. */
HOTSPAN_API const char *hotspan_event_text(hotspan_event *event, hotspan_field field,
                                           size_t *length);

/* The value at a dotted path in args, such as "data.url": a string's text, or else its JSON. It
 * lasts until the next call of this function. */
HOTSPAN_API const char *hotspan_event_arg(hotspan_event *event, const char *path, size_t *length);

/* On the file's own clock; HOTSPAN_UNKNOWN if absent. */
HOTSPAN_API int64_t hotspan_event_ts_ns(const hotspan_event *event);
HOTSPAN_API int64_t hotspan_event_dur_ns(const hotspan_event *event);

/* Where the event starts in the uncompressed text. */
HOTSPAN_API uint64_t hotspan_event_offset(const hotspan_event *event);

/* The reader */

typedef struct hotspan_reader hotspan_reader;

/* Called in file order, on the caller's thread. Return 0 to go on, and anything else to cancel. */
typedef int hotspan_event_callback(hotspan_event *event, void *context);

/* A reader reads one input. The callback may be NULL. *out is NULL on failure. */
HOTSPAN_API hotspan_status hotspan_reader_create(hotspan_event_callback *callback, void *context,
                                                 hotspan_reader **out);

/* Before reading. Both strings are copied.
 *   "pid", "tid"  only events with this id; repeatable
 *   "ph"          only these phases, such as "XBE"
 *   "cat", "mem", "strict"  as on the command line; a switch takes "true" or "false"
 *   "where"                 as on the command line, for each event as it was written
 *   "mmap"        "true" maps files, which is faster; one that shrinks then raises SIGBUS */
HOTSPAN_API hotspan_status hotspan_reader_set(hotspan_reader *reader, const char *key,
                                              const char *value);

/* Called for each member of the file's top-level object, such as "distributedInfo", but for those
 * that hold its events, nodes, frames or samples. `json` is compact and ends in NUL; it is NULL if
 * it was over 16 MiB. Return 0 to go on, and anything else to cancel. */
typedef int hotspan_member_callback(const char *key, const char *json, size_t length,
                                    void *context);

/* Before reading. */
HOTSPAN_API hotspan_status hotspan_reader_on_member(hotspan_reader *reader,
                                                    hotspan_member_callback *callback,
                                                    void *context);

/* Reads a whole file, plain or compressed; "-" is standard input. */
HOTSPAN_API hotspan_status hotspan_reader_read_file(hotspan_reader *reader, const char *path);

/* Or: feed uncompressed text, split anywhere, and then finish. The bytes are borrowed for the call.
 */
HOTSPAN_API hotspan_status hotspan_reader_feed(hotspan_reader *reader, const void *bytes,
                                               size_t length);
HOTSPAN_API hotspan_status hotspan_reader_finish(hotspan_reader *reader);

/* The file, byte and cause of the error, or of what is missing; else "". Lasts until the next call.
 */
HOTSPAN_API const char *hotspan_reader_error(hotspan_reader *reader);

/* Accepts NULL. */
HOTSPAN_API void hotspan_reader_destroy(hotspan_reader *reader);

/* Open traces */

typedef struct hotspan_trace hotspan_trace;

/* Reads a trace or profile once, or takes its index; "-" is standard input. The file must not
 * change while it is open. `options` is NULL, or keys and values in turn with NULL after the last:
 *   "arg"   keeps the values at this path in args, for "by" and "where"; repeatable
 *   "args"  "true" keeps the whole args, for hotspan_slice_arg()
 *   "maps", "mem", "jobs", "temp-dir", "index-dir", "no-index", "mmap"  as for a query
 * A query that names a path which no "arg" did, or other maps, reads the file again for itself.
 * *out is NULL only if memory ran out; otherwise close it, whatever the status. */
HOTSPAN_API hotspan_status hotspan_trace_open(const char *path, const char *const *options,
                                              hotspan_trace **out);

/* The file, byte and cause of the error in opening it, or of what is missing; else "". */
HOTSPAN_API const char *hotspan_trace_error(const hotspan_trace *trace);

/* Once no query on it is still to run or running; their rows outlast it. Accepts NULL. */
HOTSPAN_API void hotspan_trace_close(hotspan_trace *trace);

/* Queries */

typedef struct hotspan_query hotspan_query;

/* `analysis` is "report", "top", "tree", "stat", "diff", "check", "trend", or "list" and a kind, as
 * in "list tasks"; "annotate" and an expression, as in "annotate ^parse$"; "export", "cut" or
 * "save", which need hotspan_query_on_output(); or "replay".
 * *out is NULL only if memory ran out; otherwise destroy it, whatever the status. */
HOTSPAN_API hotspan_status hotspan_query_create(const char *analysis, hotspan_query **out);

/* Any long flag that is not about output, without its dashes: ("by", "event"), ("thread", "all"),
 * ("native", "true"). Also "mmap", as for a reader. Both strings are copied. */
HOTSPAN_API hotspan_status hotspan_query_set(hotspan_query *query, const char *key,
                                             const char *value);

/* A file or folder, in the order that the command line would have them. */
HOTSPAN_API hotspan_status hotspan_query_add_input(hotspan_query *query, const char *path);

/* The same for an open trace, which is not read again. Queries may run on one trace in any number
 * of threads at once, and one that fails leaves it as it was. */
HOTSPAN_API hotspan_status hotspan_query_add_trace(hotspan_query *query,
                                                   const hotspan_trace *trace);

/* Gets the output piece by piece, on any one of the query's threads at a time. Return 0 to go on,
 * and anything else to cancel. */
typedef int hotspan_output_callback(const void *bytes, size_t length, void *context);

/* Makes the run write what the command line would with -f `format`, in place of keeping rows. */
HOTSPAN_API hotspan_status hotspan_query_on_output(hotspan_query *query, const char *format,
                                                   hotspan_output_callback *callback,
                                                   void *context);

/* Once. It may use several threads, which have ended when it returns. */
HOTSPAN_API hotspan_status hotspan_query_run(hotspan_query *query);

/* The name of each table beside the main rows, from 0; NULL past the last. They are the sections of
 * the JSON output, such as a report's "list tasks", and then "inputs", "threads" and "warnings". */
HOTSPAN_API const char *hotspan_query_section(const hotspan_query *query, size_t index);

/* Makes the calls below read that table from its start, or for NULL the main rows. Returns 1; or 0
 * if there is no such table, which then has no rows; or an error. */
HOTSPAN_API int hotspan_query_open_section(hotspan_query *query, const char *name);

/* Moves to the next row, the first one first. Returns 1; or 0 at the end; or an error. */
HOTSPAN_API int hotspan_query_next(hotspan_query *query);

/* The name of each column, from 0; NULL past the last. They are the keys of the JSON output. */
HOTSPAN_API const char *hotspan_query_column(const hotspan_query *query, size_t index);

/* A value of the row. A null, or a column that is not there, gives NULL, HOTSPAN_UNKNOWN or NaN.
 *   text     any column, as CSV has it before quoting; lasts until the next row
 *   integer  exact; a column whose name ends in _us gives nanoseconds
 *   number   as in JSON, so such a column gives microseconds */
HOTSPAN_API const char *hotspan_query_text(hotspan_query *query, const char *column,
                                           size_t *length);
HOTSPAN_API int64_t hotspan_query_integer(const hotspan_query *query, const char *column);
HOTSPAN_API double hotspan_query_number(const hotspan_query *query, const char *column);

/* As hotspan_reader_error(). */
HOTSPAN_API const char *hotspan_query_error(hotspan_query *query);

/* Accepts NULL. */
HOTSPAN_API void hotspan_query_destroy(hotspan_query *query);

/* Replays
 *
 * The query "replay" calls you for what its selectors and its range leave: file by file and thread
 * by thread, and on each thread in order of time. Callbacks run on the caller's thread, and what
 * they get lasts until they return. Return 0 to go on, and anything else to cancel. Later versions
 * may add members at the end of these structs. */

typedef struct hotspan_thread {
    const char *path, *pid, *tid;
    const char *name, *process; /* "" if it has none */
} hotspan_thread;

/* An X event, or a B with its E. It comes before those inside it. */
typedef struct hotspan_slice {
    const hotspan_thread *thread;
    const char *name, *category;
    int64_t start_ns;          /* since the recording began */
    int64_t dur_ns, cpu_ns;    /* the second may be HOTSPAN_UNKNOWN */
    int64_t total_ns, self_ns; /* what the range leaves of it, with and without those inside */
    size_t depth;              /* 0 if it lies inside no other */
} hotspan_slice;

typedef struct hotspan_frame {
    const char *name, *url; /* the second is "" if it has none */
    uint32_t line, column;  /* from 1; 0 if unknown */
} hotspan_frame;

typedef struct hotspan_sample {
    const hotspan_thread *thread;
    int64_t start_ns, dur_ns;
    int64_t self_ns;                    /* what the range leaves of it */
    const hotspan_frame *const *frames; /* the outermost first */
    size_t frame_count;
} hotspan_sample;

typedef int hotspan_slice_callback(const hotspan_slice *slice, void *context);
typedef int hotspan_sample_callback(const hotspan_sample *sample, void *context);

/* Before the run. A replay needs one or both. */
HOTSPAN_API hotspan_status hotspan_query_on_slice(hotspan_query *query,
                                                  hotspan_slice_callback *callback, void *context);
HOTSPAN_API hotspan_status hotspan_query_on_sample(hotspan_query *query,
                                                   hotspan_sample_callback *callback,
                                                   void *context);

/* As hotspan_event_arg(), in the args of both halves; the path "" gives all. Args take time to
 * keep, so the query must have ("args", "true"), or else this fails it. */
HOTSPAN_API const char *hotspan_slice_arg(const hotspan_slice *slice, const char *path,
                                          size_t *length);

#ifdef __cplusplus
}
#endif

#endif
