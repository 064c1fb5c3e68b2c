/* The names under which a summary keeps its answers. */
#include "summary/summary.h"

#include "summary/run.h"

const char *summary_command(pool *p, const analysis *a)
{
    return pool_printf(p, "%s%s%s%s%s%s%s", a->command, is_ranking(a) ? " --by" : "",
                       *a->name ? " " : "", a->name,
                       a->native == NATIVE_EVERYWHERE ? " --native" : "", a->folds ? " --fold" : "",
                       a->has_percentiles ? " --percentiles" : "");
}
