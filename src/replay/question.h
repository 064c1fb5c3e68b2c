/* A question is an analysis, with all that flags can change about it. */
#ifndef REPLAY_QUESTION_H
#define REPLAY_QUESTION_H

#include "filter/range_spec.h"
#include "filter/selection.h"
#include "table/table.h"

typedef enum {
    METRIC_SELF,
    METRIC_TOTAL,
    METRIC_COUNT,
    METRIC_MAX,
    METRIC_GROWTH,
    METRIC_PERCENTILE
} metric_kind;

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
    int percent; /* for METRIC_PERCENTILE */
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

#define USUAL_SETTINGS                                                                             \
    ((analysis_options){.min = UNKNOWN, .bucket = 500 * MS, .gap = 1, .timeline_buckets = 60})

/* One of the keys that --by groups slices by. */
typedef enum {
    KEY_EVENT,
    KEY_CATEGORY,
    KEY_THREAD,
    KEY_PROCESS,
    KEY_SOURCE,
    KEY_INCLUDER,
    KEY_ARG
} key_kind;

#define CLANG_KEYS_RECORDED_BY "clang's -ftime-trace"

typedef struct {
    key_kind kind;
    const char *path; /* of the arg that it reads; or NULL */
} row_key;

typedef struct {
    const row_key *items;
    size_t count;
} key_list;

/* On which threads on_samples gets the pieces of filter/native_samples.h in place of the samples.
 * The analysis can then have no on_slice, and its `load` is not known. */
typedef enum { NATIVE_NOWHERE, NATIVE_WHERE_BOTH, NATIVE_EVERYWHERE } native_threads;

/* What answers for a file whose chosen threads have no samples. Spans do only if there are no
 * slices either. */
typedef enum { NO_FALLBACK, FALL_TO_SLICES, FALL_TO_SPANS } fallback;

typedef struct analysis analysis;

typedef struct {
    const analysis *analysis;
    const analysis_options *settings;
    const range_spec *range;    /* or NULL */
    row_choice choice;          /* all zero for every row, as it comes */
    const selectors *selectors; /* in place of the query's; or NULL */
    const char *section;        /* the flags by which a budget's section made those; or NULL */

    const char *by; /* the keys as typed; NULL for the analysis's own */
    key_list keys;
    bool folds, has_percentiles;
    native_threads native;
    bool from_zero; /* as in an analysis */

    producer_id only_for; /* the files of others give no rows; or PRODUCER_UNKNOWN for all */
    fallback fallback;
    bool only_without_slices; /* the answer is used only where the threads have no slices */
    bool only_for_times;      /* only its times are used, which no other need changes */
    row_sink *sink;           /* see question_divert() and ask(); or NULL */
    void *argument;           /* for an analysis that its caller has more to tell */
} question;

/* What users call it after `list` or --by. */
const char *question_name(const question *q);

/* What its rows are called in the output: one arg's path, or else the name. */
const char *question_title(const question *q);

/* What a trace must have been recorded with to give rows; or NULL. */
const char *question_recorded_by(const question *q);

key_list question_keys(const question *q);
bool question_folds(const question *q);
bool question_takes_all_threads(const question *q);

/* The need bits of its analysis and of the components of that. */
need_set question_needs(const question *q);

/* The row_feature bits of its rows. */
unsigned question_features(const question *q);

/* Whether the column is one of those that --percentiles adds. Its _us may be left out. */
bool names_percentile(const char *column_name);

/* An empty table with its columns, and that choice of rows, which may be NULL. */
table *question_table(job *j, const question *q, const row_choice *choice);

/* Has the rows that are added to `t` go to the question's sink, if it has one and they need no
 * adding up, sorting or limiting. False on failure. */
struct view;
bool question_divert(const question *q, const struct view *v, table *t);

/* Replays the view once for all the questions, and fills their tables. Their own ranges, selectors
 * and choices are the caller's business. */
bool replay_questions(const struct view *v, const question *questions, table *const *tables,
                      size_t count);

#endif
