/* list frames: those that were dropped, with the long task behind each; and their counts. */
#include "analysis/page/frames.h"

#include "analysis/page/page.h"
#include "analysis/registry.h"
#include "analysis/tasks/tasks.h"
#include "replay/self_time.h"
#include "trace/page_lanes.h"

static bool belongs_to_page(const trace *t, const dropped_frame *dropped)
{
    for (size_t i = t->page.layer_trees.count; i-- > 0;) {
        const layer_tree *tree = &t->page.layer_trees.items[i];
        if (tree->id == dropped->layer_tree &&
            tree->process == t->threads.items[dropped->thread].process)
            return true;
    }
    return false;
}

/* Gives each of the page's dropped frames in the range once, in the order of their numbers. */
typedef struct {
    spool_cursor drops;
    bool has_frame;
    dropped_frame frame;
} frame_cursor;

static bool next_frame(const aggregator *agg, frame_cursor *c)
{
    for (const record *r; (r = spool_cursor_next(&c->drops));) {
        const dropped_frame d = dropped_frame_unpack(r);
        if ((c->has_frame && d.frame == c->frame.frame) || !belongs_to_page(agg->trace, &d) ||
            !moment_counts(agg, d.time))
            continue;
        c->frame = d;
        c->has_frame = true;
        return true;
    }
    return false;
}

cell count_dropped_frames(aggregator *agg, bool only_partial)
{
    const trace *t = agg->trace;
    int64_t count = 0;
    for (frame_cursor c = {open_lane(agg, LANE_DROPPED_FRAMES)}; next_frame(agg, &c);)
        count += c.frame.is_partial || !only_partial;
    const bool recorded = t->page.layer_trees.count &&
                          (trace_saw(t, EVENT_DRAWN_FRAME) || trace_saw(t, EVENT_DROPPED_FRAME));
    return cell_number(recorded ? count : UNKNOWN);
}

static void count_partial_frames(aggregator *agg)
{
    table_add(agg->out, (cell[]){count_dropped_frames(agg, true)});
}

const analysis partial_frame_total = {
    STAT_COMPONENT(STAT_PARTIAL_FRAMES, STAT_PARTIAL_FRAMES),
    .needs = NEED_PAGE_METRICS,
    .on_end = count_partial_frames,
};

static const column columns[] = {
    PATH_COLUMN,
    START_COLUMN,
    {"partial", COLUMN_BOOL, MERGE_FIRST},
    {"task", COLUMN_TEXT, MERGE_FIRST},
};

/* Both are put in time order. `value` is a task's end, and whether a frame is partial. */
enum { LANE_OF_TASKS, LANE_OF_FRAMES };

typedef struct {
    spool spool;
    outermost tasks;
    uint64_t task_count;
} frame_state;

static void begin(aggregator *agg)
{
    frame_state *state = agg->state;
    spool_init(&state->spool, agg->pool, agg->job->resources->tuning.table_bytes);
}

static void begin_thread(aggregator *agg)
{
    ((frame_state *)agg->state)->tasks = NOTHING_OPEN;
}

/* Tasks outside the range count too, as they do for the ids of list tasks. */
static void add_task(aggregator *agg, const slice *s)
{
    frame_state *state = agg->state;
    if (outermost_add(&state->tasks, s) && s->end - s->start > LONG_TASK && task_is_listed(agg, s))
        spool_add(&state->spool, LANE_OF_TASKS,
                  &(record){.time = s->start, .order = state->task_count++, .value = s->end});
}

static void stage_frames(aggregator *agg, range *within)
{
    frame_state *state = agg->state;
    pool *p = pool_create(agg->job, "merge buffers");
    frame_cursor c = {trace_read(agg->trace, p, LANE_DROPPED_FRAMES)};
    while (next_frame(agg, &c))
        if (label_is_shown(agg, c.frame.label) && range_contains(within, c.frame.time))
            spool_add(&state->spool, LANE_OF_FRAMES,
                      &(record){.time = c.frame.time,
                                .order = c.frame.offset,
                                .value = c.frame.is_partial});
    pool_destroy(p);
}

static bool follows_stacks(const aggregator *agg)
{
    const selectors *wanted = agg->view->selection->selectors;
    return wanted->focus || wanted->ignore;
}

/* --focus and --ignore take a frame by what a chosen thread was running at its time. */
static void end_thread(aggregator *agg)
{
    if (follows_stacks(agg))
        stage_frames(agg, agg->ranges.slices);
}

static void list_all_frames(aggregator *agg)
{
    frame_state *state = agg->state;
    if (!follows_stacks(agg))
        stage_frames(agg, agg->view->range);
    spool_cursor frames = {.pool = agg->pool}, tasks = {.pool = agg->pool};
    spool_cursor_open(&frames, &state->spool, LANE_OF_FRAMES);
    spool_cursor_open(&tasks, &state->spool, LANE_OF_TASKS);
    const record *task = spool_cursor_next(&tasks);
    buffer id = {.pool = agg->pool}; /* of the task that ends last, among those that have started */
    int64_t busy_until = INT64_MIN;
    row_ids ids = task_ids_open(agg);
    uint64_t last_offset = NO_OFFSET;
    for (const record *frame; (frame = spool_cursor_next(&frames));) {
        if (frame->order == last_offset)
            continue; /* several threads took it */
        last_offset = frame->order;
        for (; task && task->time <= frame->time; task = spool_cursor_next(&tasks)) {
            const str own =
                row_ids_next(&ids, task->time - agg->trace->zero, task->value - task->time);
            if (task->value <= busy_until)
                continue;
            busy_until = task->value;
            buffer_set(&id, own);
        }
        table_add(agg->out,
                  (cell[]){path_cell(agg), start_cell(agg, frame->time), cell_number(frame->value),
                           frame->time < busy_until ? cell_text(buffer_str(&id)) : NULL_CELL});
    }
    row_ids_close(&ids);
}

const analysis list_frames = {
    .command = "list",
    .name = "frames",
    .summary = "dropped and partly presented frames, with the long task that was running",
    .recorded_by =
        "the category disabled-by-default-devtools.timeline.frame, and a frame that was dropped",
    COLUMNS(columns),
    .sort_by = ROLE_START,
    .needs = NEED_PAGE_METRICS | NEED_SLICES,
    .state_size = sizeof(frame_state),
    .slice_classes = IS_TASK,
    .on_begin = begin,
    .on_thread = begin_thread,
    .on_slice = add_task,
    .on_thread_end = end_thread,
    .on_end = list_all_frames,
};
