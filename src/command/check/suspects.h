/* The functions, or the parts of a build, behind a broken rule: the heaviest, or against a base
 * those that grew most. */
#ifndef COMMAND_CHECK_SUSPECTS_H
#define COMMAND_CHECK_SUSPECTS_H

#include "combine/compare.h"
#include "command/check/budget.h"
#include "query/percentiles.h"
#include "runs/sections.h"

/* What `check` asks about each range, and so what a summary keeps. */
typedef enum {
    ABOUT_METRICS,
    ABOUT_FUNCTIONS,
    ABOUT_EVENTS,
    ABOUT_REFLOWS,
    ABOUT_LONGEST_TASKS,
    ABOUT_WORST_INPUT,
    ABOUT_OCCURRENCES, /* names no suspects; a run of several files needs it for its median */
    TOPICS,

    /* A question for each of build_sections follows the topics. */
    ABOUT_BUILDS = TOPICS,
    ABOUT_STEPS = ABOUT_BUILDS, /* which are the first */
    QUESTIONS_FOR_SUSPECTS = ABOUT_BUILDS + BUILD_SECTIONS,

    ABOUT_MATCHES =
        QUESTIONS_FOR_SUSPECTS, /* only of a section of selectors; see section_matches */
    ABOUT_SPANS,                /* never asked, but a percentile may come from them */
    ABOUT_ROUTES,               /* the same */
    ABOUT_REQUESTS,             /* the same: spans that are requests, and so have routes */
    ABOUT_LOGGED_STEPS,         /* never asked: the rule was measured on the rows of ABOUT_STEPS */
    ABOUT_LONGEST_TASK,         /* never asked: the first row of ABOUT_LONGEST_TASKS */
    ALL_TOPICS
} topic;

typedef VEC(question) question_list;

/* Appends a question for each topic. `within` and `own_section` may be NULL. */
bool ask_about_topics(question_list *out, query *q, const range_spec *within,
                      const selector_section *own_section);

/* What the runs say about one range. Start from (suspects){.pool = p}. */
typedef struct {
    pool *pool;
    comparison runs[ALL_TOPICS]; /* for the topics that some rule needs */
    table *compared[ALL_TOPICS];
    section_changes builds;
} suspects;

/* Frees it before its job ends, with its pool. */
void suspects_release(suspects *s);

/* Call it for each rule of the range before any run is added. */
bool suspects_expect(suspects *s, const rule *r);

/* `answers` are those of one run to the questions of ask_about_topics(). */
bool suspects_add(suspects *s, side from, const question *questions, table *const *answers);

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
    SUSPECT_SECTION, /* the title of the producer's section that it is from, or null */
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

/* Adds to such a table the first of each of the producer's sections, and then the few functions or
 * events that stand out. Says which topic explains most. */
topic suspects_find(suspects *s, const rule *r, suspicion wanted, table *found);

/* Adds the longest of what a percentile is of, with its file in place of a URL. */
bool suspects_add_longest(table *found, const rule *r, const percentile *of);

/* The kind of `list` whose rows make up the rule's metric, or NULL. */
const char *list_behind(const rule *r);

#endif
