#include "resolve/guessed_tasks.h"

#include "resolve/function_clock.h"

/* Samples cannot show the gap between two calls. So a function that also runs for this much of the
 * time on either side of its stretch is taken to have been called many times. */
#define SIDE (20 * MS)
#define MOST_ON_A_SIDE (5 * MS)

/* A candidate is a long stretch of one function. A probe asks for that function's clock at one end
 * of one of its sides. */
enum { LANE_OF_CANDIDATES, LANE_OF_PROBES, LANE_OF_READINGS, LANE_OF_TASKS };

typedef struct {
    trace *trace;
    thread_samples *all;
    function_clock clock;
    spool spool;
    spool_cursor cursor;
    uint64_t candidates;
    int64_t sampled_time;
    bool was_idle;
} guesser;

static void note_stretch(void *state, uint32_t frame, int64_t start, int64_t end)
{
    guesser *g = state;
    spool_add(&g->spool, LANE_OF_CANDIDATES,
              &(record){.order = g->candidates++, .cpu = start, .value = end, .label = frame});
}

static bool has_idle_node(const trace *t)
{
    for (size_t i = 0; i < t->stacks.count; i++)
        if (t->stacks.items[i].kind == STACK_IDLE)
            return true;
    return false;
}

static void find_candidates(guesser *g)
{
    int64_t end = 0;
    sample_cursor_open(g->all->cursor, g->all->thread);
    const sample *read;
    for (size_t count; (count = sample_cursor_read(g->all->cursor, &read));) {
        for (const sample *s = read; s < read + count; s++) {
            g->was_idle |= s->count && stack_at(&g->all->stacks, s->stack)->kind == STACK_IDLE;
            function_clock_move(&g->clock, s->stack, s->time);
            g->sampled_time += s->dur;
            end = s->time + s->dur;
        }
    }
    function_clock_move(&g->clock, ROOT_STACK, end);
}

/* Leaves out the functions that fill over half of the rest of the recording. */
static void place_probes(guesser *g)
{
    spool_cursor_open(&g->cursor, &g->spool, LANE_OF_CANDIDATES);
    for (const record *r; (r = spool_cursor_next(&g->cursor));) {
        const int64_t start = r->cpu, end = r->value,
                      times[] = {start - SIDE, start, end, end + SIDE};
        if (function_clock_read(&g->clock, r->label, 0) - (end - start) >
            (g->sampled_time - (end - start)) / 2)
            continue;
        for (size_t i = 0; i < COUNT_OF(times); i++)
            spool_add(&g->spool, LANE_OF_PROBES,
                      &(record){.time = times[i],
                                .order = r->order * COUNT_OF(times) + i,
                                .label = r->label});
    }
}

/* Answers the probes up to that time, and returns the next. The even ones start a side. */
static const record *answer_probes(guesser *g, const record *probe, int64_t until,
                                   int64_t *open_sides)
{
    for (; probe && probe->time <= until; probe = spool_cursor_next(&g->cursor)) {
        *open_sides += probe->order % 2 ? -1 : 1;
        spool_add(&g->spool, LANE_OF_READINGS,
                  &(record){.order = probe->order,
                            .cpu = probe->time,
                            .value = function_clock_read(&g->clock, probe->label, probe->time)});
    }
    return probe;
}

/* Only the difference over a side matters, so the clock need not follow the samples between sides.
 */
static void read_sides(guesser *g)
{
    int64_t open_sides = 0, end = 0;
    g->clock.found = NULL;
    spool_cursor_open(&g->cursor, &g->spool, LANE_OF_PROBES);
    const record *probe = spool_cursor_next(&g->cursor);
    sample_cursor_open(g->all->cursor, g->all->thread);
    const sample *read;
    for (size_t count; probe && (count = sample_cursor_read(g->all->cursor, &read));) {
        for (const sample *s = read; s < read + count; s++) {
            end = s->time + s->dur;
            if (!open_sides && (!probe || probe->time > end))
                continue;
            probe = answer_probes(g, probe, s->time, &open_sides);
            function_clock_move(&g->clock, s->stack, s->time);
            probe = answer_probes(g, probe, end, &open_sides);
        }
    }
    function_clock_move(&g->clock, ROOT_STACK, end);
    answer_probes(g, probe, INT64_MAX, &open_sides);
}

static void keep_those_that_stand_out(guesser *g)
{
    record four[4];
    spool_cursor_open(&g->cursor, &g->spool, LANE_OF_READINGS);
    for (const record *r; (r = spool_cursor_next(&g->cursor));) {
        four[r->order % 4] = *r;
        if (r->order % 4 == 3 && four[1].value - four[0].value < MOST_ON_A_SIDE &&
            four[3].value - four[2].value < MOST_ON_A_SIDE)
            spool_add(&g->spool, LANE_OF_TASKS,
                      &(record){.time = four[1].cpu, .dur = four[2].cpu - four[1].cpu});
    }
}

static void add_joined_tasks(guesser *g)
{
    int64_t start = INT64_MIN, end = INT64_MIN;
    spool_cursor_open(&g->cursor, &g->spool, LANE_OF_TASKS);
    for (const record *r; (r = spool_cursor_next(&g->cursor));) {
        if (r->time >= end) {
            add_sampled_task(g->trace, g->all->thread, start, end);
            start = r->time;
        }
        end = max64(end, r->time + r->dur);
    }
    add_sampled_task(g->trace, g->all->thread, start, end);
}

void guess_tasks(trace *t, thread_samples *all)
{
    pool *p = has_idle_node(t) ? pool_create(t->job, "call-tree nodes or open slices") : NULL;
    if (!p)
        return;
    guesser g = {t, all, .cursor.pool = p};
    g.clock = (function_clock){&all->stacks, p, LONG_TASK, note_stretch, &g};
    spool_init(&g.spool, p, t->job->resources->tuning.table_bytes);
    find_candidates(&g);
    if (g.was_idle) {
        t->threads.items[all->thread].tasks = TASKS_BY_GUESSING;
        place_probes(&g);
        read_sides(&g);
        keep_those_that_stand_out(&g);
        add_joined_tasks(&g);
    }
    pool_destroy(p);
}
