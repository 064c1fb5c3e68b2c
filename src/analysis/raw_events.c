/* list events: the events as written. It reads the text again, now that threads and range are
 * known. */
#include "analysis/registry.h"
#include "index/text_parts.h"
#include "json/string.h"

static const column columns[] = {
    PATH_COLUMN,
    START_COLUMN,
    DUR_COLUMN,
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"cat", COLUMN_TEXT, MERGE_FIRST},
    {"ph", COLUMN_TEXT, MERGE_FIRST, ROLE_PHASE},
    {"pid", COLUMN_TEXT, MERGE_FIRST, ROLE_PID},
    {"tid", COLUMN_TEXT, MERGE_FIRST, ROLE_TID},
    {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    {"args", COLUMN_JSON, MERGE_FIRST},
};

typedef struct {
    buffer scratch;
    event_tester tester;
    VEC(thread_ranges) narrowed; /* by thread, as far as it has been needed */
    uint64_t too_large, first_too_large;
    bool is_unwanted; /* the reader of a pipe has gone */
} raw_state;

/* The range, less the times that --focus and --ignore take from this thread. */
static range *range_of(analysis_run *run, uint32_t thread)
{
    raw_state *state = run->state;
    if (!run->view->selection->filters_stacks || thread == NO_ID ||
        !VEC_COVER(run->pool, state->narrowed, thread))
        return run->view->range;
    thread_ranges *own = &state->narrowed.items[thread];
    return own->slices || view_thread_ranges(run->view, run->pool, thread, own) ? own->slices
                                                                                : run->view->range;
}

static bool is_shown(analysis_run *run, const event *e)
{
    const view *v = run->view;
    const selectors *wanted = v->selection->selectors;
    const bool takes_all = v->selection->chosen_count == run->trace->thread_order.count;
    const uint32_t thread =
        takes_all && !v->selection->filters_stacks
            ? NO_ID
            : dict_find(&run->trace->thread_ids, (dict_key){event_pid(e), event_tid(e), 0});
    if (!takes_all && !(trace_has_thread(run->trace, thread) && v->selection->chosen[thread]))
        return false;
    if (e->phase == 'M' ? v->range_text || wanted->focus
                        : !range_overlaps(range_of(run, thread), e->ts,
                                          e->ts + (e->phase == 'X' ? max64(e->dur, 0) : 0)))
        return false;
    return selectors_pass_event(wanted, event_text(e, FIELD_NAME), event_text(e, FIELD_CAT),
                                &((raw_state *)run->state)->scratch) &&
           event_meets_conditions(wanted, e, &((raw_state *)run->state)->tester);
}

static void add_event(void *target, const event *e)
{
    analysis_run *run = target;
    raw_state *state = run->state;
    if (state->is_unwanted || !is_shown(run, e))
        return;
    if (e->args_dropped && state->too_large++ == 0)
        state->first_too_large = e->offset;
    bool local;
    const str id = event_id(e, &local);
    const str args = json_compact(event_text(e, FIELD_ARGS), &state->scratch);
    state->is_unwanted |= !table_add(
        run->out,
        (cell[]){path_cell(run), e->phase == 'M' ? NULL_CELL : start_cell(run, e->ts),
                 cell_number(e->dur), cell_text(event_text(e, FIELD_NAME)),
                 cell_text(event_text(e, FIELD_CAT)), cell_text(event_text(e, FIELD_PH)),
                 cell_text(event_pid(e)), cell_text(event_tid(e)),
                 id.len ? cell_text(id) : NULL_CELL, args.len ? cell_text(args) : NULL_CELL});
}

static bool touches_range(void *target, const text_block *block, uint64_t end)
{
    const analysis_run *run = target;
    (void)end;
    return block->times.from <= block->times.until &&
           range_overlaps(run->view->range, block->times.from, block->times.until + 1);
}

static void finish(analysis_run *run)
{
    static const sink_calls calls = {.event = add_event};
    raw_state *state = run->state;
    state->scratch.pool = run->pool;
    state->tester = event_tester_in(run->pool);
    if (run->trace->facts.events)
        read_text_in_part(run->view, (sink){&calls, run}, touches_range);
    job_warn_at_least(run->trace->job, WARN_ARGS_TOO_LARGE, state->first_too_large,
                      state->too_large);
}

const analysis list_events = {
    .command = "list",
    .name = "events",
    .summary = "events of any phase as they were written, with their args",
    .recorded_by = "events; a .cpuprofile has none",
    COLUMNS(columns),
    .weigh_by = ROLE_DURATION,
    .needs = NEED_TEXT,
    .heeds = HEEDS_FOCUS | HEEDS_WHERE,
    .state_size = sizeof(raw_state),
    .reach = LOOKS_IN_RANGE,
    .on_end = finish,
};
