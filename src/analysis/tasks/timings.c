#include "analysis/tasks/timings.h"

#include "filter/mark_pairs.h"
#include "filter/range_spec.h"
#include "trace/span_lanes.h"

typedef struct {
    uint32_t thread_rank;
    int64_t start, dur;
    uint64_t offset;
    str name;
} timing;

static int64_t middle_of(const timing *t)
{
    return t->start + t->dur / 2;
}

static record timing_pack(const timing *t)
{
    const record r = {.order = t->offset, .cpu = t->start, .value = t->dur};
    return with_blob(grouped(r, t->thread_rank, middle_of(t)), t->name);
}

static timing timing_unpack(const record *r)
{
    return (timing){(uint32_t)r->time, r->cpu, r->value, r->order, record_blob(r)};
}

static void add_timing(task_timings *t, uint32_t thread, text_ref label, text_ref args, timing own)
{
    if (!t->agg->view->selection->chosen[thread] ||
        !view_shows(t->agg->view, thread, label, own.start, own.dur) ||
        !selection_meets(t->agg->view->selection, label, own.dur, args))
        return;
    own.thread_rank = t->thread_ranks[thread];
    const record r = timing_pack(&own);
    spool_add(&t->sorted, 0, &r);
}

static void add_pair(void *t, str name, const mark *will, const mark *did)
{
    add_timing(t, did->thread, did->label, NO_TEXT,
               (timing){0, will->time, did->time - will->time, will->offset, name});
}

void task_timings_init(task_timings *t, aggregator *agg)
{
    const trace *whole = agg->trace;
    *t = (task_timings){agg, POOL_ARRAY(agg->pool, uint32_t, whole->threads.count),
                        .cursor.pool = agg->pool, .name.pool = agg->pool};
    if (!t->thread_ranks)
        return;
    for (uint32_t rank = 0; rank < whole->thread_order.count; rank++)
        t->thread_ranks[whole->thread_order.items[rank]] = rank;
    spool_init(&t->sorted, agg->pool, agg->job->resources->tuning.table_bytes);
    spool_cursor spans = open_lane(agg, LANE_SPANS);
    for (const record *r; (r = spool_cursor_next(&spans)); t->name.len = 0) {
        const span s = span_unpack(r);
        if (s.kind != SPAN_ASYNC &&
            range_spec_write_name(&t->name, trace_label_name(whole, s.label), 0))
            add_timing(t, s.thread, s.label, span_args(&s),
                       (timing){0, s.start, s.dur, s.offset, buffer_str(&t->name)});
    }
    mark_pairs_find(whole, agg->job, add_pair, t);
    spool_cursor_open(&t->cursor, &t->sorted, 0);
    t->next = spool_cursor_next(&t->cursor);
}

void task_timings_find(task_timings *t, int64_t start, int64_t end, cell *name, cell *time)
{
    int64_t most = 0;
    for (; t->next; t->next = spool_cursor_next(&t->cursor)) {
        const timing own = timing_unpack(t->next);
        const uint32_t rank = t->thread_ranks[t->agg->thread];
        if (own.thread_rank > rank || (own.thread_rank == rank && middle_of(&own) >= end))
            break;
        const int64_t inside = min64(end, own.start + own.dur) - max64(start, own.start);
        if (own.thread_rank == rank && inside > own.dur / 2 && inside > most) {
            most = inside;
            buffer_set(&t->name, own.name);
        }
    }
    *name = most ? cell_text(buffer_str(&t->name)) : NULL_CELL;
    *time = most ? cell_number(most) : NULL_CELL;
}
