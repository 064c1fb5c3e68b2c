/* Decides, during a second reading, which events belong in a smaller trace.
 *
 * The halves of a slice or span stay or go together, and so do the parts of a request. What names
 * the threads and identifies the page stays wherever in time it lies. */
#ifndef COMMAND_CUT_EVENT_CHOICE_H
#define COMMAND_CUT_EVENT_CHOICE_H

#include "filter/view.h"
#include "trace/text_blocks.h"

typedef enum { EVENT_DROPPED, EVENT_OPTIONAL, EVENT_ESSENTIAL } event_fate;

/* Marks, requests and the like take no time on a thread, but count as longer than any slice. */
#define LANDMARK_LENGTH INT64_MAX

/* `length` and `group` are the same for all the events that go together. */
typedef struct {
    event_fate fate;
    int64_t length;
    uint64_t group;
} event_verdict;

typedef struct event_choice event_choice;

/* What the first reading must keep, if anything is to be left out. */
#define EVENT_CHOICE_NEEDS                                                                         \
    (NEED_SLICES | NEED_ASYNC | NEED_PAIRS | NEED_REQUESTS | NEED_TIMINGS | NEED_INTERACTIONS |    \
     NEED_PAGE_METRICS | NEED_LOAD_PHASES | NEED_SCRIPTS)

/* And besides, with -r. */
#define RANGE_CHOICE_NEEDS                                                                         \
    (NEED_WAIT_EVENTS | NEED_FLOWS | NEED_HANDLERS | NEED_SHIFT_CAUSES | NEED_LOOP_TURNS)

/* Keeps what lasts at least `min` and has a matching name; `name` may be NULL. */
event_choice *event_choice_create(pool *p, const view *v, int64_t min, const pattern *name);

/* Call before each reading. */
bool event_choice_rewind(event_choice *c);

/* Events must come in file order. */
event_verdict event_choice_judge(event_choice *c, const event *e);

/* Whether any event of the block, which lasts until the offset `end`, could stay. Blocks too must
 * come in file order, each before its events. */
bool event_choice_may_keep_from(event_choice *c, const text_block *block, uint64_t end);

/* Unlike an analysis, it takes every thread unless some were asked for. */
bool event_choice_has_thread(const event_choice *c, uint32_t thread);

/* The times whose samples stay: the range, and the rest of the tasks, waits and inputs that cross
 * its edges. */
range *event_choice_sampled_range(const event_choice *c, uint32_t thread);

/* The thread whose samples a Profile, ProfileChunk or CpuProfile event holds. NO_ID for other
 * events, and for a profile that is not the one that its thread uses. */
uint32_t event_choice_profiled_thread(const event_choice *c, const event *e);

bool event_is_of_profile(const event *e);

/* Whether it is a whole event with a script of V8's. */
bool event_choice_is_script(const event_choice *c, const event *e);

#endif
