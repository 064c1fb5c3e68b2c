#include "filter/tracks.h"

#include "base/glob.h"
#include "base/nearest.h"
#include "base/sort.h"

/* Chrome gives each request and each frame a track. Past this many, one takes the thread of an
 * earlier one of its name that has ended, which changes no total. */
enum { MOST_TRACKS_APART = 1000, MOST_THREADS_TRIED = 64 };

typedef struct {
    int64_t until;
    uint32_t next_alike; /* the threads of one name and process make a ring */
} track_thread;

typedef struct {
    pool *pool;
    const trace *from;
    trace *made;
    VEC(uint32_t) writers;
    VEC(track_thread) threads;
    dict names;           /* and processes */
    VEC(uint32_t) newest; /* by name: its thread that was taken last */
    buffer whole_name, packed;
    uint64_t slices;
} track_chooser;

static bool glob_names_track(const char *glob, track_name named, const buffer *whole)
{
    const str all = buffer_str(whole), name = str_from(all, all.len - named.name.len);
    return str_is(name, glob) || str_is(all, glob) || glob_matches(glob, name) ||
           glob_matches(glob, all);
}

bool track_matches(string_list globs, track_name named, buffer *whole)
{
    bool matches = false;
    if (buffer_set(whole, named.group) && (!whole->len || buffer_add_char(whole, '/')) &&
        buffer_add_str(whole, named.name))
        for (size_t i = 0; i < globs.count && !matches; i++)
            matches = glob_names_track(globs.items[i], named, whole);
    return matches;
}

static uint32_t add_thread(track_chooser *c, uint32_t writer, str name)
{
    trace *t = c->made;
    const uint32_t id = (uint32_t)t->threads.count;
    const thread_info own = {.process = c->from->threads.items[writer].process,
                             .profile = NO_ID,
                             .name = name,
                             .url = STR(""),
                             .script = STR(""),
                             .named = true,
                             .slice_classes = IS_ANY | MAY_OVERLAP};
    c->packed.len = 0;
    return buffer_printf(&c->packed, "track%u", id + 1) &&
                   dict_add(&t->thread_ids,
                            (dict_key){trace_pid(c->from, writer), buffer_str(&c->packed)}) == id &&
                   VEC_PUSH(c->pool, t->threads, own) && VEC_PUSH(c->pool, t->thread_order, id) &&
                   VEC_PUSH(c->pool, c->writers, writer) &&
                   VEC_PUSH(c->pool, c->threads, (track_thread){INT64_MIN, id})
               ? id
               : NO_ID;
}

static uint32_t thread_for(track_chooser *c, const track_head *head)
{
    const uint32_t name = dict_add(
        &c->names, (dict_key){buffer_str(&c->whole_name), trace_pid(c->from, head->thread)});
    if (name == NO_ID)
        return NO_ID;
    const bool is_new = name == c->newest.count;
    uint32_t thread = is_new ? NO_ID : c->newest.items[name];
    for (int i = 0; !is_new && c->threads.count >= MOST_TRACKS_APART && i < MOST_THREADS_TRIED;
         i++) {
        thread = c->threads.items[thread].next_alike;
        if (c->threads.items[thread].until < head->start)
            return c->newest.items[name] = thread;
    }
    const uint32_t added = add_thread(c, head->thread, dict_str(&c->names, name));
    if (added == NO_ID || !VEC_COVER(c->pool, c->newest, name))
        return NO_ID;
    if (!is_new) {
        c->threads.items[added].next_alike = c->threads.items[thread].next_alike;
        c->threads.items[thread].next_alike = added;
    }
    return c->newest.items[name] = added;
}

/* A slice's offset is its place in the order of nesting, which breaks the ties in its lane. */
static void add_span(track_chooser *c, uint32_t thread, track_span s)
{
    trace *t = c->made;
    thread_info *own = &t->threads.items[thread];
    const int64_t end = s.span.start + s.span.dur;
    own->recorded.events = ++own->events;
    own->has_slices |= s.span.dur > 0;
    record r = slice_pack(&(slice_record){s.span.start, s.span.dur, UNKNOWN, c->slices++,
                                          .label = s.span.label, .arg = span_args(&s.span)},
                          &c->packed);
    spool_add(&t->spool, lane_of(thread, LANE_SLICES), &r);
    if (end >= c->threads.items[thread].until)
        spool_add(&t->spool, lane_of(thread, LANE_TOP_LEVEL), &r);
    c->threads.items[thread].until = max64(c->threads.items[thread].until, end);
    s.span.thread = thread;
    r = span_pack_with_args(&s.span, &c->packed);
    if (!s.is_state)
        spool_add(&t->spool, LANE_SPANS, &r);
    for (int is_end = 0; (t->needs & NEED_TEXT) && is_end < 2; is_end++) {
        r = event_on_track_pack(is_end ? s.end_offset : s.span.offset, thread);
        spool_add(&t->spool, LANE_TRACK_CLAIMS, &r);
    }
}

uint32_t thread_of_event_on_track(spool_cursor *claims, const record **next, uint64_t offset)
{
    while (*next && (uint64_t)(*next)->time < offset)
        *next = spool_cursor_next(claims);
    return *next && (uint64_t)(*next)->time == offset ? (*next)->thread : NO_ID;
}

static bool fail_unmatched(track_chooser *c, const char *glob)
{
    nearest names = {.wanted = str_of(glob)};
    spool_cursor all = trace_read(c->from, c->pool, LANE_TRACKS);
    for (const record *r; (r = spool_cursor_next(&all));)
        if (is_track_head(r))
            nearest_offer(&names, track_head_unpack(r).named.name);
    return job_fail(pool_job(c->pool), FAIL_NO_MATCH, "no track matches '%s'%s", glob,
                    names.count
                        ? pool_printf(c->pool, "%s (see: list tracks)", nearest_phrase(&names))
                        : "; the file has no tracks");
}

static bool take_tracks(track_chooser *c, string_list globs, bool may_match_nothing)
{
    bool *matched = POOL_ARRAY(c->pool, bool, globs.count);
    uint32_t thread = NO_ID;
    spool_cursor all = trace_read(c->from, c->pool, LANE_TRACKS);
    for (const record *r; matched && (r = spool_cursor_next(&all));) {
        if (!is_track_head(r)) {
            if (thread != NO_ID)
                add_span(c, thread, track_span_unpack(r));
            continue;
        }
        const track_head head = track_head_unpack(r);
        thread = track_matches(globs, head.named, &c->whole_name) ? thread_for(c, &head) : NO_ID;
        for (size_t i = 0; thread != NO_ID && i < globs.count; i++)
            matched[i] = matched[i] || glob_names_track(globs.items[i], head.named, &c->whole_name);
    }
    for (size_t i = 0; matched && !may_match_nothing && i < globs.count; i++)
        if (!matched[i])
            return fail_unmatched(c, globs.items[i]);
    return !job_failed(pool_job(c->pool));
}

static int compare_threads(uint32_t a, uint32_t b, const void *context)
{
    const int by_process =
        str_compare_naturally(trace_pid(context, a).ptr, trace_pid(context, b).ptr);
    return by_process ? by_process : ORDER_OF(a, b);
}

/* A span that is named as one of the browser's events, such as a component Layout, is not one. */
static bool forget_classes(trace *t, pool *p)
{
    const size_t count = t->threads.count ? dict_count(&t->labels) : 0;
    t->label_classes = POOL_ARRAY(p, event_class, dict_count(&t->labels));
    for (size_t i = 0; t->label_classes && i < count; i++)
        t->label_classes[i] = IS_ANY | MAY_OVERLAP;
    return t->label_classes != NULL;
}

const trace *trace_of_tracks(pool *p, const trace *from, string_list globs, bool may_match_nothing)
{
    trace *t = POOL_NEW(p, trace);
    if (!t)
        return NULL;
    from = trace_of_threads(from);
    memcpy(t, from, sizeof *t);
    t->of_threads = from;
    t->index = NULL;
    t->thread_ids = (dict){.pool = p};
    memset(&t->threads, 0, sizeof t->threads);
    memset(&t->thread_order, 0, sizeof t->thread_order);
    t->profiles.count = t->samples = t->extent.roles = 0;
    t->has_timeline = false;
    t->is_full_of_tasks = false;
    t->needs |= NEED_ASYNC;
    t->page.main_thread = NO_ID;
    spool_init(&t->spool, p, pool_job(p)->resources->tuning.table_bytes);
    track_chooser c = {p, from, t, .names.pool = p, .whole_name.pool = p, .packed.pool = p};
    if (!take_tracks(&c, globs, may_match_nothing) || !forget_classes(t, p) ||
        !spool_settle_all(&t->spool))
        return NULL;
    t->writers = c.writers.items;
    return sort_ids(p, t->thread_order.items, t->thread_order.count, compare_threads, t) ? t : NULL;
}
