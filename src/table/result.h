/* Everything that one command has to say. */
#ifndef TABLE_RESULT_H
#define TABLE_RESULT_H

#include "table/findings.h"
#include "table/table.h"

/* The columns of a result's inputs, which have a row for each trace or profile that was read. */
typedef enum {
    INPUT_PATH,
    INPUT_FORMAT,
    INPUT_EVENTS,
    INPUT_SAMPLES,
    INPUT_DURATION,
    INPUT_PRODUCER,
    INPUT_SOURCE,
    INPUT_START_TIME,
    INPUT_ORIGIN,
    INPUT_COMPILED,
    INPUT_LOGGED_STEPS, /* in all the builds of a Ninja log; INPUT_EVENTS has those of the last */
    INPUT_COLUMNS
} input_column;

/* The columns of the threads that the selectors chose. */
enum { CHOSEN_PATH, CHOSEN_PID, CHOSEN_TID, CHOSEN_NAME, CHOSEN_URL, CHOSEN_COLUMNS };

/* The columns of the warnings. */
enum {
    WARNING_LEVEL,
    WARNING_CODE,
    WARNING_MESSAGE,
    WARNING_COUNT,
    WARNING_PATH,
    WARNING_OFFSET,
    WARNING_COLUMNS
};

/* For a section that no layout looks up. */
enum { NO_SECTION_ID = -1 };

/* A table beside the main rows. */
typedef struct {
    int id;           /* from the command's own enum of sections */
    const char *name; /* as it is written; often the command that gives its rows in full */
    table *rows;
    bool only_data; /* Markdown leaves it out, as too long or as already said in words */
} section;

/* What one run is: a file, the profiles of a Node process, a compiler's traces, those of PyTorch's
 * ranks, one file of each series of names, any files in a folder, or all files. */
typedef enum {
    RUN_IS_FILE,
    RUN_IS_PROCESS,
    RUN_IS_BUILD,
    RUN_IS_RANKS,
    RUN_IS_SET,
    RUN_IS_FOLDER,
    RUN_IS_ALL,
    RUN_IS_MIXED,
} run_unit;

/* How the files of one side were grouped into runs. All zero where they were not. */
typedef struct {
    const char *grouping; /* as --runs spells it */
    run_unit unit;
    const char *one, *many; /* what people call such runs: "build", "builds" */
    uint64_t runs, files;
} run_census;

/* The words that depend on the format of the first input, or on the program that wrote it. */
typedef struct {
    const char *format;           /* "CPU profile" */
    const char *name_for_cut;     /* of a file that a part of it can be cut to */
    const char *source_of_events; /* stands where a function has its URL */
    bool (*only_wraps)(str name); /* whether such an event's own time is work without a name */
} input_words;

typedef struct {
    const char *command; /* its name, for headings */
    const char *title;   /* what the rows are: "function", "tasks" */
    bool is_listing;     /* each row is one occurrence, rather than a total for a name */
    const char *range;   /* as typed, or NULL */
    const char *rerun;   /* the files and selectors, quoted for a shell, to suggest commands with */
    const char *nothing_found; /* what a recording must have for there to be rows, or NULL */
    const char
        *rows_elsewhere; /* names another thread with rows, if there are none here; or NULL */
    const char *remark;  /* for standard error, once the product is written; or NULL */

    table *inputs, *threads, *warnings;
    uint64_t unchosen_threads;
    input_words words;
    bool is_in_bytes; /* the inputs are heap profiles; see table/weights.h */

    table *rows; /* NULL for a report, which has only sections and findings */
    VEC(section) sections;
    findings findings;
    const void *for_layouts; /* what the command's own layouts need beyond the tables; or NULL */

    run_census runs, base_runs;
    uint64_t real_changes; /* rows of a diff that are more than noise, kept or not */

    bool is_live;          /* its page asks `view` for what it shows */
    bool rows_were_chosen; /* by -n */
    warning_level worst;
    bool budget_exceeded;
} result;

/* What the name column of the rows is headed with, or NULL for plain "name". */
static inline const char *result_name_title(const result *r)
{
    return r->is_listing ? NULL : r->title;
}

/* Empty tables for the three that every result has. */
table *inputs_table(job *j);
table *threads_table(job *j);
table *warnings_table(job *j);

/* Whether a row of the threads is that of a profile which names none, so that its ids mean nothing.
 */
bool thread_row_is_made_up(const cell *row);

warning_level warning_row_level(const cell *row);
uint64_t warning_row_offset(const cell *row);

/* A column of numbers, added up over all inputs. */
int64_t result_input_sum(const result *r, input_column which);

/* From the first row of a table of inputs; empty for null. */
str input_text(table *inputs, input_column which);

/* For every format but text, once the result is complete. */
void result_drop_text_only_columns(result *r);

/* NULL if there is none. */
table *result_section(const result *r, int id);

#endif
