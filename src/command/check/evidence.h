/* The command that `check` suggests, to show why a rule was broken. */
#ifndef COMMAND_CHECK_EVIDENCE_H
#define COMMAND_CHECK_EVIDENCE_H

#include "command/check/suspects.h"
#include "runs/runs.h"

/* How a command can name a run. */
typedef struct {
    const char *words; /* for a shell, each after a space */
    bool is_one_path;
    bool is_summary; /* the words name the summary that holds it */
} run_source;

/* The words live in the query's pool. */
bool run_source_init(run_source *out, query *q, const whole_run *run);

/* `cause` is the topic that the suspects are from. The text lives in the query's pool. */
str evidence_command(query *q, const rule *r, topic cause, const run_source *typical,
                     bool base_has_summary);

#endif
