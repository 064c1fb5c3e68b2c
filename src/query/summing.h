/* Asks the same questions of every input, and adds the answers up. */
#ifndef QUERY_SUMMING_H
#define QUERY_SUMMING_H

#include "query/answer_file.h"

/* Files may answer one question by functions, by slices or by spans. Only the answers of the
 * first of these kinds that any file gave are added up. */
typedef enum { AS_ASKED, BY_SLICES, BY_SPANS, ANSWER_KINDS } answer_kind;

typedef struct {
    question question; /* its choice is for the rows once they are added up */
    bool is_skipped;   /* nobody will read it, so it is not asked, and its rows stay NULL */
    bool callers; /* turn a tree over, so that it starts from the functions that were running */

    /* Set by sum_over_files(). Where no input has samples, the question has fallen back. */
    question used;
    answer_kind kind;
    bool had_samples; /* on the chosen threads of any input */
    table *rows;
} summed_question;

/* A question whose rows come in their usual order, the first or heaviest `limit` of them. */
summed_question summed_of(question asked, size_t limit);

/* `base` gives all of the plan but its questions and gather(). Without `files`, it reads the
 * query's inputs. */
bool sum_over_files(plan base, const input_list *files, summed_question *summed, size_t count);

/* Gives the plan only the questions, for a command that does not add their answers up. */
bool plan_ask_summed(plan *into, const summed_question *summed, size_t count);

#endif
