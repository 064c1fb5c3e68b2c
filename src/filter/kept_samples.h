/* The samples of threads, decoded or woven once, for a caller that replays many ranges of them.
 * Each replay then reads only its own stretch. */
#ifndef FILTER_KEPT_SAMPLES_H
#define FILTER_KEPT_SAMPLES_H

#include "filter/view.h"

typedef struct kept_samples kept_samples;

/* For views that differ from `whole` only by their threads and by narrower ranges; give it to them
 * as `kept`. It lives in `p`, as `whole` must. NULL on failure. */
kept_samples *kept_samples_create(pool *p, const view *whole);

typedef struct kept_cursor kept_cursor;

/* Those that touch the view's range, and some around it. With `woven`, they are the pieces that
 * native_samples.h makes with the slices of those classes. NULL if the view has none kept, and on
 * failure. */
kept_cursor *kept_cursor_open(pool *p, const view *v, uint32_t thread, event_class woven);

/* The next samples, which last until the next call; none at the end. */
size_t kept_cursor_read(kept_cursor *c, const sample **samples);

#endif
