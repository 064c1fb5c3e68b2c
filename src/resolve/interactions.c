/* One press of a button makes several events that all end with the same frame. Those are merged. */
#include "trace/trace.h"

typedef enum { INPUT_POINTER, INPUT_KEYBOARD, INPUT_OTHER } input_kind;

static input_kind kind_of(str type)
{
    static const char *const pointer[] = {"pointerdown", "touchstart", "pointerup", "touchend",
                                          "mousedown",   "mouseup",    "click"};
    static const char *const keyboard[] = {"keydown", "keypress", "keyup"};
    for (size_t i = 0; i < COUNT_OF(pointer); i++)
        if (str_is(type, pointer[i]))
            return INPUT_POINTER;
    for (size_t i = 0; i < COUNT_OF(keyboard); i++)
        if (str_is(type, keyboard[i]))
            return INPUT_KEYBOARD;
    return INPUT_OTHER;
}

static interaction_timing timing_of(const record *r)
{
    interaction_timing timing;
    memcpy(&timing, r->blob, sizeof timing);
    return timing;
}

/* Sorts the interactions by their end and kind. */
static bool group_parts(trace *t, spool_cursor *c)
{
    if (!spool_cursor_open(c, &t->spool, LANE_SPANS))
        return false;
    for (const record *span; (span = spool_cursor_next(c));) {
        if (span->blob_len == 0)
            continue;
        record part = *span;
        part.time = span->time + span->dur;
        part.dur = kind_of(dict_str(&t->texts, (uint32_t)timing_of(span).type));
        part.value = span->time;
        if (!spool_add(&t->spool, LANE_INTERACTION_PARTS, &part))
            return false;
    }
    return true;
}

typedef struct {
    record leader; /* the earliest; then the one with the longest processing */
    int64_t leader_processing;
    interaction_timing timing;
    bool open;
} merged_input;

static void merge_part(merged_input *m, const record *part)
{
    const interaction_timing timing = timing_of(part);
    const int64_t processing = timing.processing_end - timing.processing_start;
    if (!m->open)
        m->timing = timing;
    if (!m->open || part->value < m->leader.value ||
        (part->value == m->leader.value && processing > m->leader_processing)) {
        m->leader = *part;
        m->leader_processing = processing;
        m->timing.type = timing.type;
    }
    if (timing.processing_start != UNKNOWN &&
        (m->timing.processing_start == UNKNOWN ||
         timing.processing_start < m->timing.processing_start))
        m->timing.processing_start = timing.processing_start;
    m->timing.processing_end = max64(m->timing.processing_end, timing.processing_end);
    m->open = true;
}

static bool add_input(trace *t, merged_input *m)
{
    record input = m->leader;
    input.time = m->leader.value;
    input.dur = m->leader.time - input.time;
    input.blob = (const char *)&m->timing;
    m->open = false;
    return spool_add(&t->spool, LANE_INTERACTIONS, &input);
}

bool trace_merge_interactions(trace *t)
{
    if (!(t->needs & NEED_INTERACTIONS))
        return true;
    spool_cursor c = {.pool = pool_create(t->job, "merge buffers")};
    merged_input m = {0};
    bool ok =
        c.pool && group_parts(t, &c) && spool_cursor_open(&c, &t->spool, LANE_INTERACTION_PARTS);
    while (ok) {
        const record *part = spool_cursor_next(&c);
        if (m.open && (!part || part->time != m.leader.time || part->dur != m.leader.dur))
            ok = add_input(t, &m);
        if (!part)
            break;
        merge_part(&m, part);
    }
    pool_destroy(c.pool);
    return ok;
}
