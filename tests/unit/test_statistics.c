/* The significance test against published tables, and the gate against simulated runs.
 * With --table, prints the rates that docs/runs-and-noise.md gives. */
#include <math.h>
#include <stdio.h>

#include "command/check/verdict.h"
#include "statistics/statistics.h"
#include "unit.h"

enum { MOST_RUNS = 40, TRIALS = 10000, QUICK_TRIALS = 1000 };

/* The chance for two sides without ties, where `u` pairs have the value of the second on top. */
static double chance_at(size_t m, size_t n, size_t u)
{
    double larger[MOST_RUNS], others[MOST_RUNS];
    for (size_t i = 0; i < n; i++)
        others[i] = (double)i + 1;
    for (size_t i = 0; i < m; i++) {
        const size_t above = min_size(u, n);
        larger[i] = (double)(n - above) + 0.01 * (double)(i + 1);
        u -= above;
    }
    return chance_of_being_larger(memory, larger, m, others, n);
}

/* The largest U that is significant, one-tailed, from the usual tables of critical values. */
static const struct {
    size_t m, n;
    double level;
    size_t u;
} critical[] = {
    {4, 4, 0.05, 1},     {4, 5, 0.05, 2},      {5, 5, 0.05, 4},    {6, 6, 0.05, 7},
    {7, 7, 0.05, 11},    {8, 8, 0.05, 15},     {9, 9, 0.05, 21},   {10, 10, 0.05, 27},
    {5, 10, 0.05, 11},   {12, 12, 0.05, 42},   {15, 15, 0.05, 72}, {20, 20, 0.05, 138},
    {10, 20, 0.05, 62},  {5, 5, 0.025, 2},     {8, 8, 0.025, 13},  {10, 10, 0.025, 23},
    {15, 15, 0.025, 64}, {20, 20, 0.025, 127}, {5, 5, 0.01, 1},    {10, 10, 0.01, 19},
    {20, 20, 0.01, 114},
};

START_TEST(agrees_with_the_tables_of_critical_values)
{
    const size_t m = critical[_i].m, n = critical[_i].n, u = critical[_i].u;
    ck_assert_double_le(chance_at(m, n, u), critical[_i].level);
    ck_assert_double_gt(chance_at(m, n, u + 1), critical[_i].level);
    ck_assert_double_eq_tol(chance_at(m, n, u), chance_at(n, m, u), 1e-12);
}
END_TEST

START_TEST(four_runs_a_side_are_the_fewest_that_can_be_significant)
{
    ck_assert_double_eq_tol(chance_at(3, 3, 0), 1.0 / 20, 1e-15);
    ck_assert_double_eq_tol(chance_at(FEWEST_RUNS_TO_TEST, FEWEST_RUNS_TO_TEST, 0), 1.0 / 70,
                            1e-15);
}
END_TEST

/* Twice the number of pairs in which the value of `side`, a set of bits, is on top; a tie is half.
 */
static int doubled_wins(const double *values, size_t count, unsigned side)
{
    int wins = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count; k++)
            if ((side >> i & 1) && !(side >> k & 1))
                wins += (values[i] > values[k]) + (values[i] >= values[k]);
    return wins;
}

START_TEST(ties_give_what_trying_every_split_gives)
{
    static const double values[] = {0, 2, 2, 3, 5, /* against */ 0, 0, 1, 2, 2, 3};
    const int observed = doubled_wins(values, COUNT_OF(values), 31);
    double splits = 0, as_high = 0;
    for (unsigned side = 0; side < 1u << COUNT_OF(values); side++) {
        if (__builtin_popcount(side) == 5) {
            splits++;
            as_high += doubled_wins(values, COUNT_OF(values), side) >= observed;
        }
    }
    ck_assert_double_eq_tol(chance_of_being_larger(memory, values, 5, values + 5, 6),
                            as_high / splits, 1e-12);
}
END_TEST

START_TEST(many_runs_take_the_normal_approximation)
{
    static const double zeros[MOST_RUNS];
    const double z = (40 * 40 / 2.0 - 600 - 0.5) / sqrt(40 * 40 * 81 / 12.0);
    ck_assert_double_eq_tol(chance_at(40, 40, 600), erfc(z / sqrt(2)) / 2, 1e-12);
    ck_assert_double_eq(chance_of_being_larger(memory, zeros, MOST_RUNS, zeros, MOST_RUNS), 1);
}
END_TEST

START_TEST(medians_and_percentiles)
{
    double values[] = {50, 15, 40, 20, 35};
    sort_numbers(values, COUNT_OF(values));
    ck_assert_double_eq(median_of(values, 5), 35);
    ck_assert_double_eq(median_of(values, 4), 27.5);
    ck_assert_double_eq(percentile_of(values, 5, 40), 20);
    ck_assert_double_eq(percentile_of(values, 5, 41), 35);
    ck_assert_double_eq(percentile_of(values, 5, 95), 50);
}
END_TEST

/* The simulation */

/* In (0, 1), from the top bits of a linear congruential generator. */
static double next_uniform(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return ((double)(*seed >> 12) + 0.5) / 0x1p52;
}

static double next_run(uint64_t *seed, double median, double noise)
{
    const double radius = sqrt(-2 * log(next_uniform(seed)));
    return round(median * exp(noise * radius * cos(2 * M_PI * next_uniform(seed))));
}

/* How often `wall <= base +ALLOWED%` fails, for log-normal times with that sigma. The first run of
 * the base takes `odd_factor` times as long. */
static double rate_with_odd_run(size_t runs, double noise, double allowed, double slowdown,
                                double odd_factor, int trials)
{
    const rule r = {.metric = {"wall_us", COLUMN_TIME}, .relative = true, .percent = allowed};
    double new_times[MOST_RUNS], base_times[MOST_RUNS];
    uint64_t seed = 1;
    int failures = 0;
    for (int trial = 0; trial < trials; trial++) {
        for (size_t i = 0; i < runs; i++) {
            base_times[i] = next_run(&seed, SECOND * (i ? 1 : odd_factor), noise);
            new_times[i] = next_run(&seed, SECOND * slowdown, noise);
        }
        failures += rule_judge(memory, &r, &(measurements){new_times, runs},
                               &(measurements){base_times, runs}, JUDGE_WITH_TEST)
                        .verdict == VERDICT_FAIL;
    }
    return (double)failures / trials;
}

static double failure_rate(size_t runs, double noise, double allowed, double slowdown, int trials)
{
    return rate_with_odd_run(runs, noise, allowed, slowdown, 1, trials);
}

START_TEST(one_odd_run_hides_no_tripling)
{
    ck_assert_double_eq(rate_with_odd_run(5, 0.10, 10, 3, 5, QUICK_TRIALS), 1);
}
END_TEST

START_TEST(false_alarms_come_at_the_level_of_the_test)
{
    /* 12 of the 252 ways to split ten runs have U of 4 or less; 0.02 is three standard errors. */
    ck_assert_double_eq_tol(failure_rate(5, 0.01, 0, 1, QUICK_TRIALS), 12.0 / 252, 0.02);
    /* Leaving a run out adds at most the two splits in which the odd run has a U of 5. */
    ck_assert_double_lt(failure_rate(5, 0.25, 0, 1, QUICK_TRIALS), 14.0 / 252 + 0.02);
    ck_assert_double_lt(failure_rate(10, 0.05, 10, 1, QUICK_TRIALS), 0.005);
}
END_TEST

START_TEST(a_regression_of_a_fifth_is_caught)
{
    ck_assert_double_gt(failure_rate(5, 0.05, 10, 1.2, QUICK_TRIALS), 0.95);
    ck_assert_double_gt(failure_rate(10, 0.10, 10, 1.2, QUICK_TRIALS), 0.90);
}
END_TEST

static void print_rates(void)
{
    static const double noises[] = {0.05, 0.10, 0.25};
    start_job();
    for (size_t i = 0; i < COUNT_OF(noises); i++) {
        for (size_t runs = 5; runs <= 20; runs *= 2) {
            printf("| %.0f%% | %zu |", 100 * noises[i], runs);
            for (int place = 0; place < 4; place++)
                printf(" %.1f%% |", 100 * failure_rate(runs, noises[i], place < 2 ? 0 : 10,
                                                       place % 2 ? 1.2 : 1, TRIALS));
            printf(" %.1f%% |\n", 100 * rate_with_odd_run(runs, noises[i], 10, 3, 5, TRIALS));
        }
    }
    job_release(&test_job);
}

UNIT_MAIN_WITH_TABLE("statistics", print_rates,
                     {agrees_with_the_tables_of_critical_values, COUNT_OF(critical)},
                     {four_runs_a_side_are_the_fewest_that_can_be_significant},
                     {ties_give_what_trying_every_split_gives},
                     {many_runs_take_the_normal_approximation}, {medians_and_percentiles},
                     {false_alarms_come_at_the_level_of_the_test}, {one_odd_run_hides_no_tripling},
                     {a_regression_of_a_fifth_is_caught})
