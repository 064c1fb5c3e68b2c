/* With --table, this prints the rates that docs/trends.md quotes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "statistics/change_points.h"
#include "unit.h"

enum { POINTS = 30, SHIFT_AT = 20, TRIALS = 2000, QUICK_TRIALS = 100 };

static double next_uniform(void)
{
    return ((double)random_below(1 << 30) + 0.5) / (1 << 30);
}

/* Log-normal, around 1. */
static double next_factor(double noise)
{
    return exp(noise * sqrt(-2 * log(next_uniform())) * cos(2 * M_PI * next_uniform()));
}

/* Each digit is a point: 1 is 100, 2 is 200, and so on. The result marks each step with a ^, each
 * unconfirmed point with a ?, and the points of a drift with a /. */
static const char *steps_in(const char *levels, double noise)
{
    const size_t count = strlen(levels);
    double *values = POOL_ARRAY(memory, double, count);
    char *marks = memset(pool_alloc(memory, count + 1), '.', count);
    for (size_t i = 0; i < count; i++)
        values[i] = 100 * (levels[i] - '0') * next_factor(noise);
    series_shape found = {0};
    ck_assert(find_shape(memory, values, count, &found));
    for (size_t i = 1; i < found.plateaus.count; i++)
        marks[found.plateaus.items[i].first] = '^';
    memset(marks + found.unconfirmed.first, '?', found.unconfirmed.end - found.unconfirmed.first);
    memset(marks, '/', found.drifts ? count : 0);
    return marks;
}

static const char *const shapes[][2] = {
    {"1", "."},
    {"11111111111111111111", "...................."},
    {"11111111112222222222", "..........^........."},
    {"22222222221111111111", "..........^........."},
    {"11111111111111122222", "...............^...."},
    {"11111111111111112222", "................????"},
    {"22222222222222222221", "...................?"},
    {"11111111111111111221", "...................."},
    {"11122222", "...^...."},
    {"11111111112222222299", "..........^.......??"},
    {"112233445566778899", "//////////////////"},
    {"11111111191111111111", "...................."},
    {"91111111111111111111", "...................."},
    {"11111111222211111111", "...................."},
    {"11191111112222222222", "..........^........."},
    {"11111111112222292222", "..........^........."},
    {"11122222222222222222", "...^................"},
    {"00000000003333333333", "..........^........."},
    {"111111111133333333331111111111", "..........^.........^........."},
    {"111111122222223333333", ".......^......^......"},
};

START_TEST(steps_are_where_the_level_changes_for_good)
{
    ck_assert_str_eq(steps_in(shapes[_i][0], 0), shapes[_i][1]);
    ck_assert_str_eq(steps_in(shapes[_i][0], 0.01), shapes[_i][1]);
}
END_TEST

/* The windows of a long series must neither lose a step at their edges nor add one. */
START_TEST(a_long_series_has_each_of_its_steps)
{
    static const size_t periods[] = {11, 37, 60, 80, 333};
    enum { LONG_SERIES = 700 };
    char levels[LONG_SERIES + 1] = "", marks[LONG_SERIES + 1] = "";
    for (size_t i = 0; i < LONG_SERIES; i++) {
        levels[i] = "1324"[i / periods[_i] % 4];
        marks[i] = i && i % periods[_i] == 0 ? '^' : '.';
    }
    ck_assert_str_eq(steps_in(levels, 0.01), marks);
}
END_TEST

typedef struct {
    double step;  /* any; or with a shift, one within a point of it */
    double other; /* an unconfirmed change or a drift */
} alarm_rates;

static alarm_rates rates_of(double noise, double shift, double bad_night, int trials)
{
    series_shape found = {0};
    int steps = 0, others = 0;
    random_state = 1;
    for (int trial = 0; trial < trials; trial++) {
        double values[POINTS];
        for (size_t i = 0; i < POINTS; i++)
            values[i] = (i < SHIFT_AT ? 1 : shift) * next_factor(noise);
        values[random_below(POINTS)] *= bad_night;
        find_shape(memory, values, POINTS, &found);
        bool has_step = false;
        for (size_t i = 1; i < found.plateaus.count; i++)
            has_step |= shift == 1 || labs((long)found.plateaus.items[i].first - SHIFT_AT) <= 1;
        steps += has_step;
        others += found.drifts || found.unconfirmed.end;
    }
    return (alarm_rates){(double)steps / trials, (double)others / trials};
}

static double alarm_rate(double noise, double shift, double bad_night, int trials)
{
    return rates_of(noise, shift, bad_night, trials).step;
}

START_TEST(a_shift_counts_from_five_percent)
{
    ck_assert_double_eq(alarm_rate(0, 1.049, 1, 1), 0);
    ck_assert_double_eq(alarm_rate(0, 1.05, 1, 1), 1);
    ck_assert_double_eq(alarm_rate(0, 0.95, 1, 1), 1);
}
END_TEST

START_TEST(noise_is_seldom_a_step_and_a_fifth_nearly_always_is)
{
    ck_assert_double_le(alarm_rate(0.10, 1, 1, QUICK_TRIALS), 0.06);
    ck_assert_double_le(alarm_rate(0.05, 1, 2, QUICK_TRIALS), 0.06);
    ck_assert_double_ge(alarm_rate(0.05, 1.2, 2, QUICK_TRIALS), 0.9);
}
END_TEST

static void print_rates(void)
{
    static const double noises[] = {0.02, 0.05, 0.10};
    start_job();
    for (size_t i = 0; i < COUNT_OF(noises); i++)
        printf("| %.0f%% | %.1f%% | %.1f%% | %.1f%% | %.1f%% | %.1f%% |\n", 100 * noises[i],
               100 * alarm_rate(noises[i], 1, 1, TRIALS), 100 * alarm_rate(noises[i], 1, 2, TRIALS),
               100 * rates_of(noises[i], 1, 1, TRIALS).other,
               100 * alarm_rate(noises[i], 1.1, 1, TRIALS),
               100 * alarm_rate(noises[i], 1.2, 1, TRIALS));
    job_release(&test_job);
}

UNIT_MAIN_WITH_TABLE("change points", print_rates,
                     {steps_are_where_the_level_changes_for_good, COUNT_OF(shapes)},
                     {a_long_series_has_each_of_its_steps, 5}, {a_shift_counts_from_five_percent},
                     {noise_is_seldom_a_step_and_a_fifth_nearly_always_is})
