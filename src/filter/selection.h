/* What the selectors of a query leave of one trace: threads, categories and stacks. */
#ifndef FILTER_SELECTION_H
#define FILTER_SELECTION_H

#include "filter/condition.h"
#include "format/event.h"
#include "trace/stacks.h"
#include "json/lookup.h"

typedef struct selectors {
    string_list threads, processes, tracks;
    string_list categories; /* globs; a leading '-' excludes */
    const pattern *focus, *ignore, *hide;
    VEC(condition) conditions;
    const struct selectors *outer; /* whose categories must pass too; or NULL */
    bool may_match_nothing;        /* without failing */
    bool takes_spare_tracks;       /* only those that cost little to find; see NEED_SPARE_SPANS */
} selectors;

/* Bits that say which of the three expressions a frame or slice matches. */
enum { MATCHES_FOCUS = 1, MATCHES_IGNORE = 2, MATCHES_HIDE = 4, MATCH_KNOWN = 8 };

typedef struct {
    uint32_t shown;  /* the stack without its hidden top */
    uint8_t matches; /* of any frame on it */
} filtered_stack;

/* What has been worked out so far. Selections that differ only in their threads share it. */
typedef struct {
    VEC(uint8_t) frame_matches;
    VEC(filtered_stack) filtered; /* by stack, as far as they are decided */
    buffer scratch;
} selection_memo;

/* Once created, it changes only in what it remembers. So it serves one thread at a time. */
typedef struct {
    pool *pool;
    selection_memo *memo;
    const trace *trace;
    const selectors *selectors;
    stack_table *stacks;

    bool *chosen; /* by thread */
    size_t chosen_count;
    bool by_user;         /* not left to `auto` */
    bool names_threads;   /* a -t other than auto was given */
    uint32_t main_thread; /* the one thread that `auto` picks, or NO_ID */

    bool *label_passes; /* --cat; NULL if all do */

    /* For --where; NULL without it. */
    uint8_t *label_verdicts; /* by label, or 0 until it is needed */
    size_t *arg_places;      /* by condition */

    /* Which expressions match a frame, and a slice, of the chosen threads. */
    bool filters_stacks;
    uint8_t frames_match, slices_match;
    uint8_t native_match;   /* a frame, or a slice that --native puts into the stacks */
    uint8_t *label_matches; /* by label, or 0 until it is needed */
} selection;

need_set selectors_need(const selectors *s);

/* Fails the job, with the nearest names, if a selector matches nothing. With --track, the
 * selection has a trace of its own; see filter/tracks.h. */
selection *selection_create(pool *p, const trace *t, const selectors *wanted);

/* The same threads, without any other selector. NULL on failure. */
selection *selection_of_threads_alone(pool *p, const selection *s);

/* The same selectors, as if -t named these threads; but --focus need not match on them. */
selection *selection_of_threads(pool *p, const selection *s, const uint32_t *threads, size_t count);

/* A selection of only threads, with stacks of its own, for a replay that runs beside that of `s`.
 */
selection *selection_for_other_thread(pool *p, const selection *s);

/* Whether --cat, --where or --hide is given. The other selectors only narrow the time. */
static inline bool selection_drops_slices(const selection *s)
{
    return s->label_passes || s->label_verdicts || s->selectors->hide;
}

/* Marks, spans and the like come from every thread unless the user chose some. */
static inline bool selection_has_thread(const selection *s, uint32_t thread, bool widely)
{
    return s->chosen[thread] || (widely && !s->by_user);
}

/* Whether --cat lets a label through. It may be NO_ID. */
static inline bool selection_passes_label(const selection *s, uint32_t label)
{
    return !s->label_passes || label == NO_ID || s->label_passes[label];
}

/* Whether the thread has samples, and --cat lets them through. */
bool selection_has_samples(const selection *s, uint32_t thread);
bool selection_has_any_samples(const selection *s);

/* The slices that --native puts into the stacks: those with an activity. If the chosen threads have
 * neither those nor samples, as in a compiler's trace, it takes all. */
event_class selection_native_classes(const selection *s);

/* thread_choice.c */
bool selection_choose_threads(selection *s);

/* `categories` is the `cat` of an event. */
bool categories_pass(const selectors *wanted, str categories, buffer *scratch);

/* Whether --cat and --hide leave an event. */
bool selectors_pass_event(const selectors *wanted, str name, str categories, buffer *scratch);

/* where.c */
bool selectors_test_args(const selectors *wanted);
bool selectors_test_source(const selectors *wanted);
bool selection_prepare_conditions(selection *s);
bool selection_tests_conditions(selection *s, text_ref label, int64_t dur, text_ref args);

/* Whether --where lets a slice or a span through. */
static inline bool selection_meets(selection *s, text_ref label, int64_t dur, text_ref args)
{
    return !s->label_verdicts || selection_tests_conditions(s, label, dur, args);
}

typedef struct {
    json_lookup args;
    buffer value, scratch;
    str source; /* see trace_source() */
} event_tester;

static inline event_tester event_tester_in(pool *p)
{
    return (event_tester){.args.pool = p, .value.pool = p, .scratch.pool = p};
}

static inline event_tester event_tester_for(const trace *t, pool *p)
{
    event_tester made = event_tester_in(p);
    made.source = trace_source(t);
    return made;
}

/* The same for one event as it was written. */
bool event_meets_conditions(const selectors *wanted, const event *e, event_tester *tester);

/* stack_filter.c */
bool selection_prepare_stacks(selection *s);
bool call_frame_matches(call_frame frame, const pattern *p);
bool frame_matches(const trace *t, uint32_t frame, const pattern *p);
uint8_t selection_match_label(selection *s, text_ref label);
bool selection_hides_frame(selection *s, uint32_t frame);
filtered_stack selection_filter_stack(selection *s, uint32_t stack);

/* The stack that a sample counts for, or NO_ID if it is dropped. */
uint32_t selection_shown_stack(selection *s, uint32_t stack);
uint32_t selection_shown_native_stack(selection *s, uint32_t stack);

#endif
