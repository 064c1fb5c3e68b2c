#include "statistics/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "statistics/quantile.h"

enum { MOST_FOR_EXACT_TEST = 60 };

static int compare_numbers(const void *a, const void *b)
{
    return ORDER_OF(*(const double *)a, *(const double *)b);
}

void sort_numbers(double *values, size_t count)
{
    if (count)
        qsort(values, count, sizeof *values, compare_numbers);
}

double median_of(const double *sorted, size_t count)
{
    const quantile middle = quantile_median(count);
    return (sorted[middle.first_at] + sorted[middle.second_at]) / 2;
}

double percentile_of(const double *sorted, size_t count, int percent)
{
    return sorted[quantile_percentile(count, percent).first_at];
}

/* Ranks are doubled, so that the mean rank of tied values is a whole number. */
typedef struct {
    size_t ranks[MOST_FOR_EXACT_TEST];
    size_t rank_sum; /* of the first side */
    double tie_term;
} ranking;

static ranking rank(const double *a, size_t a_count, const double *b, size_t b_count)
{
    ranking r = {0};
    for (size_t i = 0, k = 0; i < a_count || k < b_count;) {
        const double value = k == b_count || (i < a_count && a[i] < b[k]) ? a[i] : b[k];
        const size_t below = i + k, first = i;
        while (i < a_count && a[i] == value)
            i++;
        while (k < b_count && b[k] == value)
            k++;
        const size_t tied = i + k - below, doubled_rank = 2 * below + tied + 1;
        r.rank_sum += (i - first) * doubled_rank;
        r.tie_term += pow((double)tied, 3) - (double)tied;
        for (size_t place = below; place < i + k && place < MOST_FOR_EXACT_TEST; place++)
            r.ranks[place] = doubled_rank;
    }
    return r;
}

/* Counts the ways to pick `picked` of the ranks, by their sum. */
static double exact_chance(pool *p, const ranking *r, size_t picked, size_t count)
{
    const size_t sums = 2 * count * picked + 1;
    double *ways = POOL_ARRAY(p, double, (picked + 1) * sums);
    if (!ways)
        return 1;
    ways[0] = 1;
    size_t below[MOST_FOR_EXACT_TEST + 1] = {0}; /* the sum of the ranks before each */
    for (size_t i = 0; i < count; i++) {
        below[i + 1] = below[i] + r->ranks[i];
        /* Only the picks that can still be completed, and only the sums that they can have. */
        for (size_t size = min_size(picked, i + 1); size > 0 && size + count - i > picked; size--)
            for (size_t sum = below[size - 1]; sum <= below[i] - below[i + 1 - size]; sum++)
                ways[size * sums + sum + r->ranks[i]] += ways[(size - 1) * sums + sum];
    }
    double all = 0, as_high = 0;
    for (size_t sum = 0; sum < sums; sum++) {
        all += ways[picked * sums + sum];
        as_high += sum >= r->rank_sum ? ways[picked * sums + sum] : 0;
    }
    pool_free(p, ways);
    return as_high / all;
}

double chance_of_being_larger(pool *p, const double *larger, size_t larger_count,
                              const double *others, size_t other_count)
{
    const ranking r = rank(larger, larger_count, others, other_count);
    if (larger_count + other_count <= MOST_FOR_EXACT_TEST)
        return exact_chance(p, &r, larger_count, larger_count + other_count);
    const double m = (double)larger_count, n = (double)other_count, all = m + n;
    const double variance = m * n / 12 * (all + 1 - r.tie_term / (all * (all - 1)));
    const double excess = (double)r.rank_sum / 2 - m * (all + 1) / 2 - 0.5;
    return variance > 0 ? erfc(excess / sqrt(2 * variance)) / 2 : 1;
}

bool is_clearly_larger(const double *larger, const double *others, size_t other_count)
{
    return larger[0] > others[other_count - 2] * CLEAR_MARGIN ||
           larger[1] > others[other_count - 1] * CLEAR_MARGIN;
}
