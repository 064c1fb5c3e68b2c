/* The end of a path that ends in a paint. No link leads to a frame, so these go by what it showed.
 */
#include "analysis/page/page_load.h"
#include "analysis/path/walk.h"
#include "trace/request_lanes.h"
#include "trace/span_lanes.h"

/* A request that finished longer before the frame did not hold it up. */
#define LONGEST_LEAD (250 * MS)

#define NO_HANDLERS ((interaction_timing){UNKNOWN, UNKNOWN})

static bool has_handlers(path_task task, interaction_timing input)
{
    return input.processing_start != UNKNOWN && task.start <= input.processing_end &&
           task.end > input.processing_start &&
           ((task.traits & TASK_HAS_INPUT) || task.start <= input.processing_start);
}

/* From `task` back, the first that has the input's handlers or one of those traits. */
static path_task last_task_with(path_walk *w, path_task task, unsigned traits,
                                interaction_timing input)
{
    while (is_task(task) && task.end > w->whole.start && !(task.traits & traits) &&
           !has_handlers(task, input))
        task = previous_task(w->tasks, task);
    return is_task(task) && task.end > w->whole.start ? task : NO_TASK;
}

static void walk_to_frame(path_walk *w, interaction_timing input)
{
    w->task = last_task_with(w, task_before(w->tasks, w->thread, w->at), TASK_HAS_FRAME, input);
    walk_add(w, CAUSE_FRAME, is_task(w->task) ? w->task.end : w->whole.start);
    walk_through_task(w);
}

/* Occurrences come in the order of the inputs, so the cursor seldom has to start again. */
static interaction_timing input_that_ends(path_walk *w)
{
    for (int round = 0; round < 2; round++) {
        for (const record *r; (r = spool_cursor_next(&w->inputs));) {
            const span input = span_unpack(r);
            if (input.start + input.dur == w->whole.end && input.start >= w->whole.start) {
                w->thread = w->whole.thread = input.thread;
                return input.timing;
            }
        }
        spool_cursor_open_settled(&w->inputs, &w->agg->trace->spool, LANE_INTERACTIONS);
    }
    return NO_HANDLERS;
}

void walk_from_inputs_paint(path_walk *w)
{
    const interaction_timing input = input_that_ends(w);
    for (walk_to_frame(w, input); w->at > w->whole.start; walk_through_task(w)) {
        const path_task earlier = last_task_with(w, previous_task(w->tasks, w->task), 0, input);
        const bool is_handled = is_task(earlier) && !has_handlers(w->task, input);
        walk_to_task(w, is_handled ? CAUSE_FRAME : CAUSE_INPUT, earlier);
    }
}

/* The load whose largest paint ends the range, and the image that this showed, if any. */
static void find_load(path_walk *w, pool *p, buffer *image)
{
    const trace *t = w->agg->trace;
    spool_cursor loads = trace_read(t, p, LANE_LOADS);
    for (const record *r; (r = spool_cursor_next(&loads));) {
        const page_load load = page_load_unpack(r);
        if (load.largest_paint.time == w->whole.end) {
            w->thread = w->whole.thread = load.thread;
            find_largest_image(t, &load, image);
            return;
        }
    }
}

/* When the thread last learned that the image or a blocking request was done; or UNKNOWN. */
static int64_t last_awaited_finish(path_walk *w, pool *p, str image)
{
    int64_t last = UNKNOWN;
    spool_cursor requests = trace_read(w->agg->trace, p, LANE_REQUESTS);
    for (const record *r; (r = spool_cursor_next(&requests));) {
        const request q = request_unpack(r);
        if (q.start >= w->at)
            break;
        const int64_t finish = q.dur == UNKNOWN ? UNKNOWN : q.start + q.dur;
        if (q.thread == w->thread && finish < w->at && finish >= w->at - LONGEST_LEAD &&
            (q.facts.blocking > BLOCKS_NOTHING || request_is_for(w->agg->trace, &q, image)))
            last = max64(last, finish);
    }
    return last;
}

void walk_from_largest_paint(path_walk *w)
{
    pool *p = pool_create(w->agg->job, "merge buffers");
    buffer image = {.pool = p};
    find_load(w, p, &image);
    walk_to_frame(w, NO_HANDLERS);
    const int64_t finish = last_awaited_finish(w, p, buffer_str(&image));
    const path_task awaited =
        finish == UNKNOWN ? NO_TASK : task_holding(w->tasks, w->thread, finish);
    if (is_task(awaited))
        walk_to_task(w, CAUSE_FRAME, awaited);
    else
        walk_to_guess(w);
    pool_destroy(p);
}
