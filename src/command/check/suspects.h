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

question question_about(topic what, const options *o, const range_spec *within);

/* What the runs say about one range. Start from (suspects){.pool = p}. */
typedef struct {
    pool *pool;
    comparison runs[TOPICS]; /* for the topics that some rule needs */
    table *compared[TOPICS];
} suspects;

/* Frees it before its job ends, with its pool. */
void suspects_release(suspects *s);

/* Call it for each rule of the range before any run is added. */
bool suspects_expect(suspects *s, const rule *r);

/* `answers` are those of one run, by topic. */
bool suspects_add(suspects *s, side from, table *const *answers);

/* The amounts are medians over the runs, as in diff. The base and the delta are null for a rule
 * without a base, and where a summary dropped the row from the base. */
enum {
    SUSPECT_BUDGET_LINE,
    SUSPECT_NAME,
    SUSPECT_URL,
    SUSPECT_LINE,
    SUSPECT_COLUMN,
    SUSPECT_VALUE,
    SUSPECT_BASE,
    SUSPECT_DELTA,
    SUSPECT_COLUMNS
};

/* An empty table with those columns. */
table *suspects_table(job *j);

typedef enum {
    SUSPECT_NOTHING,
    SUSPECT_WHAT_GREW,
    SUSPECT_WHAT_SHRANK,
    SUSPECT_WHAT_IS_GONE
} suspicion;

/* Adds the few that stand out to such a table, and says which topic they are from. */
topic suspects_find(suspects *s, const rule *r, suspicion wanted, table *found);

/* The kind of `list` whose rows make up the rule's metric, or NULL. */
const char *list_behind(const rule *r);

#endif
