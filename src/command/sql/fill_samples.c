/* The tables of samples and stacks. Stacks are numbered as samples first reach them. */
#include "base/id_map.h"
#include "command/sql/fill.h"

/* The id of the empty path, which has no row. */
enum { NO_STACK = 0 };

typedef struct {
    pool *pool;
    inserter *samples, *stacks;
    id_map ids;            /* by the trace's stack */
    pair_map ids_by_parts; /* --hide and source maps can make two stacks the same */
    VEC(uint32_t) depths;  /* by id, from 1 */
    VEC(uint32_t) unnumbered;
} sample_filler;

static cell id_cell(uint32_t id)
{
    return id == NO_STACK ? NULL_CELL : cell_number(id);
}

static uint32_t child_of(analysis_run *run, sample_filler *f, uint32_t parent, uint32_t frame)
{
    const uint32_t shown = trace_shown_frame(run->trace, frame),
                   known = pair_map_get(&f->ids_by_parts, parent, shown);
    if (known != NO_ID)
        return known;
    const uint32_t depth = parent == NO_STACK ? 0 : f->depths.items[parent - 1] + 1;
    if (!VEC_PUSH(f->pool, f->depths, depth))
        return NO_ID;
    const uint32_t id = (uint32_t)f->depths.count;
    const call_frame top = shown_frame(run, frame);
    if (f->stacks)
        inserter_add(f->stacks, (cell[]){id_cell(id), id_cell(parent), cell_number(depth),
                                         cell_text(top.name), cell_text(top.url),
                                         cell_position(top.line), cell_position(top.column)});
    return pair_map_set(&f->ids_by_parts, f->pool, parent, shown, id);
}

/* NO_ID on failure. */
static uint32_t id_of(analysis_run *run, sample_filler *f, uint32_t stack)
{
    selection *chosen = run->view->selection;
    for (; stack != ROOT_STACK && id_map_get(&f->ids, stack) == NO_ID;
         stack = stack_in(run, stack)->parent)
        if (!VEC_PUSH(f->pool, f->unnumbered, stack))
            return NO_ID;
    uint32_t id = stack == ROOT_STACK ? NO_STACK : id_map_get(&f->ids, stack);
    for (; id != NO_ID && f->unnumbered.count; f->unnumbered.count--) {
        const uint32_t frame = stack_in(run, VEC_LAST(f->unnumbered))->frame;
        if (!chosen->selectors->hide || !selection_hides_frame(chosen, frame))
            id = child_of(run, f, id, frame);
        id = id_map_set(&f->ids, f->pool, VEC_LAST(f->unnumbered), id);
    }
    return id;
}

static void take_samples(analysis_run *run, const seen_sample *samples, size_t count)
{
    sample_filler *f = replay_state(run);
    const cell pid = cell_text(trace_pid(run->trace, run->thread)),
               tid = cell_text(trace_tid(run->trace, run->thread));
    for (const seen_sample *s = samples; s < samples + count; s++) {
        const uint32_t id = sample_counts(s) ? id_of(run, f, s->stack) : NO_ID;
        if (id != NO_ID && f->samples)
            inserter_add(f->samples, (cell[]){pid, tid, start_cell(run, s->sample->time),
                                              cell_number(s->sample->dur), id_cell(id)});
    }
}

void fill_samples(const view *v, pool *p, inserter *samples, inserter *stacks)
{
    replay_with_state(v, (analysis){.needs = NEED_SAMPLES, .on_samples = take_samples},
                      &(sample_filler){p, samples, stacks});
}
