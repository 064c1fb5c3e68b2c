/* `record`: records Node or a browser, and then becomes a `report` or an `export` of that. It
 * starts processes and handles signals, so the library does not have it. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "query/query.h"

/* It has no run(). Its inputs are the words of the program, or a URL. */
extern const command record_command;

/* Whether the first word is a page to load, rather than a program to run. */
bool record_is_url(const char *word);

/* Checks the flags, and changes the query's command to the one that -f or -o asks for. An -o that
 * ends in a slash is the folder to record into, which waits in the query's state. */
bool record_prepare(query *q);

/* Records, and makes the recordings the query's inputs. Sets *partial if the program failed or a
 * thread's profile was lost. */
bool record_run(query *q, bool *partial);

#endif
