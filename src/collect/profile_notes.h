/* What a collector has read of profiles. These notes are applied one by one when their block is
 * committed. The samples of chunks count in order of time, so their notes wait in LANE_CHUNKS. */
#ifndef COLLECT_PROFILE_NOTES_H
#define COLLECT_PROFILE_NOTES_H

#include "trace/trace.h"

typedef enum { NOTE_PROFILE, NOTE_NODE, NOTE_NUMBERS, NOTE_LOCATION } note_kind;

/* In place of a profile's id. */
#define SHARED_TREE NO_ID

/* Each note is this, one of the structs below, and `extra` bytes. */
typedef struct {
    note_kind kind;
    uint32_t profile, extra;
} note_header;

typedef struct {
    uint32_t thread, label;
    int32_t rank;
    uint32_t shares_tree;
    uint64_t offset;
    int64_t start, end;
} profile_note;

/* Extra: the ids of its children as int64, then its line_ticks. */
typedef struct {
    int64_t id, parent;
    uint32_t frame, hits, location, children;
} node_note;

/* Extra: one packed group. */
typedef struct {
    series kind;
    uint32_t count;
    uint32_t
        from_end; /* of lines or columns: the first belongs to the sample this far from the end */
    time_summary times;
} numbers_note;

typedef struct {
    uint32_t location, frame;
} location_note;

/* These come out by the time of their chunk, then by its offset, and then by `index`. */
typedef struct {
    int64_t time;
    uint64_t offset, index;
    str note;
} chunk_note;

static inline record chunk_note_pack(const chunk_note *n)
{
    return with_blob((record){.time = n->time, .dur = -(int64_t)n->offset, .order = n->index},
                     n->note);
}

static inline chunk_note chunk_note_unpack(const record *r)
{
    return (chunk_note){r->time, (uint64_t)-r->dur, r->order, record_blob(r)};
}

#endif
