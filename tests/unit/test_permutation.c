/* The test of `diff`, against counts of splits and against simulated profiles.
 * With --table, prints the rates that docs/runs-and-noise.md gives. */
#include <math.h>
#include <stdio.h>

#include "statistics/permutation.h"
#include "unit.h"

enum { MOST_RUNS = 40, FUNCTIONS = 200, TRIALS = 2000, QUICK_TRIALS = 200 };

static double p_value_alone(const double *values, size_t base_count, size_t new_count)
{
    const quantity q = {values, 1, false};
    permutation_test t;
    ck_assert(permutation_init(&t, memory, base_count, new_count));
    permutation_add(&t, q);
    return permutation_p_value(&t, q);
}

/* Only the true split parts the sides cleanly, and its mirror image if they are of one size. */
static const struct {
    size_t base_count, new_count;
    double p_value;
} clean_splits[] = {
    {4, 4, 2.0 / 70},  {5, 5, 2.0 / 252}, {4, 5, 1.0 / 126},
    {6, 4, 1.0 / 210}, {6, 6, 2.0 / 924}, {20, 20, 1.0 / MOST_SPLITS},
};

START_TEST(a_clean_change_is_as_rare_as_its_split)
{
    const size_t base_count = clean_splits[_i].base_count, new_count = clean_splits[_i].new_count;
    double values[MOST_RUNS];
    for (size_t i = 0; i < base_count + new_count; i++)
        values[i] = (i < base_count ? 1000 : 3000) + (double)i;
    ck_assert_double_eq_tol(p_value_alone(values, base_count, new_count), clean_splits[_i].p_value,
                            1e-12);
    ck_assert_double_le(clean_splits[_i].p_value, FALSE_ALARM_LEVEL);
}
END_TEST

START_TEST(ties_count_against_a_change)
{
    static const double equal[] = {7, 7, 7, 7, 7, 7, 7, 7};
    ck_assert_double_eq(p_value_alone(equal, 4, 4), 1);
    /* Of the 70 splits, 5 put all three nines on each of the sides. */
    static const double three[] = {0, 0, 0, 0, 0, 9, 9, 9};
    ck_assert_double_eq_tol(p_value_alone(three, 4, 4), 10.0 / 70, 1e-12);
}
END_TEST

/* The simulation */

typedef struct {
    const char *name;
    double noise;         /* of each function in each run, as the deviation of its logarithm */
    double machine_noise; /* the same, of a factor that all functions of a run share */
    bool heavy_tails;     /* one time in fifty takes three to ten times as long */
    double samples;       /* in a run */
} scenario;

static const scenario scenarios[] = {
    {"Noise of 10%", 0.10, 0, false, 10000},
    {"Noise of 25%", 0.25, 0, false, 10000},
    {"10%, and a speed factor of 20% for each run", 0.10, 0.20, false, 10000},
    {"10%, and one time in 50 is 3 to 10 times as long", 0.10, 0, true, 10000},
    {"10%, and only 1,000 samples", 0.10, 0, false, 1000},
    {"Speed factor, outliers and 1,000 samples", 0.10, 0.20, true, 1000},
};

/* In (0, 1), from the top bits of a linear congruential generator. */
static double next_uniform(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return ((double)(*seed >> 12) + 0.5) / 0x1p52;
}

static double next_normal(uint64_t *seed)
{
    const double radius = sqrt(-2 * log(next_uniform(seed)));
    return radius * cos(2 * M_PI * next_uniform(seed));
}

static double next_poisson(uint64_t *seed, double mean)
{
    if (mean > 30)
        return fmax(0, round(mean + sqrt(mean) * next_normal(seed)));
    const double least = exp(-mean);
    double product = next_uniform(seed);
    int count = 0;
    for (; product > least; count++)
        product *= next_uniform(seed);
    return count;
}

/* Function N takes a share in proportion to 1 / N, so most are sampled seldom. It calls functions
 * 2N and 2N + 1, and the total of function 1 is the run's busy time. */
typedef struct {
    double self[FUNCTIONS + 1][MOST_RUNS], total[FUNCTIONS + 1][MOST_RUNS];
} profiles;

enum { TRIPLED = 10, NONE_TRIPLED = 0 };

static void simulate_run(uint64_t *seed, const scenario *s, size_t tripled, profiles *p, size_t run)
{
    const double harmonic_sum = log(FUNCTIONS) + 0.58;
    const double speed = exp(s->machine_noise * next_normal(seed));
    for (size_t f = FUNCTIONS; f > 0; f--) {
        double mean = s->samples / harmonic_sum / (double)f * speed * (f == tripled ? 3 : 1) *
                      exp(s->noise * next_normal(seed));
        if (s->heavy_tails && next_uniform(seed) < 0.02)
            mean *= 3 + 7 * next_uniform(seed);
        p->total[f][run] = p->self[f][run] = next_poisson(seed, mean);
        for (size_t callee = 2 * f; callee <= 2 * f + 1 && callee <= FUNCTIONS; callee++)
            p->total[f][run] += p->total[callee][run];
    }
}

static bool is_real(permutation_test *t, const double *values)
{
    return permutation_p_value(t, (quantity){values, 1, true}) <= FALSE_ALARM_LEVEL;
}

/* How often the tripled function is found; or with none, how often anything is. */
static double alarm_rate(const scenario *s, size_t runs, size_t tripled, int trials)
{
    static profiles p;
    uint64_t seed = 1;
    int alarms = 0;
    for (int trial = 0; trial < trials; trial++) {
        pool *own = pool_create(&test_job, "one trial");
        permutation_test t;
        if (!own || !permutation_init(&t, own, runs, runs))
            return NAN;
        for (size_t run = 0; run < 2 * runs; run++)
            simulate_run(&seed, s, run < runs ? NONE_TRIPLED : tripled, &p, run);
        for (size_t f = 1; f <= FUNCTIONS; f++) {
            permutation_add(&t, (quantity){p.self[f], 1, true});
            permutation_add(&t, (quantity){p.total[f], 1, true});
        }
        bool alarm = tripled && is_real(&t, p.self[tripled]);
        for (size_t f = 1; !tripled && !alarm && f <= FUNCTIONS; f++)
            alarm = is_real(&t, p.self[f]) || is_real(&t, p.total[f]);
        alarms += alarm;
        pool_destroy(own);
    }
    return (double)alarms / trials;
}

START_TEST(equal_code_seldom_shows_any_change)
{
    ck_assert_double_le(alarm_rate(&scenarios[_i], 5, NONE_TRIPLED, QUICK_TRIALS), 0.05);
}
END_TEST

START_TEST(a_function_that_triples_is_found)
{
    ck_assert_double_gt(alarm_rate(&scenarios[0], 5, TRIPLED, QUICK_TRIALS), 0.95);
}
END_TEST

static void print_rates(void)
{
    start_job();
    for (const scenario *s = scenarios; s < scenarios + COUNT_OF(scenarios); s++) {
        printf("| %s |", s->name);
        for (size_t runs = 5; runs <= 10; runs *= 2)
            printf(" %.1f%% | %.1f%% |", 100 * alarm_rate(s, runs, NONE_TRIPLED, TRIALS),
                   100 * alarm_rate(s, runs, TRIPLED, TRIALS));
        printf("\n");
    }
    job_release(&test_job);
}

UNIT_MAIN_WITH_TABLE("permutation", print_rates,
                     {a_clean_change_is_as_rare_as_its_split, COUNT_OF(clean_splits)},
                     {ties_count_against_a_change},
                     {equal_code_seldom_shows_any_change, COUNT_OF(scenarios)},
                     {a_function_that_triples_is_found})
