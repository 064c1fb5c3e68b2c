/* From the command line to a query's command and options. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "query/query.h"

/* Those of command/commands.h and then `record`, in the order of --help. NULL past the last. */
const command *command_at(size_t index);

/* *named says whether a command was named, rather than left to the default. */
bool arguments_parse(query *q, int argc, char **argv, bool *named);

/* The sizes in HOTSPAN_TUNE, which tests use to make small inputs spill and split. */
bool tuning_parse(query *q, const char *text);

#endif
