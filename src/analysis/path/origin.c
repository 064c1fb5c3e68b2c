#include "analysis/path/origin.h"

#include "analysis/path/guess.h"

static const char *const names_of_links[LINK_KINDS] = {
    [LINK_REQUEST] = "request",
    [LINK_MESSAGE] = "message",
    [LINK_SOCKET] = "socket",
    [LINK_TIMER] = "timer",
    [LINK_POSTED_TASK] = "posted task",
    [LINK_YIELD] = "yield",
    [LINK_IDLE_CALLBACK] = "idle callback",
    [LINK_ANIMATION_FRAME] = "animation frame",
};

/* A socket's heartbeats may go back to the start of the trace. */
static thread_tasks *tasks_behind(aggregator *agg, const link_origin *link, int64_t until)
{
    const bool is_bounded = link->start != UNKNOWN && !(link->flags & LINK_FOLLOWS_SEND);
    range *wanted = is_bounded ? range_create(agg->pool) : range_of_everything(agg->pool);
    return wanted && (!is_bounded || range_add(wanted, min64(link->start, until - 1), until))
               ? thread_tasks_create(agg, wanted)
               : NULL;
}

static void add_origin(aggregator *agg, uint32_t thread)
{
    const trace *t = agg->trace;
    const stretch ran = agg->view->range->last;
    thread_tasks *tasks = thread_tasks_create(agg, agg->view->range);
    const path_task task = tasks ? task_holding(tasks, thread, ran.start + 1) : NO_TASK;
    if (!is_task(task) || !(task.traits & TASK_HAS_LINK))
        return;
    task_link link = link_of_task(tasks, task, ran.end - 1);
    if (ran.start > task.start && link.origin.start > ran.start)
        link = link_of_task(tasks, task, ran.start);
    thread_tasks *earlier = tasks_behind(agg, &link.origin, ran.end);
    if (!earlier)
        return;
    const link_origin from = origin_of_link(earlier, &link, -TIME_LIMIT);
    const call_frame f = shown_frame(agg, from.frame);
    const str url = url_of_link(tasks, &link);
    const bool has_thread = from.thread != NO_ID;
    /* What was scheduled while a task ran explains none of the work before. */
    const bool is_later = ran.start > task.start && from.start > ran.start;
    if (!is_later && link.origin.link != NO_LINK && link.origin.link < LINK_KINDS)
        table_add(agg->out,
                  (cell[]){cell_text(str_of(names_of_links[link.origin.link])),
                           from.start == UNKNOWN ? NULL_CELL : start_cell(agg, from.start),
                           has_thread ? cell_text(trace_pid(t, from.thread)) : NULL_CELL,
                           has_thread ? cell_text(trace_tid(t, from.thread)) : NULL_CELL,
                           cell_text(f.name), cell_text(f.url), cell_position(f.line),
                           url.len ? cell_text(url) : NULL_CELL});
}

static void add_origins(aggregator *agg)
{
    for (uint32_t thread = 0; thread < agg->trace->threads.count; thread++)
        if (agg->view->selection->chosen[thread])
            add_origin(agg, thread);
}

static const column columns[ORIGIN_COLUMNS] = {
    [ORIGIN_KIND] = {"kind", COLUMN_TEXT},         [ORIGIN_START] = START_COLUMN,
    [ORIGIN_PID] = {"pid", COLUMN_TEXT},           [ORIGIN_TID] = {"tid", COLUMN_TEXT},
    [ORIGIN_FUNCTION] = {"function", COLUMN_TEXT}, [ORIGIN_URL] = {"url", COLUMN_URL},
    [ORIGIN_LINE] = {"line", COLUMN_INTEGER},      [ORIGIN_DETAIL] = {"detail", COLUMN_URL},
};

const analysis task_origin = {
    COLUMNS(columns),
    .needs = NEED_SLICES | NEED_NAMES | NEED_SAMPLES | NEED_HANDLERS | NEED_WAIT_EVENTS,
    .on_end = add_origins,
};
