/* Pairs the begins and ends of one track into whole slices or spans.
 *
 * A slice waits until those around it have ended too, and all are then pushed in the order of their
 * begins. That order tells a parent from a child with the same times, and saves sorting them. */
#include "format/perfetto/state.h"

/* How many open slices an end with a name tries. */
enum { MOST_TRIES = 256 };

/* Past either of these, the slices that have ended wait no longer. */
enum { MOST_WAITING = 48, MOST_WAITING_BYTES = 6 << 10 };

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

ALWAYS_INLINE track_event begin_of(const slice_stack *stack, const begun_slice *s)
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

track_event perfetto_begin_of(const slice_stack *stack, const begun_slice *s)
{
    return begin_of(stack, s);
}

/* As in Perfetto's export, a pair of no length is an instant. */
static void push_whole(perfetto_reader *r, const slice_stack *stack, const begun_slice *s)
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

/* Moves the open slices, and their texts, to the front. */
static void push_ended(perfetto_reader *r, slice_stack *stack)
{
    size_t kept = 0, texts_len = 0;
    for (size_t i = 0; i < stack->slices.count; i++) {
        begun_slice *s = &stack->slices.items[i];
        if (LIKELY(s->end != UNKNOWN)) {
            push_whole(r, stack, s);
            continue;
        }
        const size_t len = s->args_at + s->args_len - s->text_at;
        memmove(stack->texts.bytes + texts_len, stack->texts.bytes + s->text_at, len);
        s->args_at -= s->text_at - texts_len;
        s->text_at = texts_len;
        texts_len += len;
        stack->open.items[kept] = (uint32_t)kept;
        stack->slices.items[kept++] = *s;
    }
    stack->slices.count = kept;
    stack->texts.len = stack->open_bytes = texts_len;
    /* There may be thousands of threads, so none keeps the room that large args once took. */
    if (UNLIKELY(stack->texts.capacity > 4 * MOST_WAITING_BYTES) && kept == 0) {
        pool_free(r->tables, stack->texts.bytes);
        stack->texts = (buffer){r->tables};
    }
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
    /* The limits grow with what is open, so that moving it stays cheap. */
    if (UNLIKELY(stack->slices.count > MOST_WAITING + 2 * stack->open.count ||
                 stack->texts.len > MOST_WAITING_BYTES + 2 * stack->open_bytes))
        push_ended(r, stack);
    buffer *texts = &stack->texts;
    const begun_slice s = {begin->ts,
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
    if (UNLIKELY(!to || !VEC_RESERVE(r->tables, stack->slices, stack->slices.count + 1) ||
                 !VEC_PUSH(r->tables, stack->open, (uint32_t)stack->slices.count)))
        return;
    stack->slices.items[stack->slices.count++] = s;
    copy_padded(copy_padded(copy_padded(to, begin->name), begin->categories), begin->args);
    texts->len = s.args_at + s.args_len;
}

static bool same_or_absent(str a, str b)
{
    return a.len == 0 || b.len == 0 || str_equal(a, b);
}

/* Takes the innermost slice that the end fits from the open ones. NULL if there is none. */
ALWAYS_INLINE begun_slice *take_begin(slice_stack *stack, const track_event *end)
{
    for (size_t tries = 0; tries < min_size(stack->open.count, MOST_TRIES); tries++) {
        uint32_t *place = &VEC_LAST(stack->open) - tries;
        begun_slice *s = &stack->slices.items[*place];
        if (UNLIKELY(end->name.len | end->categories.len)) {
            const track_event begin = begin_of(stack, s);
            if (!same_or_absent(begin.name, end->name) ||
                !same_or_absent(begin.categories, end->categories))
                continue;
        }
        /* A new remainder of Chrome's clock can put an end just before its begin. */
        if (UNLIKELY(end->ts <= s->start - (end->in_micros ? US : 1)))
            return NULL;
        if (UNLIKELY(tries))
            memmove(place, place + 1, tries * sizeof *place);
        stack->open.count--;
        return s;
    }
    return NULL;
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

NEVER_INLINE static void add_args_of_end(perfetto_reader *r, slice_stack *stack, begun_slice *s,
                                         str ended)
{
    const str args =
        s->args_len ? perfetto_merge_args(&r->merged_args, begin_of(stack, s).args, ended) : ended;
    if (buffer_add_str(&stack->texts, args)) {
        s->args_at = stack->texts.len - args.len;
        s->args_len = args.len;
    }
}

void perfetto_end(perfetto_reader *r, slice_stack *stack, const track_event *end)
{
    begun_slice *s = take_begin(stack, end);
    if (UNLIKELY(!s)) {
        take_end_without_begin(r, stack, end);
        return;
    }
    s->end = max64(s->start, end->ts);
    s->in_micros |= end->in_micros;
    s->cpu_end = end->cpu_ts;
    s->bytes += end->bytes;
    if (end->args.len)
        add_args_of_end(r, stack, s, end->args);
    if (stack->open.count == 0)
        push_ended(r, stack);
}

void perfetto_empty_stack(perfetto_reader *r, slice_stack *stack)
{
    push_ended(r, stack);
    for (size_t i = 0; i < stack->slices.count; i++) {
        const track_event begin = begin_of(stack, &stack->slices.items[i]);
        perfetto_push(r, &begin);
    }
    stack->slices.count = stack->open.count = stack->texts.len = stack->open_bytes = 0;
}
