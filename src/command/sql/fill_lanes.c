/* The tables of spans and counters, which come straight from their lanes. */
#include "analysis/counters/counter_members.h"
#include "command/sql/fill.h"
#include "trace/counter_lanes.h"
#include "trace/span_lanes.h"
#include "json/string.h"
#include "json/walk.h"

void fill_spans(const view *v, pool *p, inserter *rows)
{
    const trace *t = v->trace;
    spool_cursor spans = trace_read(t, p, LANE_SPANS);
    for (const record *r; !job_failed(v->job) && (r = spool_cursor_next(&spans));) {
        const span s = span_unpack(r);
        if (view_shows_span(v, &s))
            inserter_add(rows, (cell[]){cell_text(trace_pid(t, s.thread)),
                                        cell_text(trace_label_name(t, s.label)),
                                        cell_text(trace_label_category(t, s.label.id)),
                                        cell_number(s.start - t->zero), cell_number(s.dur),
                                        args_cell(t, span_args(&s))});
    }
}

static void add_counter_values(const trace *t, const counter_event *e, buffer *key, inserter *rows)
{
    for (counter_members m = counter_members_of(e); counter_members_next(&m);)
        inserter_add(rows, (cell[]){cell_text(trace_pid(t, e->thread)),
                                    e->is_of_page ? cell_text(trace_tid(t, e->thread)) : NULL_CELL,
                                    e->id.len ? cell_text(e->id) : NULL_CELL,
                                    cell_text(trace_label_name(t, e->label)),
                                    cell_text(counter_member_key(&m, key)),
                                    cell_number(e->time - t->zero), cell_real(m.value)});
}

void fill_counters(const view *v, pool *p, inserter *rows)
{
    const trace *t = v->trace;
    buffer key = {.pool = p};
    spool_cursor events = trace_read(t, p, LANE_COUNTERS);
    for (const record *r; !job_failed(v->job) && (r = spool_cursor_next(&events));) {
        const counter_event e = counter_event_unpack(r);
        if (view_shows(v, e.thread, e.label, e.time, 0))
            add_counter_values(t, &e, &key, rows);
    }
}
