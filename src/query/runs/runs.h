/* Groups files into runs, as --runs says, and gives a command the answers about each whole run.
 * docs/ci.md has the rules. */
#ifndef QUERY_RUNS_RUNS_H
#define QUERY_RUNS_RUNS_H

#include "query/answer_file.h"

enum { MOST_PATHS_OF_A_RUN = 8 };

/* One run and the answers about it. It is valid only during take_run(). */
typedef struct {
    run_unit unit;
    const char *name; /* its folder; or for a file or a process, its first file */
    uint64_t file_count;
    const char *paths[MOST_PATHS_OF_A_RUN]; /* of its first files */
    const char *summary_path;               /* of a summary that holds some of them; or NULL */
    table *const *answers;                  /* by question; call trees are not added up */
} whole_run;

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
} run_taker;

/* Reads the files of one side, in place of plan_run(); the plan needs no gather(). It fills
 * `census`, and warns if the runs do not look like repeats. Several sides share one `choice`. */
bool runs_read(const plan *asked, const input_list *files, run_taker taker, grouping_choice *choice,
               run_census *census);

/* The files that the command line names, after its first `skipped` words. */
bool runs_list_inputs(query *q, size_t skipped, input_list *files);

/* Adds the section "runs", from the result's censuses. Call it once all sides are read. */
bool runs_add_section(query *q);

#endif
