/* An aggregator that hotspan lacks: how much time is spent at each depth of nesting.
 *
 *     cc own_aggregator.c $(pkg-config --cflags --libs hotspan) -o own_aggregator
 *     ./own_aggregator trace.json.gz [RANGE] */
#include <hotspan.h>
#include <stdio.h>

enum { DEPTHS = 16 }; /* the last has all that lies deeper too */

typedef struct {
    int64_t in_slices[DEPTHS], in_samples[DEPTHS];
} time_by_depth;

static int add_slice(const hotspan_slice *slice, void *context)
{
    time_by_depth *time = context;
    time->in_slices[slice->depth < DEPTHS ? slice->depth : DEPTHS - 1] += slice->self_ns;
    return 0;
}

static int add_sample(const hotspan_sample *sample, void *context)
{
    time_by_depth *time = context;
    const size_t depth = sample->frame_count ? sample->frame_count - 1 : 0;
    time->in_samples[depth < DEPTHS ? depth : DEPTHS - 1] += sample->self_ns;
    return 0;
}

int main(int argc, char **argv)
{
    time_by_depth time = {{0}, {0}};
    hotspan_query *query;
    if (hotspan_query_create("replay", &query) == HOTSPAN_ERR_MEMORY) {
        hotspan_query_destroy(query);
        return 1;
    }
    hotspan_query_add_input(query, argc > 1 ? argv[1] : "-");
    if (argc > 2)
        hotspan_query_set(query, "range", argv[2]);
    hotspan_query_on_slice(query, add_slice, &time);
    hotspan_query_on_sample(query, add_sample, &time);
    const hotspan_status status = hotspan_query_run(query);
    if (status != HOTSPAN_OK)
        fprintf(stderr, "%s\n", hotspan_query_error(query));
    for (int depth = 0; status >= 0 && depth < DEPTHS; depth++)
        printf("depth %2d: %10.3f ms in slices, %10.3f ms in samples\n", depth,
               (double)time.in_slices[depth] / 1e6, (double)time.in_samples[depth] / 1e6);
    hotspan_query_destroy(query);
    return status != HOTSPAN_OK;
}
