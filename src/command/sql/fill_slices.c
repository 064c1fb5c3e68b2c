/* The table of slices. A slice's self time is known only once it has ended, so a first replay notes
 * those, and the second can then write each row as its slice starts. */
#include "command/sql/fill.h"
#include "replay/self_time.h"

enum { TIMES_AT_ONCE = 512 };

typedef struct {
    int64_t id; /* UNKNOWN outside the range */
    int64_t self;
} open_slice;

typedef struct {
    pool *pool;
    inserter *rows; /* NULL in the first replay */
    nest nest;
    VEC(open_slice) open; /* as in the nest, whose keys are places here */
    int64_t last_id;

    store self_times; /* by id, from 1; empty if they are not used */
    int64_t read_ahead[TIMES_AT_ONCE];
} slice_filler;

static void spend(void *state, uint32_t depth, int64_t from, int64_t to)
{
    ((slice_filler *)state)->open.items[depth].self += to - from;
}

static uint64_t place_of(int64_t id)
{
    return (uint64_t)(id - 1) * sizeof(int64_t);
}

static void close_ended(slice_filler *f)
{
    for (; f->open.count > f->nest.open.count; f->open.count--) {
        const open_slice *ended = &VEC_LAST(f->open);
        if (!f->rows && ended->id != UNKNOWN)
            store_overwrite(&f->self_times, place_of(ended->id), &ended->self, sizeof ended->self);
    }
}

static int64_t next_self_time(slice_filler *f)
{
    const uint64_t place = place_of(f->last_id), size = store_size(&f->self_times);
    if (place >= size)
        return UNKNOWN;
    if (place % sizeof f->read_ahead == 0)
        store_read(&f->self_times, place, f->read_ahead,
                   min_size(size - place, sizeof f->read_ahead));
    return f->read_ahead[(f->last_id - 1) % TIMES_AT_ONCE];
}

static void add_row(analysis_run *run, slice_filler *f, const slice *s)
{
    const trace *t = run->trace;
    const slice_record stored = slice_of(s);
    inserter_add(f->rows,
                 (cell[]){cell_number(f->last_id),
                          cell_number(f->open.count ? VEC_LAST(f->open).id : UNKNOWN),
                          cell_number((int64_t)f->open.count), cell_text(trace_pid(t, run->thread)),
                          cell_text(trace_tid(t, run->thread)), label_cell(run, stored.label),
                          cell_text(trace_label_category(t, stored.label.id)),
                          start_cell(run, s->start), cell_number(stored.dur),
                          cell_number(next_self_time(f)), cell_number(stored.cpu),
                          args_cell(t, stored.arg)});
}

/* Slices nest whole, so that the range changes which rows there are and not their times. */
static void take_slice(analysis_run *run, const slice *s)
{
    slice_filler *f = replay_state(run);
    slice whole = *s;
    whole.from = s->start;
    whole.to = s->end;
    if (job_failed(run->job))
        return;
    nest_advance(&f->nest, &whole, spend, f);
    close_ended(f);
    const open_slice opened = {s->in_range ? ++f->last_id : UNKNOWN, 0};
    if (s->in_range && f->rows)
        add_row(run, f, s);
    else if (s->in_range)
        store_append(&f->self_times, &opened.self, sizeof opened.self);
    if (VEC_PUSH(f->pool, f->open, opened))
        nest_push(&f->nest, f->pool, &whole, (uint32_t)f->open.count - 1);
}

static void end_thread(analysis_run *run)
{
    slice_filler *f = replay_state(run);
    nest_end_thread(&f->nest, spend, f);
    close_ended(f);
}

void fill_slices(const view *v, pool *p, const sql_table *t, inserter *rows)
{
    static const analysis callbacks = {.needs = NEED_SLICES,
                                       .slice_classes = IS_ANY,
                                       .on_slice = take_slice,
                                       .on_thread_end = end_thread};
    slice_filler f = {p};
    store_init(&f.self_times, p, v->job->resources->tuning.table_bytes);
    if (sql_table_uses(t, SLICES_SELF) && !replay_with_state(v, callbacks, &f))
        return;
    f.rows = rows;
    f.last_id = 0;
    f.nest.overlaps = 0;
    if (replay_with_state(v, callbacks, &f))
        nest_warn_of_overlaps(&f.nest, v->job);
}
