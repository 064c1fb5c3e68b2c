#include "analysis/path/thread_tasks.h"

thread_tasks *thread_tasks_create(aggregator *agg, range *wanted)
{
    pool *p = agg->pool;
    thread_tasks *all = POOL_NEW(p, thread_tasks);
    thread_place *places = POOL_ARRAY(p, thread_place, agg->trace->threads.count);
    if (!all || !places || !wanted)
        return NULL;
    *all = (thread_tasks){agg, wanted, .places = places, .slices.pool = p, .url.pool = p};
    paged_init(&all->tasks, p, sizeof(path_task));
    paged_init(&all->links, p, sizeof(task_link));
    store_init(&all->urls, p, agg->job->resources->tuning.table_bytes);
    return all;
}

/* Reading a thread */

typedef struct {
    thread_tasks *all;
    path_task task;
    bool is_wanted;
    task_link newest; /* it is held back, since its slice comes after it */
    bool has_newest;
} task_reader;

static void keep_newest_link(task_reader *r)
{
    if (r->has_newest && paged_add(&r->all->links, &r->newest))
        r->task.link_count++;
    r->has_newest = false;
}

static void take_wake_ups(task_reader *r, int64_t until)
{
    thread_tasks *all = r->all;
    while (wake_ups_has_until(&all->ends.wake_ups, until)) {
        const wake_up w = wake_ups_take(&all->ends.wake_ups);
        const bool is_send = w.kind == WAIT_EVENT_SOCKET_SENT;
        if (w.time < r->task.start)
            continue;
        r->task.traits |= w.kind == WAIT_EVENT_FRAME ? TASK_HAS_FRAME : 0;
        if (!is_send && !link_ends_counts(&all->ends, &w))
            continue;
        keep_newest_link(r);
        r->task.traits |= is_send ? 0 : TASK_HAS_LINK;
        r->newest =
            (task_link){w.time, w.time, store_size(&all->urls), w.url.len, w.origin, is_send};
        r->has_newest = store_append(&all->urls, w.url.ptr, w.url.len);
    }
}

/* What lies just where two tasks meet belongs to the second. */
static void end_task(task_reader *r, int64_t next_start)
{
    if (!r->is_wanted)
        return;
    take_wake_ups(r, min64(r->task.end, next_start - 1));
    keep_newest_link(r);
    paged_add(&r->all->tasks, &r->task);
}

static void begin_task(task_reader *r, const slice *s)
{
    thread_tasks *all = r->all;
    end_task(r, s->start);
    r->task = (path_task){s->start, s->end, all->links.count, 0, all->tasks.count, r->task.thread};
    r->is_wanted = s->end > s->start && range_overlaps(all->wanted, s->start - 1, s->end + 1);
    link_ends_begin_task(&all->ends, s->start);
}

static void add_slice(task_reader *r, const slice *s)
{
    const link_ends *ends = &r->all->ends;
    take_wake_ups(r, s->start);
    if ((s->classes & IS_WAIT_EVENT) && r->has_newest && r->newest.time == s->start)
        r->newest.until = max64(r->newest.until, s->end);
    if ((s->classes & IS_HANDLER) && s->start >= ends->script_until &&
        is_input_type(dispatched_type(r->all->agg->trace, s)))
        r->task.traits |= TASK_HAS_INPUT;
    r->task.traits |= (s->classes & (IS_SCRIPT | PARSES_HTML) ? TASK_HAS_SCRIPT : 0) |
                      (s->classes & DRAWS_FRAME ? TASK_HAS_FRAME : 0);
    link_ends_add_slice(&r->all->ends, s);
}

static void read_thread(thread_tasks *all, uint32_t thread)
{
    const trace *t = all->agg->trace;
    const time_window window = {range_stretch(all->wanted, 0).start - 1, all->wanted->last.end + 1};
    task_reader r = {all, {.end = INT64_MIN, .thread = thread}};
    link_ends_begin_thread(&all->ends, all->agg, thread);
    spool_cursor_open_within(&all->slices, &t->spool, lane_of(thread, LANE_SLICES),
                             t->threads.items[thread].slices_nest ? window : ALL_TIME);
    for (const record *rec; (rec = spool_cursor_next(&all->slices));) {
        const slice_record stored = slice_unpack(rec);
        const slice s = {stored.start, stored.start + stored.dur,
                         .classes = t->label_classes[stored.label.id], .record = rec};
        if (s.start >= r.task.end && s.start > window.until)
            break;
        if (s.start >= r.task.end)
            begin_task(&r, &s);
        r.task.end = max64(r.task.end, s.end);
        if (r.is_wanted &&
            (s.classes & (IS_SCRIPT | PARSES_HTML | DRAWS_FRAME | IS_HANDLER | IS_WAIT_EVENT)))
            add_slice(&r, &s);
    }
    end_task(&r, INT64_MAX);
}

/* Looking up */

static path_task task_at(thread_tasks *all, uint64_t index)
{
    return job_failed(all->agg->job) ? NO_TASK : *(const path_task *)paged_at(&all->tasks, index);
}

path_task task_before(thread_tasks *all, uint32_t thread, int64_t time)
{
    thread_place *place = &all->places[thread];
    if (!place->is_read) {
        place->first = all->tasks.count;
        read_thread(all, thread);
        *place = (thread_place){place->first, all->tasks.count, true};
    }
    if (place->first == place->end)
        return NO_TASK;
    const path_task found = task_at(all, paged_search(&all->tasks, place->first, place->end,
                                                      offsetof(path_task, start), time - 1));
    return found.start < time ? found : NO_TASK;
}

path_task previous_task(thread_tasks *all, path_task task)
{
    return task.index > all->places[task.thread].first ? task_at(all, task.index - 1) : NO_TASK;
}

path_task task_until(thread_tasks *all, uint32_t thread, int64_t time)
{
    const path_task found = task_before(all, thread, time);
    return found.end >= time ? found : NO_TASK;
}

path_task task_holding(thread_tasks *all, uint32_t thread, int64_t time)
{
    const path_task running = task_until(all, thread, time);
    const path_task found = is_task(running) ? running : task_before(all, thread, time + 1);
    return found.end >= time ? found : NO_TASK;
}

task_link link_in_task(thread_tasks *all, path_task task, uint64_t number)
{
    return *(const task_link *)paged_at(&all->links, task.first_link + number);
}

task_link link_of_task(thread_tasks *all, path_task task, int64_t time)
{
    task_link found = {.origin = NO_ORIGIN};
    for (uint64_t number = task.link_count; number-- > 0;) {
        const task_link link = link_in_task(all, task, number);
        found = link.is_send ? found : link;
        if (!link.is_send && link.time <= time)
            break;
    }
    return found;
}

str url_of_link(thread_tasks *all, const task_link *link)
{
    all->url.len = 0;
    char *room = buffer_room(&all->url, link->url_len);
    if (room && link->url_len && store_read(&all->urls, link->url_at, room, link->url_len))
        all->url.len = link->url_len;
    return buffer_str(&all->url);
}
