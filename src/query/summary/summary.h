/* Summaries: the answers about some recordings, saved to stand in for them. docs/summaries.md has
 * the format. */
#ifndef QUERY_SUMMARY_SUMMARY_H
#define QUERY_SUMMARY_SUMMARY_H

#include "query/answer_file.h"
#include "query/selector_flags.h"

/* A summary has the lowest version that no release would misread. New members need no new one. */
enum {
    SUMMARY_VERSION_WHOLE = 1,
    SUMMARY_VERSION_DROPPED_ROWS = 2,
    NEWEST_SUMMARY_VERSION = SUMMARY_VERSION_DROPPED_ROWS,
};

/* Gathers each run of a summary as if its file had been read. */
bool summary_gather(const plan *asked, const trace *summary);

/* The command that an answer is saved under: "stat", "top --by arg:detail". NULL on failure. */
const char *summary_command(pool *p, const analysis *a);

#endif
