/* list gc, and its totals. The phases of a collection nest, so only the outermost slices count. */
#include "analysis/registry.h"
#include "replay/self_time.h"

typedef struct {
    outermost open;
    bool has_sampled;
    int64_t pauses, total, longest;
} gc_state;

static void begin_thread(aggregator *agg)
{
    gc_state *state = agg->state;
    state->open = NOTHING_OPEN;
    state->has_sampled |= !agg->trace->threads.items[agg->thread].has_slices &&
                          selection_has_samples(agg->view->selection, agg->thread);
}

static const column columns[] = {
    PATH_COLUMN,
    START_COLUMN,
    DUR_COLUMN,
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"freed_bytes", COLUMN_BYTES, MERGE_FIRST},
};

static void list_collection(aggregator *agg, const slice *s)
{
    gc_state *state = agg->state;
    if (!outermost_add(&state->open, s) || !s->in_range)
        return;
    const slice_detail heap = detail_of(s);
    const bool measured = heap.heap_before != UNKNOWN && heap.heap_after != UNKNOWN;
    table_add(agg->out,
              (cell[]){path_cell(agg), start_cell(agg, s->start), cell_number(s->end - s->start),
                       label_cell(agg, slice_of(s).label),
                       cell_number(measured ? heap.heap_before - heap.heap_after : UNKNOWN)});
}

const analysis list_gc = {
    IN_TIME_ORDER,
    .name = "gc",
    .order = ROWS_SORTED_BY_THREAD,
    .summary = "garbage collections, with the bytes that they freed",
    .recorded_by = "the category devtools.timeline or v8",
    COLUMNS(columns),
    .needs = NEED_SLICES | NEED_FREED_BYTES,
    .state_size = sizeof(gc_state),
    .slice_classes = IS_GC,
    .reach = LOOKS_AT_OVERLAPS,
    .on_thread = begin_thread,
    .on_slice = list_collection,
};

static void add_pause(aggregator *agg, const slice *s)
{
    gc_state *state = agg->state;
    agg->recorded = true;
    if (!outermost_add(&state->open, s) || !s->in_range)
        return;
    state->pauses++;
    state->total = sum_capped(state->total, s->to - s->from);
    state->longest = max64(state->longest, s->end - s->start);
}

static void add_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    gc_state *state = agg->state;

    for (const seen_sample *s = samples; s < samples + count; s++)
        if (s->stack != NO_ID && s->kind == STACK_GC)
            state->total = sum_capped(state->total, s->to - s->from);
}

static void finish_totals(aggregator *agg)
{
    const gc_state *state = agg->state;
    if (agg->recorded || agg->trace->has_timeline)
        table_add(agg->out, (cell[]){cell_number(state->pauses), cell_number(state->total),
                                     cell_number(state->longest)});
    else if (state->has_sampled)
        table_add(agg->out, (cell[]){NULL_CELL, cell_number(state->total), NULL_CELL});
}

const analysis gc_totals = {
    STAT_COMPONENT(STAT_GC_PAUSES, STAT_LONGEST_GC),
    .needs = NEED_SLICES | NEED_SAMPLES,
    .from_zero = true,
    .state_size = sizeof(gc_state),
    .slice_classes = IS_GC_PAUSE,
    .reach = LOOKS_FOR_ANY,
    .on_thread = begin_thread,
    .on_slice = add_pause,
    .on_samples = add_samples,
    .on_end = finish_totals,
    .prefers_slices = true,
};
