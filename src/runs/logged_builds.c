#include "runs/logged_builds.h"

#include <stdlib.h>

bool logged_builds_add_log(logged_builds *b, size_t recording_index, const cell *input)
{
    if (!input || !VEC_COVER(b->pool, b->of_files, recording_index))
        return false;
    b->of_files.items[recording_index] =
        (logged_build){max64(input[INPUT_DURATION].number, 0), max64(input[INPUT_EVENTS].number, 0),
                       max64(input[INPUT_LOGGED_STEPS].number, 0)};
    return true;
}

bool logged_builds_add_run(logged_builds *b, const uint32_t *members, size_t count)
{
    logged_build sum = {0};
    for (size_t i = 0; i < count; i++) {
        const logged_build own =
            members[i] < b->of_files.count ? b->of_files.items[members[i]] : (logged_build){0};
        sum = (logged_build){sum_capped(sum.wall, own.wall), sum_capped(sum.steps, own.steps),
                             sum_capped(sum.logged_steps, own.logged_steps)};
    }
    return sum.steps == 0 || VEC_PUSH(b->pool, b->of_runs, sum);
}

static int compare_walls(const void *a, const void *b)
{
    return ORDER_OF(((const logged_build *)a)->wall, ((const logged_build *)b)->wall);
}

static double share_run(const logged_build *build)
{
    return build->logged_steps ? (double)build->steps / (double)build->logged_steps : 1;
}

static int compare_shares(const void *a, const void *b)
{
    const logged_build *x = a, *y = b;
    return share_run(x) != share_run(y) ? ORDER_OF(share_run(x), share_run(y))
                                        : ORDER_OF(x->steps, y->steps);
}

logged_build typical_build(logged_builds *b)
{
    logged_build *all = b->of_runs.items;
    const size_t count = b->of_runs.count;
    if (count == 0)
        return (logged_build){0};
    qsort(all, count, sizeof *all, compare_walls);
    const int64_t low = all[(count - 1) / 2].wall, wall = low + (all[count / 2].wall - low) / 2;
    qsort(all, count, sizeof *all, compare_shares);
    return (logged_build){wall, all[count / 2].steps, all[count / 2].logged_steps};
}

void describe_steps_run(buffer *out, logged_build build)
{
    const int64_t all = max64(build.logged_steps, build.steps);
    if (build.logged_steps > 0)
        buffer_printf(out, "%s of ", format_count(build.steps).text);
    buffer_printf(out, "%s step%s", format_count(all).text, all == 1 ? "" : "s");
}
