/* Reads the runs of both sides, and takes from each what the rules of a budget are about. */
#ifndef COMMAND_CHECK_MEASURE_H
#define COMMAND_CHECK_MEASURE_H

#include "command/check/evidence.h"
#include "command/check/verdict.h"
#include "query/percentiles.h"

/* A range and a section of selectors, either of which may be NULL, and what the runs say there. */
typedef struct {
    const range_spec *range;
    const selector_section *section;
    size_t first_question;
    suspects suspects;
    dict matched;     /* the rows of section_matches, over the new runs */
    VEC(int) off_cpu; /* by new run: the percentage of its longest task, or 0 */
} scope;

typedef struct {
    rule *rule;
    size_t scope;
    measurements values[SIDES]; /* by run, until they are judged */
    measurements unseen[SIDES]; /* the same, of what a total() may lack */
    bool recorded[SIDES];       /* by any run */
    const char *lacking[SIDES]; /* the name of a run that did not record it; or NULL */
    bool is_of_steps;           /* of Ninja's log, since some run's traces had nothing for it */
    bool is_of_traces;          /* its expression matched something else in some run */
    percentile longest;         /* over the new runs, for pN() */
} rule_state;

typedef struct {
    uint64_t files;
    VEC(uint64_t) unmatched; /* for each of `unmatched_flags`, how many it matched nothing in */
} flag_tally;

typedef struct {
    query *query;
    const char *budget_path;
    VEC(rule_state) rules;
    VEC(scope) scopes;
    question_list questions; /* by scope */
    size_t base_scope_count; /* the base is asked only about these, since it may lack the others */
    size_t base_question_count;

    side side_being_read;
    run_side sides[SIDES];
    bool has_summary[SIDES];
    VEC(run_source) sources; /* of the new runs */
    dict unmatched_flags;
    flag_tally of_traces, of_logs;
} measured_runs;

/* Fills in the rest of `m` from its query and its budget's path. */
bool measure_runs(measured_runs *m);

/* Fails the query unless the rule measured something, since it would otherwise pass on nothing. */
bool rule_was_measured(const measured_runs *m, rule_state *own);

/* `cause` may be NULL after a failure. */
bool fail_rule(const measured_runs *m, const rule *r, const char *cause);

#endif
