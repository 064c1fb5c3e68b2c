#include "command/commands.h"

const command *const commands[] = {
    &report_command, &top_command, &tree_command,   &list_command,  &annotate_command,
    &stat_command,   &sql_command, &diff_command,   &check_command, &trend_command,
    &save_command,   &cut_command, &export_command, &index_command, NULL,
};

const command *command_named(str name)
{
    for (const command *const *c = commands; *c; c++)
        if (str_is(name, (*c)->name))
            return *c;
    return NULL;
}
