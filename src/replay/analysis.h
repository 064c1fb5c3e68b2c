/* An analysis is an incremental aggregator that makes one table from one view of one trace.
 *
 * The replay goes thread by thread, and gives it that thread's slices and samples in time order,
 * already filtered. It sees no file, flag or format. Its memory lives in agg->pool; when that runs
 * out it just returns. Adding several files up is left to its `combine`. */
#ifndef REPLAY_ANALYSIS_H
#define REPLAY_ANALYSIS_H

#include "filter/view.h"
#include "replay/question.h"
#include "table/frame_kind.h"

/* Busy is the time under any slice, or in samples that are not idle where there are no slices. With
 * NEED_LOOP_TURNS it is also that in the tasks which Node's turns make of samples. */
typedef struct {
    int64_t busy, cpu; /* cpu may be UNKNOWN */
} thread_load;

typedef struct aggregator {
    const question *question;
    const analysis *analysis;
    const view *view;
    const trace *trace;
    job *job;
    const analysis_options *options;
    pool *pool;
    table *out;
    void *state; /* state_size zeroed bytes */
    struct aggregator **components;

    /* The thread being replayed. */
    uint32_t thread;
    thread_ranges ranges;
    thread_load load; /* known only in on_thread_end() */

    bool from_zero; /* the analysis or the question says so */
    bool recorded;  /* for the analysis to set once it has seen a slice, in the range or not */
} aggregator;

/* What rows have, and so which flags can act on them; options/options.c says which. */
typedef enum {
    HAS_STACKS = 1 << 0,    /* implied for an analysis of slices or samples */
    HAS_EVENTS = 1 << 1,    /* slices or spans; implied for an analysis that needs slices */
    HAS_FUNCTIONS = 1 << 2, /* that a source map may rename */
    HAS_BUCKETS = 1 << 3,
    HAS_GAPS = 1 << 4,
    HAS_EVENT_NAMES = 1 << 5, /* that --fold groups */
    HAS_PERCENTILES = 1 << 6, /* only a question has this */
} row_feature;

/* How the tables of several files become one. With COMBINE_SUM, one table too may repeat a key, in
 * ways that depend on --mem, so its rows mean nothing until combine/sum.h has added them up. */
typedef enum { COMBINE_APPEND, COMBINE_SUM, COMBINE_TREE } combine_mode;

/* How far an analysis adds its rows in the order of its `sort_by`. */
typedef enum { ROWS_UNSORTED, ROWS_SORTED_BY_THREAD, ROWS_SORTED } row_order;

/* What an analysis takes from the slices and samples that do not touch the range. With an index,
 * the replay leaves them unread where it can. */
typedef enum {
    LOOKS_ANYWHERE,
    LOOKS_FOR_ANY,     /* as the next, and it sets `recorded` for any slice that it gets */
    LOOKS_AT_OVERLAPS, /* nothing, unless a slice starts inside another and ends after it */
    LOOKS_IN_RANGE,
} analysis_reach;

#define ONE_KEY(key) .keys = {&(const row_key){key}, 1}

struct analysis {
    const char *command, *name, *summary; /* "list", "tasks", and a line for --help */
    const char *recorded_by; /* what a trace must have been recorded with to give rows */
    const char *id;          /* under which an index may keep its answers; or NULL */

    const column *columns;
    size_t column_count;
    size_t (*more_columns)(const question *q); /* how many of those that follow it has; or NULL */
    bool adds_custom_metrics;                  /* a column for each -m follows these */
    size_t first_column; /* for a component: where its columns lie among those of the whole */
    column_role sort_by, weigh_by; /* the defaults for a row_choice; each may be none */
    row_order order;
    combine_mode combine;
    bool rows_are_final;    /* those of one file need no adding up */
    bool names_may_be_urls; /* so that a diff may look past their ports and hashes */
    bool is_metrics;        /* it gives one row, with the columns of stat */
    bool is_series;         /* its rows are equal buckets of time, none of which may be left out */
    bool only_for_medians;  /* its rows are the lengths behind another analysis's median */
    key_list keys;          /* unless the question has others; see replay/row_keys.h */

    need_set needs;
    unsigned features;
    bool takes_native;        /* its stacks may have slices among the functions */
    bool all_threads;         /* it takes every thread, unless the user chose some */
    bool skips_repeated_work; /* it skips made-up threads that repeat the work of others, unless -t
                                 names them */
    bool only_across_threads; /* nothing is replayed for it if only one thread is chosen */
    bool from_zero;           /* without -r, leave out what lies before time zero */
    const analysis *const *components; /* run with it, and finished before it; ends with NULL */

    size_t state_size;
    event_class slice_classes;      /* on_slice gets the slices with any of these */
    event_class unfiltered_classes; /* and with these, even if --cat, --where or --hide drop them */
    bool prefers_slices;            /* on_samples is only for threads that have no slices */
    native_threads native;
    analysis_reach reach;
    void (*on_begin)(aggregator *agg);
    void (*on_thread)(aggregator *agg);
    void (*on_slice)(aggregator *agg, const slice *s);
    /* A sample comes before the slices that start at or after it. */
    void (*on_samples)(aggregator *agg, const seen_sample *samples, size_t count);
    void (*on_thread_end)(aggregator *agg);
    void (*on_end)(aggregator *agg);
};

#define COLUMNS(array) .columns = (array), .column_count = COUNT_OF(array)

/* The columns that most lists start with; their cells are below. The formatter would spread each
 * over four lines. */
/* clang-format off */
#define PATH_COLUMN {"path", COLUMN_TEXT, MERGE_FIRST, ROLE_PATH}
#define START_COLUMN {"start_us", COLUMN_MOMENT, MERGE_FIRST, ROLE_START}
#define DUR_COLUMN {"dur_us", COLUMN_TIME, MERGE_FIRST, ROLE_DURATION}
#define RECORDER_COLUMN {"recorder_us", COLUMN_TIME, MERGE_FIRST, ROLE_RECORDER}
/* clang-format on */

#define IN_TIME_ORDER .command = "list", .sort_by = ROLE_START, .weigh_by = ROLE_DURATION

static inline cell path_cell(const aggregator *agg)
{
    return cell_text(str_of(agg->job->path));
}

static inline cell start_cell(const aggregator *agg, int64_t time)
{
    return cell_number(time - agg->trace->zero);
}

static inline cell label_cell(const aggregator *agg, text_ref label)
{
    return cell_text(trace_label_name(agg->trace, label));
}

/* A frame as it is reported. NO_ID gives a null name. */
call_frame shown_frame(const aggregator *agg, uint32_t frame);

/* What a frame is in a ROLE_KIND column. */
static inline cell frame_kind_cell(const aggregator *agg, uint32_t frame)
{
    return kind_cell(stack_frame_is_event(agg->view->selection->stacks, frame));
}

/* As shown_frame(), for the frame of a FunctionCall or EvaluateScript. A script is not where its
 * first line came from, so no source map applies to it. */
call_frame called_frame(const aggregator *agg, text_ref label, uint32_t frame);

/* Whether a slice is long enough for a list whose own rule is "over `threshold`". */
static inline bool passes_threshold(const aggregator *agg, int64_t dur, int64_t threshold)
{
    return agg->options->min == UNKNOWN ? dur > threshold : dur >= agg->options->min;
}

/* Valid until more samples are replayed. */
static inline const call_stack *stack_in(const aggregator *agg, uint32_t id)
{
    return stack_at(agg->view->selection->stacks, id);
}

static inline size_t stacks_so_far(const aggregator *agg)
{
    return stack_count(agg->view->selection->stacks);
}

/* A cursor on a shared lane, in the aggregator's pool. */
spool_cursor open_lane(aggregator *agg, shared_lane lane);

/* Passes over the spans of time stamps, which are there only if something else needed timings. */
const record *next_async_span(spool_cursor *spans);

/* The order and the weight that its rows have unless a flag says otherwise. */
row_choice analysis_order(const analysis *a);

/* question_table() for a question that is only the analysis. */
static inline table *analysis_table(job *j, const analysis *a, const analysis_options *settings,
                                    const row_choice *choice)
{
    return question_table(j, &(question){a, settings}, choice);
}

#endif
