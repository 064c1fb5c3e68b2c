#include "command/check/verdict.h"

#include <math.h>

#include "statistics/statistics.h"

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

static bool breaks(const rule *r, double amount, double limit)
{
    return r->is_floor ? amount < limit : amount > limit;
}

judgement rule_judge(pool *p, const rule *r, measurements *runs, measurements *base, judging how)
{
    judgement j = {VERDICT_PASS, median_run(r, runs), NAN, settled(r, r->amount), NAN};
    if (r->relative) {
        j.base = median_run(r, base);
        const double allowance = fabs(j.base) * r->percent / 100 + r->amount;
        j.limit = settled(r, r->is_floor ? j.base - allowance : j.base + allowance);
    }
    bool may_be_noise = false;
    if (rule_needs_significance(r) && how == JUDGE_WITH_TEST) {
        const measurements *slow = r->is_floor ? base : runs, *fast = r->is_floor ? runs : base;
        j.p_value = chance_of_being_larger(p, slow->items, slow->count, fast->items, fast->count);
        may_be_noise =
            j.p_value >= SIGNIFICANCE && !is_clearly_larger(slow->items, fast->items, fast->count);
    }
    for (size_t i = 0; i < runs->count; i++)
        j.broken_by += breaks(r, runs->items[i], j.limit);
    if (breaks(r, j.value, j.limit))
        j.verdict = may_be_noise ? VERDICT_UNSURE : verdict_of_broken(r);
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
