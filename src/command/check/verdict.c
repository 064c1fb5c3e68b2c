#include "command/check/verdict.h"

#include <math.h>

#include "base/statistics.h"

/* Rounds, so that a value which equals its limit does not fail by an error of floating point. */
static double settled(const rule *r, double amount)
{
    if (r->metric.type == COLUMN_TIME)
        return round(amount);
    return fabs(amount) < 1e6 ? round(amount * 1e9) / 1e9 : amount;
}

static double median_run(const rule *r, measurements *side)
{
    sort_numbers(side->items, side->count);
    return settled(r, median_of(side->items, side->count));
}

judgement rule_judge(pool *p, const rule *r, measurements *runs, measurements *base, judging how)
{
    judgement j = {VERDICT_PASS, median_run(r, runs), NAN, settled(r, r->amount), NAN};
    if (r->relative) {
        j.base = median_run(r, base);
        j.limit = settled(r, j.base + fabs(j.base) * r->percent / 100 + r->amount);
    }
    if (rule_needs_significance(r) && how == JUDGE_WITH_TEST)
        j.p_value = chance_of_being_larger(p, runs->items, runs->count, base->items, base->count);
    if (j.value > j.limit)
        j.verdict = j.p_value >= SIGNIFICANCE ? VERDICT_UNSURE
                    : r->only_warns           ? VERDICT_WARN
                                              : VERDICT_FAIL;
    return j;
}

const char *verdict_name(verdict v)
{
    static const char *const names[] = {[VERDICT_PASS] = "pass",
                                        [VERDICT_UNSURE] = "unsure",
                                        [VERDICT_WARN] = "warn",
                                        [VERDICT_FAIL] = "fail"};
    return names[v];
}
