/* A step's weighted time is its share of the wall time: each instant is divided equally among the
 * steps then running. All steps count for that, also those that the selectors leave out.
 *
 * One sweep keeps the sum of what a step would have got had it run from the start. A step's share
 * is then what that sum gained while it ran. */
#include "analysis/build/steps.h"

#include <math.h>

#include "base/time_heap.h"

typedef struct {
    int64_t start, end;
    double share_at_start;
    bool is_shown;
    buffer name;
} step;

typedef struct sweep sweep;
struct sweep {
    aggregator *agg;
    void (*take)(sweep *s, const step *ended, int64_t weighted);

    VEC(step) steps;      /* room for those that run */
    VEC(uint32_t) unused; /* places in that */
    time_heap running;    /* by their ends */
    int64_t now;          /* on the range's clock */
    double share;

    int64_t work, shown_now, most_shown;
};

static int64_t time_in_range(const sweep *s, const step *own)
{
    range *within = s->agg->view->range;
    return range_measure(within, own->end) - range_measure(within, own->start);
}

static void advance_to(sweep *s, int64_t time)
{
    const int64_t later = range_measure(s->agg->view->range, time);
    if (s->running.count && later > s->now) {
        s->share += (double)(later - s->now) / (double)s->running.count;
        s->most_shown = max64(s->most_shown, s->shown_now);
    }
    s->now = later;
}

static void end_steps_until(sweep *s, int64_t time)
{
    while (time_heap_is_due(&s->running, time)) {
        advance_to(s, s->running.items[0].time);
        const uint32_t place = time_heap_pop(&s->running).id;
        const step *ended = &s->steps.items[place];
        s->shown_now -= ended->is_shown;
        if (ended->is_shown)
            s->take(s, ended, llround(s->share - ended->share_at_start));
        (void)VEC_PUSH(s->agg->pool, s->unused, place);
    }
}

static void start_step(sweep *s, const record *r)
{
    pool *p = s->agg->pool;
    end_steps_until(s, r->time);
    advance_to(s, r->time);
    const uint32_t place =
        s->unused.count ? s->unused.items[--s->unused.count] : (uint32_t)s->steps.count;
    if (!VEC_COVER(p, s->steps, place))
        return;
    step *own = &s->steps.items[place];
    *own = (step){r->time, r->time + r->dur, s->share, r->label, own->name};
    own->name.pool = p;
    s->shown_now += own->is_shown;
    if (buffer_set(&own->name, record_blob(r)))
        time_heap_push(p, &s->running, (timed_id){own->end, place});
}

/* Steps come nearly in order, so long runs would cost memory and spare no work. */
static void keep_runs_short(const aggregator *agg, spool *s)
{
    s->run_bytes = min_size(s->run_bytes, agg->job->resources->tuning.table_bytes);
}

/* Each thread has a lane of its own, so they meet in a spool, which sorts them. */
static void sort_steps(aggregator *agg, spool_cursor *c, spool *into)
{
    const trace *t = agg->trace;
    const view *v = agg->view;
    for (uint32_t thread = 0; thread < t->threads.count; thread++) {
        spool_cursor_open_settled(c, &t->spool, lane_of(thread, LANE_SLICES));
        for (const record *r; (r = spool_cursor_next(c));) {
            const slice_record s = slice_unpack(r);
            const bool is_shown = view_shows(v, thread, s.label, s.start, s.dur) &&
                                  selection_meets(v->selection, s.label, s.dur, s.arg);
            const record sorted = {s.start, s.dur, s.offset, .label = is_shown};
            const record named = with_blob(sorted, trace_label_name(t, s.label));
            keep_runs_short(agg, into);
            if (!spool_add(into, 0, &named))
                return;
        }
    }
}

/* False if the trace is no log. */
static bool sweep_steps(sweep *s)
{
    aggregator *agg = s->agg;
    if (agg->trace->producer != PRODUCER_NINJA)
        return false;
    spool steps;
    spool_cursor c = {.pool = agg->pool};
    spool_init(&steps, agg->pool, agg->job->resources->tuning.table_bytes);
    sort_steps(agg, &c, &steps);
    spool_cursor_open(&c, &steps, 0);
    for (const record *r; !job_failed(agg->job) && (r = spool_cursor_next(&c));)
        start_step(s, r);
    end_steps_until(s, TIME_LIMIT);
    return true;
}

#define OF_STEPS                                                                                   \
    .recorded_by = "Ninja's .ninja_log", .needs = NEED_SLICES | NEED_NAMES, .all_threads = true

/* list steps */

static const column list_columns[] = {
    [STEP_LIST_PATH] = PATH_COLUMN,
    START_COLUMN,
    DUR_COLUMN,
    {"weighted_us", COLUMN_TIME},
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
};

static void list_step(sweep *s, const step *ended, int64_t weighted)
{
    const aggregator *agg = s->agg;
    keep_runs_short(agg, &agg->out->rows);
    table_add(agg->out, (cell[]){path_cell(agg), start_cell(agg, ended->start),
                                 cell_number(ended->end - ended->start), cell_number(weighted),
                                 cell_text(buffer_str(&ended->name))});
}

static void list_all(aggregator *agg)
{
    sweep_steps(&(sweep){agg, list_step});
}

const analysis list_steps = {
    IN_TIME_ORDER,
    .name = "steps",
    .summary = "the steps of Ninja's last build, each with its share of the wall time",
    COLUMNS(list_columns),
    OF_STEPS,
    .on_end = list_all,
};

/* top --by step */

static const column top_columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"weighted_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
};

static void rank_step(sweep *s, const step *ended, int64_t weighted)
{
    table *out = s->agg->out;
    out->whole = sum_capped(out->whole, weighted);
    table_add(out, (cell[]){cell_text(buffer_str(&ended->name)), cell_number(1),
                            cell_number(weighted), cell_number(time_in_range(s, ended))});
}

static void rank_all(aggregator *agg)
{
    sweep_steps(&(sweep){agg, rank_step});
}

const analysis top_steps = {
    .command = "top",
    .name = "step",
    .summary = "the steps of Ninja's last build, by their share of the wall time",
    COLUMNS(top_columns),
    .sort_by = ROLE_SELF,
    .weigh_by = ROLE_SELF,
    .combine = COMBINE_SUM,
    OF_STEPS,
    .on_end = rank_all,
};

/* The totals */

static const column total_columns[] = {
    [STEP_TOTAL_WALL] = {"wall_us", COLUMN_TIME},
    [STEP_TOTAL_WORK] = {"busy_us", COLUMN_TIME},
    [STEP_TOTAL_MOST_AT_ONCE] = {"most_at_once", COLUMN_INTEGER},
};

static void count_step(sweep *s, const step *ended, int64_t weighted)
{
    (void)weighted;
    s->work = sum_capped(s->work, time_in_range(s, ended));
}

static void count_all(aggregator *agg)
{
    sweep s = {agg, count_step};
    if (sweep_steps(&s))
        table_add(agg->out, (cell[]){cell_number(view_end(agg->view) - view_start(agg->view)),
                                     cell_number(s.work), cell_number(s.most_shown)});
}

const analysis step_totals = {
    .command = "list",
    .name = "steps",
    COLUMNS(total_columns),
    OF_STEPS,
    .on_end = count_all,
};
