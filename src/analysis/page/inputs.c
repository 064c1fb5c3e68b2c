/* list inputs: clicks and keys, with the function that each spent its processing in. */
#include <inttypes.h>

#include "analysis/page/page.h"
#include "analysis/page/recorder.h"
#include "analysis/registry.h"
#include "replay/stretch_contents.h"
#include "trace/span_lanes.h"

static const column input_columns[INTERACTION_COLUMNS] = {
    [INTERACTION_PATH] = PATH_COLUMN,
    [INTERACTION_ID] = {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    [INTERACTION_START] = START_COLUMN,
    [INTERACTION_DUR] = DUR_COLUMN,
    [INTERACTION_TYPE] = {"type", COLUMN_TEXT, MERGE_FIRST, ROLE_TRIGGER},
    [INTERACTION_DELAY] = {"delay_us", COLUMN_TIME, MERGE_FIRST},
    [INTERACTION_PROCESSING] = {"processing_us", COLUMN_TIME, MERGE_FIRST},
    [INTERACTION_PRESENTATION] = {"presentation_us", COLUMN_TIME, MERGE_FIRST},
    [INTERACTION_FUNCTION] = {"function", COLUMN_TEXT, MERGE_FIRST, ROLE_FUNCTION},
    [INTERACTION_URL] = {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    [INTERACTION_LINE] = {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    [INTERACTION_COLUMN] = {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
    [INTERACTION_RECORDER] = RECORDER_COLUMN,
};

static bool is_shown(const aggregator *agg, const span *input)
{
    return view_shows(agg->view, input->thread, input->label, input->start, input->dur);
}

/* The stretches have the index of their input. */
static stretch_contents *processing_of_inputs(aggregator *agg)
{
    stretch_contents *processing = stretch_contents_create(agg, false);
    uint64_t index = 0;
    spool_cursor inputs = open_lane(agg, LANE_INTERACTIONS);
    for (const record *r; processing && (r = spool_cursor_next(&inputs)); index++) {
        const span s = span_unpack(r);
        const int64_t start = s.timing.processing_start, end = s.timing.processing_end;
        if (start != UNKNOWN && end > start && is_shown(agg, &s))
            stretch_contents_add(processing, index, s.thread, start, end);
    }
    return processing;
}

/* By thread: the recorder's time around its inputs, or NULL. The whole is NULL if the recording has
 * no start-up. */
static range **find_start_ups(aggregator *agg)
{
    const trace *t = agg->trace;
    if (!recorder_was_recorded(t))
        return NULL;
    range **times = pool_array(agg->pool, t->threads.count, sizeof(range *));
    bool *has_input = POOL_ARRAY(agg->pool, bool, t->threads.count);
    time_window around = {TIME_LIMIT, -TIME_LIMIT};
    spool_cursor inputs = open_lane(agg, LANE_INTERACTIONS);
    for (const record *r; has_input && (r = spool_cursor_next(&inputs));) {
        const span s = span_unpack(r);
        if (is_shown(agg, &s)) {
            has_input[s.thread] = true;
            around = window_around(around, (time_window){s.start, s.start + s.dur});
        }
    }
    for (uint32_t thread = 0; times && has_input && thread < t->threads.count; thread++)
        if (has_input[thread])
            times[thread] = recorder_time_of_thread(t, agg->pool, thread, around);
    return times;
}

static cell recorder_cell(range **start_ups, const span *s)
{
    if (!start_ups)
        return NULL_CELL;
    range *own = start_ups[s->thread];
    return cell_number(own ? range_measure(own, s->start + s->dur) - range_measure(own, s->start)
                           : 0);
}

static void add_input(aggregator *agg, const span *s, str id, uint32_t function, cell recorder)
{
    const call_frame f = function == NO_ID ? (call_frame){0} : trace_frame(agg->trace, function);
    table_add(agg->out,
              (cell[]){path_cell(agg), cell_text(id), start_cell(agg, s->start),
                       cell_number(s->dur),
                       cell_text(dict_str(&agg->trace->texts, (uint32_t)s->timing.type)),
                       length_cell(s->start, s->timing.processing_start),
                       length_cell(s->timing.processing_start, s->timing.processing_end),
                       length_cell(s->timing.processing_end, s->start + s->dur), cell_text(f.name),
                       cell_text(f.url), cell_position(f.line), cell_position(f.column), recorder});
}

static void list_all_inputs(aggregator *agg)
{
    buffer id = {.pool = agg->pool};
    uint64_t number = 0;
    uint64_t index = 0;
    range **start_ups = find_start_ups(agg);
    stretch_contents *processing = processing_of_inputs(agg);
    spool_cursor inputs = open_lane(agg, LANE_INTERACTIONS);
    for (const record *r; processing && (r = spool_cursor_next(&inputs)); index++) {
        const span s = span_unpack(r);
        number += selection_has_thread(agg->view->selection, s.thread, true);
        id.len = 0;
        if (is_shown(agg, &s) && buffer_printf(&id, "input@%" PRIu64, number))
            add_input(agg, &s, buffer_str(&id), stretch_contents_of(processing, index).function,
                      recorder_cell(start_ups, &s));
    }
}

const analysis list_inputs = {
    .id = "list_inputs",
    IN_TIME_ORDER,
    .name = "inputs",
    .summary = "clicks and keys, from the input to the next paint",
    .recorded_by = "the category devtools.timeline, and a click or key press while it is recorded",
    COLUMNS(input_columns),
    .needs = NEED_INTERACTIONS | NEED_SAMPLES | NEED_SLICES,
    .features = HAS_STACKS | HAS_FUNCTIONS,
    .all_threads = true,
    .on_end = list_all_inputs,
};
