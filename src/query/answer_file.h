/* Reads one file, and answers a command's questions about it. */
#ifndef QUERY_ANSWER_FILE_H
#define QUERY_ANSWER_FILE_H

#include "analysis/registry.h"
#include "grouping/recordings.h"
#include "query/file_list.h"
#include "query/query.h"

/* The answers about one trace or profile. A summary holds those of many. */
typedef struct {
    const char *path;
    table *input;   /* one row, as in the result's inputs */
    table *threads; /* those chosen */
    uint64_t unchosen_threads;
    warning_set warnings;
    const char *const *warning_details; /* by kind; or NULL */
    bool has_samples;                   /* on the chosen threads */
    bool has_only_spans;                /* the chosen threads have neither samples nor slices */
    const char *rows_elsewhere;         /* as in the result */
    table **answers;                    /* by question */
    file_identity identity;
    string_list map_files;       /* those under --maps that served it */
    string_list unmatched_flags; /* see query/unmatched.h; only if the plan asks */
    bool has_begun_writing;      /* see begin_writing() */

    /* Where the plan writes an index; else all zero. */
    const char *index_path;
    uint64_t index_bytes;

    /* For answers that come from a summary; else all zero. */
    const char *summary_path;
    const char *saved_selectors; /* as flags */
    const char *saved_label;     /* its --label, or NULL */
    run_grouping saved_grouping; /* its --runs, or RUNS_AUTO */
    str saved_json;
} file_answers;

typedef struct plan plan;

/* What a command wants from its files, and where the answers go. */
struct plan {
    query *query;
    const question *questions;
    size_t question_count;
    bool needs_whole_args; /* of slices and spans; see trace/args.h */
    bool all_threads;      /* the result lists every thread as chosen, unless the user chose some */

    bool outlines_are_enough; /* of the threads that `auto` does not choose; see trace/outlines.h */

    /* The files' rows are added up. A selector may then match in only some files of a build. */
    bool adds_files_up;

    bool measures_runs; /* so a run that recorded nothing is a loss */
    bool finds_unmatched_flags;
    bool is_of_base;             /* so --base-maps serves it */
    bool is_second_pass;         /* the result has its inputs and their warnings already */
    bool logs_are_beside_traces; /* for plan_run() to set; see query/ninja_logs.h */
    string_list traces_of_clang; /* likewise; see query/stale_traces.h */
    bool may_find_nothing;       /* it is no failure if none of the files can be read */

    /* A command that needs the trace itself gives visit(), with what the pass must keep for it and
     * the row_feature bits of what it makes. It is called after the questions, on the thread that
     * read the file, with the range of -r. A failure is the view's job's. */
    need_set needs;
    unsigned features;
    bool (*visit)(const plan *asked, view *v, file_answers *answered);
    bool explains_no_rows;          /* in any format; see rows_elsewhere.h */
    bool ignores_warnings_of_visit; /* it only replays what the questions have warned of */
    bool visit_takes_steps;    /* so it gets a log beside traces too, and must take only those */
    bool visit_begins_writing; /* it calls begin_writing(); else that is done before it */

    /* Each file gets a new index. That keeps the answers, and the tables stay empty. It also keeps
     * the times that these questions give; see index/answers.h. */
    bool writes_index;
    const question *timed;
    size_t timed_count;

    /* Called for each trace, in the order of the inputs. A failure is the query's. */
    bool (*gather)(const plan *asked, const file_answers *answered);

    /* Called for each file that could not be read, or NULL. */
    bool (*note_left_out)(const plan *asked, const char *path, const char *cause, uint64_t offset);
    void *state;

    recording_list *recordings; /* gets those that are gathered; or NULL */
};

/* The question that the file answered. */
static inline question question_answered(const question *asked, const file_answers *answered)
{
    return answered->has_samples ? *asked : question_falling_back(asked, answered->has_only_spans);
}

/* A file whose index proves damaged is read again from its text, which cannot be done once a visit
 * has had an effect. So this first verifies the lanes that are still to be used, or for NULL all.
 */
bool begin_writing(const view *v, file_answers *answered, bool (*is_used)(uint32_t lane));

/* The work on one file, and what came of it. */
typedef struct {
    job job;
    file_answers file_answers;
    const trace *summary; /* instead, if the file is one */
    bool is_part_of_build;
    bool is_empty_array;          /* which other programs write too */
    bool lacks_index;             /* that is whole and up to date */
    char index_note[MESSAGE_MAX]; /* for the query's notes; or empty */
} file_work;

typedef enum { FILE_PLAIN, FILE_MAY_BE_MAPPED, FILE_BESIDE_OTHERS } file_mode;

/* Release r->job afterwards, even on failure. */
bool answer_file(file_work *r, const plan *asked, const char *path, size_t threads, file_mode mode);

/* answer_files.c: reads the files and gathers them. One that fails is a loss, unless all do. */
bool plan_run(const plan *asked, const input_list *files);

/* The files that the command line names, after its first `skipped` words. */
bool query_list_inputs(query *q, size_t skipped, input_list *files);

/* plan_run() for all of those. */
bool plan_run_on_inputs(const plan *asked);

/* gather.c: adds one trace to the result's inputs, threads and warnings, and then calls gather().
 */
bool plan_gather(const plan *asked, const file_answers *answered);

/* query_warn(), except in a second pass. */
bool plan_warn(const plan *asked, warning_kind kind, const char *path, const char *detail,
               uint64_t count, uint64_t offset);

/* Warns that a file could not be read, which makes the result partial. `cause` may be NULL. */
bool plan_leave_out(const plan *asked, const char *path, const char *cause, uint64_t offset);

#endif
