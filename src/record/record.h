/* `record`: profiles Node, and then becomes a `report` or an `export` of the profiles. It starts
 * processes and handles signals, so the library does not have it. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "query/query.h"

/* It has no run(). Its inputs are the words of the program. */
extern const command record_command;

/* Checks the flags, and changes the query's command to the one that -f or -o asks for. */
bool record_prepare(query *q);

/* Records, and makes the profiles the query's inputs. Sets *partial if the program failed or a
 * thread's profile was lost. */
bool record_run(query *q, bool *partial);

#endif
