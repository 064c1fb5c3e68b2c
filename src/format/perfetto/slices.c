/* Pairs the begins and ends of one track into whole slices or spans. */
#include "format/perfetto/state.h"

/* How many open slices an end with a name tries. */
enum { MOST_TRIES = 256 };

/* By writer too: a thread can move to a new sequence, and sequences come in any order. What is left
 * unpaired is pushed as B and E events, which are paired by time later. */
uint32_t perfetto_stack_of(perfetto_reader *r, uint32_t thread)
{
    uint32_t place = pair_map_get(&r->stack_places, r->sequence->index, thread);
    if (UNLIKELY(place == NO_ID) &&
        VEC_PUSH(r->tables, r->stacks, (slice_stack){.texts.pool = r->tables}))
        place = pair_map_set(&r->stack_places, r->tables, r->sequence->index, thread,
                             (uint32_t)r->stacks.count - 1);
    return place;
}

ALWAYS_INLINE track_event begin_of(const slice_stack *stack, const open_slice *s)
{
    const char *texts = buffer_str(&stack->texts).ptr;
    track_event e = track_event_at(stack->id_kind ? 'b' : 'B', s->thread, s->start);
    e.name = (str){texts + s->text_at, s->name_len};
    e.categories = (str){str_end(e.name), s->categories_len};
    e.args = (str){texts + s->args_at, s->args_len};
    e.cpu_ts = s->cpu_start;
    e.in_micros = s->in_micros;
    e.id_kind = stack->id_kind;
    e.id = stack->uuid;
    e.bytes = s->bytes;
    return e;
}

void perfetto_innermost(const slice_stack *stack, track_event *begin)
{
    const size_t open = stack->slices.count - stack->held;
    if (open)
        *begin = begin_of(stack, &stack->slices.items[open - 1]);
}

/* As in Perfetto's export, a pair of no length is an instant. */
static void push_whole(perfetto_reader *r, const slice_stack *stack, const open_slice *s)
{
    track_event e = begin_of(stack, s);
    if (s->end == s->start) {
        e.phase = stack->id_kind ? 'n' : 'I';
        e.instant_scope = stack->id_kind ? '\0' : 't';
    } else if (stack->id_kind) {
        perfetto_push(r, &e);
        e.phase = 'e';
        e.ts = s->end;
        e.args.len = e.bytes = 0;
    } else {
        e.phase = 'X';
        e.dur = s->end - s->start;
        if (s->cpu_start != UNKNOWN && s->cpu_end != UNKNOWN)
            e.cpu_dur = s->cpu_end - s->cpu_start;
    }
    perfetto_push(r, &e);
}

/* Outermost first, since the order of events tells a parent from a child with the same times. */
static void push_held(perfetto_reader *r, slice_stack *stack)
{
    const size_t first = stack->slices.count - stack->held;
    for (size_t i = first; i < stack->slices.count; i++)
        push_whole(r, stack, &stack->slices.items[i]);
    stack->texts.len = stack->slices.items[first].text_at;
    stack->slices.count = first;
    stack->held = 0;
}

/* Both sides are padded. For short texts this is much faster than a call. */
ALWAYS_INLINE char *copy_padded(char *to, str text)
{
    for (size_t at = 0; at < text.len; at += 32)
        memcpy(to + at, text.ptr + at, 32);
    return to + text.len;
}

void perfetto_begin(perfetto_reader *r, slice_stack *stack, const track_event *begin)
{
    if (stack->held)
        push_held(r, stack);
    buffer *texts = &stack->texts;
    const open_slice s = {begin->ts,
                          UNKNOWN,
                          begin->cpu_ts,
                          UNKNOWN,
                          begin->bytes,
                          begin->in_micros,
                          begin->skips_args,
                          begin->thread,
                          (uint32_t)begin->name.len,
                          (uint32_t)begin->categories.len,
                          texts->len,
                          texts->len + begin->name.len + begin->categories.len,
                          begin->args.len};
    char *to = buffer_room(texts, s.args_at + s.args_len - s.text_at);
    if (UNLIKELY(!to || !VEC_PUSH(r->tables, stack->slices, s)))
        return;
    copy_padded(copy_padded(copy_padded(to, begin->name), begin->categories), begin->args);
    texts->len = s.args_at + s.args_len;
}

static bool same_or_absent(str a, str b)
{
    return a.len == 0 || b.len == 0 || str_equal(a, b);
}

/* The innermost open slice that the end fits, or NULL. */
static open_slice *find_begin(const slice_stack *stack, const track_event *end)
{
    const size_t open = stack->slices.count - stack->held;
    for (size_t tries = 1; tries <= min_size(open, MOST_TRIES); tries++) {
        open_slice *s = &stack->slices.items[open - tries];
        if (LIKELY((end->name.len | end->categories.len) == 0))
            return s;
        const track_event begin = begin_of(stack, s);
        if (same_or_absent(begin.name, end->name) &&
            same_or_absent(begin.categories, end->categories))
            return s;
    }
    return NULL;
}

/* For a slice that ends before those inside it. `texts_len` leaves out its merged args. */
static void remove_slice(slice_stack *stack, open_slice *s, size_t texts_len)
{
    const size_t gap = s[1].text_at - s->text_at;
    memmove(stack->texts.bytes + s->text_at, stack->texts.bytes + s[1].text_at,
            texts_len - s[1].text_at);
    stack->texts.len = texts_len - gap;
    for (stack->slices.count--; s < stack->slices.items + stack->slices.count; s++) {
        *s = s[1];
        s->text_at -= gap;
        s->args_at -= gap;
    }
}

static void take_end_without_begin(perfetto_reader *r, const slice_stack *stack,
                                   const track_event *end)
{
    if (stack->id_kind == ID_NONE) {
        perfetto_push(r, end);
    } else {
        perfetto_warn(r, WARN_UNPAIRED_ASYNC);
        perfetto_push_overhead(r, "(skipped packets)", end->bytes);
    }
}

void perfetto_end(perfetto_reader *r, slice_stack *stack, const track_event *end)
{
    open_slice *s = find_begin(stack, end);
    /* A new remainder can put an end just before its begin. */
    if (UNLIKELY(!s || end->ts <= s->start - (end->in_micros ? US : 1))) {
        take_end_without_begin(r, stack, end);
        return;
    }
    const bool is_innermost = s == &VEC_LAST(stack->slices) - stack->held;
    if (stack->held && (!is_innermost || s[1].end != end->ts))
        push_held(r, stack);
    const size_t texts_len = stack->texts.len;
    s->end = max64(s->start, end->ts);
    s->in_micros |= end->in_micros;
    s->cpu_end = end->cpu_ts;
    s->bytes += end->bytes;
    if (end->args.len) {
        const str args =
            s->args_len ? perfetto_merge_args(&r->merged_args, begin_of(stack, s).args, end->args)
                        : end->args;
        if (!buffer_add_str(&stack->texts, args))
            return;
        s->args_at = texts_len;
        s->args_len = args.len;
    }
    if (UNLIKELY(!is_innermost)) {
        push_whole(r, stack, s);
        remove_slice(stack, s, texts_len);
        return;
    }
    stack->held++;
    if (s == stack->slices.items || s[-1].start != s->start)
        push_held(r, stack);
}

void perfetto_empty_stack(perfetto_reader *r, slice_stack *stack)
{
    if (stack->held)
        push_held(r, stack);
    for (size_t i = 0; i < stack->slices.count; i++) {
        const track_event begin = begin_of(stack, &stack->slices.items[i]);
        perfetto_push(r, &begin);
    }
    stack->slices.count = stack->texts.len = 0;
}
