/* One press of a button makes several events that all end with the same frame. Those are merged. */
#include "resolve/steps.h"
#include "trace/span_lanes.h"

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

/* Parts sort by their end and then by their kind, and carry their start in `cpu`. */
static record part_pack(const trace *t, const span *part)
{
    record r = span_pack(part);
    r.time = part->start + part->dur;
    r.dur = kind_of(dict_str(&t->texts, (uint32_t)part->timing.type));
    r.cpu = part->start;
    return r;
}

static span part_unpack(const record *r)
{
    span part = span_unpack(r);
    part.start = r->cpu;
    part.dur = r->time - part.start;
    return part;
}

static int64_t processing_time(const span *part)
{
    return part->timing.processing_end - part->timing.processing_start;
}

typedef struct {
    span leader; /* the earliest part; of several, the one with the longest processing */
    int64_t processing_start, processing_end;
} merged_parts;

static void merge_part(merged_parts *m, const span *part)
{
    const int64_t start = part->timing.processing_start;
    if (part->start < m->leader.start ||
        (part->start == m->leader.start && processing_time(part) > processing_time(&m->leader)))
        m->leader = *part;
    if (start != UNKNOWN && (m->processing_start == UNKNOWN || start < m->processing_start))
        m->processing_start = start;
    m->processing_end = max64(m->processing_end, part->timing.processing_end);
}

static void merge_sorted_parts(trace *t, spool_cursor *parts)
{
    for (const record *r = spool_cursor_next(parts); r;) {
        const record first = *r;
        merged_parts m = {part_unpack(r), UNKNOWN, UNKNOWN};
        for (; r && r->time == first.time && r->dur == first.dur; r = spool_cursor_next(parts)) {
            const span part = part_unpack(r);
            merge_part(&m, &part);
        }
        m.leader.timing.processing_start = m.processing_start;
        m.leader.timing.processing_end = m.processing_end;
        add_to_lane(t, LANE_INTERACTIONS, span_pack(&m.leader));
    }
}

bool resolve_interactions(trace *t)
{
    if (!(t->needs & NEED_INTERACTIONS))
        return true;
    spool_cursor c = open_lane_to_resolve(t, LANE_SPANS, "merge buffers");
    spool parts;
    spool_init(&parts, c.pool, t->job->resources->tuning.table_bytes);
    for (const record *r; (r = spool_cursor_next(&c));) {
        const span s = span_unpack(r);
        if (!s.is_interaction)
            continue;
        const record part = part_pack(t, &s);
        spool_add(&parts, 0, &part);
    }
    if (spool_cursor_open(&c, &parts, 0))
        merge_sorted_parts(t, &c);
    pool_destroy(c.pool);
    return !job_failed(t->job);
}
