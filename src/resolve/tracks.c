/* Puts spans and states on their tracks, in the order in which they nest, and names the tracks. */
#include "names/credentials.h"
#include "resolve/steps.h"
#include "resolve/track_groups.h"

/* Of spans with equal times, the one with the lowest rank is outermost, and then the lowest tie. */
static void add_part(trace *t, track_span s, uint64_t track, uint64_t rank, uint64_t tie)
{
    char key[2 * sizeof rank];
    store64(key, __builtin_bswap64(~(uint64_t)s.span.dur));
    store64(key + sizeof rank, __builtin_bswap64(rank));
    record r =
        grouped(track_span_pack(s, (str){key, sizeof key}, &t->packed_pair, &t->packed_on_track),
                track, s.span.start);
    r.order = tie;
    add_to_lane(t, LANE_TRACK_PARTS, r);
}

void put_on_track(trace *t, track_span s, uint64_t track)
{
    add_part(t, s, track, 0, s.span.offset);
}

void offer_to_tracks(trace *t, track_span s, uint64_t offset, uint64_t binary_track)
{
    if (binary_track && !trace_wants_binary_tracks(t))
        binary_track = 0;
    if (spool_count(&t->spool, LANE_TRACK_CLAIMS) && (s.span.kind != SPAN_ASYNC || !binary_track)) {
        record r = track_span_pack(s, STR(""), &t->packed_pair, &t->packed_on_track);
        r.time = (int64_t)offset;
        r.order = binary_track;
        add_to_lane(t, LANE_TRACK_CLAIMS, r);
    } else if (binary_track) {
        put_on_track(t, s, binary_track);
    }
}

/* Claims */

/* React logs a component before its children, and these around the component that they are of. */
static uint64_t rank_of_component(str name, uint64_t logged)
{
    const bool wraps = str_is(name, "Mount") || str_is(name, "Unmount") ||
                       str_is(name, "Reconnect") || str_is(name, "Disconnect");
    return wraps ? logged : logged | UINT64_C(1) << 63;
}

static void put_on_claimed_track(trace *t, track_span s, const track_claim *claim,
                                 bool is_of_components)
{
    const uint64_t logged = (uint64_t)claim->logged + TIME_LIMIT - 1;
    if (claim->logged == UNKNOWN)
        put_on_track(t, s, claim->track);
    else if (is_of_components)
        add_part(t, s, claim->track, rank_of_component(trace_label_name(t, s.span.label), logged),
                 s.span.offset);
    else
        add_part(t, s, claim->track, ~logged, ~s.span.offset);
}

static void join_claims(trace *t, pool *p)
{
    uint64_t described[64] = {0};
    track_claim claim = {NO_OFFSET};
    bool is_of_components = false;
    spool_cursor all = {.pool = p};
    spool_cursor_open(&all, &t->spool, LANE_TRACK_CLAIMS);
    for (const record *r; (r = spool_cursor_next(&all));) {
        if (!is_track_claim(r) && claim.offset == (uint64_t)r->time)
            put_on_claimed_track(t, track_span_unpack(r), &claim, is_of_components);
        else if (!is_track_claim(r) && r->order)
            put_on_track(t, track_span_unpack(r), r->order);
        if (!is_track_claim(r))
            continue;
        claim = track_claim_unpack(r);
        is_of_components = str_is(claim.named.name, COMPONENTS_TRACK);
        const track_description own = {claim.track, 0, claim.offset, claim.logged != UNKNOWN,
                                       claim.named};
        if (described[claim.track % COUNT_OF(described)] != claim.track)
            add_to_lane(t, LANE_TRACK_PARTS, track_description_pack(&own, &t->packed_on_track));
        described[claim.track % COUNT_OF(described)] = claim.track;
    }
}

/* Whole tracks */

typedef struct {
    trace *trace;
    track_groups groups;
    buffer group, name, scope, clean[2];

    uint64_t track, parent;
    track_head head;
    uint64_t spans;
} track_writer;

static void describe(track_writer *w, track_description d)
{
    w->parent = d.parent;
    w->head.is_of_page = d.is_of_page;
    if (d.named.name.len && buffer_set(&w->name, d.named.name))
        buffer_set(&w->group, d.named.group);
}

static void note_scope(track_writer *w, const track_span *first, track_name named)
{
    w->scope.len = 0;
    if (buffer_printf(&w->scope, "%s%zu:", first->is_state ? STATE_SCOPE : TRACK_SCOPE,
                      named.group.len) &&
        buffer_add_str(&w->scope, named.group) && buffer_add_str(&w->scope, named.name))
        add_to_lane(w->trace, LANE_TRACK_SCOPES,
                    track_scope_pack(first->span.offset, w->track, buffer_str(&w->scope)));
}

static void add_head(track_writer *w, const track_span *first)
{
    trace *t = w->trace;
    const track_name named = {
        w->parent ? group_under(&w->groups, w->parent) : buffer_str(&w->group),
        w->name.len ? buffer_str(&w->name) : trace_label_name(t, first->span.label)};
    if ((t->needs & NEED_TRACK_SCOPES) && !w->head.is_of_page)
        note_scope(w, first, named);
    w->head = (track_head){first->span.start,
                           first->span.offset,
                           first->span.thread,
                           w->head.is_of_page,
                           {without_credentials(named.group, &w->clean[0]),
                            without_credentials(named.name, &w->clean[1])}};
    add_to_lane(t, LANE_TRACKS, track_head_pack(&w->head, &t->packed_on_track));
}

static void add_span(track_writer *w, const record *part)
{
    const track_span s = track_span_unpack(part);
    if (w->spans++ == 0)
        add_head(w, &s);
    record r = with_blob(*part, str_from(record_blob(part), part->key_len));
    r.key_len = 0;
    add_to_lane(w->trace, LANE_TRACKS, as_part_of_track(r, &w->head, w->spans));
}

bool resolve_tracks(trace *t)
{
    if (!(t->needs & NEED_TRACKS))
        return true;
    pool *p = pool_create(t->job, "merge buffers");
    const buffer empty = {.pool = p};
    track_writer w = {t, {t, p}, empty, empty, empty, {empty, empty}};
    spool_cursor parts = {.pool = p};
    if (!p)
        return false;
    join_claims(t, p);
    spool_cursor_open(&parts, &t->spool, LANE_TRACK_PARTS);
    for (const record *r; (r = spool_cursor_next(&parts));) {
        if ((uint64_t)r->time != w.track) {
            w.track = (uint64_t)r->time;
            w.parent = w.spans = w.group.len = w.name.len = 0;
            w.head.is_of_page = false;
        }
        if (is_track_description(r))
            describe(&w, track_description_unpack(r));
        else
            add_span(&w, r);
    }
    pool_destroy(p);
    return !job_failed(t->job);
}
