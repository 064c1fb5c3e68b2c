/* Shared by the files that make up the JSON reader. */
#ifndef FORMAT_JSON_STATE_H
#define FORMAT_JSON_STATE_H

#include "format/json/items.h"
#include "format/json/legacy_head.h"
#include "format/json/metadata.h"
#include "format/json/whole_members.h"
#include "format/reader.h"
#include "format/sniff.h"
#include "input/spotter.h"

typedef enum {
    PLACE_START,
    PLACE_MEMBERS, /* of the outermost object, or of a wrapper in it */
    PLACE_VALUE,
    PLACE_ITEMS,
    PLACE_INSIDE_MEMBER,
    PLACE_HUNTING, /* for the next item, after damage */
    PLACE_END,
    PLACE_TRAILING, /* in text after the end */
    PLACE_STOPPED,
} reader_place;

typedef enum {
    MEMBER_OTHER,
    MEMBER_EVENTS,
    MEMBER_NODES,
    MEMBER_SAMPLES,
    MEMBER_DELTAS,
    MEMBER_TIMESTAMPS,
    MEMBER_HEAD,
    MEMBER_STACK_FRAMES,
    MEMBER_WRAPPER,
    MEMBER_START_TIME,
    MEMBER_END_TIME,
    MEMBER_METADATA,
    MEMBER_VSCODE,
    MEMBER_CUT_FACTS,
    MEMBER_DERIVED,
    MEMBER_OF_SUMMARY,
    MEMBER_SCHEMA_VERSION,
    MEMBER_DEVICES,
    MEMBER_DISTRIBUTED,
} reader_member;

typedef struct {
    const reading *from;
    pool *pool;
    job *job;
    uint64_t offset;

    json_tokenizer tokens;
    json_token last_token;
    json_capture capture;
    json_capture summary_part; /* apart, since the object around it may yet prove an event */
    item_reader items;
    item_tally *tally;

    reader_place place;
    reader_member member;
    size_t member_depth; /* of the object that has the member */
    item_kind kind;
    size_t items_depth;
    uint64_t event_arrays;
    bool has_metadata;
    uint32_t seen;  /* a bit for each member that had the right form */
    uint32_t named; /* the same for each that was there at all */
    bool bare, damaged, is_summary;
    const char *other_kind; /* what the file is, should it be no trace */

    /* Recovery */
    bool on_trial; /* the object being captured is the first after damage */
    bool hunted;
    char hunt_previous;
    bool hunt_after_brace;
    uint64_t trailing_offset;
    trace_spotter trailing;

    buffer key; /* of a stack frame, or of a summary's member */
    buffer start_time, end_time;
    int64_t locations, rank;
    bool in_locations, in_rank, copying;
    json_writer copy;
    whole_members members;
    legacy_head legacy;
    metadata_reader metadata;
} json_reader;

static inline bool reader_saw(const json_reader *d, reader_member member)
{
    return d->seen >> member & 1;
}

static inline bool reader_holds_events(const json_reader *d)
{
    return d->kind == ITEMS_EVENTS || d->kind == ITEMS_EVENT_LINES;
}

/* members.c: a key of the outermost object, and each token of its value. */
void reader_take_key(json_reader *d);
void reader_take_value(json_reader *d, json_token token);
void reader_take_inner_token(json_reader *d, json_token token);

/* recover.c: after JSON_INVALID, and while hunting. */
void reader_recover(json_reader *d);
void reader_hunt(json_reader *d);
void reader_resume_hunt(json_reader *d);
void reader_search_trailing_text(json_reader *d);

/* reader.c */
void reader_enter_items(json_reader *d, item_kind kind, size_t depth);
void reader_take_token(json_reader *d, json_token token);

#endif
