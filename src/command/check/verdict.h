/* Whether the runs keep one rule. */
#ifndef COMMAND_CHECK_VERDICT_H
#define COMMAND_CHECK_VERDICT_H

#include "command/check/budget.h"

typedef enum { VERDICT_PASS, VERDICT_UNSURE, VERDICT_WARN, VERDICT_FAIL } verdict;

typedef VEC(double) measurements;

/* Whether a time that is past its limit against the base must also be past noise. */
typedef enum { JUDGE_WITH_TEST, JUDGE_WITHOUT_TEST } judging;

/* Amounts are as in the rule. What does not apply is NAN. */
typedef struct {
    verdict verdict;
    double value, base, limit;
    double p_value;
    size_t broken_by; /* how many runs are past the limit */
} judgement;

/* A count that differs is a fact, but a time or size that differs may be noise. */
static inline bool rule_needs_significance(const rule *r)
{
    return r->relative && (r->metric.type == COLUMN_TIME || r->metric.type == COLUMN_BYTES);
}

static inline verdict verdict_of_broken(const rule *r)
{
    return r->only_warns ? VERDICT_WARN : VERDICT_FAIL;
}

/* Sorts both sides. `runs` must not be empty, nor `base` for a relative rule; other rules ignore
 * it. */
judgement rule_judge(pool *p, const rule *r, measurements *runs, measurements *base, judging how);

const char *verdict_name(verdict v);

#endif
