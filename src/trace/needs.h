/* What a query needs the pass over the text to keep. Whatever it does not ask for costs nothing. */
#ifndef TRACE_NEEDS_H
#define TRACE_NEEDS_H

#include <stdint.h>

/* Needs, or-ed together. Bit 31 is the index's. An enum holds only an int, so those above take
 * macros. */
typedef uint64_t need_set;

typedef enum {
    NEED_SLICES = 1 << 0,
    NEED_NAMES = 1 << 1, /* of all slices; without it, only known events keep theirs */
    NEED_SAMPLES = 1 << 2,
    NEED_LINES = 1 << 3,
    NEED_ASYNC = 1 << 4,   /* every async span */
    NEED_TIMINGS = 1 << 5, /* marks, measures and console timers */
    NEED_INTERACTIONS = 1 << 6,
    NEED_REQUESTS = 1 << 7,
    NEED_PAGE_METRICS = 1 << 8, /* loads, paints, layout shifts and dropped frames */

    /* The parts of a slice_detail. */
    NEED_CALLS = 1 << 9,
    NEED_HANDLERS = 1 << 10,
    NEED_LAYOUT_SIZES = 1 << 11,
    NEED_CULPRITS = 1 << 12,
    NEED_FREED_BYTES = 1 << 13,

    NEED_ARG = 1 << 14,         /* the values of slices and spans at the trace's arg_paths */
    NEED_SIZES = 1 << 15,       /* how many bytes each event takes */
    NEED_TEXT = 1 << 16,        /* the file can be read a second time */
    NEED_PAIRS = 1 << 17,       /* where in the file the halves of slices and spans are */
    NEED_TOP_LEVEL = 1 << 18,   /* LANE_TOP_LEVEL, to tell quickly how busy each thread was */
    NEED_HALVES = 1 << 19,      /* the slices of B and E events, even without NEED_SLICES */
    NEED_SPARE_SPANS = 1 << 20, /* every async span, unless the trace proves to be full of tasks */

    NEED_WAIT_EVENTS = 1 << 21, /* what may end a wait: requests, timers, messages and the like */
    NEED_COUNTERS = 1 << 22,    /* C events and UpdateCounters */
    NEED_INVALIDATIONS = 1 << 23,
    NEED_LOAD_PHASES = 1 << 24,   /* what the time to the largest paint was spent on */
    NEED_PAGE_COUNTERS = 1 << 25, /* only UpdateCounters */
    NEED_TEXT_BLOCKS = 1 << 29,   /* which times each stretch of the text is about */
    NEED_FLOWS = 1 << 30,         /* among the wait events; they can be a third of all events */
} need;

#define NEED_STYLE_CHANGES ((need_set)1 << 32) /* only those invalidations that name a change */
#define NEED_SELECTOR_TIMES ((need_set)1 << 33)
#define NEED_SHIFT_CAUSES ((need_set)1 << 34)

/* The tracks of the spans that other needs keep. The second names those of a binary trace's spans
 * for a second pass, whatever else is needed. */
#define NEED_TRACKS ((need_set)1 << 35)
#define NEED_TRACK_SCOPES ((need_set)1 << 36)

/* Node's tasks, which are made of samples: by the turns of its event loop, and else by guessing. */
#define NEED_LOOP_TURNS ((need_set)1 << 37)
#define NEED_GUESSED_TASKS ((need_set)1 << 38)

#define NEED_ROUTES ((need_set)1 << 39) /* of the requests that Node served */

/* The scripts that V8 wrote into the trace. Only a query that shows a position pays for them. */
#define NEED_SCRIPTS ((need_set)1 << 40)

/* With any of these, the source maps in a trace's metadata are kept. */
#define NEEDS_OF_SOURCE_MAPS                                                                       \
    (NEED_SAMPLES | NEED_CALLS | NEED_CULPRITS | NEED_INVALIDATIONS | NEED_STYLE_CHANGES |         \
     NEED_SHIFT_CAUSES)

#endif
