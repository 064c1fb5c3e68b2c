/* Asks an open trace a question, and gives its finished rows. */
#ifndef QUERY_ASK_H
#define QUERY_ASK_H

#include "replay/analysis.h"

/* The rows are added up and chosen, and live in `p`. NULL means that the view's job has failed. The
 * range and the selectors are the view's; view_derive() changes them. If the question has a sink,
 * that gets all the rows, and the table may be empty. */
table *ask(const view *v, pool *p, question q);

/* The same for several questions in one replay. A table that is not NULL gets the rows, in the
 * place of a new one. */
bool ask_together(const view *v, pool *p, const question *questions, table **answers, size_t count);

#endif
