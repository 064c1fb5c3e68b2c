/* The functions behind a broken rule: the heaviest, or against a base those that grew most. */
#ifndef COMMAND_CHECK_SUSPECTS_H
#define COMMAND_CHECK_SUSPECTS_H

#include "combine/compare.h"
#include "command/check/budget.h"
#include "query/answer_file.h"

/* What `check` asks about each range, and so what a summary keeps. */
typedef enum {
    ABOUT_METRICS,
    ABOUT_FUNCTIONS,
    ABOUT_EVENTS,
    ABOUT_REFLOWS,
    ABOUT_LONGEST_TASKS,
    ABOUT_WORST_INPUT,
    ABOUT_OCCURRENCES, /* names no suspects; a run of several files needs it for its median */
    TOPICS
} topic;

question question_about(topic what, const range_spec *within);

/* Those of one range. All zero but for the pool is empty. */
typedef struct {
    pool *pool;
    comparison runs[TOPICS]; /* for the topics that some rule needs */
    table *compared[TOPICS];
} suspects;

/* Call it for each rule of the range before any run is added. */
bool suspects_expect(suspects *s, const rule *r);

/* `answers` are those of one run, by topic. */
bool suspects_add(suspects *s, side from, table *const *answers);

/* budget_line, name, url, line, value_us, base_us, delta_us: medians over the runs, as in diff. */
table *suspects_table(job *j);

/* Adds the few that stand out to such a table, and says which topic they are from. */
topic suspects_find(suspects *s, const rule *broken, table *found);

/* The kind of `list` whose rows make up the rule's metric, or NULL. */
const char *list_behind(const rule *r);

#endif
