/* An analysis is an incremental aggregator that makes one table from one view of one trace.
 *
 * The replay goes thread by thread, and gives it that thread's slices and samples in time order,
 * already filtered. It sees no file, flag or format. Its memory lives in run->pool; when that runs
 * out it just returns. Adding several files up is left to its `combine`. */
#ifndef REPLAY_ANALYSIS_H
#define REPLAY_ANALYSIS_H

#include "filter/view.h"
#include "table/frame_kind.h"

typedef enum { METRIC_SELF, METRIC_TOTAL, METRIC_COUNT, METRIC_MAX, METRIC_GROWTH } metric_kind;

static inline bool metric_is_of_counters(metric_kind kind)
{
    return kind == METRIC_MAX || kind == METRIC_GROWTH;
}

/* One -m. */
typedef struct {
    const char *text; /* as typed */
    const char *column_name;
    metric_kind kind;
    const pattern *pattern;
} custom_metric;

static inline column custom_metric_column(const custom_metric *m)
{
    if (metric_is_of_counters(m->kind))
        return (column){m->column_name, COLUMN_REAL, MERGE_MAX, ROLE_CUSTOM};
    return (column){m->column_name, m->kind == METRIC_COUNT ? COLUMN_INTEGER : COLUMN_TIME,
                    MERGE_SUM, ROLE_CUSTOM};
}

typedef struct {
    int64_t min; /* replaces a list's own threshold; or UNKNOWN */
    int64_t bucket, gap;
    size_t timeline_buckets; /* or 0 for as many as `bucket` gives */
    VEC(custom_metric) metrics;
} analysis_options;

/* Busy is the time under any slice, or in samples that are not idle where there are no slices. */
typedef struct {
    int64_t busy, cpu; /* cpu may be UNKNOWN */
} thread_load;

typedef struct analysis analysis;

typedef struct analysis_run {
    const analysis *analysis;
    const view *view;
    const trace *trace;
    job *job;
    const analysis_options *options;
    pool *pool;
    table *out;
    void *state; /* state_size zeroed bytes */
    struct analysis_run **parts;

    /* The thread being replayed. */
    uint32_t thread;
    thread_ranges ranges;
    thread_load load; /* known only in on_thread_end() */

    bool recorded; /* for the analysis to set once it has seen a slice, in the range or not */
} analysis_run;

/* The flags that act on some analyses only. */
typedef enum {
    HEEDS_FOCUS = 1 << 0, /* and --ignore; implied for an analysis of slices or samples */
    HEEDS_MAPS = 1 << 1,
    HEEDS_BUCKET = 1 << 2,
    HEEDS_GAP = 1 << 3,
    HEEDS_WHERE = 1 << 4, /* implied for an analysis that needs slices */
    HEEDS_FOLD = 1 << 5,  /* and --percentiles, for a ranking */
} heeded_flag;

/* How the tables of several files become one. With COMBINE_SUM, one table too may repeat a key, in
 * ways that depend on --mem, so its rows mean nothing until combine/sum.h has added them up. */
typedef enum { COMBINE_APPEND, COMBINE_SUM, COMBINE_TREE } combine_mode;

/* On which threads on_samples gets the pieces of filter/native_samples.h in place of the samples.
 * An analysis that does can have no on_slice, and its `load` is not known. */
typedef enum { NATIVE_NOWHERE, NATIVE_WHERE_BOTH, NATIVE_EVERYWHERE } native_threads;

/* What an analysis takes from the slices and samples that do not touch the range. With an index,
 * the replay leaves them unread where it can. */
typedef enum {
    LOOKS_ANYWHERE,
    LOOKS_FOR_ANY,     /* as the next, and it sets `recorded` for any slice that it gets */
    LOOKS_AT_OVERLAPS, /* nothing, unless a slice starts inside another and ends after it */
    LOOKS_IN_RANGE,
} analysis_reach;

/* One of the keys that --by groups slices by. */
typedef enum { KEY_EVENT, KEY_CATEGORY, KEY_THREAD, KEY_PROCESS, KEY_ARG } key_kind;

typedef struct {
    key_kind kind;
    const char *path; /* for KEY_ARG */
} row_key;

#define ONE_KEY(key) .keys = &(const row_key){key}, .key_count = 1

struct analysis {
    const char *command, *name, *summary; /* "list", "tasks", and a line for --help */
    const char *recorded_by; /* what a trace must have been recorded with to give rows */

    const column *columns;
    size_t column_count;
    bool adds_custom_metrics;      /* a column for each -m follows these */
    size_t first_column;           /* for a part: where its columns lie among those of the whole */
    column_role sort_by, weigh_by; /* the defaults for a row_choice; each may be none */
    combine_mode combine;
    bool names_may_be_urls; /* so that a diff may look past their ports and hashes */
    bool is_metrics;        /* it gives one row, with the columns of stat */
    bool is_series;         /* its rows are equal buckets of time, none of which may be left out */
    bool only_for_medians;  /* its rows are the lengths behind another analysis's median */

    /* query/subject.h makes copies that differ in these. */
    const row_key *keys; /* see replay/row_keys.h; or NULL */
    size_t key_count;
    bool folds, has_percentiles;

    unsigned needs, heeds;
    bool all_threads;         /* it takes every thread, unless the user chose some */
    bool skips_repeated_work; /* it skips made-up threads that repeat the work of others, unless -t
                                 names them */
    bool only_across_threads; /* nothing is replayed for it if only one thread is chosen */
    bool from_zero;           /* without -r, leave out what lies before time zero */
    const analysis *without_samples; /* stands in by default where the chosen threads have none */
    const analysis *without_slices;  /* may stand in where they have no slices either */
    const analysis *natively;        /* stands in with --native */
    const analysis *lengths;         /* lists the values behind its median or percentiles */
    const analysis *const *parts;    /* run with it, and finished before it; ends with NULL */

    size_t state_size;
    event_class slice_classes;      /* on_slice gets the slices with any of these */
    event_class unfiltered_classes; /* and with these, even if --cat, --where or --hide drop them */
    bool samples_stand_in;          /* on_samples is only for threads that have no slices */
    native_threads native;
    analysis_reach reach;
    void (*on_begin)(analysis_run *run);
    void (*on_thread)(analysis_run *run);
    void (*on_slice)(analysis_run *run, const slice *s);
    /* A sample comes before the slices that start at or after it. */
    void (*on_samples)(analysis_run *run, const seen_sample *samples, size_t count);
    void (*on_thread_end)(analysis_run *run);
    void (*on_end)(analysis_run *run);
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

static inline cell path_cell(const analysis_run *run)
{
    return cell_text(str_of(run->job->path));
}

static inline cell start_cell(const analysis_run *run, int64_t time)
{
    return cell_number(time - run->trace->zero);
}

static inline cell label_cell(const analysis_run *run, text_ref label)
{
    return cell_text(trace_label_name(run->trace, label));
}

/* A frame as it is reported. NO_ID gives a null name. */
call_frame shown_frame(const analysis_run *run, uint32_t frame);

/* What a frame is in a ROLE_KIND column. */
static inline cell frame_kind_cell(const analysis_run *run, uint32_t frame)
{
    return kind_cell(stack_frame_is_event(run->view->selection->stacks, frame));
}

/* As shown_frame(), for the frame of a FunctionCall or EvaluateScript. A script is not where its
 * first line came from, so no source map applies to it. */
call_frame called_frame(const analysis_run *run, text_ref label, uint32_t frame);

/* Whether a slice is long enough for a list whose own rule is "over `threshold`". */
static inline bool passes_threshold(const analysis_run *run, int64_t dur, int64_t threshold)
{
    return run->options->min == UNKNOWN ? dur > threshold : dur >= run->options->min;
}

/* Valid until more samples are replayed. */
static inline const call_stack *stack_in(const analysis_run *run, uint32_t id)
{
    return stack_at(run->view->selection->stacks, id);
}

static inline size_t stacks_so_far(const analysis_run *run)
{
    return stack_count(run->view->selection->stacks);
}

/* A cursor on a shared lane, in the run's pool. */
spool_cursor open_lane(analysis_run *run, shared_lane lane);

/* The need bits of the analysis and of its parts. */
unsigned analysis_needs(const analysis *a, const analysis_options *options);

/* The order and the weight that its rows have unless a flag says otherwise. */
row_choice analysis_order(const analysis *a);

/* An empty table with its columns. */
table *analysis_table(job *j, const analysis *a, const analysis_options *options,
                      const row_choice *choice);

/* Replays the view once for all the analyses, and fills their tables. */
bool analyses_run(const view *v, const analysis_options *options, const analysis *const *analyses,
                  table *const *tables, size_t count);

#endif
