#include "statistics/change_points.h"

#include <math.h>

#include "statistics/statistics.h"

/* A split is kept if at most so many of the shuffles match it, which is a level of 0.02. */
enum { SHUFFLES = 499, MOST_MATCHING_SHUFFLES = 9 };

/* The first plateau began before the series did, so it needs only enough points for a median that
 * one outlier cannot move. */
enum { FEWEST_OPENING_POINTS = 3 };

/* The search takes the square of a stretch's length, and more where steps recur, so a long series
 * is searched in windows. */
enum { WINDOW_POINTS = 80 };

/* How far the last points must lie from their level, in its median absolute deviations; and how
 * much a drift must change, in its root-mean-square errors. */
enum { DEVIATIONS_OF_A_JUMP = 5, ERRORS_OF_A_DRIFT = 3, FEWEST_DRIFTING_POINTS = 10 };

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

/* Divides the last plateau. */
static bool divide(search *s, pool *p)
{
    plateau_list *found = s->found;
    for (size_t i = found->count - 1; i < found->count;) {
        const plateau whole = found->items[i];
        const size_t at = significant_split(s, whole);
        if (!at) {
            i++;
            continue;
        }
        if (!VEC_PUSH(p, *found, whole))
            return false;
        memmove(&found->items[i + 1], &found->items[i], (found->count - 1 - i) * sizeof whole);
        found->items[i].end = found->items[i + 1].first = at;
    }
    return true;
}

/* Each window starts at the last split, or halfway through the one before. A split near a window's
 * end is left to the next, which sees both of its sides. */
static bool divide_in_windows(search *s, pool *p, size_t count)
{
    plateau_list *found = s->found;
    size_t first = 0, window = 0;
    for (bool is_last = false; !is_last;) {
        const size_t known = found->count, end = min_size(window + WINDOW_POINTS, count);
        if (!VEC_PUSH(p, *found, (plateau){window, end}) || !divide(s, p))
            return false;
        is_last = end == count;
        while (!is_last && VEC_LAST(*found).first > end - WINDOW_POINTS / 4)
            found->count--;
        found->items[known].first = first;
        first = VEC_LAST(*found).first;
        found->count -= !is_last;
        window = found->count > known ? first : window + WINDOW_POINTS / 2;
    }
    for (size_t i = 0; i < found->count; i++)
        found->items[i] = plateau_of(s, found->items[i].first, found->items[i].end);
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

/* Whether the points from `first` to `end` all lie well on one side of those before them. */
static bool leave_their_level(const search *s, size_t level_first, size_t first, size_t end)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = first; i < end; i++) {
        least = fmin(least, s->values[i]);
        most = fmax(most, s->values[i]);
    }
    /* Counting rules most stretches out without a sort. */
    const size_t count = first - level_first;
    size_t below = 0, above = 0;
    for (size_t i = level_first; i < first; i++) {
        below += s->values[i] < least;
        above += s->values[i] > most;
    }
    if (2 * max_size(below, above) < count)
        return false;
    const double level = plateau_of(s, level_first, first).median;
    for (size_t i = 0; i < count; i++)
        s->copy[i] = fabs(s->copy[i] - level);
    sort_numbers(s->copy, count);
    const double margin =
        fmax(LEAST_SHIFT * fabs(level), DEVIATIONS_OF_A_JUMP * median_of(s->copy, count));
    return least - level > margin || level - most > margin;
}

/* Shuffling cannot tell much from a few points, but a jump that is far beyond the noise needs no
 * test. It is a step once it has lasted. */
static bool look_at_last_points(const search *s, pool *p, plateau *unconfirmed)
{
    plateau *last = &VEC_LAST(*s->found);
    const size_t end = last->end;
    for (size_t first = last->first + FEWEST_OPENING_POINTS; first < end; first++) {
        if (!leave_their_level(s, last->first, first, end))
            continue;
        *last = plateau_of(s, last->first, first);
        if (end - first < LASTING_POINTS) {
            *unconfirmed = plateau_of(s, first, end);
            break;
        }
        if (!VEC_PUSH(p, *s->found, plateau_of(s, first, end)))
            return false;
        last = &VEC_LAST(*s->found);
        first += FEWEST_OPENING_POINTS - 1;
    }
    return true;
}

static double squared_error(const double *values, plateau level)
{
    double sum = 0;
    for (size_t i = level.first; i < level.end; i++)
        sum += pow(values[i] - level.median, 2);
    return sum;
}

static void look_for_drift(const search *s, size_t count, series_shape *shape)
{
    const double middle = (double)(count - 1) / 2;
    double mean = 0, slope = 0, spread = 0, line_error = 0;
    for (size_t i = 0; i < count; i++) {
        mean += s->values[i] / (double)count;
        slope += ((double)i - middle) * s->values[i];
        spread += pow((double)i - middle, 2);
    }
    slope /= spread;
    for (size_t i = 0; i < count; i++)
        line_error += pow(s->values[i] - mean - slope * ((double)i - middle), 2);
    double step_error = squared_error(s->values, shape->unconfirmed);
    for (size_t i = 0; i < shape->plateaus.count; i++)
        step_error += squared_error(s->values, shape->plateaus.items[i]);
    const double from = mean - slope * middle, to = mean + slope * middle;
    if (line_error >= step_error ||
        fabs(to - from) <=
            fmax(LEAST_SHIFT * fabs(from), ERRORS_OF_A_DRIFT * sqrt(line_error / (double)count)))
        return;
    *shape = (series_shape){shape->plateaus, .drifts = true, from, to};
    shape->plateaus.items[0] = plateau_of(s, 0, count);
    shape->plateaus.count = 1;
}

bool find_shape(pool *p, const double *values, size_t count, series_shape *out)
{
    double *scratch = POOL_ARRAY(p, double, 3 * count);
    if (!scratch)
        return false;
    *out = (series_shape){out->plateaus};
    plateau_list *found = &out->plateaus;
    search s = {values, found, scratch, scratch + count, scratch + 2 * count, 1};
    found->count = 0;
    bool ok = divide_in_windows(&s, p, count);
    for (size_t i = 1; ok && i < found->count; i++)
        place_exactly(&s, &found->items[i - 1], &found->items[i]);
    while (ok && drop_a_shift(&s))
        continue;
    ok = ok && look_at_last_points(&s, p, &out->unconfirmed);
    if (ok && count >= FEWEST_DRIFTING_POINTS)
        look_for_drift(&s, count, out);
    pool_free(p, scratch);
    return ok;
}
