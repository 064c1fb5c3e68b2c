/* Node writes no slice around the work of a request or a timer, so its tasks are made of samples.
 */
#include "resolve/guessed_tasks.h"
#include "resolve/steps.h"

void add_sampled_task(trace *t, uint32_t thread, int64_t start, int64_t end)
{
    if (end > start)
        add_to_lane(t, lane_of(thread, LANE_SAMPLED_TASKS),
                    slice_pack(&(slice_record){start, end - start, UNKNOWN, .arg = NO_TEXT}, NULL));
}

static bool may_have_tasks(const trace *t, uint32_t thread)
{
    const profile *own = trace_profile_of(t, thread);
    return own && !own->untimed && t->threads.items[thread].samples &&
           (t->facts.format == FORMAT_CPUPROFILE || t->producer == PRODUCER_NODE);
}

static void add_edges_of_phases(trace *t, pool *p, uint32_t thread)
{
    thread_info *own = &t->threads.items[thread];
    if (!((own->slice_classes | own->recorded.lost_classes) & IS_LOOP_TURN))
        return;
    own->tasks = TASKS_BY_TURNS;
    spool_cursor slices = trace_read(t, p, lane_of(thread, LANE_SLICES));
    for (const record *r; (r = spool_cursor_next(&slices));) {
        const slice_record s = slice_unpack(r);
        for (int is_end = 0; is_end < 2 && (t->label_classes[s.label.id] & IS_LOOP_PHASE); is_end++)
            add_to_lane(t, LANE_TASK_EDGES,
                        task_edge_pack((task_edge){thread, s.start + is_end * s.dur}));
    }
}

static void find_threads_with_turns(trace *t, spool_cursor *edges)
{
    spool_cursor_open(edges, &t->spool, LANE_TASK_EDGES);
    for (const record *r; (r = spool_cursor_next(edges));) {
        const task_edge edge = task_edge_unpack(r);
        if (edge.is_turn && t->threads.items[edge.thread].tasks != TASKS_BY_TURNS &&
            may_have_tasks(t, edge.thread))
            t->threads.items[edge.thread].tasks = TASKS_BY_TURNS;
    }
}

typedef struct {
    spool_cursor lane;
    const record *next;
} edge_reader;

/* Whether the thread has any edge up to that time that was not passed yet. */
static bool pass_edges(edge_reader *edges, uint32_t thread, int64_t time)
{
    bool has_passed = false;
    for (; edges->next; edges->next = spool_cursor_next(&edges->lane)) {
        const task_edge edge = task_edge_unpack(edges->next);
        if (edge.thread > thread || (edge.thread == thread && edge.time > time))
            break;
        has_passed = true;
    }
    return has_passed;
}

static void divide_by_turns(trace *t, thread_samples *all, edge_reader *edges)
{
    int64_t start = 0, end = 0;
    sample_cursor_open(all->cursor, all->thread);
    const sample *read;
    for (size_t count; (count = sample_cursor_read(all->cursor, &read));) {
        for (const sample *s = read; s < read + count; s++) {
            const bool is_idle = stack_at(&all->stacks, s->stack)->kind == STACK_IDLE;
            if (pass_edges(edges, all->thread, s->time) || is_idle || s->time != end) {
                add_sampled_task(t, all->thread, start, end);
                start = s->time;
            }
            end = is_idle ? start : s->time + s->dur;
        }
    }
    add_sampled_task(t, all->thread, start, end);
}

bool resolve_sampled_tasks(trace *t)
{
    if (!(t->needs & NEED_LOOP_TURNS))
        return true;
    pool *p = pool_create(t->job, "merge buffers");
    for (uint32_t thread = 0; p && thread < t->threads.count; thread++)
        if (may_have_tasks(t, thread))
            add_edges_of_phases(t, p, thread);
    edge_reader edges = {{.pool = p}};
    thread_samples all = {{t, p}};
    if (!p || !(all.cursor = sample_cursor_create(p, &all.stacks)))
        return false;
    find_threads_with_turns(t, &edges.lane);
    spool_cursor_open(&edges.lane, &t->spool, LANE_TASK_EDGES);
    edges.next = spool_cursor_next(&edges.lane);
    for (all.thread = 0; all.thread < t->threads.count; all.thread++) {
        if (t->threads.items[all.thread].tasks == TASKS_BY_TURNS)
            divide_by_turns(t, &all, &edges);
        else if ((t->needs & NEED_GUESSED_TASKS) && may_have_tasks(t, all.thread))
            guess_tasks(t, &all);
    }
    pool_destroy(p);
    return !job_failed(t->job);
}
