/* Summaries: the answers about some recordings, saved to stand in for them. docs/summaries.md has
 * the format. */
#ifndef SUMMARY_SUMMARY_H
#define SUMMARY_SUMMARY_H

#include "options/selector_flags.h"
#include "query/answer_file.h"

/* The version rises for a change that an earlier release would misread. */
enum { FIRST_VERSION_WITHOUT_CREDENTIALS = 3, SUMMARY_VERSION = 3 };

/* Gathers each run of a summary as if its file had been read. */
bool summary_gather(const plan *asked, const trace *summary);

/* The title of the producer's section that the question is, if its selectors are the section's own.
 * Otherwise it is empty, and the answer serves `top` too. */
const char *summary_section_title(const question *q);

/* The command that an answer is saved under: "stat", "top --by arg:detail". NULL on failure. */
const char *summary_command(pool *p, const question *q);

#endif
