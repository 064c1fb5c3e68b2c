/* Writes a Trace Event file: an event to a line, and then the members that stood beside them. */
#ifndef COMMAND_CUT_TRACE_WRITER_H
#define COMMAND_CUT_TRACE_WRITER_H

#include "command/cut/embedded_scripts.h"
#include "export/json_printer.h"
#include "trace/trace.h"

typedef enum { KEEPS_ALL_SCRIPTS, KEEPS_NAMED_SCRIPTS, KEEPS_NO_SCRIPTS } script_choice;

typedef struct {
    json_printer json;
    uint64_t events;

    /* Members may come before the events, and the last may be cut short. */
    store members;
    uint64_t whole_members; /* how many of those bytes are */
    size_t depth;
    bool in_string, escaped, abandoned;

    /* metadata.sourceMaps and metadata.resources, which can hold every script of the page. The
     * choice and the count of bytes are also those of the scripts that V8 recorded. */
    script_choice keeps; /* the caller may set this */
    embedded_scripts scripts;
    bool in_metadata, in_embedded;
    uint64_t embedded_bytes;
} trace_writer;

void trace_writer_begin(trace_writer *w, pool *p, output *out, bool pretty);

/* One event, as a whole JSON object. */
void trace_writer_event(trace_writer *w, str json);

/* For an event that the caller then adds to `json` in pieces. */
void trace_writer_begin_event(trace_writer *w);

/* Takes what a sink's other_members gets. */
void trace_writer_member(trace_writer *w, str piece);

/* Call for each event that is read, written or not. */
void trace_writer_saw(trace_writer *w, const event *e);

/* Each of `more_members` is led by a comma. */
bool trace_writer_end(trace_writer *w, str more_members);

/* Appends the start of an event that the input did not have, up to where `args` could follow. */
void add_event_head(buffer *text, const trace *t, uint32_t thread, str name, str categories,
                    char phase, int64_t ts);

#endif
