/* hotspan: where the time went in a V8 CPU profile or a Trace Event file, of any size.
 *
 * There are two ways in. A reader calls you for each raw event. A query runs one of the command
 * line's analyses and gives you its rows.
 *
 * The library never prints, exits, handles signals or keeps global state. One handle is for one
 * thread at a time; different handles are independent. The first error on a handle sticks: later
 * calls repeat it. All text is UTF-8, and all times are nanoseconds. */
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

/* A reader reads one input. *out is NULL on failure. */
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

/* Queries */

typedef struct hotspan_query hotspan_query;

/* `analysis` is "top", "tree", "stat", "diff", "check", or "list" and a kind, as in "list tasks".
 * *out is NULL only if memory ran out; otherwise destroy it, whatever the status. */
HOTSPAN_API hotspan_status hotspan_query_create(const char *analysis, hotspan_query **out);

/* Any long flag that is not about output, without its dashes: ("by", "event"), ("thread", "all"),
 * ("native", "true"). Also "mmap", as for a reader. Both strings are copied. */
HOTSPAN_API hotspan_status hotspan_query_set(hotspan_query *query, const char *key,
                                             const char *value);

/* A file or folder, in the order that the command line would have them. */
HOTSPAN_API hotspan_status hotspan_query_add_input(hotspan_query *query, const char *path);

/* Once. It may use several threads, which have ended when it returns. */
HOTSPAN_API hotspan_status hotspan_query_run(hotspan_query *query);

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

#ifdef __cplusplus
}
#endif

#endif
