/* Summaries: the answers about some recordings, saved to stand in for them. docs/summaries.md has
 * the format. */
#ifndef QUERY_SUMMARY_SUMMARY_H
#define QUERY_SUMMARY_SUMMARY_H

#include "query/answer_file.h"
#include "query/selector_flags.h"

/* Raise it only for a change that an older release would misread; new members need none. */
enum { SUMMARY_VERSION = 1 };

/* Gathers each run of a summary as if its file had been read. */
bool summary_gather(const plan *asked, const trace *summary);

/* The --runs that the recording's summary was saved with; else RUNS_AUTO. */
run_grouping summary_grouping(const file_answers *answered);

/* The command that an answer is saved under: "stat", "top --by arg:detail". NULL on failure. */
const char *summary_command(pool *p, const analysis *a, const char *arg_path);

#endif
