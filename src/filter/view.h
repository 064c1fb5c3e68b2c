/* A trace as one question sees it: through the selectors and one range. */
#ifndef FILTER_VIEW_H
#define FILTER_VIEW_H

#include "filter/range.h"
#include "filter/selection.h"
#include "input/source.h"
#include "trace/samples.h"
#include "trace/span_lanes.h"

/* One of the stretches that -r names. Those of spans may overlap. */
typedef struct {
    int64_t start, end;
    uint32_t thread; /* of its end, or NO_ID */
} occurrence;

/* The first is as spool/median.h has it. */
enum { LANE_OF_LENGTHS, LANE_OF_STRETCHES };

static inline record occurrence_pack(occurrence o, uint64_t order)
{
    return (record){.time = o.start, .dur = o.end - o.start, .order = order, .thread = o.thread};
}

static inline occurrence occurrence_unpack(const record *r)
{
    return (occurrence){r->time, r->time + r->dur, r->thread};
}

/* How often what -r names occurred. */
typedef struct {
    uint64_t count;
    int64_t median, longest;
    spool *lanes; /* NULL without -r */
    range_ending ending;
    bool is_numbered;  /* a number chose it or one of its ends, so a cut must say where it is */
    bool are_borrowed; /* from the file of another thread, which counts them */
    occurrence last;
} occurrences;

typedef struct view {
    const trace *trace;
    job *job; /* of the question: it has the memory, the warnings and the failure */
    selection *selection;
    source *source; /* to read the text again, if the query has NEED_TEXT */
    size_t threads; /* that may work for this file */
    range *range;
    const char *range_text; /* NULL without -r; the range is then everything */
    int64_t end; /* of the recording; or of a range that was recorded and reaches past that */
    occurrences occurrences;
    const spool *slices_with_args; /* by thread, or NULL; see index/fetched_args.h */

    /* The files of all threads of its Node process, where it may find a range; or NULL. */
    const string_list *other_threads;

    /* Only for one of many views of the same threads, whose warnings nobody reads; else NULL. */
    struct kept_samples *kept;
} view;

/* How one view differs from another. What is zero stays as it was. */
typedef struct {
    job *job;
    const selectors *selectors;
    bool without_filters;    /* of the selectors, only -t and -p stay */
    const uint32_t *threads; /* in place of the chosen ones */
    size_t thread_count;
    bool without_range;
    range *within; /* narrows the range, which is then called `range_text` */
    const char *range_text;
} view_change;

/* The one way to a narrower or wider view. `out` lives in `p`, and may be `from`. */
bool view_derive(view *out, const view *from, pool *p, view_change change);

/* Where the recording starts and ends on the range's clock; see filter/range.h. */
static inline int64_t view_start(const view *v)
{
    return v->range_text ? 0 : range_measure(v->range, v->trace->zero);
}

static inline int64_t view_end(const view *v)
{
    return range_measure(v->range, v->end);
}

/* From the start of the range to its end. */
static inline time_window view_extent(const view *v)
{
    if (!v->range_text || v->range->count == 0)
        return ALL_TIME;
    return (time_window){range_stretch(v->range, 0).start, v->range->last.end};
}

/* The same, where the trace has an index that can make use of it. */
static inline time_window view_window(const view *v)
{
    return v->trace->index ? view_extent(v) : ALL_TIME;
}

typedef struct {
    int64_t start, end;
    int64_t from, to; /* the same on the range's clock: totals add up to - from */
    bool in_range;    /* lists, counts and maxima take it, whole */
    event_class classes;
    const record *record; /* see slice_of() */
} slice;

/* All that was stored about it. Only the parts that are then used cost any time. */
ALWAYS_INLINE slice_record slice_of(const slice *s)
{
    return slice_unpack(s->record);
}

static inline slice_detail detail_of(const slice *s)
{
    const slice_record stored = slice_of(s);
    return slice_record_detail(&stored);
}

/* CPU time is clipped in proportion. */
static inline int64_t slice_cpu_in_range(const slice *s)
{
    const int64_t cpu = slice_of(s).cpu, inside = s->to - s->from, whole = s->end - s->start;
    return cpu == UNKNOWN || inside == whole ? cpu : scale_by(cpu, inside, whole);
}

/* `stack` is the one that it counts for, or NO_ID if the stack filters drop it. */
typedef struct {
    const sample *sample;
    int64_t from, to;
    uint32_t stack;
    uint8_t kind; /* the stack_kind of the sample's own stack */
    bool in_range;
} seen_sample;

static inline bool sample_counts(const seen_sample *s)
{
    return s->in_range && s->stack != NO_ID;
}

/* What it adds to the totals of its stack: the part of its duration that lies in the range. */
static inline int64_t sample_weight(const seen_sample *s)
{
    return s->to - s->from;
}

/* The stack filters narrow the range thread by thread: slices count only under a slice that --focus
 * names or, if it names a function, while that runs. The ranges live in `p`. */
typedef struct {
    range *slices, *samples;
} thread_ranges;

bool view_thread_ranges(const view *v, pool *p, uint32_t thread, thread_ranges *out);

/* The range of a thread's native samples. Their stacks hold the slices that --focus may name, so it
 * narrows the range only if it names none of those. */
static inline range *view_native_range(const view *v, thread_ranges ranges)
{
    return v->selection->native_match & MATCHES_FOCUS ? v->range : ranges.samples;
}

/* Whether a mark, span or the like passes -t, -p, --cat, --hide and -r. `label` may be NO_TEXT. */
bool view_shows(const view *v, uint32_t thread, text_ref label, int64_t start, int64_t dur);

/* The same for a span, which must also meet --where. */
static inline bool view_shows_span(const view *v, const span *s)
{
    return view_shows(v, s->thread, s->label, s->start, s->dur) &&
           selection_meets(v->selection, s->label, s->dur, span_args(s));
}

/* A class that the replay gives to a slice which reaches past all before it on its thread. */
#define ADDS_BUSY_TIME (UINT32_C(1) << 31)

#endif
