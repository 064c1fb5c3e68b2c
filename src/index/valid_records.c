/* Each check looks at the size of the blob before it unpacks the record. */
#include "index/validation.h"
#include "trace/counter_lanes.h"
#include "trace/file_lanes.h"
#include "trace/page_lanes.h"
#include "trace/request_lanes.h"
#include "trace/track_lanes.h"
#include "trace/wait_lanes.h"
#include "json/strict.h"

ALWAYS_INLINE bool is_stretch(int64_t start, int64_t dur)
{
    return time_in_limits(start) && (uint64_t)dur < (uint64_t)(TIME_LIMIT - start);
}

ALWAYS_INLINE bool is_label(const trace *t, uint32_t label)
{
    return label < dict_count(&t->labels);
}

static bool is_thread(const trace *t, uint32_t thread)
{
    return thread < dict_count(&t->thread_ids);
}

static bool is_frame_or_none(const trace *t, uint32_t frame)
{
    return is_id(frame, dict_count(&t->frames));
}

/* What the records of most lanes share. */
static bool is_event(const trace *t, int64_t time, uint32_t thread, uint32_t label)
{
    return time_in_limits(time) && is_thread(t, thread) && is_label(t, label);
}

static bool is_grouped(const record *r)
{
    return time_in_limits(r->dur);
}

static bool has_no_args(text_ref args)
{
    return args.id == NO_ID && args.text.len == 0;
}

NEVER_INLINE static bool slice_extras_are_valid(const trace *t, const record *r)
{
    if (r->blob_len < (r->value & 1 ? sizeof(slice_detail) : 0) + r->thread)
        return false;
    const slice_record s = slice_unpack(r);
    const slice_detail detail = slice_record_detail(&s);
    return has_no_args(s.arg) && is_utf8(s.label.text) && is_frame_or_none(t, detail.frame) &&
           is_id(detail.text, dict_count(&t->texts)) && is_time_or_unknown(detail.elements) &&
           is_time_or_unknown(detail.heap_before) && is_time_or_unknown(detail.heap_after);
}

ALWAYS_INLINE bool slice_is_valid(const trace *t, const record *r)
{
    return is_stretch(r->time, r->dur) && is_label(t, r->label) &&
           (r->cpu >= 0 || r->cpu == UNKNOWN) &&
           (LIKELY(((uint64_t)r->value | r->thread | r->blob_len) == 0) ||
            slice_extras_are_valid(t, r));
}

static bool span_is_valid(const trace *t, const record *r)
{
    if ((uint64_t)r->value >= SPAN_HAS_ARGS ||
        ((r->value & 1) && r->blob_len < sizeof(interaction_timing)))
        return false;
    const span s = span_unpack(r);
    return is_stretch(s.start, s.dur) && is_event(t, s.start, s.thread, s.label.id) &&
           is_utf8(s.label.text) &&
           (!s.is_interaction || ((uint64_t)s.timing.type < dict_count(&t->texts) &&
                                  is_time_or_unknown(s.timing.processing_start) &&
                                  is_time_or_unknown(s.timing.processing_end)));
}

static bool part_of_track_is_valid(const trace *t, const record *r)
{
    if (is_track_head(r))
        return is_thread(t, r->thread) && is_utf8(track_name_in(r).group) &&
               is_utf8(track_name_in(r).name);
    track_span_tail tail;
    if (r->blob_len < sizeof tail)
        return false;
    const record own = span_in_track_span(r, &tail);
    return span_is_valid(t, &own);
}

static bool pair_is_valid(const trace *t, const record *r)
{
    const event_pair p = event_pair_unpack(r);
    return is_stretch(p.start, p.dur) && is_event(t, p.start, p.thread, p.label.id) &&
           has_no_args(p.args) && is_utf8(p.label.text);
}

static bool request_blob_is_valid(const record *r)
{
    request_head head;
    if (r->blob_len < sizeof head)
        return false;
    memcpy(&head, r->blob, sizeof head);
    if ((uint64_t)head.type_len + head.initiator_len > r->blob_len - sizeof head)
        return false;
    request_texts texts;
    request_blob_unpack(r, &texts);
    return is_utf8(texts.type) && is_utf8(texts.initiator) && is_utf8(texts.url) &&
           is_time_or_unknown(head.facts.sent_to_server) &&
           is_time_or_unknown(head.facts.first_byte) && is_time_or_unknown(head.facts.network_end);
}

static bool load_is_valid(const trace *t, const record *r)
{
    if (r->blob_len < sizeof(page_load_head))
        return false;
    const page_load load = page_load_unpack(r);
    return is_event(t, load.start, load.thread, load.label) && load.process < t->processes.count &&
           load.kind <= LOAD_RESTORE && is_utf8(load.url) && is_utf8(load.element) &&
           is_time_or_unknown(load.first_pixels.time) &&
           is_time_or_unknown(load.first_paint.time) && is_time_or_unknown(load.largest_paint.time);
}

static bool wait_event_is_valid(const trace *t, const record *r)
{
    if (!is_grouped(r))
        return false;
    const wait_event noted = wait_event_unpack(r);
    return is_thread(t, noted.thread) && is_frame_or_none(t, noted.frame) &&
           is_time_or_unknown(noted.until);
}

static bool wake_up_is_valid(const trace *t, const record *r)
{
    if (!is_grouped(r) || r->blob_len < sizeof(link_origin))
        return false;
    const wake_up w = wake_up_unpack(r);
    const link_origin *from = &w.origin;
    const bool has_start = from->start != UNKNOWN;
    return is_frame_or_none(t, from->frame) && is_utf8(w.url) &&
           (has_start ? is_thread(t, from->thread)
                      : from->thread == NO_ID &&
                            !(from->flags & (LINK_FOLLOWS_FIRE | LINK_FOLLOWS_SEND))) &&
           (!has_start || from->link < LINK_TIMER || from->due != UNKNOWN) &&
           is_time_or_unknown(from->first_asked) && is_time_or_unknown(from->start) &&
           is_time_or_unknown(from->due) && is_time_or_unknown(from->downloaded) &&
           is_time_or_unknown(from->parsed);
}

static bool counter_is_valid(const trace *t, const record *r)
{
    if ((uint64_t)r->cpu > r->blob_len || (uint64_t)r->value >> 1 > r->blob_len - (uint64_t)r->cpu)
        return false;
    const counter_event e = counter_event_unpack(r);
    return is_event(t, e.time, e.thread, e.label.id) && is_utf8(e.label.text) && is_utf8(e.id) &&
           (e.args.len == 0 ||
            strict_value(e.args.ptr, str_end(e.args), JSON_MAX_DEPTH) == str_end(e.args));
}

/* There is no default, so that the compiler asks for a case for each new lane. */
static bool shared_record_is_valid(const trace *t, shared_lane lane, const record *r)
{
    switch (lane) {
    case LANE_PAGE_EVENTS:
        return is_thread(t, r->thread) && r->label <= role_of(HAS_ROLE);
    case LANE_MARKS:
    case LANE_IMAGE_PAINTS:
        return is_event(t, r->time, r->thread, r->label) && is_utf8(record_blob(r));
    case LANE_SHIFTS:
        return is_event(t, r->time, r->thread, r->label) &&
               (r->blob_len == 0 || r->blob_len == sizeof(double));
    case LANE_TRACKS:
        return part_of_track_is_valid(t, r);
    case LANE_IMAGE_NODES:
        return time_in_limits(r->value);
    case LANE_SELECTOR_TIMES:
        return is_event(t, r->time, r->thread, r->label) && is_utf8(record_blob(r)) &&
               (r->cpu | r->value | (int64_t)r->order) >= 0;
    case LANE_STALE_MARKS:
    case LANE_INVALIDATIONS:
        return is_event(t, r->time, r->thread, r->label) &&
               is_frame_or_none(t, invalidation_unpack(r).frame) && is_utf8(record_blob(r));
    case LANE_DROPPED_FRAMES:
        return is_event(t, r->dur, r->thread, r->label);
    case LANE_REQUEST_PARTS:
        return is_event(t, r->dur, r->thread, r->label) && request_blob_is_valid(r);
    case LANE_REQUESTS:
        return is_event(t, r->time, r->thread, r->label) && request_blob_is_valid(r) &&
               (r->dur == UNKNOWN || is_stretch(r->time, r->dur));
    case LANE_UNFINISHED:
        return is_event(t, r->cpu, r->thread, r->label) && is_stretch(r->cpu, r->value) &&
               is_utf8(record_blob(r));
    case LANE_SPANS:
    case LANE_ROUTES:
        return span_is_valid(t, r);
    case LANE_INTERACTIONS:
        return span_is_valid(t, r) && span_unpack(r).is_interaction;
    case LANE_PAIRS:
        return pair_is_valid(t, r);
    case LANE_LOADS:
        return load_is_valid(t, r);
    case LANE_WAIT_EVENTS:
        return wait_event_is_valid(t, r);
    case LANE_WAKE_UPS:
        return wake_up_is_valid(t, r);
    case LANE_COUNTERS:
        return counter_is_valid(t, r);
    case LANE_TEXT_BLOCKS:
        return r->time >= 0 && is_time_or_unknown(r->cpu) && time_in_limits(r->value);
    case LANE_NAMES:
    case LANE_TIME_STAMPS:
    case LANE_INCLUDE_HALVES:
    case LANE_ASYNC_HALVES:
    case LANE_SPARE_HALVES:
    case LANE_LOAD_PARTS:
    case LANE_HALVES_WITH_IDS:
    case LANE_CHUNKS:
    case LANE_SIZES:
    case LANE_WHOLE_SLICES:
    case LANE_SUMMARY:
    case LANE_BEGUN_PARSES:
    case LANE_TRACK_CLAIMS:
    case LANE_TRACK_PARTS:
    case LANE_TRACK_SCOPES:
    case LANE_STATES:
    case LANE_ROUTE_HALVES:
    case LANE_TASK_EDGES:
    case SHARED_LANES:
        break;
    }
    return false;
}

/* The padding has room for the numbers of a record that starts inside the segment. */
ALWAYS_INLINE bool take_record(str *rest, record *r)
{
    record_unpack(rest->ptr, r);
    const size_t size = (size_t)(r->blob - rest->ptr) + r->blob_len;
    if (UNLIKELY(size > rest->len || r->key_len))
        return false;
    *rest = (str){rest->ptr + size, rest->len - size};
    return true;
}

/* Most records are these, so they have a loop of their own. */
static bool slices_are_valid(const trace *t, str records)
{
    for (record r = {0}; records.len;)
        if (!take_record(&records, &r) || !slice_is_valid(t, &r))
            return false;
    return true;
}

bool records_are_valid(const trace *t, uint32_t lane, str records)
{
    if (lane >= SHARED_LANES && kind_of_thread_lane(lane) != LANE_SAMPLES)
        return slices_are_valid(t, records);
    /* A block of samples is checked as it is unpacked. */
    for (record r = {0}; records.len;)
        if (!take_record(&records, &r) ||
            (lane < SHARED_LANES && !shared_record_is_valid(t, lane, &r)))
            return false;
    return true;
}
