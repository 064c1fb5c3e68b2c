#include "analysis/samples/libraries.h"

#include "names/url.h"

/* Fewer than this on a usual stack leave room for the program's frames on one screen. */
enum { CROWDING_FRAMES = 8 };

static frame_owners owners_of_frame(library_shares *l, const aggregator *agg, uint32_t frame)
{
    if (frame >= dict_count(&agg->trace->frames) || !VEC_COVER(agg->pool, l->by_frame, frame))
        return (frame_owners){0};
    frame_owners *known = &l->by_frame.items[frame];
    if (!known->is_known) {
        const str url = shown_frame(agg, frame).url;
        const bool is_package = url_inside_packages(url).len, is_runtime = str_starts(url, "node:");
        *known =
            (frame_owners){url.len && !is_package && !is_runtime, is_package, is_runtime, true};
    }
    return *known;
}

static uint16_t add_count(uint16_t count, uint16_t more)
{
    return count == UINT16_MAX ? count : (uint16_t)(count + more);
}

static frame_owners owners_of_stack(library_shares *l, const aggregator *agg, uint32_t stack)
{
    if (!VEC_COVER(agg->pool, l->by_stack, stacks_so_far(agg)))
        return (frame_owners){0};
    frame_owners *all = l->by_stack.items;
    for (uint32_t at = stack; at != ROOT_STACK && !all[at].is_known; at = stack_in(agg, at)->parent)
        (void)VEC_PUSH(agg->pool, l->unknown, at);
    for (; l->unknown.count; l->unknown.count--) {
        const call_stack *top = stack_in(agg, VEC_LAST(l->unknown));
        const frame_owners below = all[top->parent], own = owners_of_frame(l, agg, top->frame);
        all[VEC_LAST(l->unknown)] =
            (frame_owners){add_count(below.own, own.own), add_count(below.packages, own.packages),
                           add_count(below.runtime, own.runtime), true};
    }
    return all[stack];
}

void library_shares_add(library_shares *l, const aggregator *agg, uint32_t stack, int64_t time)
{
    const frame_owners frames = stack == NO_ID ? (frame_owners){0} : owners_of_stack(l, agg, stack);
    if (!(frames.own | frames.packages | frames.runtime))
        return;
    l->sums.time += (double)time;
    l->sums.with_own_code += frames.own ? (double)time : 0;
    l->sums.own += (double)time * frames.own;
    l->sums.packages += (double)time * frames.packages;
    l->sums.runtime += (double)time * frames.runtime;
}

cell library_shares_take(library_shares *l)
{
    const double packages = l->sums.packages, runtime = l->sums.runtime,
                 others = packages + runtime;
    /* With next to none of the program's own code, hiding the rest would leave nothing to read. */
    const bool is_crowded = others > l->sums.own && others >= CROWDING_FRAMES * l->sums.time &&
                            l->sums.with_own_code > l->sums.time / 10;
    memset(&l->sums, 0, sizeof l->sums);
    return !is_crowded              ? NULL_CELL
           : packages < others / 10 ? cell_text(STR("^node:"))
           : runtime < others / 10  ? cell_text(STR("node_modules"))
                                    : cell_text(STR("node_modules|^node:"));
}

/* A picture of the tree needs far fewer samples than there are. */
enum { SAMPLES_PER_LOOK = 16 };

typedef struct {
    library_shares shares;
    uint64_t seen;
} library_state;

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    library_state *state = agg->state;
    for (size_t i = (0 - state->seen) % SAMPLES_PER_LOOK; i < count; i += SAMPLES_PER_LOOK)
        if (sample_counts(&samples[i]))
            library_shares_add(&state->shares, agg, samples[i].stack, sample_weight(&samples[i]));
    state->seen += count;
}

static void finish(aggregator *agg)
{
    table_add(agg->out, (cell[]){library_shares_take(&((library_state *)agg->state)->shares)});
}

static const column columns[] = {{"hide", COLUMN_TEXT, MERGE_FIRST}};

const analysis library_frames = {
    .id = "library_frames",
    COLUMNS(columns),
    .needs = NEED_SAMPLES,
    .state_size = sizeof(library_state),
    .on_samples = add_samples,
    .on_end = finish,
};
