/* Groups files into runs, as --runs says, and gives a command the answers about each whole run.
 * docs/runs-and-noise.md has the rules. */
#ifndef RUNS_RUNS_H
#define RUNS_RUNS_H

#include "query/answer_file.h"

/* One run and the answers about it. It is valid only during take_run(). */
typedef struct {
    run_unit unit;
    const char *name;  /* its folder, or else its first file */
    bool fills_folder; /* no other run lies there, so the name is the folder */
    uint64_t file_count;
    const char *const *paths;
    const char *summary_path; /* of a summary that holds some of them; or NULL */
    table *const *answers;    /* by question; call trees are not added up */
    producer_id producer;     /* as in its side */
} whole_run;

/* What the Ninja logs of a run say. */
typedef struct {
    int64_t wall;
    int64_t steps, logged_steps; /* of the last build, and of all; a cut lacks the second */
} logged_build;

/* What one side of a comparison turned out to be. It lives in the query's pool. */
typedef struct {
    const input_list *files;
    run_census census;
    double median_files;         /* in a run */
    bool is_ragged;              /* its runs differ in their numbers of files */
    bool mixes_series;           /* its runs have names of several series */
    const char *stopped_early;   /* a file whose writer died or whose range never ends; or NULL */
    bool may_lack_freed;         /* it has a heap profile that may hold only what was alive */
    bool are_builds;             /* every run is of a compiler */
    bool seldom_repeated;        /* so a few runs are judged without a test */
    bool is_grouped_by_identity; /* see grouping.uses_identity */
    const char *older_summary;   /* one of those that lack identities, or NULL */
    dict maps;                   /* the paths of the source maps that served it */

    producer_id producer; /* see main_producer() */
    bool has_only_logs;
    uint64_t runs_with_log;
    logged_build build; /* their median wall, and the steps of the one that ran the median share */
} run_side;

/* What the inputs of one command say about grouping. Start from all zero. */
typedef struct {
    run_grouping grouping;
    const char *first_path;
} grouping_choice;

/* Settles the grouping: that of --runs, else the one that all inputs were saved with. Inputs that
 * would be grouped in different ways fail the query. */
bool grouping_agree(grouping_choice *choice, query *q, const file_answers *answered);

typedef struct {
    /* For the command's own look at each file as it is read, or NULL. */
    bool (*take_file)(const plan *asked, const file_answers *answered);

    /* Called for each run, in the order of their first files. */
    bool (*take_run)(const plan *asked, const whole_run *run);
} run_callbacks;

/* Reads the files of one side, in place of plan_run(); the plan needs no gather(). It fills `side`,
 * and warns if the runs do not look like repeats. Several sides share one `choice`. */
bool runs_read(const plan *asked, const input_list *files, run_callbacks callbacks,
               grouping_choice *choice, run_side *side);

/* Adds the section "runs", from the result's censuses. Call it once all sides are read. */
bool runs_add_section(query *q);

#endif
