#include "command/cut/event_choice.h"

#include "analysis/tasks/tasks.h"
#include "command/cut/distant_evidence.h"
#include "command/cut/surroundings.h"
#include "filter/mark_pairs.h"
#include "trace/file_lanes.h"
#include "trace/page_lanes.h"
#include "trace/request_lanes.h"
#include "trace/span_lanes.h"

/* What is known of an event only from its partners. time: its offset; order: its group;
 * value: the group's length, or DROPPED_GROUP. */
enum { LANE_OF_VERDICTS };
enum { DROPPED_GROUP = -1, ESSENTIAL_GROUP = -2 };

struct event_choice {
    pool *pool;
    const view *view;
    const trace *trace;
    int64_t min;
    const pattern *name;
    bool all_threads;

    bool *named_threads, *named_processes; /* those whose metadata stays */
    range **slice_ranges;                  /* by thread, if there are stack filters */
    range **task_ranges;                   /* by thread, if there are none */
    range **sampled_ranges;                /* the same, with the inputs */
    range **wait_ends;                     /* by thread, or NULL; see widen_to_whole_waits() */
    time_window around_waits;              /* holds all of those */
    range *input_range;
    time_window near; /* around all of those */
    time_window
        near_by_bit[TEXT_BLOCK_BITS]; /* the same, for the threads of each text_block_bit() */
    range *load_range;                /* each load that starts in the range, until its last paint */
    dict profiles;                    /* pid, id */
    VEC(uint32_t) profile_ids;        /* the trace's, for each of those */

    spool verdicts;
    spool_cursor cursor;
    const record *next;
    known_events known;
    buffer scratch;
    event_tester tester;
};

bool event_choice_has_thread(const event_choice *c, uint32_t thread)
{
    return c->all_threads || (thread != NO_ID && c->view->selection->chosen[thread]);
}

static uint32_t thread_of(const event_choice *c, const event *e)
{
    return dict_find(&c->trace->thread_ids, (dict_key){event_pid(e), event_tid(e), 0});
}

/* The selectors */

static range *range_of(const event_choice *c, uint32_t thread)
{
    return c->slice_ranges && thread != NO_ID && c->slice_ranges[thread] ? c->slice_ranges[thread]
                                                                         : c->view->range;
}

static range *task_range_of(const event_choice *c, uint32_t thread)
{
    return c->task_ranges && thread != NO_ID && c->task_ranges[thread] ? c->task_ranges[thread]
                                                                       : c->view->range;
}

range *event_choice_sampled_range(const event_choice *c, uint32_t thread)
{
    return c->sampled_ranges && c->sampled_ranges[thread] ? c->sampled_ranges[thread]
                                                          : task_range_of(c, thread);
}

/* Whether an event may say what woke a task, what took its time or how much of it was GC. A slice
 * of any name can be the trigger, if it is a tenth of the task. */
static bool describes_task(event_class classes, int64_t dur)
{
    return (classes & (HAS_ACTIVITY | IS_TASK | IS_WAIT_EVENT | COMMITS_NAVIGATION)) ||
           role_of(classes) == EVENT_MADE_STALE || dur > LONG_TASK / 10;
}

static range *range_for(const event_choice *c, uint32_t thread, event_class classes, int64_t dur)
{
    if (c->slice_ranges)
        return range_of(c, thread);
    const bool has_tasks =
        thread != NO_ID && (c->trace->threads.items[thread].slice_classes & IS_TASK);
    return role_of(classes) == EVENT_EVENT_TIMING         ? c->input_range
           : describes_task(classes, has_tasks ? dur : 0) ? task_range_of(c, thread)
                                                          : c->view->range;
}

static bool may_border_wait(const event_choice *c, int64_t start, int64_t end)
{
    return c->wait_ends && windows_touch((time_window){start, end}, c->around_waits);
}

/* Whether a slice is the work before or after a wait that crosses an edge of the range. */
static bool borders_wait(const event_choice *c, uint32_t thread, int64_t start, int64_t end)
{
    return c->wait_ends && thread != NO_ID && c->wait_ends[thread] &&
           range_overlaps(c->wait_ends[thread], start, end);
}

static bool passes_categories(event_choice *c, str categories)
{
    const selectors *wanted = c->view->selection->selectors;
    return wanted->categories.count == 0 || categories_pass(wanted, categories, &c->scratch);
}

static bool passes_label(event_choice *c, str name, str categories)
{
    return selectors_pass_event(c->view->selection->selectors, name, categories, &c->scratch) &&
           (!c->name ||
            (buffer_set(&c->scratch, name) && pattern_matches(c->name, buffer_str(&c->scratch))));
}

static bool passes_alone(event_choice *c, const event *e)
{
    return passes_label(c, event_text(e, FIELD_NAME), event_text(e, FIELD_CAT)) &&
           event_meets_conditions(c->view->selection->selectors, e, &c->tester);
}

/* Events that go together */

static bool add_verdict(event_choice *c, uint64_t offset, uint64_t group, int64_t length)
{
    return spool_add(&c->verdicts, LANE_OF_VERDICTS,
                     &(record){.time = (int64_t)offset, .order = group, .value = length});
}

static int64_t judge_pair(event_choice *c, const event_pair *pair, event_class classes)
{
    if (role_is_timeless(role_of(classes)))
        return ESSENTIAL_GROUP;
    const int64_t end = pair->start + pair->dur;
    const bool stays =
        pair->dur >= c->min && event_choice_has_thread(c, pair->thread) &&
        (range_overlaps(range_for(c, pair->thread, classes, pair->dur), pair->start, end) ||
         borders_wait(c, pair->thread, pair->start, end)) &&
        passes_label(c, trace_label_name(c->trace, pair->label),
                     trace_label_category(c->trace, pair->label.id)) &&
        selection_meets(c->view->selection, pair->label, pair->dur, pair->args);
    return stays ? pair->dur : DROPPED_GROUP;
}

/* A half without a verdict is judged by itself, so pairs far from the range need none. */
static bool judge_pairs(event_choice *c)
{
    bool ok = spool_cursor_open_within(&c->cursor, &c->trace->spool, LANE_PAIRS, c->near);
    for (const record *r; ok && (r = spool_cursor_next(&c->cursor));) {
        const event_pair pair = event_pair_unpack(r);
        const event_class classes = c->trace->label_classes[pair.label.id];
        const int64_t length = judge_pair(c, &pair, classes);
        range *near =
            c->slice_ranges ? c->view->range : range_for(c, pair.thread, classes, pair.dur);
        /* A console.timeStamp lies outside its span, and the stamps that it names are marks of
         * their own. */
        if (length == DROPPED_GROUP && pair.is_time_stamp)
            ok = add_verdict(c, pair.offset, pair.offset, length);
        else if (length != DROPPED_GROUP ||
                 range_overlaps(near, pair.start, pair.start + pair.dur + 1))
            ok = add_verdict(c, pair.offset, pair.offset, length) &&
                 add_verdict(c, pair.partner_offset, pair.offset, length);
    }
    return ok;
}

/* One cursor finds how far a request reaches, and the other follows it over the same parts. */
static bool judge_requests(event_choice *c)
{
    spool_cursor behind = trace_read(c->trace, c->pool, LANE_REQUEST_PARTS);
    bool ok = spool_cursor_open_settled(&c->cursor, &c->trace->spool, LANE_REQUEST_PARTS);
    for (const record *r = spool_cursor_next(&c->cursor); ok && r;) {
        const request_part first = request_part_unpack(r);
        int64_t end = first.time;
        size_t count = 0;
        bool on_chosen_thread = false;
        for (; r && request_part_unpack(r).key == first.key;
             r = spool_cursor_next(&c->cursor), count++) {
            end = request_part_unpack(r).time;
            on_chosen_thread |= event_choice_has_thread(c, request_part_unpack(r).thread);
        }
        const bool stays =
            on_chosen_thread && (range_overlaps(c->view->range, first.time, end + 1) ||
                                 range_contains(c->load_range, first.time));
        for (const record *again; ok && count-- && (again = spool_cursor_next(&behind));) {
            const request_part part = request_part_unpack(again);
            ok = !stays || !event_choice_has_thread(c, part.thread) ||
                 add_verdict(c, part.offset, first.offset, LANDMARK_LENGTH);
        }
    }
    return ok;
}

static void keep_evidence(void *untyped, uint64_t offset, uint32_t thread)
{
    event_choice *c = untyped;
    if (thread == NO_ID || event_choice_has_thread(c, thread))
        add_verdict(c, offset, offset, LANDMARK_LENGTH);
}

static bool judge_evidence(event_choice *c)
{
    return !c->view->range_text || c->min > 0 ||
           find_distant_evidence(c->view, c->pool, c->task_ranges, keep_evidence, c);
}

static bool keep_paint(event_choice *c, paint own, uint64_t group)
{
    return own.time == UNKNOWN || add_verdict(c, own.offset, group, LANDMARK_LENGTH);
}

/* A navigation lasts until the next, and is listed with its paints by any range that it touches. */
static bool judge_loads(event_choice *c)
{
    int64_t loading_until = INT64_MIN;
    bool ok = spool_cursor_open_settled(&c->cursor, &c->trace->spool, LANE_LOADS);
    for (const record *r = spool_cursor_next(&c->cursor); ok && r;) {
        const page_load load = page_load_unpack(r);
        r = spool_cursor_next(&c->cursor);
        const int64_t end = r ? page_load_unpack(r).start : c->trace->end,
                      painted = max64(load.first_paint.time, load.largest_paint.time);
        if (!range_overlaps(c->view->range, load.start, end) ||
            !event_choice_has_thread(c, load.thread))
            continue;
        ok = keep_paint(c, load.first_pixels, load.offset) &&
             keep_paint(c, load.first_paint, load.offset) &&
             keep_paint(c, load.largest_paint, load.offset);
        if (load.kind == LOAD_HARD && range_contains(c->view->range, load.start) &&
            painted != UNKNOWN && painted >= loading_until) {
            ok = ok && range_add(c->load_range, max64(load.start, loading_until), painted + 1);
            loading_until = painted + 1;
        }
    }
    return ok;
}

static bool judge_image_paints(event_choice *c)
{
    bool ok = spool_cursor_open_settled(&c->cursor, &c->trace->spool, LANE_IMAGE_PAINTS);
    for (const record *r; ok && (r = spool_cursor_next(&c->cursor));) {
        const image_paint image = image_paint_unpack(r);
        if (range_contains(c->load_range, image.time) && event_choice_has_thread(c, image.thread))
            ok = add_verdict(c, image.offset, image.offset, LANDMARK_LENGTH);
    }
    return ok;
}

static void judge_mark_pair(void *untyped, str name, const mark *will, const mark *did)
{
    event_choice *c = untyped;
    (void)name;
    if (event_choice_has_thread(c, did->thread) &&
        range_overlaps(range_of(c, did->thread), will->time, did->time)) {
        add_verdict(c, will->offset, will->offset, LANDMARK_LENGTH);
        add_verdict(c, did->offset, will->offset, LANDMARK_LENGTH);
    }
}

/* A phase of Bazel's lasts until the next marker, so each marker stays. There are only a few. */
static bool keep_phase_markers(event_choice *c)
{
    bool ok = spool_cursor_open_settled(&c->cursor, &c->trace->spool, LANE_MARKS);
    for (const record *r; ok && (r = spool_cursor_next(&c->cursor));) {
        const mark m = mark_unpack(r);
        const str categories = trace_label_category(c->trace, m.label.id);
        if (str_is(categories, "build phase marker") && event_choice_has_thread(c, m.thread) &&
            passes_label(c, trace_label_name(c->trace, m.label), categories))
            ok = add_verdict(c, m.offset, m.offset, LANDMARK_LENGTH);
    }
    return ok;
}

/* Threads */

static void keep_names_of(event_choice *c, uint32_t thread)
{
    c->named_threads[thread] = true;
    c->named_processes[c->trace->threads.items[thread].process] = true;
}

/* An input's function comes from the samples of all its processing. */
static void keep_samples_of_inputs(event_choice *c)
{
    const trace *t = c->trace;
    if (c->input_range == c->view->range)
        return;
    c->sampled_ranges = pool_array(c->pool, t->threads.count, sizeof(range *));
    for (uint32_t thread = 0; c->sampled_ranges && thread < t->threads.count; thread++)
        if (c->task_ranges[thread] && trace_profile_of(t, thread))
            c->sampled_ranges[thread] =
                range_union(c->pool, c->task_ranges[thread], c->input_range);
}

/* An instant counts as reaching a little to either side. */
static time_window window_near(time_window so_far, range *r)
{
    if (!r || r->count == 0)
        return so_far;
    return window_around(so_far, (time_window){range_stretch(r, 0).start - 1, r->last.end + 1});
}

/* One idle thread's wait may last as long as the trace, and says nothing of the others. */
static void find_windows(event_choice *c)
{
    c->near = window_near(window_near(c->view->range_text ? NO_TIME : ALL_TIME, c->view->range),
                          c->input_range);
    for (size_t bit = 0; bit < TEXT_BLOCK_BITS; bit++)
        c->near_by_bit[bit] = c->near;
    for (size_t i = 0; c->task_ranges && i < c->trace->thread_order.count; i++) {
        const uint32_t thread = c->trace->thread_order.items[i];
        time_window *own = &c->near_by_bit[text_block_bit(trace_tid(c->trace, thread))];
        *own = window_near(window_near(*own, c->task_ranges[thread]),
                           c->wait_ends ? c->wait_ends[thread] : NULL);
        c->near = window_around(c->near, *own);
    }
}

static bool keep_waits(event_choice *c)
{
    const size_t count = c->trace->threads.count;
    c->wait_ends = pool_array(c->pool, count, sizeof(range *));
    if (!c->wait_ends || !widen_to_whole_waits(c->view, c->pool, c->task_ranges, c->wait_ends))
        return false;
    c->around_waits = (time_window){TIME_LIMIT, -TIME_LIMIT};
    for (size_t thread = 0; thread < count; thread++)
        c->around_waits = window_near(c->around_waits, c->wait_ends[thread]);
    return true;
}

static bool prepare_threads(event_choice *c)
{
    const trace *t = c->trace;
    const selection *chosen = c->view->selection;
    c->named_threads = POOL_ARRAY(c->pool, bool, t->threads.count);
    c->named_processes = POOL_ARRAY(c->pool, bool, t->processes.count);
    if (chosen->filters_stacks)
        c->slice_ranges = pool_array(c->pool, t->threads.count, sizeof(range *));
    else
        c->task_ranges = pool_array(c->pool, t->threads.count, sizeof(range *));
    c->input_range = range_with_whole_inputs(c->view, c->pool);
    for (size_t i = 0; i < t->thread_order.count && !job_failed(c->view->job); i++) {
        const uint32_t thread = t->thread_order.items[i];
        thread_ranges ranges;
        if (!event_choice_has_thread(c, thread))
            continue;
        keep_names_of(c, thread);
        if (c->task_ranges)
            c->task_ranges[thread] = range_with_whole_tasks(c->view, c->pool, thread);
        /* An input's function and recorder_us come from all of its length. */
        if (c->task_ranges && c->task_ranges[thread] && c->input_range &&
            c->input_range != c->view->range &&
            (trace_profile_of(t, thread) ||
             (t->threads.items[thread].slice_classes & IS_PROFILER_START)))
            c->task_ranges[thread] = range_union(c->pool, c->task_ranges[thread], c->input_range);
        if (c->slice_ranges && view_thread_ranges(c->view, c->pool, thread, &ranges))
            c->slice_ranges[thread] = ranges.slices;
    }
    if (c->task_ranges && c->view->range_text && !job_failed(c->view->job) && keep_waits(c) &&
        widen_to_causes_of_shifts(c->view, c->pool, c->task_ranges))
        keep_samples_of_inputs(c);
    find_windows(c);
    if (job_failed(c->view->job) ||
        !spool_cursor_open_settled(&c->cursor, &t->spool, LANE_PAGE_EVENTS))
        return false;
    for (const record *r; (r = spool_cursor_next(&c->cursor));)
        if (role_is_timeless(page_event_unpack(r).role))
            keep_names_of(c, page_event_unpack(r).thread);
    return true;
}

static bool index_profiles(event_choice *c)
{
    for (uint32_t id = 0; id < c->trace->profiles.count; id++) {
        const dict_key key = dict_get(&c->trace->profile_ids, id);
        const profile *p = &c->trace->profiles.items[id];
        if (p->thread == NO_ID || p->label == NO_ID)
            continue;
        const uint32_t own = dict_add(&c->profiles, (dict_key){key.a, key.b, 0});
        if (own == NO_ID || !VEC_COVER(c->pool, c->profile_ids, own))
            return false;
        c->profile_ids.items[own] = id;
    }
    return true;
}

event_choice *event_choice_create(pool *p, const view *v, int64_t min, const pattern *name)
{
    const selection *chosen = v->selection;
    event_choice *c = POOL_NEW(p, event_choice);
    if (!c)
        return NULL;
    *c = (event_choice){p, v, v->trace, min, name};
    c->all_threads =
        !chosen->by_user && !chosen->selectors->threads.count && !chosen->filters_stacks;
    c->profiles.pool = c->cursor.pool = c->scratch.pool = p;
    c->tester = event_tester_for(v->trace, p);
    spool_init(&c->verdicts, p, v->job->resources->tuning.table_bytes);
    known_events_init(&c->known);
    c->load_range = range_create(p);
    const bool ok = c->load_range && prepare_threads(c) && index_profiles(c) && judge_pairs(c) &&
                    judge_loads(c) && judge_image_paints(c) && judge_requests(c) &&
                    judge_evidence(c) && keep_phase_markers(c) &&
                    mark_pairs_find(c->trace, v->job, judge_mark_pair, c);
    return ok ? c : NULL;
}

bool event_choice_rewind(event_choice *c)
{
    if (!spool_cursor_open(&c->cursor, &c->verdicts, LANE_OF_VERDICTS))
        return false;
    c->next = spool_cursor_next(&c->cursor);
    return true;
}

/* Profiles */

bool event_is_of_profile(const event *e)
{
    const str name = event_text(e, FIELD_NAME);
    return e->phase == 'P' ? str_is(name, "ProfileChunk") || str_is(name, "Profile")
                           : str_is(name, "CpuProfile") && e->phase && strchr("IiR", e->phase);
}

/* A chunk is written on the sampler's thread; its profile knows the one that was sampled. */
static const profile *profile_of_chunk(const event_choice *c, const event *e)
{
    bool local;
    const uint32_t own = dict_find(&c->profiles, (dict_key){event_pid(e), event_id(e, &local), 0});
    return own == NO_ID ? NULL : &c->trace->profiles.items[c->profile_ids.items[own]];
}

uint32_t event_choice_profiled_thread(const event_choice *c, const event *e)
{
    if (e->phase != 'P')
        return event_is_of_profile(e) ? thread_of(c, e) : NO_ID;
    const profile *p = profile_of_chunk(c, e);
    return p && p == trace_profile_of(c->trace, p->thread) ? p->thread : NO_ID;
}

static bool keeps_profile(event_choice *c, const event *e)
{
    const profile *p = e->phase == 'P' ? profile_of_chunk(c, e) : NULL;
    return event_choice_has_thread(c, p ? p->thread : thread_of(c, e)) &&
           passes_categories(c, event_text(e, FIELD_CAT));
}

/* Single events */

bool event_choice_is_script(const event_choice *c, const event *e)
{
    return e->phase != 'B' && e->phase != 'E' &&
           role_of(classes_of_name(&c->known, event_text(e, FIELD_NAME))) == EVENT_SCRIPT;
}

static bool keeps_metadata(event_choice *c, const event *e)
{
    const str name = event_text(e, FIELD_NAME);
    if (c->all_threads || str_is(name, "TracingStartedInBrowser"))
        return true;
    if (str_starts(name, "thread_")) {
        const uint32_t thread = thread_of(c, e);
        return thread != NO_ID && c->named_threads[thread];
    }
    const uint32_t process = dict_find(&c->trace->process_ids, (dict_key){.a = event_pid(e)});
    return !str_starts(name, "process_") || (process != NO_ID && c->named_processes[process]);
}

static bool is_landmark(const event *e, event_role role)
{
    return (role != EVENT_NONE && role != EVENT_DRAWN_FRAME && role != EVENT_MADE_STALE &&
            role != EVENT_STYLE_CHANGE && role != EVENT_STYLE_REACHED) ||
           is_user_timing(event_text(e, FIELD_CAT));
}

static event_verdict judge_alone(event_choice *c, const event *e, event_class classes)
{
    const event_verdict dropped = {EVENT_DROPPED};
    const bool is_instant = e->phase == 'I' || e->phase == 'i' || e->phase == 'R';
    const int64_t dur = e->phase == 'X' ? max64(e->dur, 0) : 0;
    /* The mark that ends a range lies just outside it, and must be there to name it again. */
    const int64_t start = e->ts - is_instant, end = e->ts + dur + is_instant;
    const bool goes_with_task = (e->phase == 'X' || is_instant) && describes_task(classes, dur);
    const bool may_border = e->phase == 'X' && may_border_wait(c, start, end);
    if (!goes_with_task && !may_border && !range_overlaps(c->view->range, start, end))
        return dropped;
    const uint32_t thread =
        c->all_threads && !goes_with_task && !may_border ? NO_ID : thread_of(c, e);
    const int64_t length = is_instant && is_landmark(e, role_of(classes)) ? LANDMARK_LENGTH : dur;
    if (length < c->min || !event_choice_has_thread(c, thread) ||
        !(range_overlaps(range_for(c, thread, goes_with_task ? classes : 0, dur), start, end) ||
          (may_border && borders_wait(c, thread, start, end))) ||
        !passes_alone(c, e))
        return dropped;
    return (event_verdict){EVENT_OPTIONAL, length, e->offset};
}

static void pass_verdicts_before(event_choice *c, uint64_t offset)
{
    while (c->next && (uint64_t)c->next->time < offset)
        c->next = spool_cursor_next(&c->cursor);
}

bool event_choice_may_keep_from(event_choice *c, const text_block *block, uint64_t end)
{
    pass_verdicts_before(c, block->offset);
    for (uint64_t bits = block->threads; bits; bits &= bits - 1)
        if (windows_touch(block->times, c->near_by_bit[__builtin_ctzll(bits)]))
            return true;
    return block->is_timeless || (c->next && (uint64_t)c->next->time < end);
}

event_verdict event_choice_judge(event_choice *c, const event *e)
{
    const event_verdict dropped = {EVENT_DROPPED}, essential = {EVENT_ESSENTIAL};
    pass_verdicts_before(c, e->offset);
    if (c->next && (uint64_t)c->next->time == e->offset) {
        /* A mark can be in several groups, and stays if any of them does. */
        record best = *c->next;
        while ((c->next = spool_cursor_next(&c->cursor)) && c->next->time == best.time)
            if (best.value != ESSENTIAL_GROUP &&
                (c->next->value == ESSENTIAL_GROUP || c->next->value > best.value))
                best = *c->next;
        const int64_t length = best.value;
        /* The parts of a request have names and categories of their own. */
        if (length == DROPPED_GROUP || (length == LANDMARK_LENGTH && !passes_alone(c, e)))
            return dropped;
        return length == ESSENTIAL_GROUP ? essential
                                         : (event_verdict){EVENT_OPTIONAL, length, best.order};
    }
    if (e->phase == 'M')
        return keeps_metadata(c, e) ? essential : dropped;
    if (event_is_of_profile(e))
        return keeps_profile(c, e) ? essential : dropped;
    const event_class classes = classes_of_name(&c->known, event_text(e, FIELD_NAME));
    return role_is_timeless(role_of(classes)) ? essential : judge_alone(c, e, classes);
}
