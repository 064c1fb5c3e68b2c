/* One run of one command: options go in, and a result comes out. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "base/file.h"
#include "query/command.h"

struct query {
    resources resources;
    job job;
    pool *pool;
    options options;
    const command *command;
    result result;
    atomic_uint last_producer; /* a producer_id; see query/producer_questions.h */
    atomic_uint features;      /* the row_feature bits of all that was asked */
    void *state;               /* the command's own, from run() to write() */
    output *out; /* the command line's, for a product too large to keep until write() */
    const row_format *row_format; /* in which rows may go to `out` as they come; or NULL */

    /* The inputs that the library has open already, which go by their paths. */
    VEC(const struct open_trace *) open_traces;
    const struct node_threads *node_threads; /* among the files that are being read; or NULL */
    bool is_in_library;
    bool reads_lone_heap_profiles; /* for now; see query/heap_profiles.h */

    file_readers readers; /* those who may read all its inputs, and so its output */

    /* For standard error: what is about how the run went, and so is no part of its output. */
    string_list notes;
    bool has_warned_of_time_zeros;
    bool could_use_index; /* some file was read that has none, and could have */

    /* The selectors that the first file was read or saved with, which all must share; and that
     * file. */
    const char *shared_selectors, *first_path;
};

/* Set its command before running it. A query must not move. Release it even if this fails. */
bool query_init(query *q);
void query_release(query *q);

bool query_run(query *q);

/* -j, or its default, cut down to what --mem and ulimit -v have room for. */
size_t query_thread_count(const query *q);

/* The one -r, or NULL. More than one is an error. */
bool query_single_range(query *q, const range_spec **range);

/* The analysis that --by or `list` names. If there is none, the query fails with the nearest name.
 */
const analysis *query_find_analysis(query *q, const char *command_name, const char *name);

/* --sort, --name, --min and -n, for a table like `columns`. `sort` and `weight` are the defaults.
 */
bool query_row_choice(query *q, const table *columns, const char *sort, const char *weight,
                      row_choice *choice);

/* The same for a question, with the defaults of its analysis. `o` need not be the query's. */
bool query_choose_rows(query *q, const options *o, question *asked);

/* False if its name or its rows are NULL, as they are after a failure. */
bool query_add_section(query *q, section added);

/* Adds a copy to the notes, unless they have it. */
bool query_note(query *q, const char *text);

/* Adds a row to the result's warnings. `path` and `detail` may be NULL. */
bool query_warn(query *q, warning_kind kind, const char *path, const char *detail, uint64_t count,
                uint64_t offset);

#endif
