/* Finds where a series of measurements shifts for good, by Matteson and James's E-divisive method.
 *
 * It splits the series where the values on the two sides are least alike, keeps the split if
 * shuffled series seldom give so clear a one, and goes on in both parts. docs/trends.md has the
 * rules and the measured rates. */
#ifndef STATISTICS_CHANGE_POINTS_H
#define STATISTICS_CHANGE_POINTS_H

#include "base/vec.h"

/* A shift lasts if the median moves by this fraction, and so many points stay at the new level. */
#define LEAST_SHIFT 0.05
enum { LASTING_POINTS = 5 };

/* Points that lie at one level: from `first` up to the next one's first. */
typedef struct {
    size_t first, end;
    double median;
} plateau;

typedef VEC(plateau) plateau_list;

typedef struct {
    plateau_list plateaus; /* in order; each but the first starts with a step */
    plateau unconfirmed;   /* the last few points, if they have left their level; else empty */

    /* A steady change explains all points better than steps do, so there is one plateau. */
    bool drifts;
    double drift_from, drift_to; /* the ends of its line */
} series_shape;

/* Takes at least one value. The same values always give the same shape. */
bool find_shape(pool *p, const double *values, size_t count, series_shape *out);

#endif
