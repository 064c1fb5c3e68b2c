/* The scripts that V8 writes into a trace, as ScriptCatchup and LargeScriptCatchup events. One
 * event has a script's URLs, and others have its text or a part of it.
 *
 * The trace's `scripts` has an entry for each event, in the order of the file: a header, the facts,
 * the map's URL and the text. The last two are decoded, so that they can be read in place. */
#ifndef TRACE_SCRIPTS_H
#define TRACE_SCRIPTS_H

#include "source/stored_text.h"
#include "trace/trace.h"

/* V8 writes a million characters to a part. */
enum { MOST_SCRIPT_PARTS = 4096 };

typedef struct {
    uint64_t script; /* a hash of its isolate and id */
    uint64_t offset; /* of the event */
    int64_t time;
    uint32_t thread;
    uint32_t part, part_count; /* the count is 0 for an event without text */
    uint32_t facts_bytes, map_url_bytes, text_bytes;
} script_header;

/* Start from script_reader_of(). */
typedef struct {
    const trace *trace;
    uint64_t next, window_start;
    buffer window, scratch;

    script_header header;
    buffer facts; /* the event's args.data as JSON, without the two that follow */
    text_piece map_url, text;
} script_reader;

static inline script_reader script_reader_of(const trace *t, pool *p)
{
    return (script_reader){t, .window.pool = p, .scratch.pool = p, .facts.pool = p};
}

/* False at the end, and on failure. */
bool script_reader_next(script_reader *r);

/* A script goes by its `url`, or by the one that its sourceURL comment gives. */
enum { SCRIPT_URLS = 2 };

/* As it was written; or empty. It lasts until the next call. */
str script_reader_url(script_reader *r, size_t which);

typedef struct {
    uint64_t script;
    int64_t time;
    bool is_recorded;
} script_of_url;

typedef struct {
    text_piece map_url;
    VEC(text_piece) parts;
    uint32_t part_count;
} recorded_script;

/* Where the scripts of some URLs lie. Frames tell scripts apart only by their URLs, so of several
 * with one URL the latest counts. */
typedef struct {
    const trace *trace;
    pool *pool;
    dict urls, hashes;
    VEC(script_of_url) of_urls;
    VEC(recorded_script) scripts; /* by the ids of the hashes */
} script_catalog;

/* Lists the scripts of the frames in use. */
bool script_catalog_init(script_catalog *c, pool *p, const trace *t);

/* Each is false if the trace does not have it, or lacks a part of it. */
bool script_catalog_map_url(const script_catalog *c, str url, stored_text *out);
bool script_catalog_text(const script_catalog *c, str url, stored_text *out);

#endif
