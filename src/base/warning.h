/* Everything that a run can repair, guess or lose, counted by kind. */
#ifndef BASE_WARNING_H
#define BASE_WARNING_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { LEVEL_NOTE, LEVEL_WARNING, LEVEL_LOSS } warning_level;

typedef enum {
    WARN_CUT_FILE,
    WARN_BAD_COMPRESSION,
    WARN_BROKEN_JSON,
    WARN_ARGS_TOO_LARGE,
    WARN_BROKEN_PACKET,
    WARN_PACKETS_WITHOUT_STATE,
    WARN_PACKETS_DROPPED,
    WARN_EVENTS_DROPPED,
    WARN_UNKNOWN_INTERNED_ID,
    WARN_SECOND_TRACE,
    WARN_FILE_FAILED,
    WARN_EMPTY_RUN,
    WARN_FEWER_FILES,
    WARN_STOPPED_EARLY,
    WARN_NOT_REPEATS,
    WARN_UNLIKE_BUILDS,
    WARN_FEWER_STEPS,
    WARN_TRUNCATED_STACKS,
    WARN_UNLIKE_HEAPS,
    WARN_UNANSWERED_REQUEST,
    WARN_STRAY_COMMA,
    WARN_MISSING_COMMA,
    WARN_UNBALANCED_BRACKET,
    WARN_NOT_A_NUMBER,
    WARN_CONTROL_BYTE,
    WARN_BAD_ESCAPE,
    WARN_BAD_UTF8,
    WARN_TRAILING_TEXT,
    WARN_NESTED_TRACE,
    WARN_MALFORMED_LINE,
    WARN_BAD_TIME,
    WARN_NEGATIVE_DURATION,
    WARN_ZERO_TIME,
    WARN_OVERLAP,
    WARN_NO_EVENTS,
    WARN_NO_SAMPLES,
    WARN_HIT_COUNTS_ONLY,
    WARN_MISSING_DELTAS,
    WARN_UNKNOWN_NODE,
    WARN_SOURCE_MAP_MISSING,
    WARN_SOURCE_MAP_BROKEN,
    WARN_LEFT_WITHOUT_SAMPLES,
    WARN_UNEVEN_RUNS,
    WARN_NAMED_TWICE,
    WARN_OWN_TIME_ZERO,
    WARN_PARTIAL_BUILD,
    WARN_MAY_LACK_FREED,
    WARN_STALE_TRACE,
    WARN_MINIFIED,
    WARN_UNFINISHED,
    WARN_OPEN_RANGE,
    WARN_SAMPLE_GAP,
    WARN_LINES_OF_WHOLE,
    WARN_FLAG_IGNORED,
    WARN_UNKNOWN_CLOCK,
    WARN_FTRACE_LEFT_OUT,
    WARN_NOT_AN_EVENT,
    WARN_UNKNOWN_PHASE,
    WARN_NO_DURATION,
    WARN_UNCLOSED_BEGIN,
    WARN_ORPHAN_END,
    WARN_UNPAIRED_ASYNC,
    WARN_ORPHAN_CHUNK,
    WARN_EXTRA_PROFILE,
    WARN_PACKETS_LEFT_OUT,
    WARN_ONLY_ALIVE,
    WARN_TASKS_GUESSED,
    WARN_FILE_SKIPPED,
    WARN_COUNTED_ONCE,
    WARNING_KINDS
} warning_kind;

typedef struct {
    warning_level level;
    const char *code, *message;
} warning_info;

#define NO_OFFSET UINT64_MAX

/* All zero is an empty set. */
typedef struct {
    uint64_t count[WARNING_KINDS];
    uint64_t first_offset[WARNING_KINDS];
} warning_set;

const warning_info *warning_describe(warning_kind kind);
const char *warning_level_name(warning_level level);

void warning_add(warning_set *set, warning_kind kind, uint64_t offset);
void warning_add_many(warning_set *set, warning_kind kind, uint64_t offset, uint64_t count);

/* For what a replay finds: another replay of the same data must not count it again. */
void warning_raise_to(warning_set *set, warning_kind kind, uint64_t offset, uint64_t count);

/* Whether the recorder of a binary trace lost packets. */
static inline bool warning_tells_of_lost_packets(const warning_set *set)
{
    return set->count[WARN_PACKETS_DROPPED] || set->count[WARN_PACKETS_WITHOUT_STATE];
}

/* Adds `from` to `into` and empties it. */
void warning_move(warning_set *into, warning_set *from);

#endif
