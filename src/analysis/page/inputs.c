/* list inputs: clicks and keys, with the function that each spent its processing in. */
#include <inttypes.h>

#include "analysis/page/page.h"
#include "analysis/page/recorder.h"
#include "analysis/registry.h"
#include "replay/hottest.h"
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

/* A thread handles one event at a time, so the processing of few inputs overlaps. Any beyond this
 * many get no function, which bounds the memory. */
enum { MOST_AT_ONCE = 16 };

/* In the first lane, `time` is an input's index and `label` its function. After it, each thread has
 * a lane with the processing of its inputs, where `order` is the index. */
enum { LANE_OF_FUNCTIONS, FIRST_THREAD_LANE };

typedef struct {
    int64_t start, end;
    uint64_t index;
    hottest functions;
} processing;

/* It reads samples itself, so that threads without inputs cost nothing. */
typedef struct {
    spool spool;
    spool_cursor waiting;
    const record *next; /* of those that are waiting */
    processing open[MOST_AT_ONCE];
    size_t open_count;
} function_finder;

static bool is_shown(const aggregator *agg, const span *input)
{
    return view_shows(agg->view, input->thread, input->label, input->start, input->dur);
}

static void stage_processing(aggregator *agg, function_finder *f)
{
    uint64_t index = 0;
    spool_cursor inputs = open_lane(agg, LANE_INTERACTIONS);
    for (const record *r; (r = spool_cursor_next(&inputs)); index++) {
        const span s = span_unpack(r);
        const int64_t start = s.timing.processing_start, end = s.timing.processing_end;
        if (start != UNKNOWN && end > start && is_shown(agg, &s) &&
            selection_has_samples(agg->view->selection, s.thread))
            spool_add(&f->spool, FIRST_THREAD_LANE + s.thread,
                      &(record){.time = start, .dur = end - start, .order = index});
    }
    spool_flush(&f->spool);
}

/* A closed slot moves to the end, and keeps its memory for the next input. */
static void close_until(aggregator *agg, function_finder *f, int64_t time)
{
    for (size_t i = f->open_count; i-- > 0;) {
        if (f->open[i].end > time)
            continue;
        processing done = f->open[i];
        int64_t self_time;
        const uint32_t frame = hottest_take(&done.functions, agg->trace, &self_time);
        spool_add(&f->spool, LANE_OF_FUNCTIONS,
                  &(record){.time = (int64_t)done.index, .label = frame});
        f->open[i] = f->open[--f->open_count];
        f->open[f->open_count] = done;
    }
}

static void credit(aggregator *agg, processing *p, const sample *s)
{
    selection *chosen = agg->view->selection;
    const int64_t inside = min64(s->time + s->dur, p->end) - max64(s->time, p->start);
    const seen_sample seen = {
        s, .stack = chosen->filters_stacks ? selection_shown_stack(chosen, s->stack) : s->stack};
    if (inside > 0)
        hottest_add(&p->functions, agg->pool, sample_function(agg->view, &seen), inside);
}

static void add_sample(aggregator *agg, function_finder *f, const sample *s)
{
    for (size_t i = 0; i < f->open_count; i++)
        credit(agg, &f->open[i], s);
    for (; f->next && f->next->time < s->time + s->dur; f->next = spool_cursor_next(&f->waiting)) {
        close_until(agg, f, f->next->time);
        if (f->open_count == MOST_AT_ONCE)
            continue;
        processing *p = &f->open[f->open_count++];
        *p =
            (processing){f->next->time, f->next->time + f->next->dur, f->next->order, p->functions};
        credit(agg, p, s);
    }
    close_until(agg, f, s->time + s->dur);
}

static void find_on_thread(aggregator *agg, function_finder *f, sample_cursor *samples)
{
    const sample *read;
    f->next = spool_cursor_next(&f->waiting);
    for (size_t count; (f->next || f->open_count) && (count = sample_cursor_read(samples, &read));)
        for (const sample *s = read; s < read + count; s++)
            if (f->open_count || (f->next && f->next->time < s->time + s->dur))
                add_sample(agg, f, s);
    close_until(agg, f, INT64_MAX);
}

/* A cursor on LANE_OF_FUNCTIONS. */
static spool_cursor find_functions(aggregator *agg, function_finder *f)
{
    const trace *t = agg->trace;
    spool_init(&f->spool, agg->pool, agg->job->resources->tuning.table_bytes);
    f->waiting.pool = agg->pool;
    stage_processing(agg, f);
    sample_cursor *samples = NULL;
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t thread = t->thread_order.items[i];
        if (spool_count(&f->spool, FIRST_THREAD_LANE + thread) == 0)
            continue;
        if (!samples)
            samples = sample_cursor_create(agg->pool, agg->view->selection->stacks);
        if (!samples || !spool_cursor_open(&f->waiting, &f->spool, FIRST_THREAD_LANE + thread))
            break;
        sample_cursor_open(samples, thread);
        find_on_thread(agg, f, samples);
    }
    spool_cursor functions = {.pool = agg->pool};
    spool_cursor_open(&functions, &f->spool, LANE_OF_FUNCTIONS);
    return functions;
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
    int64_t index = 0;
    range **start_ups = find_start_ups(agg);
    spool_cursor functions = find_functions(agg, agg->state);
    const record *found = spool_cursor_next(&functions);
    spool_cursor inputs = open_lane(agg, LANE_INTERACTIONS);
    for (const record *r; (r = spool_cursor_next(&inputs)); index++) {
        const span s = span_unpack(r);
        number += selection_has_thread(agg->view->selection, s.thread, true);
        if (found && found->time < index)
            found = spool_cursor_next(&functions);
        id.len = 0;
        if (is_shown(agg, &s) && buffer_printf(&id, "input@%" PRIu64, number))
            add_input(agg, &s, buffer_str(&id),
                      found && found->time == index ? found->label : NO_ID,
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
    .state_size = sizeof(function_finder),
    .all_threads = true,
    .on_end = list_all_inputs,
};
