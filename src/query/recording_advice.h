/* Says what a recording must have to give a question's rows, in the terms of its own writer. */
#ifndef QUERY_RECORDING_ADVICE_H
#define QUERY_RECORDING_ADVICE_H

#include "query/query.h"

/* To follow "a recording needs"; or NULL if the recording may well have the rows. */
const char *recording_advice(query *q, const question *asked);

#endif
