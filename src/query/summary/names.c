/* The names under which a summary keeps its answers. */
#include "query/summary/summary.h"

#include "analysis/registry.h"

const char *summary_command(pool *p, const analysis *a, const char *arg_path)
{
    if (a == &top_args)
        return pool_printf(p, "top --by arg:%s", arg_path);
    return pool_printf(p, "%s%s%s%s", a->command, strcmp(a->command, "top") == 0 ? " --by" : "",
                       *a->name ? " " : "", a->name);
}
