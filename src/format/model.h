/* What every reader pushes, whatever the format. All text is borrowed for the one call, valid
 * UTF-8 and padded. */
#ifndef FORMAT_MODEL_H
#define FORMAT_MODEL_H

#include "base/units.h"
#include "format/frame.h"

typedef enum {
    FIELD_NAME,
    FIELD_CAT,
    FIELD_PID,
    FIELD_TID,
    FIELD_ID,
    FIELD_SCOPE,
    FIELD_PH,
    FIELD_TS,
    FIELD_DUR,
    FIELD_TTS,
    FIELD_TDUR,
    FIELD_STACK_FRAME,
    /* These two are JSON text; those before are scalars, without quotes and escapes. */
    FIELD_ID2,
    FIELD_ARGS,
    FIELD_COUNT
} event_field;

typedef struct event {
    uint32_t present; /* a bit for each field; the text of the others is stale */
    str fields[FIELD_COUNT];
    char phase;
    int64_t ts, dur;        /* dur may be UNKNOWN, and so may the ts of an M event */
    str json;               /* see sink_calls.reads_json */
    uint64_t offset, bytes; /* in the input, where `json` may have been mended */
    bool args_dropped;
    size_t indent;                   /* the parser's guess for the next event */
    struct valid_items *known_items; /* the parser's, from earlier events; or NULL */
    bool plain_times;                /* each time that is present is just digits */

    /* A binary format gives tts and tdur as numbers, which may be UNKNOWN. */
    bool has_binary_times;
    int64_t cpu_ts, cpu_dur;
    str (*write_json)(const struct event *e); /* or NULL; see event_json() */
    bool is_derived; /* a flow that the reader made from other events; it is not counted */

    /* A begin or an end on a track of a binary format; see format/whole_slices.h. */
    bool is_binary_half;
    uint64_t track;    /* of such a b or e, which has its id as text only with `reads_json` */
    uint16_t rounding; /* 0 if `ts` is exact; else 1 more than the nanoseconds that it has lost */
} event;

ALWAYS_INLINE bool event_has(const event *e, event_field field)
{
    return e->present >> field & 1;
}

ALWAYS_INLINE str event_text(const event *e, event_field field)
{
    return event_has(e, field) ? e->fields[field] : (str){empty_padded, 0};
}

/* For a sink that copies only some of the events, and so does not say `reads_json`. It must call
 * this while it has the event, which then gains the other texts that `reads_json` asks for. */
static inline str event_json(const event *e)
{
    return e->write_json ? e->write_json(e) : e->json;
}

/* An event without a pid is in process 0; one without a tid is on the thread named as its process.
 */
str event_pid(const event *e);
str event_tid(const event *e);

/* `id`, or what `id2` holds. *local says whether it belongs to one process. */
str event_id(const event *e, bool *local);

typedef struct {
    int64_t id, parent;          /* parent is UNKNOWN where the links go downward */
    int64_t hit_count, location; /* or UNKNOWN */
    call_frame frame;
    str children, position_ticks; /* JSON arrays, or empty */
} profile_node;

/* The long arrays of a profile. Times are in nanoseconds. */
typedef enum { SERIES_NODES, SERIES_DELTAS, SERIES_LINES, SERIES_COLUMNS, SERIES_TIMES } series;

/* Any of these may be NULL. */
typedef struct {
    void (*event)(void *target, const event *e);

    /* The profile that is the whole document. */
    void (*node)(void *target, const profile_node *node);
    void (*numbers)(void *target, series kind, const int64_t *values, size_t count);

    /* Each of its metadata.loopTurns, in order of time, as an instant on its thread. An empty list
     * gives one at the profile's start. */
    void (*loop_turn)(void *target, const event *e);

    /* Hermes: an event with FIELD_STACK_FRAME, and the nodes that those name. */
    void (*stack_sample)(void *target, const event *e, int64_t node);
    void (*stack_node)(void *target, const profile_node *node);

    /* $vscode: where the nodes with that location are in the original source. */
    void (*location)(void *target, int64_t location, const call_frame *place);

    /* metadata.sourceMaps, as JSON in pieces. */
    void (*source_maps)(void *target, str piece);

    /* The members of a trace other than its events, as JSON in pieces, each led by a comma. */
    void (*other_members)(void *target, str piece);

    /* Each member that holds no events, nodes, frames or samples, whole. `json` ends in NUL, as the
     * key does, and has no pointer if it was too large. */
    void (*member)(void *target, str key, str json);

    /* What `cut -r` wrote about the recording, as a JSON object. */
    void (*cut_facts)(void *target, str json);

    /* A saved summary: the value of each member, and of each item of its runs. */
    void (*summary_part)(void *target, str key, str json);

    /* Bytes of a binary trace that belong to no event, and a name for what they hold. */
    void (*overhead)(void *target, str name, uint64_t offset, uint64_t bytes);

    /* A binary trace's track that is no thread's, process's or counter's own. `parent` may be 0. */
    void (*track)(void *target, uint64_t track, uint64_t parent, str name, uint64_t offset);

    /* A block's worth of events has been pushed, though little or no input may have been fed. */
    void (*end_of_block)(void *target);

    /* Lets a binary format leave out args that nobody reads. It is asked of slices, spans and
     * instants; NULL says yes to all. */
    bool (*reads_args)(void *target, str name, str categories);

    /* Only then does a binary format write an event's `json`, and its times as text. */
    bool reads_json;
} sink_calls;

typedef struct {
    const sink_calls *calls;
    void *target;
    bool skips_flows;    /* so a binary format need not link them */
    bool is_second_pass; /* the job has its warnings already, and gets no more */

    /* With these a binary format gives whole slices, and without them halves. */
    const struct whole_slices *whole_slices;
} sink;

#endif
