/* percentile(), median() and REGEXP. */
#ifndef COMMAND_SQL_FUNCTIONS_H
#define COMMAND_SQL_FUNCTIONS_H

#include "command/sql/database.h"

bool functions_register(database *db);

#endif
