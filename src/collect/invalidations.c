/* Handles the events that say why a style or a layout became stale, and what restyling cost. */
#include "collect/slice_args.h"
#include "trace/page_lanes.h"
#include "json/number.h"
#include "json/string.h"

static uint32_t top_of_stack(collector *c, const event *e, frame_use use)
{
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    return json_walk_into(&w, "data") && json_walk_into(&w, "stackTrace") && json_walk_item(&w)
               ? collect_frame(c, json_walk_enter(&w), use)
               : NO_ID;
}

/* These events are many, and a walk costs far less than tokens for their stacks. The text is that
 * of the first member of args.data whose key starts so, and may lie in c->scratch. */
static str text_in_data(collector *c, const event *e, const char *key)
{
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    for (bool has_data = json_walk_into(&w, "data"); has_data && json_walk_member(&w);
         json_walk_value(&w))
        if (str_starts(w.key, key) && *w.at == '"')
            return json_text(json_walk_value(&w), &c->scratch);
    return STR("");
}

static str reason_of(collector *c, const event *e)
{
    const str reason = text_in_data(c, e, "reason");
    return reason.len ? reason : json_str_at(&c->args, collect_args(c, e), "data.reason");
}

/* As in "class dark". Chrome has changedClass, changedId, changedAttribute and changedPseudo. */
static str change_of(collector *c, const event *e)
{
    buffer_set(&c->packed, text_in_data(c, e, "invalidatedSelectorId"));
    const str changed = text_in_data(c, e, "changed");
    if (changed.len && c->packed.len)
        buffer_add_char(&c->packed, ' ');
    buffer_add_str(&c->packed, changed);
    return buffer_str(&c->packed);
}

/* Chrome names a set of rules by its address, whose last eight digits tell it from the others. */
static uint32_t number_of_set(str address)
{
    uint32_t number = 0;
    for (size_t i = 0; i < address.len; i++)
        number =
            number << 4 | (uint32_t)((address.ptr[i] & 15) + (address.ptr[i] > '9' ? 9 : 0)) % 16;
    return number;
}

void collect_reached_element(collector *c, const event *e, uint32_t thread)
{
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    if (!json_walk_into(&w, "data") || !json_walk_into(&w, "invalidationList") ||
        !json_walk_item(&w))
        return;
    for (json_walk set = json_walk_enter(&w); json_walk_member(&set); json_walk_value(&set)) {
        if (!json_walk_key_is(&set, "id"))
            continue;
        const invalidation found = {
            e->ts,
            e->offset,
            thread,
            NAMELESS,
            NO_ID,
            REACHED_BY_CHANGE,
            .set = number_of_set(json_text(json_walk_value_if(&set, '"'), &c->scratch))};
        collect(c, LANE_INVALIDATIONS, invalidation_pack(&found));
        return;
    }
}

void collect_invalidation(collector *c, const event *e, uint32_t thread, event_role role)
{
    const bool is_change = role == EVENT_STYLE_CHANGE;
    const uint32_t frame =
        top_of_stack(c, e, is_change ? FRAME_OF_STYLE_CHANGE : FRAME_OF_INVALIDATION);
    const uint32_t set = is_change ? number_of_set(text_in_data(c, e, "invalidationSet")) : 0;
    const str reason = is_change ? change_of(c, e) : reason_of(c, e);
    const invalidation found = {e->ts,
                                e->offset,
                                thread,
                                collect_known_label(c, e),
                                frame,
                                is_change                           ? CHANGE_OF_STYLE
                                : role == EVENT_LAYOUT_INVALIDATION ? STALE_LAYOUT
                                                                    : STALE_STYLE,
                                name_within_limit(c, reason, e->offset),
                                set};
    collect(c, LANE_INVALIDATIONS, invalidation_pack(&found));
}

void collect_stale_mark(collector *c, const event *e, uint32_t thread)
{
    const invalidation found = {e->ts, e->offset, thread, NAMELESS,
                                top_of_stack(c, e, FRAME_OF_STALE_MARK)};
    if (found.frame != NO_ID)
        collect(c, LANE_STALE_MARKS, invalidation_pack(&found));
}

static int64_t read_amount(json_walk *w, int shift)
{
    double amount;
    return json_double(json_walk_value(w), &amount) && amount > 0 && amount < 1e15
               ? (int64_t)(amount * shift)
               : 0;
}

static void read_selector(collector *c, json_walk *w, selector_time *s)
{
    while (json_walk_member(w)) {
        if (json_walk_key_is(w, "selector"))
            s->selector = json_text(json_walk_value_if(w, '"'), &c->scratch);
        else if (json_walk_key_is(w, "elapsed (us)"))
            s->elapsed = read_amount(w, US);
        else if (json_walk_key_is(w, "match_attempts"))
            s->attempts = read_amount(w, 1);
        else if (json_walk_key_is(w, "match_count"))
            s->matches = read_amount(w, 1);
        else
            json_walk_value(w);
    }
}

void collect_selector_times(collector *c, const event *e, uint32_t thread)
{
    if (e->args_dropped)
        collect_args(c, e); /* which counts the loss */
    json_walk w = json_walk_over(event_text(e, FIELD_ARGS));
    if (!json_walk_into(&w, "selector_stats") || !json_walk_into(&w, "selector_timings"))
        return;
    const uint32_t label = collect_known_label(c, e);
    while (json_walk_item(&w)) {
        selector_time s = {e->ts, .thread = thread, .label = label};
        json_walk entry = json_walk_enter(&w);
        read_selector(c, &entry, &s);
        json_walk_value(&w);
        s.selector = name_within_limit(c, s.selector, e->offset);
        if (s.selector.len)
            collect(c, LANE_SELECTOR_TIMES, selector_time_pack(&s));
    }
}
