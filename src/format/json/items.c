#include "format/json/items.h"

#include "format/event.h"
#include "format/json/node.h"
#include "format/json/series.h"
#include "json/strict.h"
#include "json/walk.h"

/* Deeper items go through the tokenizer, which alone knows how deep the array itself lies. */
enum { FAST_DEPTH = 256, GUESS_ATTEMPTS = 16, NUMBERS_AT_ONCE = 1024 };

static void count_stranger(item_reader *r, uint64_t offset)
{
    r->tally->strangers++;
    warning_add(&r->tally->warnings, WARN_NOT_AN_EVENT, offset);
}

/* Lines of events have no end, so a file that is joined to them reads as one more. */
static bool holds_whole_recording(str object)
{
    for (json_walk w = json_walk_over(object); json_walk_member(&w); json_walk_value(&w))
        if (str_is(w.key, "traceEvents") || str_is(w.key, "timeDeltas"))
            return true;
    return false;
}

ALWAYS_INLINE void deliver_event(item_reader *r, event *e)
{
    if (UNLIKELY(!event_is_whole(e))) {
        if (holds_whole_recording(e->json))
            warning_add(&r->tally->warnings, WARN_SECOND_TRACE, e->offset);
        else if (*strict_space(e->json.ptr + 1, str_end(e->json)) != '}')
            count_stranger(r, e->offset);
        return;
    }
    if (!event_read_times(e, &r->tally->warnings))
        return;
    r->tally->events++;
    if (r->sink.calls->event)
        r->sink.calls->event(r->sink.target, e);
}

static bool is_stack_sample(const event *e)
{
    return event_has(e, FIELD_STACK_FRAME) && event_has(e, FIELD_TS);
}

static void deliver_stack_sample(item_reader *r, event *e)
{
    e->present &= ~(1u << FIELD_PH);
    if (!is_stack_sample(e)) {
        count_stranger(r, e->offset);
    } else if (event_read_times(e, &r->tally->warnings)) {
        r->tally->samples++;
        if (r->sink.calls->stack_sample)
            r->sink.calls->stack_sample(r->sink.target, e,
                                        node_id_of_name(e->fields[FIELD_STACK_FRAME]));
    }
}

static void deliver_node(item_reader *r, const profile_node *node)
{
    r->tally->strangers += node->id == UNKNOWN;
    r->tally->nodes += node->id != UNKNOWN;
    if (node->id != UNKNOWN && r->sink.calls->node)
        r->sink.calls->node(r->sink.target, node);
}

static series series_of(item_kind kind)
{
    return kind == ITEMS_SAMPLE_IDS ? SERIES_NODES
           : kind == ITEMS_DELTAS   ? SERIES_DELTAS
                                    : SERIES_TIMES;
}

static void deliver_numbers(item_reader *r, item_kind kind, const int64_t *values, size_t count)
{
    if (kind == ITEMS_SAMPLE_IDS)
        r->tally->samples += count;
    if (count && r->sink.calls->numbers)
        r->sink.calls->numbers(r->sink.target, series_of(kind), values, count);
}

/* From the end of an item to the start of the next, or NULL. */
ALWAYS_INLINE const char *pass_separator(const char *p, const char *limit, item_kind kind)
{
    if (UNLIKELY(!p))
        return NULL;
    p = strict_space(p, limit);
    if (LIKELY(*p == ','))
        return strict_space(p + 1, limit);
    return kind == ITEMS_EVENT_LINES && *p == '{' ? p : NULL;
}

/* The processor's own prefetching stops at the end of each page. The text is read once, so it
 * should not push the tables out of the caches. */
ALWAYS_INLINE void fetch_ahead(const char *p)
{
    for (uintptr_t ahead = 2048; ahead < 2048 + 256; ahead += 64)
        __builtin_prefetch((const void *)((uintptr_t)p + ahead), 0, 0);
}

static const char *read_events(item_reader *r, item_kind kind, const char *p, const char *limit,
                               uint64_t offset)
{
    const char *const start = p;
    valid_items known;
    memset(known.len, 0, sizeof known.len);
    event e = {.known_items = &known};
    while (p <= limit) {
        fetch_ahead(p);
        const char *next =
            pass_separator(event_parse(p, limit, FAST_DEPTH, &e, &r->scratch), limit, kind);
        if (UNLIKELY(!next))
            break;
        e.offset = offset + (uint64_t)(p - start);
        e.bytes = e.json.len;
        if (kind == ITEMS_STACK_SAMPLES)
            deliver_stack_sample(r, &e);
        else
            deliver_event(r, &e);
        p = next;
    }
    return p;
}

static const char *read_nodes(item_reader *r, const char *p, const char *limit)
{
    profile_node node;
    while (p <= limit) {
        fetch_ahead(p);
        const char *next = pass_separator(node_parse(p, limit, FAST_DEPTH, &node, &r->scratch),
                                          limit, ITEMS_NODES);
        if (!next)
            break;
        deliver_node(r, &node);
        p = next;
    }
    return p;
}

static const char *read_numbers(item_reader *r, item_kind kind, const char *p, const char *limit)
{
    int64_t values[NUMBERS_AT_ONCE];
    for (size_t count = NUMBERS_AT_ONCE; count == NUMBERS_AT_ONCE;) {
        p = series_parse(p, limit, series_of(kind), values, NUMBERS_AT_ONCE, &count);
        deliver_numbers(r, kind, values, count);
    }
    return p;
}

size_t items_read(item_reader *r, item_kind kind, str text, uint64_t offset)
{
    if (text.len <= PADDING)
        return 0;
    const char *limit = str_end(text) - PADDING;
    const char *p = strict_space(text.ptr, limit);
    if (items_are_numbers(kind))
        p = read_numbers(r, kind, p, limit);
    else if (kind == ITEMS_NODES)
        p = read_nodes(r, p, limit);
    else
        p = read_events(r, kind, p, limit, offset + (uint64_t)(p - text.ptr));
    return (size_t)(p - text.ptr);
}

/* Returns the end of the object at `p`, and says whether it is an item of that kind. */
static const char *examine(item_reader *r, item_kind kind, const char *p, const char *limit,
                           bool *recognised)
{
    event e = {0};
    profile_node node;
    const char *end = kind == ITEMS_NODES ? node_parse(p, limit, JSON_MAX_DEPTH, &node, &r->scratch)
                                          : event_parse(p, limit, JSON_MAX_DEPTH, &e, &r->scratch);
    *recognised = end && (kind == ITEMS_NODES           ? node.id != UNKNOWN
                          : kind == ITEMS_STACK_SAMPLES ? is_stack_sample(&e)
                                                        : event_is_whole(&e));
    return end;
}

bool items_recognise(item_reader *r, item_kind kind, str json)
{
    bool recognised;
    examine(r, kind, json.ptr, str_end(json), &recognised);
    return recognised;
}

size_t items_guess_start(item_reader *r, item_kind kind, str text)
{
    if (text.len <= PADDING)
        return text.len;
    const char *limit = str_end(text) - PADDING;
    if (items_are_numbers(kind)) {
        const char *comma = memchr(text.ptr, ',', text.len - PADDING);
        return comma ? (size_t)(comma + 1 - text.ptr) : text.len;
    }
    int attempts = GUESS_ATTEMPTS;
    for (const char *p = text.ptr;
         p < limit && attempts && (p = memchr(p, '}', (size_t)(limit - p)));) {
        const char *start = pass_separator(++p, limit, kind);
        if (!start || start > limit || *start != '{')
            continue;
        bool recognised;
        const char *end = examine(r, kind, start, limit, &recognised);
        if (recognised)
            return (size_t)(start - text.ptr);
        attempts -= !end;
        p = end ? end - 1 : start;
    }
    return text.len;
}

void items_read_mended(item_reader *r, item_kind kind, const mended_item *item)
{
    const char *start = item->json.ptr, *limit = str_end(item->json);
    event e = {.offset = item->offset, .bytes = item->bytes, .args_dropped = item->args_dropped};
    profile_node node;
    if (kind == ITEMS_NODES) {
        if (node_parse(start, limit, JSON_MAX_DEPTH, &node, &r->scratch))
            deliver_node(r, &node);
    } else if (event_parse(start, limit, JSON_MAX_DEPTH, &e, &r->scratch)) {
        if (kind == ITEMS_STACK_SAMPLES)
            deliver_stack_sample(r, &e);
        else
            deliver_event(r, &e);
    }
}

void items_read_scalar(item_reader *r, item_kind kind, str text, uint64_t offset)
{
    if (!items_are_numbers(kind)) {
        count_stranger(r, offset);
        return;
    }
    const int64_t value = series_value(series_of(kind), text, &r->tally->warnings, offset);
    deliver_numbers(r, kind, &value, 1);
}
