/* --focus, --ignore and --hide. Each frame is matched once and each stack decided once. */
#include "base/nearest.h"
#include "filter/selection.h"

bool call_frame_matches(call_frame frame, const pattern *p)
{
    return pattern_matches(p, frame.name) || (frame.url.len && pattern_matches(p, frame.url));
}

bool frame_matches(const trace *t, uint32_t frame, const pattern *p)
{
    return call_frame_matches(trace_frame(t, trace_shown_frame(t, frame)), p);
}

static uint8_t match_frame(selection *s, uint32_t frame)
{
    const selectors *wanted = s->selectors;
    if (!VEC_COVER(s->pool, s->memo->frame_matches, frame))
        return 0;
    uint8_t *known = &s->memo->frame_matches.items[frame];
    if (*known)
        return *known;
    const call_frame shown = stack_frame(s->stacks, trace_shown_frame(s->trace, frame));
    *known = MATCH_KNOWN | (call_frame_matches(shown, wanted->focus) ? MATCHES_FOCUS : 0) |
             (call_frame_matches(shown, wanted->ignore) ? MATCHES_IGNORE : 0) |
             (call_frame_matches(shown, wanted->hide) ? MATCHES_HIDE : 0);
    return *known;
}

bool selection_hides_frame(selection *s, uint32_t frame)
{
    return s->selectors->hide && (match_frame(s, frame) & MATCHES_HIDE);
}

filtered_stack selection_filter_stack(selection *s, uint32_t stack)
{
    /* Parents come first, so the stacks can be decided in order. */
    for (uint32_t next = (uint32_t)s->memo->filtered.count; next <= stack; next++) {
        filtered_stack decided = {ROOT_STACK, 0};
        if (next != ROOT_STACK) {
            const call_stack *own = stack_at(s->stacks, next);
            const uint8_t matches = match_frame(s, own->frame);
            decided = s->memo->filtered.items[own->parent];
            decided.shown = matches & MATCHES_HIDE ? decided.shown : next;
            decided.matches |= matches;
        }
        if (!VEC_PUSH(s->pool, s->memo->filtered, decided))
            return decided;
    }
    return s->memo->filtered.items[stack];
}

/* `matched` says which expressions match anything that such a stack can have. */
static uint32_t shown_stack(selection *s, uint32_t stack, uint8_t matched)
{
    const filtered_stack filtered = selection_filter_stack(s, stack);
    const bool unfocused = (matched & MATCHES_FOCUS) && !(filtered.matches & MATCHES_FOCUS);
    const bool all_hidden = filtered.shown == ROOT_STACK && stack != ROOT_STACK;
    return unfocused || all_hidden || (filtered.matches & MATCHES_IGNORE) ? NO_ID : filtered.shown;
}

uint32_t selection_shown_stack(selection *s, uint32_t stack)
{
    return shown_stack(s, stack, s->frames_match);
}

uint32_t selection_shown_native_stack(selection *s, uint32_t stack)
{
    return shown_stack(s, stack, s->native_match);
}

/* `names` gets every name that is met, or is NULL. */
static void survey_stacks(selection *s, const id_map *stacks, nearest *names)
{
    for (size_t key = 0; key < stacks->count; key++) {
        const uint32_t stack = id_map_get(stacks, key);
        if (stack == NO_ID || stack == ROOT_STACK)
            continue;
        const uint32_t frame = stack_at(s->stacks, stack)->frame;
        const bool is_new =
            frame >= s->memo->frame_matches.count || !s->memo->frame_matches.items[frame];
        s->frames_match |= match_frame(s, frame);
        if (is_new && names)
            nearest_offer(names, trace_frame(s->trace, trace_shown_frame(s->trace, frame)).name);
    }
}

static uint8_t match_name(const selectors *wanted, str name)
{
    return MATCH_KNOWN | (pattern_matches(wanted->focus, name) ? MATCHES_FOCUS : 0) |
           (pattern_matches(wanted->ignore, name) ? MATCHES_IGNORE : 0) |
           (pattern_matches(wanted->hide, name) ? MATCHES_HIDE : 0);
}

uint8_t selection_match_label(selection *s, text_ref label)
{
    if (label.text.len)
        return match_name(s->selectors, label.text);
    uint8_t *known = &s->label_matches[label.id];
    if (!*known)
        *known = match_name(s->selectors, trace_label_name(s->trace, label));
    return *known;
}

static void survey_slices(selection *s, uint32_t thread, event_class native_classes, nearest *names)
{
    spool_cursor slices = trace_read(s->trace, pool_create(pool_job(s->pool), "merge buffers"),
                                     lane_of(thread, LANE_SLICES));
    for (const record *r; (r = spool_cursor_next(&slices));) {
        const text_ref label = slice_unpack(r).label;
        if (label.text.len == 0 && s->label_matches[label.id])
            continue;
        const uint8_t matches = selection_match_label(s, label);
        s->slices_match |= matches;
        if (s->trace->label_classes[label.id] & native_classes)
            s->native_match |= matches;
        if (names)
            nearest_offer(names, trace_label_name(s->trace, label));
    }
    pool_destroy(slices.pool);
}

/* Finds out which of the expressions match any function, and any slice, of the chosen threads. */
static void survey(selection *s, nearest *names)
{
    const trace *t = s->trace;
    const event_class native_classes = selection_native_classes(s);
    s->memo->frame_matches.count = 0;
    s->label_matches = POOL_ARRAY(s->pool, uint8_t, dict_count(&t->labels));
    for (size_t i = 0; s->label_matches && i < t->thread_order.count; i++) {
        const uint32_t thread = t->thread_order.items[i];
        if (s->chosen[thread] && selection_has_samples(s, thread)) {
            survey_stacks(s, &trace_profile_of(t, thread)->tree->by_small_id, names);
            survey_stacks(s, &trace_profile_of(t, thread)->tree->by_large_id, names);
        }
        if (s->chosen[thread])
            survey_slices(s, thread, native_classes, names);
    }
    s->native_match |= s->frames_match;
}

bool selection_prepare_stacks(selection *s)
{
    const pattern *focus = s->selectors->focus;
    s->filters_stacks = focus || s->selectors->ignore || s->selectors->hide;
    if (s->filters_stacks)
        survey(s, NULL);
    if (!focus || s->selectors->may_match_nothing ||
        ((s->frames_match | s->slices_match) & MATCHES_FOCUS))
        return !job_failed(pool_job(s->pool));
    nearest names = {.wanted = pattern_core(focus)};
    survey(s, &names);
    return job_fail(pool_job(s->pool), FAIL_NO_MATCH,
                    "--focus '%s' matches no function or slice on the chosen threads%s",
                    focus->source, nearest_phrase(&names));
}
