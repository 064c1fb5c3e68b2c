#include "analysis/path/walk.h"

static void add_step(path_walk *w, wait_cause kind, int64_t start, uint32_t frame, str url)
{
    start = max64(start, w->whole.start);
    if (start >= w->at)
        return;
    w->found(
        w, &(path_step){kind, start, w->at, w->thread, frame, url, w->is_guessed, w->has_guessed});
    w->at = start;
}

void walk_add(path_walk *w, wait_cause kind, int64_t start)
{
    add_step(w, kind, start, NO_ID, STR(""));
}

void walk_through_task(path_walk *w)
{
    if (is_task(w->task))
        walk_add(w, CAUSE_RUN, w->task.start);
}

/* The tasks since the thread's last pause kept it from what was ready. */
static void add_queue(path_walk *w, int64_t ready)
{
    int64_t start = w->at;
    ready = max64(ready, w->whole.start);
    for (path_task task = task_before(w->tasks, w->thread, start);
         is_task(task) && task.end > ready && start - task.end < PAUSE;
         task = previous_task(w->tasks, task))
        start = task.start;
    walk_add(w, CAUSE_QUEUE, max64(start, ready));
}

void walk_to_task(path_walk *w, wait_cause kind, path_task task)
{
    const int64_t since = is_task(task) ? task.end : w->whole.start;
    add_queue(w, since);
    walk_add(w, kind, since);
    w->task = task;
    w->thread = is_task(task) ? task.thread : w->thread;
    w->is_guessed = false;
}

void walk_to_guess(path_walk *w)
{
    path_task guess = guess_task(w->tasks, w->thread, w->at, w->whole.start);
    if (!is_task(guess) && w->thread != w->whole.thread)
        guess = guess_task(w->tasks, w->whole.thread, w->at, w->whole.start);
    walk_to_task(w, CAUSE_UNKNOWN, guess);
    w->is_guessed = w->has_guessed = true;
}

static void walk_to_previous_input(path_walk *w)
{
    path_task task = previous_task(w->tasks, w->task);
    while (is_task(task) && task.end > w->whole.start &&
           (task.traits & (TASK_HAS_INPUT | TASK_HAS_LINK)) != TASK_HAS_INPUT)
        task = previous_task(w->tasks, task);
    walk_to_task(w, CAUSE_INPUT, task);
}

static wait_cause cause_of_link(link_kind link)
{
    return link == LINK_REQUEST || link == LINK_SOCKET ? CAUSE_NETWORK
           : link == LINK_MESSAGE                      ? CAUSE_MESSAGE
           : link == LINK_ANIMATION_FRAME              ? CAUSE_FRAME
                                                       : CAUSE_TIMER;
}

static void follow_link(path_walk *w, const task_link *link)
{
    const int64_t task_start = w->at;
    const link_origin from = origin_of_link(w->tasks, link, w->whole.start);
    const int64_t since = from.start == UNKNOWN ? w->whole.start : from.start;
    const bool is_downloaded = from.downloaded != UNKNOWN && from.downloaded <= task_start;
    const bool is_parsed_later = is_downloaded && from.parsed > from.downloaded;
    const int64_t ready = is_parsed_later ? from.parsed
                          : is_downloaded ? from.downloaded
                                          : from.due;
    const str url = url_of_link(w->tasks, link);
    add_queue(w, max64(since, ready));
    if (is_parsed_later)
        add_step(w, CAUSE_COMPILE, max64(since, from.downloaded), from.frame, url);
    add_step(w, cause_of_link(link->origin.link), since, from.frame, url);
    if (w->at <= w->whole.start)
        return;
    w->thread = from.flags & LINK_IS_PLANNED ? w->thread : from.thread;
    /* Two tasks that start together could otherwise lead to each other for ever. */
    w->task = (w->at < task_start ? task_holding : task_until)(w->tasks, w->thread, w->at);
    w->is_guessed = false;
}

static void step_back(path_walk *w)
{
    const int64_t run_end = w->at;
    walk_through_task(w);
    if (w->at <= w->whole.start)
        return;
    if (w->task.traits & TASK_HAS_LINK) {
        const task_link link = link_of_task(w->tasks, w->task, run_end);
        follow_link(w, &link);
    } else if (w->task.traits & TASK_HAS_INPUT) {
        walk_to_previous_input(w);
    } else {
        walk_to_guess(w);
    }
}

/* Of several chosen threads, the first with a task that ends just then, or else that runs then. */
static uint32_t chosen_thread(path_walk *w, int64_t end)
{
    const trace *t = w->agg->trace;
    uint32_t best = NO_ID;
    int best_fit = -1;
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t thread = t->thread_order.items[i];
        if (!w->agg->view->selection->chosen[thread])
            continue;
        const path_task task = task_until(w->tasks, thread, end);
        const int fit = is_task(task) ? 2 + (task.end == end) : t->threads.items[thread].has_slices;
        best = fit > best_fit ? thread : best;
        best_fit = fit > best_fit ? fit : best_fit;
    }
    return best;
}

void walk_back(path_walk *w, occurrence whole, range_ending ending)
{
    if (whole.thread == NO_ID)
        whole.thread = chosen_thread(w, whole.end);
    if (whole.thread == NO_ID)
        return;
    w->whole = whole;
    w->at = whole.end;
    w->thread = whole.thread;
    w->is_guessed = w->has_guessed = false;
    if (ending == ENDS_IN_INPUTS_PAINT)
        walk_from_inputs_paint(w);
    else if (ending == ENDS_IN_LARGEST_PAINT)
        walk_from_largest_paint(w);
    else
        w->task = task_holding(w->tasks, w->thread, w->at);
    while (w->at > whole.start && !job_failed(w->agg->job))
        step_back(w);
}
