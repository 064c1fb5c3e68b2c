#include "analysis/instants.h"

#include "format/read.h"
#include "names/credentials.h"

static void list_if_without_lengths(aggregator *agg)
{
    const trace *t = agg->trace;
    bool has_lengths = t->samples || spool_count(&t->spool, LANE_SPANS);
    for (uint32_t id = 0; id < t->threads.count; id++)
        has_lengths |=
            t->threads.items[id].has_slices || spool_count(&t->spool, lane_of(id, LANE_SLICES));
    if (t->facts.events && !has_lengths)
        table_add(agg->out, (cell[]){path_cell(agg)});
}

static const column file_columns[] = {PATH_COLUMN};

const analysis files_without_lengths = {
    .id = "files_without_lengths",
    .command = "list",
    .name = "files without lengths",
    COLUMNS(file_columns),
    .needs = NEED_SLICES | NEED_SAMPLES | NEED_SPARE_SPANS,
    .on_end = list_if_without_lengths,
};

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
};

typedef struct {
    dict names;
    VEC(int64_t) counts; /* by name */
    buffer scratch;
    event_tester tester;
} instant_state;

static bool is_shown(aggregator *agg, const event *e)
{
    instant_state *state = agg->state;
    const selection *chosen = agg->view->selection;
    const uint32_t thread =
        dict_find(&agg->trace->thread_ids, (dict_key){event_pid(e), event_tid(e), 0});
    return (thread == NO_ID ? !chosen->by_user : selection_has_thread(chosen, thread, true)) &&
           (!agg->view->range_text || range_contains(agg->view->range, e->ts)) &&
           selectors_pass_event(chosen->selectors, event_text(e, FIELD_NAME),
                                event_text(e, FIELD_CAT), &state->scratch) &&
           event_meets_conditions(chosen->selectors, e, &state->tester);
}

/* Once the dict is full, an instant with a new name gets a row of its own, to be added up later. */
static void add_event(void *target, const event *e)
{
    aggregator *agg = target;
    instant_state *state = agg->state;
    if ((e->phase != 'I' && e->phase != 'i' && e->phase != 'R' && e->phase != 'n') ||
        !is_shown(agg, e))
        return;
    const dict_key name = {.a = without_credentials(event_text(e, FIELD_NAME), &state->scratch)};
    const uint32_t id = state->names.bytes < agg->job->resources->tuning.table_bytes
                            ? dict_add(&state->names, name)
                            : dict_find(&state->names, name);
    if (id == NO_ID)
        table_add(agg->out, (cell[]){cell_text(name.a), cell_number(1)});
    else if (VEC_COVER(agg->pool, state->counts, id))
        state->counts.items[id]++;
}

static void count_instants(aggregator *agg)
{
    static const sink_calls calls = {.event = add_event};
    instant_state *state = agg->state;
    state->names.pool = state->scratch.pool = agg->pool;
    state->tester = event_tester_for(agg->trace, agg->pool);
    read_again(agg->job, agg->view->source, (sink){&calls, agg});
    for (uint32_t id = 0; id < state->counts.count; id++)
        table_add(agg->out, (cell[]){cell_text(dict_str(&state->names, id)),
                                     cell_number(state->counts.items[id])});
}

const analysis instant_counts = {
    .command = "top",
    .name = "instant",
    COLUMNS(columns),
    .sort_by = ROLE_COUNT,
    .combine = COMBINE_SUM,
    .needs = NEED_TEXT,
    .all_threads = true,
    .state_size = sizeof(instant_state),
    .on_end = count_instants,
};
