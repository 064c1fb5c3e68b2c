#include "replay/includers.h"

#include "trace/args.h"

includer_finder includer_finder_of(const aggregator *agg)
{
    return (includer_finder){agg, NO_ID, .slices.pool = agg->pool, .names.pool = agg->pool};
}

static void start_thread(includer_finder *f)
{
    const spool *with_args = f->agg->view->slices_with_args;
    f->thread = f->agg->thread;
    f->open.count = f->names.len = 0;
    spool_cursor_open_settled(&f->slices, with_args ? with_args : &f->agg->trace->spool,
                              with_args ? f->thread : lane_of(f->thread, LANE_SLICES));
    f->next = spool_cursor_next(&f->slices);
}

static void close_until(includer_finder *f, int64_t time)
{
    for (; f->open.count && VEC_LAST(f->open).end <= time; f->open.count--)
        f->names.len = VEC_LAST(f->open).name_at;
}

static void open_if_include(includer_finder *f, const slice_record *s)
{
    const trace *t = f->agg->trace;
    if (!str_is(trace_label_name(t, s->label), "Source"))
        return;
    const str header = trace_arg(t, s->arg, trace_arg_place(t, HEADER_ARG));
    close_until(f, s->start);
    if (header.ptr &&
        VEC_PUSH(f->agg->pool, f->open, (open_include){s->start + s->dur, f->names.len}))
        buffer_add_str(&f->names, header);
}

str includer_of(includer_finder *f, const slice *s)
{
    if (f->thread != f->agg->thread)
        start_thread(f);
    for (; f->next && record_before(f->next, s->record); f->next = spool_cursor_next(&f->slices)) {
        const slice_record earlier = slice_unpack(f->next);
        open_if_include(f, &earlier);
    }
    close_until(f, s->start);
    /* From clang 19, a declaration can start in a header and end after it. */
    str names = buffer_str(&f->names);
    for (size_t i = f->open.count; i-- > 0; names.len = f->open.items[i].name_at)
        if (f->open.items[i].end >= s->end)
            return str_from(names, f->open.items[i].name_at);
    return trace_source(f->agg->trace);
}
