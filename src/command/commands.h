/* The table of commands, from which the parsing of arguments, --help, the man page, the completions
 * and the library all come. */
#ifndef COMMAND_COMMANDS_H
#define COMMAND_COMMANDS_H

#include "query/query.h"

extern const command report_command, top_command, tree_command, list_command, stat_command,
    diff_command, check_command, trend_command, save_command, cut_command, export_command,
    sql_command, annotate_command, index_command;

/* In the order of --help; the first is the default. Ends with NULL. */
extern const command *const commands[];

/* NULL if there is none. */
const command *command_named(str name);

#endif
