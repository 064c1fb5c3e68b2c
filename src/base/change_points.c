#include "base/change_points.h"

#include <math.h>

#include "base/statistics.h"

/* A split is kept if at most so many of the shuffles match it, which is a level of 0.02. */
enum { SHUFFLES = 499, MOST_MATCHING_SHUFFLES = 9 };

/* The first plateau began before the series did, so it needs only enough points for a median that
 * one outlier cannot move. */
enum { FEWEST_OPENING_POINTS = 3 };

/* Sums of the same numbers in another order differ by rounding. */
#define TIE_TOLERANCE 1e-9

typedef struct {
    const double *values;
    plateau_list *found;
    double *copy, *to_left, *to_right; /* scratch space, a number for each value */
    uint64_t random;
} search;

typedef struct {
    size_t at; /* or 0 if there is none */
    double score;
} split;

/* Scores the split at `at` against every end of the right side, since a later shift back would
 * otherwise hide it. The score is the energy distance of the sides, weighted by their sizes. */
static double best_score_at(const search *s, size_t at, size_t count, double within_left)
{
    const double left = (double)at;
    double between = 0, within_right = 0, best = 0;
    for (size_t last = at; last < count; last++) {
        between += s->to_left[last];
        within_right += s->to_right[last];
        const double right = (double)(last + 1 - at);
        if (right >= LASTING_POINTS)
            best = fmax(best, 2 *
                                  (between - within_left * right / (left - 1) -
                                   within_right * left / (right - 1)) /
                                  (left + right));
    }
    return best;
}

/* For each value right of the split, to_left has its distances to the left side, and to_right those
 * to the values between. Moving the split moves one distance from the second to the first. */
static split best_split(const search *s, const double *values, size_t count, size_t fewest_left)
{
    for (size_t j = 0; j < count; j++) {
        s->to_left[j] = s->to_right[j] = 0;
        for (size_t i = 0; i < j; i++)
            s->to_right[j] += fabs(values[i] - values[j]);
    }
    split best = {0};
    double within_left = 0;
    for (size_t at = 1; at + LASTING_POINTS <= count; at++) {
        within_left += s->to_left[at - 1];
        for (size_t j = at; j < count; j++) {
            const double distance = fabs(values[at - 1] - values[j]);
            s->to_left[j] += distance;
            s->to_right[j] -= distance;
        }
        const double score = at < fewest_left ? 0 : best_score_at(s, at, count, within_left);
        if (score > best.score)
            best = (split){at, score};
    }
    return best;
}

static void shuffle(search *s, size_t count)
{
    for (size_t i = count - 1; i > 0; i--) {
        const size_t other = seeded_below(&s->random, i + 1);
        const double moved = s->copy[other];
        s->copy[other] = s->copy[i];
        s->copy[i] = moved;
    }
}

/* Where the plateau is two, or 0. */
static size_t significant_split(search *s, plateau whole)
{
    const size_t count = whole.end - whole.first;
    const size_t fewest_left = whole.first ? LASTING_POINTS : FEWEST_OPENING_POINTS;
    memcpy(s->copy, s->values + whole.first, count * sizeof *s->copy);
    const split seen = best_split(s, s->copy, count, fewest_left);
    size_t matching = 0;
    for (size_t i = 0; seen.at && i < SHUFFLES && matching <= MOST_MATCHING_SHUFFLES; i++) {
        shuffle(s, count);
        matching +=
            best_split(s, s->copy, count, fewest_left).score >= seen.score * (1 - TIE_TOLERANCE);
    }
    return seen.at && matching <= MOST_MATCHING_SHUFFLES ? whole.first + seen.at : 0;
}

static plateau plateau_of(const search *s, size_t first, size_t end)
{
    memcpy(s->copy, s->values + first, (end - first) * sizeof *s->copy);
    sort_numbers(s->copy, end - first);
    return (plateau){first, end, median_of(s->copy, end - first)};
}

static bool divide(search *s, pool *p)
{
    plateau_list *found = s->found;
    for (size_t i = 0; i < found->count;) {
        const plateau whole = found->items[i];
        const size_t at = significant_split(s, whole);
        if (!at) {
            i++;
            continue;
        }
        if (!VEC_PUSH(p, *found, whole))
            return false;
        memmove(&found->items[i + 1], &found->items[i], (found->count - 1 - i) * sizeof whole);
        found->items[i] = plateau_of(s, whole.first, at);
        found->items[i + 1] = plateau_of(s, at, whole.end);
    }
    return true;
}

static bool is_nearer(double value, const plateau *to, const plateau *than)
{
    return fabs(value - to->median) < fabs(value - than->median);
}

/* The least size of a side can push a split past the true shift. This moves it to where the fewest
 * points lie on the wrong side. */
static void place_exactly(const search *s, plateau *before, plateau *after)
{
    size_t best = after->first;
    int64_t misplaced = 0, fewest = INT64_MAX;
    for (size_t at = before->first + 1; at < after->end; at++) {
        misplaced += is_nearer(s->values[at - 1], after, before) ? 1 : -1;
        if (misplaced < fewest || (misplaced == fewest && at <= after->first)) {
            fewest = misplaced;
            best = at;
        }
    }
    *before = plateau_of(s, before->first, best);
    *after = plateau_of(s, best, after->end);
}

static bool lasts(const search *s, const plateau *before, const plateau *after)
{
    size_t at_new_level = 0;
    for (size_t i = after->first; i < after->end; i++)
        at_new_level += is_nearer(s->values[i], after, before);
    return at_new_level >= LASTING_POINTS && before->end - before->first >= FEWEST_OPENING_POINTS &&
           fabs(after->median - before->median) >=
               LEAST_SHIFT * (1 - TIE_TOLERANCE) * fabs(before->median);
}

/* Joins the plateaus around one shift that does not last, and says whether there was any. One to a
 * plateau that is too short goes first, and then the smallest. */
static bool drop_a_shift(const search *s)
{
    plateau *all = s->found->items, *weakest = NULL;
    double least = INFINITY;
    for (plateau *before = all; before + 1 < all + s->found->count; before++) {
        const plateau *after = before + 1;
        const bool is_short = after->end - after->first < LASTING_POINTS;
        const double size = is_short ? -1 : fabs(after->median - before->median);
        if (size < least && !lasts(s, before, after)) {
            least = size;
            weakest = before;
        }
    }
    if (!weakest)
        return false;
    *weakest = plateau_of(s, weakest->first, weakest[1].end);
    s->found->count--;
    memmove(weakest + 1, weakest + 2, (size_t)(all + s->found->count - weakest - 1) * sizeof *all);
    return true;
}

bool find_plateaus(pool *p, const double *values, size_t count, plateau_list *out)
{
    double *scratch = POOL_ARRAY(p, double, 3 * count);
    if (!scratch)
        return false;
    search s = {values, out, scratch, scratch + count, scratch + 2 * count, 1};
    out->count = 0;
    const bool ok = VEC_PUSH(p, *out, plateau_of(&s, 0, count)) && divide(&s, p);
    for (size_t i = 1; ok && i < out->count; i++)
        place_exactly(&s, &out->items[i - 1], &out->items[i]);
    while (ok && drop_a_shift(&s))
        continue;
    pool_free(p, scratch);
    return ok;
}
