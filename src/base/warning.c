#include "base/warning.h"

static const warning_info kinds[WARNING_KINDS] = {
    [WARN_CUT_FILE] = {LEVEL_LOSS, "cut_file", "the file is cut short; what was whole is used"},
    [WARN_BAD_COMPRESSION] = {LEVEL_LOSS, "bad_compression",
                              "the compressed data is damaged; what came out of it is used"},
    [WARN_BROKEN_JSON] = {LEVEL_LOSS, "broken_json", "broken JSON was skipped"},
    [WARN_ARGS_TOO_LARGE] = {LEVEL_LOSS, "args_too_large",
                             "args of more than 16 MiB were skipped, and this query reads them"},
    [WARN_BROKEN_PACKET] = {LEVEL_LOSS, "broken_packet", "a damaged packet was skipped"},
    [WARN_PACKETS_WITHOUT_STATE] =
        {LEVEL_LOSS, "packets_without_state",
         "a packet was skipped, since the names and times that it builds on were lost"},
    [WARN_PACKETS_DROPPED] = {LEVEL_LOSS, "packets_dropped",
                              "the recorder dropped packets; record with a larger buffer"},
    [WARN_EVENTS_DROPPED] = {LEVEL_LOSS, "events_dropped",
                             "the recorder had no room for an event; record for a shorter time"},
    [WARN_UNKNOWN_INTERNED_ID] =
        {LEVEL_LOSS, "unknown_interned_id",
         "a packet names a text that was never written; it reads as (unknown)"},
    [WARN_SECOND_TRACE] = {LEVEL_LOSS, "second_trace",
                           "a second trace was not read; give each a file of its own"},
    [WARN_FILE_FAILED] = {LEVEL_LOSS, "file_failed", "the file was left out"},
    [WARN_EMPTY_RUN] = {LEVEL_LOSS, "empty_run", "it recorded no events or samples"},
    [WARN_FEWER_FILES] = {LEVEL_LOSS, "fewer_files", "some runs have fewer files than others"},
    [WARN_STOPPED_EARLY] = {LEVEL_LOSS, "stopped_early",
                            "a new run stopped in the midst of what is measured"},
    [WARN_NOT_REPEATS] = {LEVEL_LOSS, "not_repeats",
                          "the runs are of several series, and their median hides those past a "
                          "limit; check each series alone, or give --runs all"},
    [WARN_UNLIKE_BUILDS] = {LEVEL_LOSS, "unlike_builds",
                            "an incremental build cannot be compared with a full one"},
    [WARN_FEWER_STEPS] = {LEVEL_LOSS, "fewer_steps",
                          "the new build has fewer steps, so it may have stopped on an error"},
    [WARN_TRUNCATED_STACKS] = {LEVEL_LOSS, "truncated_stacks",
                               "V8 dropped the outer frames of very deep stacks"},
    [WARN_UNLIKE_HEAPS] = {LEVEL_LOSS, "unlike_heaps",
                           "the base has freed objects too, which the new heap profiles may lack; "
                           "make both with record --heap"},
    [WARN_UNANSWERED_REQUEST] = {LEVEL_WARNING, "unanswered_request",
                                 "a request that was never answered is in no route, though it was "
                                 "open for longer than any that is"},
    [WARN_STRAY_COMMA] = {LEVEL_WARNING, "stray_comma", "a stray comma was ignored"},
    [WARN_MISSING_COMMA] = {LEVEL_WARNING, "missing_comma", "a missing comma was assumed"},
    [WARN_UNBALANCED_BRACKET] = {LEVEL_WARNING, "unbalanced_bracket",
                                 "a bracket between events is missing or stray"},
    [WARN_NOT_A_NUMBER] = {LEVEL_WARNING, "not_a_number",
                           "a bare NaN or Infinity was read as null"},
    [WARN_CONTROL_BYTE] = {LEVEL_WARNING, "control_byte",
                           "a raw control byte in a string was kept"},
    [WARN_BAD_ESCAPE] = {LEVEL_WARNING, "bad_escape", "a backslash that starts no escape was kept"},
    [WARN_BAD_UTF8] = {LEVEL_WARNING, "bad_utf8", "invalid UTF-8 was read as U+FFFD"},
    [WARN_TRAILING_TEXT] = {LEVEL_WARNING, "trailing_text",
                            "text after the end of the document was ignored"},
    [WARN_NESTED_TRACE] = {LEVEL_WARNING, "nested_trace",
                           "traceEvents holds another trace object, which was read"},
    [WARN_MALFORMED_LINE] = {LEVEL_WARNING, "malformed_line",
                             "a malformed line of Ninja's log was skipped"},
    [WARN_BAD_TIME] = {LEVEL_WARNING, "bad_time",
                       "a time that overflows or is no number was left out"},
    [WARN_NEGATIVE_DURATION] = {LEVEL_WARNING, "negative_duration",
                                "a negative dur counts as zero"},
    [WARN_ZERO_TIME] = {LEVEL_WARNING, "zero_time",
                        "a ts of 0, over a day before all else, does not start the recording"},
    [WARN_OVERLAP] = {LEVEL_WARNING, "overlap",
                      "a slice starts inside another and ends after it; it is kept whole"},
    [WARN_NO_EVENTS] = {LEVEL_WARNING, "no_events", "the trace has no events"},
    [WARN_NO_SAMPLES] = {LEVEL_WARNING, "no_samples", "the profile has no samples"},
    [WARN_HIT_COUNTS_ONLY] = {LEVEL_WARNING, "hit_counts_only",
                              "the profile has no samples; times are estimated from hitCount"},
    [WARN_MISSING_DELTAS] = {LEVEL_WARNING, "missing_deltas",
                             "samples without a time are spaced evenly"},
    [WARN_UNKNOWN_NODE] = {LEVEL_WARNING, "unknown_node",
                           "a sample names a node that the profile lacks; it counts as (unknown)"},
    [WARN_SOURCE_MAP_MISSING] = {LEVEL_WARNING, "source_map_missing",
                                 "a script has no source map, and keeps its generated positions"},
    [WARN_SOURCE_MAP_BROKEN] = {LEVEL_WARNING, "source_map_broken",
                                "a source map is broken; its script keeps its generated positions"},
    [WARN_LEFT_WITHOUT_SAMPLES] =
        {LEVEL_WARNING, "left_without_samples",
         "a file without samples adds nothing to the functions of the others"},
    [WARN_STALE_TRACE] = {LEVEL_WARNING, "stale_trace",
                          "traces that the last build did not write count too"},
    [WARN_UNEVEN_RUNS] = {LEVEL_WARNING, "uneven_runs",
                          "the runs differ so much that they may not be repeats"},
    [WARN_NAMED_TWICE] = {LEVEL_WARNING, "named_twice",
                          "the file is among the inputs more than once, so it may count twice"},
    [WARN_OWN_TIME_ZERO] =
        {LEVEL_WARNING, "own_time_zero",
         "times count from each file's own start, and the files of one run started apart"},
    [WARN_PARTIAL_BUILD] = {LEVEL_WARNING, "partial_build",
                            "only a part of the build was measured"},
    [WARN_MAY_LACK_FREED] = {LEVEL_WARNING, "may_lack_freed",
                             "a heap profile that record --heap did not make may hold only what "
                             "was still alive, which is far less than was allocated"},
    [WARN_UNFINISHED] =
        {LEVEL_WARNING, "unfinished",
         "a slice was still running when the recording stopped, and lasts until then"},
    [WARN_OPEN_RANGE] = {LEVEL_WARNING, "open_range",
                         "an occurrence of the range never ends and is left out, though it had "
                         "outlasted all others"},
    [WARN_MINIFIED] = {LEVEL_WARNING, "minified",
                       "a minified script was rebuilt, so its short names cannot be paired; pass "
                       "--maps and --base-maps"},
    [WARN_SAMPLE_GAP] = {LEVEL_WARNING, "sample_gap",
                         "a long gap between samples counts as (idle)"},
    [WARN_LINES_OF_WHOLE] = {LEVEL_WARNING, "lines_of_whole_run",
                             "a profile counts lines only over its whole run, so a line may have "
                             "time here that it took elsewhere"},
    [WARN_FLAG_IGNORED] = {LEVEL_WARNING, "flag_ignored", "a flag has no effect"},
    [WARN_UNKNOWN_CLOCK] =
        {LEVEL_WARNING, "unknown_clock",
         "no snapshot ties a clock to the others; its times are taken as they are"},
    [WARN_FTRACE_LEFT_OUT] = {LEVEL_WARNING, "ftrace_left_out",
                              "ftrace events, which hold Android's atrace slices, are not read"},
    [WARN_NOT_AN_EVENT] = {LEVEL_NOTE, "not_an_event", "an entry without ph or ts was skipped"},
    [WARN_UNKNOWN_PHASE] = {LEVEL_NOTE, "unknown_phase",
                            "an event of an unknown phase adds no time"},
    [WARN_NO_DURATION] = {LEVEL_NOTE, "no_duration", "an X event without dur has zero length"},
    [WARN_UNCLOSED_BEGIN] = {LEVEL_NOTE, "unclosed_begin",
                             "a B event without its E has zero length"},
    [WARN_ORPHAN_END] = {LEVEL_NOTE, "orphan_end", "an E event without its B was ignored"},
    [WARN_UNPAIRED_ASYNC] = {LEVEL_NOTE, "unpaired_async",
                             "an async event without its other half is no span"},
    [WARN_ORPHAN_CHUNK] = {LEVEL_NOTE, "orphan_chunk",
                           "profile chunks without their Profile event belong to no thread"},
    [WARN_EXTRA_PROFILE] = {LEVEL_NOTE, "extra_profile",
                            "a thread has several profiles; one is used"},
    [WARN_PACKETS_LEFT_OUT] = {LEVEL_NOTE, "packets_left_out",
                               "packets other than track events are not read"},
    [WARN_TASKS_GUESSED] =
        {LEVEL_NOTE, "tasks_guessed",
         "the tasks are guessed from samples; hotspan record keeps the real ones"},
    [WARN_ONLY_ALIVE] = {LEVEL_NOTE, "only_alive",
                         "the heap profile may hold only what was still alive when it was written"},
    [WARN_FILE_SKIPPED] = {LEVEL_NOTE, "file_skipped", "the file was passed over"},
    [WARN_COUNTED_ONCE] = {LEVEL_NOTE, "counted_once",
                           "a summary holds the same recording, which counts once"},
};

const warning_info *warning_describe(warning_kind kind)
{
    return &kinds[kind];
}

const char *warning_level_name(warning_level level)
{
    static const char *const names[] = {"note", "warning", "loss"};
    return names[level];
}

void warning_add_many(warning_set *set, warning_kind kind, uint64_t offset, uint64_t count)
{
    if (count == 0)
        return;
    if (set->count[kind] == 0 || offset < set->first_offset[kind])
        set->first_offset[kind] = offset;
    set->count[kind] += count;
}

void warning_add(warning_set *set, warning_kind kind, uint64_t offset)
{
    warning_add_many(set, kind, offset, 1);
}

void warning_raise_to(warning_set *set, warning_kind kind, uint64_t offset, uint64_t count)
{
    if (count > set->count[kind])
        warning_add_many(set, kind, offset, count - set->count[kind]);
}

void warning_move(warning_set *into, warning_set *from)
{
    for (int kind = 0; kind < WARNING_KINDS; kind++) {
        warning_add_many(into, (warning_kind)kind, from->first_offset[kind], from->count[kind]);
        from->count[kind] = 0;
    }
}
