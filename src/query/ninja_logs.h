/* Ninja's log among other inputs. The compilers' traces hold the same work as its steps, so beside
 * traces a log gives only its wall time and the rows about steps. */
#ifndef QUERY_NINJA_LOGS_H
#define QUERY_NINJA_LOGS_H

#include "query/answer_file.h"

/* Also if it was compressed, or was given more to its name so as not to be hidden. */
bool is_named_as_log(const char *path);

/* For a row of a result's inputs. */
static inline bool input_is_log(const cell *row)
{
    return producer_named(text_of(row[INPUT_PRODUCER])) == PRODUCER_NINJA;
}

static inline bool is_of_log(const file_answers *answered)
{
    return producer_named(input_text(answered->input, INPUT_PRODUCER)) == PRODUCER_NINJA;
}

/* Whether it has anything to say to that. A range is on the clock of each trace. */
bool log_answers_beside_traces(const question *q);

/* Counts the traces of each producer. All zero is empty. */
typedef struct {
    uint64_t files[PRODUCERS];
} producer_count;

/* That of over half of the files, not counting logs; or PRODUCER_UNKNOWN. */
producer_id main_producer(const producer_count *count);

producer_count count_producers(table *inputs);

static inline producer_id inputs_main_producer(table *inputs)
{
    const producer_count count = count_producers(inputs);
    return main_producer(&count);
}

/* Logs are read last, since only then is it known whether any of the other files was a trace. */
typedef struct {
    input_list files; /* its count is at first that of the others */
    size_t count_with_logs;
} reading_order;

/* It lives in `p`. Where only steps are asked for, it has nothing of a folder but its log. */
reading_order put_logs_last(pool *p, const plan *asked, const input_list *files);

/* Once the others are read: adds the logs to the files, if the plan has a use for them. */
void let_logs_in(reading_order *order, plan *asked);

#endif
