#include "filter/native_samples.h"

#include "trace/stack_weaver.h"

enum { PIECES_AT_ONCE = 256 };

/* An open slice. The first level stands for the thread itself, which runs script and never ends. */
typedef struct {
    int64_t end;
    size_t host;      /* the innermost level up to this one that runs script */
    uint32_t running; /* for a host: the JavaScript that a slice starting now would hang under */
} level;

struct native_cursor {
    pool *pool;
    selection *chosen;
    stack_table *stacks;
    int64_t clock, until;

    spool_cursor slices;
    event_class wanted;
    id_map frame_of_label;
    struct {
        int64_t start, end; /* both INT64_MAX after the last */
        uint32_t frame;
        event_class classes;
    } next_slice;

    sample_cursor *samples;
    const sample *unread;
    size_t unread_count;

    sample current;       /* the last sample that has started */
    uint32_t function;    /* the JavaScript stack that it names, or ROOT_STACK */
    uint32_t state_stack; /* what it counts for when it names none and no slice is open */
    uint32_t program_stack;

    VEC(level) levels;
    stack_weaver weaver; /* has the same levels */
    sample pieces[PIECES_AT_ONCE];
};

bool thread_has_both(const selection *s, uint32_t thread)
{
    return selection_has_samples(s, thread) &&
           (s->trace->threads.items[thread].slice_classes & HAS_ACTIVITY);
}

/* Slices */

static uint32_t frame_of(native_cursor *c, text_ref label)
{
    if (label.text.len)
        return stack_add_frame(c->stacks, label.text, true);
    const uint32_t known = id_map_get(&c->frame_of_label, label.id);
    if (LIKELY(known != NO_ID))
        return known;
    return id_map_set(&c->frame_of_label, c->pool, label.id,
                      stack_add_frame(c->stacks, trace_label_name(c->stacks->trace, label), true));
}

ALWAYS_INLINE const record *next_wanted(native_cursor *c)
{
    const event_class *classes = c->stacks->trace->label_classes;
    for (const record *r; (r = spool_cursor_next(&c->slices));) {
        const slice_record s = slice_unpack(r);
        if ((classes[s.label.id] & c->wanted) && s.dur > 0 &&
            selection_passes_label(c->chosen, s.label.id) &&
            selection_meets(c->chosen, s.label, s.dur, s.arg))
            return r;
    }
    return NULL;
}

static void read_slice(native_cursor *c)
{
    const record *r = next_wanted(c);
    if (!r) {
        c->next_slice.start = c->next_slice.end = INT64_MAX;
        return;
    }
    const slice_record s = slice_unpack(r);
    c->next_slice.start = s.start;
    c->next_slice.end = s.start + s.dur;
    c->next_slice.frame = frame_of(c, s.label);
    c->next_slice.classes = c->stacks->trace->label_classes[s.label.id];
}

/* A sample says nothing of which function runs once script has been entered or left. */
static void change_host(native_cursor *c)
{
    c->function = ROOT_STACK;
    if (stack_at(c->stacks, c->state_stack)->kind != STACK_IDLE)
        c->state_stack = c->program_stack;
}

static void close_slice(native_cursor *c)
{
    if (VEC_LAST(c->levels).host == c->levels.count - 1)
        change_host(c);
    c->levels.count--;
    weaver_pop(&c->weaver);
}

static bool open_slice(native_cursor *c)
{
    /* As for self time, a slice that the new one outlasts is over. */
    while (VEC_LAST(c->levels).end < c->next_slice.end)
        close_slice(c);
    const size_t outer = VEC_LAST(c->levels).host;
    uint32_t *caller = &c->levels.items[outer].running;
    if (outer == 0 && (c->next_slice.classes & IS_TASK))
        *caller = ROOT_STACK; /* no script starts a task */
    level opened = {c->next_slice.end, outer, *caller};
    if (c->next_slice.classes & HOSTS_SCRIPT) {
        opened.host = c->levels.count;
        change_host(c);
    }
    if (!weaver_push(&c->weaver, c->next_slice.frame, opened.running) ||
        !VEC_PUSH(c->pool, c->levels, opened))
        return false;
    read_slice(c);
    return true;
}

/* Samples */

static int64_t next_sample_time(native_cursor *c)
{
    if (c->unread_count == 0 && c->samples &&
        (c->unread_count = sample_cursor_read(c->samples, &c->unread)) == 0)
        c->samples = NULL;
    return c->unread_count ? c->unread->time : INT64_MAX;
}

static bool is_javascript(const native_cursor *c, uint32_t stack)
{
    return stack != ROOT_STACK && stack_at(c->stacks, stack)->kind == STACK_CODE;
}

static void start_sample(native_cursor *c)
{
    c->current = *c->unread++;
    c->unread_count--;
    const uint32_t stack = c->state_stack = c->current.stack;
    const call_stack own = *stack_at(c->stacks, stack);
    const size_t host = VEC_LAST(c->levels).host;
    const bool is_in_host = host == c->levels.count - 1;
    if (own.kind == STACK_GC) {
        /* The function beneath is only the last one seen, so no slice is hung under it. */
        c->function = is_javascript(c, own.parent) ? own.parent : ROOT_STACK;
        c->current.line = c->current.column = 0;
    } else if (is_javascript(c, stack)) {
        c->function = c->levels.items[host].running = stack;
        if (!is_in_host)
            weaver_rehang(&c->weaver, host + 1, stack);
    } else {
        c->function = ROOT_STACK;
        if (is_in_host)
            c->levels.items[host].running = weaver_caller(&c->weaver);
    }
}

/* Pieces */

/* What runs from the clock until `end`. Its stack is NO_ID if nothing does. */
static sample take_piece(native_cursor *c, int64_t end, bool is_sampled)
{
    sample piece = {c->clock, end - c->clock, NO_ID, c->current.count, 0, 0};
    c->current.count = 0;
    if (is_sampled && c->function != ROOT_STACK &&
        VEC_LAST(c->levels).host == c->levels.count - 1) {
        piece.stack = weaver_function(&c->weaver, c->function);
        piece.line = c->current.line;
        piece.column = c->current.column;
    } else if (c->levels.count > 1) {
        piece.stack = weaver_slice(&c->weaver);
    } else if (is_sampled) {
        piece.stack = c->state_stack;
    }
    return piece;
}

size_t native_cursor_read(native_cursor *c, const sample **pieces)
{
    size_t count = 0;
    *pieces = c->pieces;
    while (count < PIECES_AT_ONCE && c->clock < c->until) {
        while (VEC_LAST(c->levels).end <= c->clock)
            close_slice(c);
        while (c->next_slice.start <= c->clock)
            if (!open_slice(c))
                return 0;
        const bool starts_sample = next_sample_time(c) <= c->clock;
        if (starts_sample)
            start_sample(c);
        const int64_t sample_end = c->current.time + c->current.dur;
        const bool is_sampled = starts_sample || c->clock < sample_end;
        const int64_t end =
            max64(c->clock, min64(min64(VEC_LAST(c->levels).end, c->next_slice.start),
                                  is_sampled ? sample_end : next_sample_time(c)));
        if (is_sampled || c->levels.count > 1) {
            c->pieces[count] = take_piece(c, end, is_sampled);
            count += c->pieces[count].stack != NO_ID;
        }
        c->clock = end;
    }
    return job_failed(pool_job(c->pool)) ? 0 : count;
}

/* Whether a task starts in the window that no slice lies around. Nothing that came before such a
 * task bears on the stacks from then on. */
static bool starts_afresh_in(native_cursor *c, uint32_t lane, time_window searched)
{
    const event_class fresh_task = IS_TASK | HOSTS_SCRIPT;
    int64_t busy_until = INT64_MIN;
    spool_cursor_open_within(&c->slices, &c->stacks->trace->spool, lane, searched);
    for (const record *r; (r = next_wanted(c)) && r->time <= searched.until;) {
        const event_class classes = c->stacks->trace->label_classes[slice_unpack(r).label.id];
        if (r->time >= max64(busy_until, searched.from) && (classes & fresh_task) == fresh_task)
            return true;
        busy_until = max64(busy_until, r->time + r->dur);
    }
    return false;
}

/* What must be read for the pieces to be right from `from` on. */
static time_window window_from(native_cursor *c, uint32_t lane, int64_t from)
{
    const int64_t zero = c->stacks->trace->zero;
    for (int64_t lead = SECOND; from > zero && lead < from - zero; lead = scale_by(lead, 8, 1))
        if (starts_afresh_in(c, lane, (time_window){from - lead, from}))
            return (time_window){from - lead, ALL_TIME.until};
    return ALL_TIME;
}

native_cursor *native_cursor_open(pool *p, const view *v, uint32_t thread)
{
    return native_cursor_open_from(p, v, thread, ALL_TIME.from,
                                   selection_native_classes(v->selection));
}

native_cursor *native_cursor_open_from(pool *p, const view *v, uint32_t thread, int64_t from,
                                       event_class wanted)
{
    native_cursor *c = POOL_NEW(p, native_cursor);
    if (!c || !VEC_PUSH(p, c->levels, (level){INT64_MAX, 0, ROOT_STACK}))
        return NULL;
    c->pool = p;
    c->chosen = v->selection;
    c->stacks = v->selection->stacks;
    c->clock = c->current.time = INT64_MIN;
    c->until = v->range->last.end;
    c->wanted = wanted;
    c->program_stack = stack_with_frame(
        c->stacks, ROOT_STACK, stack_add_frame(c->stacks, STR(PROGRAM_NAME), false), STACK_PROGRAM);
    c->slices.pool = p;
    const uint32_t lane = lane_of(thread, LANE_SLICES);
    const time_window window = window_from(c, lane, from);
    spool_cursor_open_within(&c->slices, &v->trace->spool, lane, window);
    if (selection_has_samples(v->selection, thread) &&
        (c->samples = sample_cursor_create(p, c->stacks)))
        sample_cursor_open_within(c->samples, thread, window);
    read_slice(c);
    return weaver_init(&c->weaver, p, c->stacks) && !job_failed(pool_job(p)) ? c : NULL;
}
