/* Makes the begins and ends of one async track, which come in order of time, into b and e events.
 * An end on a track need not say what it ends, but an e must have the name and categories of its b.
 *
 * A span waits until those around it have ended too, and all are then pushed in the order of their
 * begins. That order tells a parent from a child with the same times. */
#include "format/perfetto/state.h"
#include "json/merge.h"

/* How many open spans an end with a name tries. */
enum { MOST_TRIES = 256 };

/* Past either of these, the spans that have ended wait no longer. */
enum { MOST_WAITING = 48, MOST_WAITING_BYTES = 6 << 10 };

ALWAYS_INLINE track_event begin_of(const span_stack *stack, const begun_span *s)
{
    const char *texts = buffer_str(&stack->texts).ptr;
    track_event e = track_event_at('b', s->thread, s->start);
    e.name = (str){texts + s->text_at, s->name_len};
    e.categories = (str){str_end(e.name), s->categories_len};
    e.args = (str){texts + s->args_at, s->args_len};
    e.in_micros = s->in_micros;
    e.id_kind = stack->id_kind;
    e.id = stack->uuid;
    e.bytes = s->bytes;
    return e;
}

/* As in Perfetto's export, a pair of no length is an instant. */
static void push_whole(perfetto_reader *r, const span_stack *stack, const begun_span *s)
{
    track_event e = begin_of(stack, s);
    if (s->end == s->start) {
        e.phase = 'n';
    } else {
        perfetto_push(r, &e);
        e.phase = 'e';
        e.ts = s->end;
        e.args.len = e.bytes = 0;
    }
    perfetto_push(r, &e);
}

/* Moves the open spans, and their texts, to the front. */
static void push_ended(perfetto_reader *r, span_stack *stack)
{
    size_t kept = 0, texts_len = 0;
    for (size_t i = 0; i < stack->spans.count; i++) {
        begun_span *s = &stack->spans.items[i];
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
        stack->spans.items[kept++] = *s;
    }
    stack->spans.count = kept;
    stack->texts.len = stack->open_bytes = texts_len;
}

void perfetto_begin(perfetto_reader *r, span_stack *stack, const track_event *begin)
{
    /* The limits grow with what is open, so that moving it stays cheap. */
    if (UNLIKELY(stack->spans.count > MOST_WAITING + 2 * stack->open.count ||
                 stack->texts.len > MOST_WAITING_BYTES + 2 * stack->open_bytes))
        push_ended(r, stack);
    buffer *texts = &stack->texts;
    const begun_span s = {begin->ts,
                          UNKNOWN,
                          begin->bytes,
                          begin->in_micros,
                          begin->thread,
                          (uint32_t)begin->name.len,
                          (uint32_t)begin->categories.len,
                          texts->len,
                          texts->len + begin->name.len + begin->categories.len,
                          begin->args.len};
    if (buffer_add_str(texts, begin->name) && buffer_add_str(texts, begin->categories) &&
        buffer_add_str(texts, begin->args) &&
        VEC_RESERVE(r->tables, stack->spans, stack->spans.count + 1) &&
        VEC_PUSH(r->tables, stack->open, (uint32_t)stack->spans.count))
        stack->spans.items[stack->spans.count++] = s;
}

static bool same_or_absent(str a, str b)
{
    return a.len == 0 || b.len == 0 || str_equal(a, b);
}

/* Takes the innermost span that the end fits from the open ones. NULL if there is none. */
ALWAYS_INLINE begun_span *take_begin(span_stack *stack, const track_event *end)
{
    for (size_t tries = 0; tries < min_size(stack->open.count, MOST_TRIES); tries++) {
        uint32_t *place = &VEC_LAST(stack->open) - tries;
        begun_span *s = &stack->spans.items[*place];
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

NEVER_INLINE static void add_args_of_end(perfetto_reader *r, span_stack *stack, begun_span *s,
                                         str ended)
{
    r->merged_args.len = 0;
    const str args = s->args_len && json_add_merged(&r->merged_args, begin_of(stack, s).args, ended)
                         ? buffer_str(&r->merged_args)
                         : ended;
    if (buffer_add_str(&stack->texts, args)) {
        s->args_at = stack->texts.len - args.len;
        s->args_len = args.len;
    }
}

void perfetto_end(perfetto_reader *r, span_stack *stack, const track_event *end)
{
    begun_span *s = take_begin(stack, end);
    if (UNLIKELY(!s)) {
        perfetto_warn(r, WARN_UNPAIRED_ASYNC);
        perfetto_push_overhead(r, "(skipped packets)", end->bytes);
        return;
    }
    s->end = max64(s->start, end->ts);
    s->in_micros |= end->in_micros;
    s->bytes += end->bytes;
    if (end->args.len)
        add_args_of_end(r, stack, s, end->args);
    if (stack->open.count == 0)
        push_ended(r, stack);
}

void perfetto_empty_stack(perfetto_reader *r, span_stack *stack)
{
    push_ended(r, stack);
    for (size_t i = 0; i < stack->spans.count; i++) {
        const track_event begin = begin_of(stack, &stack->spans.items[i]);
        perfetto_push(r, &begin);
    }
    stack->spans.count = stack->open.count = stack->texts.len = stack->open_bytes = 0;
}
