/* Async events: their halves are collected, sorted by what pairs them, and joined into spans. */
#include "collect/collector.h"
#include "resolve/open_halves.h"

static span_kind kind_of(str categories)
{
    if (!may_be_timing(categories))
        return SPAN_ASYNC;
    if (is_user_timing(categories))
        return SPAN_MEASURE;
    return has_category(categories, "blink.console") || has_category(categories, "node.console")
               ? SPAN_TIMER
               : SPAN_ASYNC;
}

/* What the halves of a span share, apart from the name, which an end may lack. */
static uint64_t pairing_key(const collector *c, const event *e, span_kind kind)
{
    const uint64_t seed = c->trace->job->resources->hash_seed;
    const str categories = event_text(e, FIELD_CAT);
    bool local;
    const str id = event_id(e, &local);
    uint64_t key = e->phase == 'S' || e->phase == 'F'
                       ? hash_key(seed, (dict_key){event_text(e, FIELD_NAME), id, 1})
                       : hash_key(seed, (dict_key){categories, id, 0});
    if (event_text(e, FIELD_SCOPE).len && e->phase != 'S' && e->phase != 'F')
        key = hash_key(seed, (dict_key){.a = event_text(e, FIELD_SCOPE), .tag = key});
    /* Every thread of Node gives all of its timers the id 0. */
    if (kind == SPAN_TIMER && has_category(categories, "node.console"))
        return hash_key(seed, (dict_key){event_pid(e), event_tid(e), key});
    return local ? hash_key(seed, (dict_key){.a = event_pid(e), .tag = key}) : key;
}

/* Never 0, which stands for no name. */
static int64_t hash_of_name(const trace *t, str name)
{
    return (int64_t)(hash_key(t->job->resources->hash_seed, (dict_key){.a = name}) >> 2) + 1;
}

/* The page's clock is in milliseconds from its own origin; `timeStamp` is the event's start on it.
 */
static bool read_interaction(collector *c, const event *e, interaction_timing *timing)
{
    json_lookup *args = &c->args;
    if (str_find(event_text(e, FIELD_ARGS), "\"interactionId\":0,"))
        return false;
    const json_node data = json_get(args, collect_args(c, e), "data");
    const int64_t interaction = json_int_at(args, data, "interactionId");
    const int64_t stamp = json_scaled(args, json_get(args, data, "timeStamp"), 6);
    const int64_t start = json_scaled(args, json_get(args, data, "processingStart"), 6);
    const int64_t end = json_scaled(args, json_get(args, data, "processingEnd"), 6);
    if (interaction == UNKNOWN || interaction == 0 ||
        json_scaled(args, json_get(args, data, "duration"), 6) < MS)
        return false;
    const bool has_phases = stamp != UNKNOWN && start != UNKNOWN && end != UNKNOWN;
    *timing =
        (interaction_timing){has_phases ? time_clamp(e->ts + time_clamp(start - stamp)) : UNKNOWN,
                             has_phases ? time_clamp(e->ts + time_clamp(end - stamp)) : UNKNOWN,
                             collect_text(c, json_str_at(args, data, "type"))};
    return true;
}

/* Whether the trace is clang's is not known yet, so these wait in a lane of their own. */
static void collect_include_half(collector *c, const event *e, uint32_t thread)
{
    const uint64_t key = pairing_key(c, e, SPAN_ASYNC);
    const record r = {.order = half_order(e->offset, e->phase == 'e'),
                      .cpu = e->ts,
                      .value = c->needs & NEED_ARG ? collect_arg(c, e) : 0,
                      .label = collect_label(c, event_text(e, FIELD_NAME), e),
                      .thread = thread,
                      .blob = (const char *)&key,
                      .blob_len = sizeof key};
    batch_add(&c->batch, LANE_INCLUDE_HALVES, &r);
}

void collect_async_half(collector *c, const event *e, uint32_t thread)
{
    str name = event_text(e, FIELD_NAME);
    const bool is_end = e->phase == 'e' || e->phase == 'F';
    if (UNLIKELY(is_include(name, event_text(e, FIELD_CAT))) &&
        (e->phase == 'b' || e->phase == 'e')) {
        if (c->needs & (NEED_SLICES | NEED_ASYNC | NEED_SPARE_SPANS))
            collect_include_half(c, e, thread);
        return;
    }
    if (!(c->needs & (NEED_ASYNC | NEED_SPARE_SPANS | NEED_TIMINGS | NEED_INTERACTIONS)))
        return;
    const span_kind kind = kind_of(event_text(e, FIELD_CAT));
    const bool is_input =
        (c->needs & NEED_INTERACTIONS) && kind == SPAN_ASYNC && str_is(name, "EventTiming");
    const bool is_needed =
        (c->needs & NEED_ASYNC) || is_input || (kind != SPAN_ASYNC && (c->needs & NEED_TIMINGS));
    if (!is_needed && !trace_has_all_spans(c->trace))
        return;

    record r = grouped_record(pairing_key(c, e, kind), e->ts);
    r.order = half_order(e->offset, is_end);
    r.cpu = is_end && name.len == 0 ? 0 : hash_of_name(c->trace, name);
    interaction_timing timing;
    if (!is_end) {
        if (kind == SPAN_TIMER && str_starts(name, "time::"))
            name = str_from(name, strlen("time::"));
        r.label = collect_label(c, name, e);
        r.thread = thread;
        r.value = kind;
        if (is_input && read_interaction(c, e, &timing)) {
            r.blob = (const char *)&timing;
            r.blob_len = sizeof timing;
        }
    }
    batch_add(&c->batch, is_needed ? LANE_ASYNC_HALVES : LANE_SPARE_HALVES, &r);
}

static bool add_include(trace *t, const record *begin, const record *end)
{
    record whole = {.time = begin->cpu,
                    .dur = max64(0, end->cpu - begin->cpu),
                    .order = begin->order,
                    .cpu = UNKNOWN,
                    .value = begin->value,
                    .label = begin->label};
    t->threads.items[begin->thread].has_slices |= whole.dur > 0;
    if ((t->needs & NEED_SLICES) &&
        !spool_add(&t->spool, lane_of(begin->thread, LANE_SLICES), &whole))
        return false;
    whole.value = SPAN_ASYNC;
    whole.thread = begin->thread;
    return (!trace_has_all_spans(t) || spool_add(&t->spool, LANE_SPANS, &whole)) &&
           trace_note_pair(t, PAIR_OF_HALVES, whole.thread, &whole, end->order / 2);
}

static bool add_as_ordinary_half(trace *t, const record *half)
{
    record r = grouped_record(load64(half->blob), half->cpu);
    r.order = half->order;
    r.cpu = hash_of_name(t, trace_label_name(t, half->label));
    r.value = SPAN_ASYNC;
    r.label = half->label;
    r.thread = half->thread;
    return !trace_has_all_spans(t) || spool_add(&t->spool, LANE_ASYNC_HALVES, &r);
}

/* clang gives every include the id 0, and a header often starts in the microsecond of the one that
 * includes it. So time cannot pair them, but the file's order can. */
bool trace_pair_includes(trace *t)
{
    pool *p = pool_create(t->job, "open spans");
    spool_cursor halves = {.pool = p};
    VEC(record) open = {0};
    bool ok = p && spool_cursor_open(&halves, &t->spool, LANE_INCLUDE_HALVES);
    for (const record *half; ok && (half = spool_cursor_next(&halves));) {
        if (!trace_is_clangs(t))
            ok = add_as_ordinary_half(t, half);
        else if (half->order % 2 == 0)
            ok = VEC_PUSH(p, open, *half);
        else if (open.count)
            ok = add_include(t, &open.items[--open.count], half);
        else
            warning_add(&t->job->warnings, WARN_UNPAIRED_ASYNC, half->order / 2);
    }
    for (size_t i = 0; i < open.count; i++)
        warning_add(&t->job->warnings, WARN_UNPAIRED_ASYNC, open.items[i].order / 2);
    pool_destroy(p);
    return ok;
}

static bool close_span(trace *t, open_halves *open, open_half *begin, const record *end)
{
    record span = begin->begin;
    span.time = grouped_time(&begin->begin);
    span.dur = grouped_time(end) - span.time;
    span.cpu = 0;
    span.blob = (const char *)&begin->timing;
    open_halves_remove(open, begin);
    return spool_add(&t->spool, LANE_SPANS, &span) &&
           trace_note_pair(t, PAIR_OF_HALVES, span.thread, &span, end->order / 2);
}

static void give_up_open_spans(trace *t, open_halves *open)
{
    for (open_half *begin; (begin = open_halves_newest(open)); open_halves_remove(open, begin))
        warning_add(&t->job->warnings, WARN_UNPAIRED_ASYNC, begin->begin.order / 2);
}

static bool pair_lane(trace *t, shared_lane lane)
{
    open_halves open = {.pool = pool_create(t->job, "open spans")};
    spool_cursor halves = {.pool = open.pool};
    bool ok = open.pool && spool_cursor_open(&halves, &t->spool, lane);
    for (const record *half; ok && (half = spool_cursor_next(&halves));) {
        if (open.count && open_halves_newest(&open)->begin.time != half->time)
            give_up_open_spans(t, &open);
        if (half->order % 2 == 0) {
            ok = open_halves_push(&open, half, (uint64_t)half->cpu) != NULL;
            continue;
        }
        open_half *begin = half->cpu ? open_halves_newest_named(&open, (uint64_t)half->cpu)
                                     : open_halves_newest(&open);
        if (begin)
            ok = close_span(t, &open, begin, half);
        else
            warning_add(&t->job->warnings, WARN_UNPAIRED_ASYNC, half->order / 2);
    }
    give_up_open_spans(t, &open);
    pool_destroy(open.pool);
    return ok;
}

bool trace_pair_spans(trace *t)
{
    return pair_lane(t, LANE_ASYNC_HALVES) &&
           (!trace_has_all_spans(t) || pair_lane(t, LANE_SPARE_HALVES));
}
