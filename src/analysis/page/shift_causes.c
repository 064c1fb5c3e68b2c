#include "analysis/page/shift_causes.h"

static range *find_unsized_images(aggregator *agg)
{
    spool hashes;
    spool_init(&hashes, agg->pool, agg->job->resources->tuning.table_bytes);
    image_node unsized = {0};
    spool_cursor c = open_lane(agg, LANE_IMAGE_NODES);
    for (const record *r; (r = spool_cursor_next(&c));) {
        const image_node n = image_node_unpack(r);
        if (n.is_unsized)
            unsized = n;
        else if (unsized.is_unsized && n.node == unsized.node)
            spool_add(&hashes, 0, &(record){.time = (int64_t)n.url});
    }
    range *set = range_create(agg->pool);
    spool_cursor_open(&c, &hashes, 0);
    for (const record *r; set && (r = spool_cursor_next(&c));)
        range_add(set, r->time, r->time + 1);
    return set;
}

static void begin_thread(shift_causes *c, aggregator *agg, uint32_t thread)
{
    c->thread = thread;
    c->since = INT64_MAX;
    c->image.pool = c->font.pool = c->marks.pool = agg->pool;
    wake_ups_begin_thread(&c->wake_ups, agg, thread);
    spool_cursor_open_settled(&c->marks, &agg->trace->spool, LANE_STALE_MARKS);
    c->next_mark = spool_cursor_next(&c->marks);
}

static thread_tasks *tasks_since(aggregator *agg, int64_t start)
{
    range *wanted = range_create(agg->pool);
    return wanted && range_add(wanted, start, agg->view->range->last.end)
               ? thread_tasks_create(agg, wanted)
               : NULL;
}

static path_task frame_among(thread_tasks *tasks, uint32_t thread, int64_t time)
{
    if (!tasks)
        return NO_TASK;
    const path_task own = task_holding(tasks, thread, time);
    path_task task = is_task(own) ? previous_task(tasks, own) : task_before(tasks, thread, time);
    while (is_task(task) && !(task.traits & TASK_HAS_FRAME))
        task = previous_task(tasks, task);
    return task;
}

path_task previous_frame(frame_finder *f, aggregator *agg, uint32_t thread, int64_t time)
{
    const int64_t near = range_stretch(agg->view->range, 0).start - SECOND;
    if (!f->near)
        f->near = tasks_since(agg, near);
    const path_task found = frame_among(f->near, thread, time);
    if (is_task(found) || near <= agg->trace->extent.usual.least)
        return found;
    if (!f->all)
        f->all = tasks_since(agg, 1 - TIME_LIMIT);
    return frame_among(f->all, thread, time);
}

static void read_until(shift_causes *c, const trace *t, int64_t time)
{
    while (wake_ups_has_until(&c->wake_ups, time)) {
        const wake_up w = wake_ups_take(&c->wake_ups);
        if (w.time < c->since || w.kind != WAIT_EVENT_DATA_ARRIVED)
            continue;
        if (!c->font.len && (w.origin.flags & LINK_IS_FONT))
            buffer_set(&c->font, w.url);
        if (!c->image.len &&
            range_contains(c->unsized_images, (int64_t)trace_hash_of_image(t, w.url)))
            buffer_set(&c->image, w.url);
    }
    for (; c->next_mark && invalidation_unpack(c->next_mark).time <= time;
         c->next_mark = spool_cursor_next(&c->marks)) {
        const invalidation made = invalidation_unpack(c->next_mark);
        if (c->script == NO_ID && made.thread == c->thread && made.time >= c->since) {
            c->script = made.frame;
            c->changed_at = made.time;
        }
    }
}

/* Chrome records only the first change of a frame, so any later script may be the real cause. */
static int64_t since_when_others_ran(const shift_causes *c, int64_t shift_time)
{
    thread_tasks *tasks = c->frames.all ? c->frames.all : c->frames.near;
    for (path_task task = tasks ? task_before(tasks, c->thread, shift_time) : NO_TASK;
         is_task(task) && task.start > c->changed_at; task = previous_task(tasks, task))
        if (task.traits & TASK_HAS_SCRIPT)
            return c->changed_at;
    return UNKNOWN;
}

shift_cause cause_of_shift(shift_causes *c, aggregator *agg, const layout_shift *shift)
{
    if (!c->unsized_images) {
        c->unsized_images = find_unsized_images(agg);
        c->thread = NO_ID;
    }
    if (job_failed(agg->job))
        return (shift_cause){0};
    if (c->thread != shift->thread)
        begin_thread(c, agg, shift->thread);
    const path_task frame = previous_frame(&c->frames, agg, c->thread, shift->time);
    const int64_t since = is_task(frame) ? frame.end : INT64_MIN;
    if (since != c->since) {
        c->since = since;
        c->image.len = c->font.len = 0;
        c->script = NO_ID;
    }
    read_until(c, agg->trace, shift->time);
    return c->image.len         ? (shift_cause){"image", buffer_str(&c->image), UNKNOWN}
           : c->font.len        ? (shift_cause){"font", buffer_str(&c->font), UNKNOWN}
           : c->script != NO_ID ? (shift_cause){"script", shown_frame(agg, c->script).name,
                                                since_when_others_ran(c, shift->time)}
                                : (shift_cause){.others_since = UNKNOWN};
}
