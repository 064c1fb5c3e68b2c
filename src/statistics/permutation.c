#include "statistics/permutation.h"

#include <math.h>

#include "statistics/statistics.h"

/* A few runs can agree closely by luck, so each is taken to vary by at least this fraction. */
#define LEAST_NOISE 0.05

/* A split and its mirror image have one score, but for rounding. */
#define TIE_TOLERANCE 1e-9

static size_t run_count(const permutation_test *t)
{
    return t->base_count + t->new_count;
}

static bool has_few_splits(const permutation_test *t)
{
    size_t ways = 1;
    for (size_t i = 1; i <= t->new_count && ways <= MOST_SPLITS; i++)
        ways = ways * (t->base_count + i) / i;
    return ways <= MOST_SPLITS;
}

static void add_split(permutation_test *t, const size_t *new_runs)
{
    const size_t split = t->split_count++;
    for (size_t i = 0; i < t->new_count; i++)
        t->is_new[new_runs[i]].bits[split / 64] |= UINT64_C(1) << split % 64;
}

/* `runs` starts as 0, 1, 2 and so on, and steps through the choices in lexical order. */
static void add_every_split(permutation_test *t, size_t *runs)
{
    for (;;) {
        add_split(t, runs);
        size_t moving = t->new_count;
        while (moving > 0 && runs[moving - 1] == t->base_count + moving - 1)
            moving--;
        if (moving == 0)
            return;
        runs[moving - 1]++;
        for (; moving < t->new_count; moving++)
            runs[moving] = runs[moving - 1] + 1;
    }
}

/* The true split must be among them, or the test would not keep its level. */
static void add_random_splits(permutation_test *t, size_t *runs)
{
    uint64_t state = 1;
    add_split(t, runs + t->base_count);
    while (t->split_count < MOST_SPLITS) {
        for (size_t i = 0; i < t->new_count; i++) {
            const size_t other = i + seeded_below(&state, run_count(t) - i);
            const size_t chosen = runs[other];
            runs[other] = runs[i];
            runs[i] = chosen;
        }
        add_split(t, runs);
    }
}

bool permutation_init(permutation_test *t, pool *p, size_t base_count, size_t new_count)
{
    const size_t count = base_count + new_count;
    *t = (permutation_test){.base_count = base_count,
                            .new_count = new_count,
                            .is_new = POOL_ARRAY(p, split_set, count),
                            .highest = POOL_ARRAY(p, double, MOST_SPLITS),
                            .sums = POOL_ARRAY(p, double, MOST_SPLITS),
                            .scaled = POOL_ARRAY(p, double, count),
                            .sorted = POOL_ARRAY(p, double, count)};
    size_t *runs = POOL_ARRAY(p, size_t, count);
    if (!t->is_new || !t->highest || !t->sums || !t->scaled || !t->sorted || !runs)
        return false;
    for (size_t i = 0; i < count; i++)
        runs[i] = i;
    if (has_few_splits(t))
        add_every_split(t, runs);
    else
        add_random_splits(t, runs);
    pool_free(p, runs);
    return true;
}

/* What is the same for a quantity however its runs are split. */
typedef struct {
    double sum, squared_deviations, least_variance;
} moments;

/* Fills `scaled` with logarithms, as noise grows with the amount. The most extreme runs are moved
 * to the next ones first, so that one outlier cannot hide a change. Nothing here may depend on
 * which side a run is from. */
static moments scale(permutation_test *t, quantity q)
{
    const size_t count = run_count(t), extremes = min_size(t->base_count, t->new_count) / 4;
    memcpy(t->sorted, q.values, count * sizeof *t->sorted);
    sort_numbers(t->sorted, count);
    const double low = t->sorted[extremes], high = t->sorted[count - 1 - extremes];
    /* A counter may be below zero, and is then moved as far above it. */
    const double lift = q.step - 2 * fmin(low, 0);
    moments m = {.least_variance = LEAST_NOISE * LEAST_NOISE};
    for (size_t i = 0; i < count; i++) {
        t->scaled[i] = log((fmax(low, fmin(q.values[i], high)) + lift) / (low + lift));
        m.sum += t->scaled[i];
    }
    const double mean = m.sum / (double)count;
    for (size_t i = 0; i < count; i++)
        m.squared_deviations += (t->scaled[i] - mean) * (t->scaled[i] - mean);
    /* The logarithm of a Poisson count of N has a variance of about 1 / N. */
    if (q.is_sampled)
        m.least_variance += q.step / ((low + q.step) * exp(mean));
    return m;
}

/* Student's t, squared, with the least variance added to that of the runs. */
static double score(const permutation_test *t, const moments *m, double new_sum)
{
    const double count = (double)run_count(t), new_count = (double)t->new_count;
    const double excess = new_sum - m->sum * new_count / count;
    const double between = excess * excess * count / (new_count * (double)t->base_count);
    return between / ((m->squared_deviations - between) / (count - 2) + m->least_variance);
}

void permutation_add(permutation_test *t, quantity q)
{
    const moments m = scale(t, q);
    if (m.sum == 0)
        return;
    memset(t->sums, 0, t->split_count * sizeof *t->sums);
    for (size_t run = 0; run < run_count(t); run++) {
        const double value = t->scaled[run];
        for (size_t word = 0; value != 0 && word * 64 < t->split_count; word++)
            for (uint64_t bits = t->is_new[run].bits[word]; bits; bits &= bits - 1)
                t->sums[word * 64 + (size_t)__builtin_ctzll(bits)] += value;
    }
    for (size_t split = 0; split < t->split_count; split++) {
        const double own = score(t, &m, t->sums[split]);
        if (own > t->highest[split])
            t->highest[split] = own;
    }
}

double permutation_p_value(permutation_test *t, quantity q)
{
    const moments m = scale(t, q);
    double new_sum = 0;
    for (size_t run = t->base_count; run < run_count(t); run++)
        new_sum += t->scaled[run];
    const double reached = score(t, &m, new_sum) * (1 - TIE_TOLERANCE) - TIE_TOLERANCE;
    size_t as_high = 0;
    for (size_t split = 0; split < t->split_count; split++)
        as_high += t->highest[split] >= reached;
    return (double)as_high / (double)t->split_count;
}
