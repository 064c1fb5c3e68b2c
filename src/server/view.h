/* `hotspan view`: serves the report's page for a trace that stays open. */
#ifndef SERVER_VIEW_H
#define SERVER_VIEW_H

#include "query/query.h"

extern const command view_command;

/* Returns once the user has ended it, or the query has failed. */
bool view_serve(query *q);

#endif
