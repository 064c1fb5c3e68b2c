/* The names under which a summary keeps its answers. */
#include "summary/summary.h"

#include "runs/sections.h"
#include "summary/run.h"

const char *summary_command(pool *p, const question *q)
{
    const char *name = question_name(q);
    return pool_printf(
        p, "%s%s%s%s%s%s%s", q->analysis->command, is_ranking(q->analysis) ? " --by" : "",
        *name ? " " : "", name, q->native == NATIVE_EVERYWHERE ? " --native" : "",
        question_folds(q) ? " --fold" : "", q->has_percentiles ? " --percentiles" : "");
}

const char *summary_section_title(const question *q)
{
    const build_section *own = section_asked(q);
    return own && strstr(own->flags, "--where") ? own->title : "";
}
