/* Streams a trace's slices and samples through the filters into the analyses. */
#include "filter/kept_samples.h"
#include "filter/native_samples.h"
#include "replay/analysis.h"

enum { SEEN_AT_ONCE = 256 };

typedef VEC(aggregator *) aggregator_list;

typedef struct {
    const view *view;
    const trace *trace;
    pool *pool;
    aggregator_list all; /* components stand before their whole */
    spool_cursor slices;
    sample_cursor *samples;
    kept_cursor *kept; /* in its place; or NULL */

    /* The thread being replayed. */
    aggregator_list on_thread, on_slices, on_samples, on_native;
    event_class wanted_classes, unfiltered_classes;
    thread_ranges ranges;
    time_window window;    /* what lies outside it may be left unread */
    bool takes_only_range; /* no analysis needs a slice or a sample that does not touch it */
    bool has_slices;
    thread_load load, early_load; /* the second is the part before time zero */
    int64_t busy_until;

    const sample *unseen;
    size_t unseen_count;
    int64_t next_sample_time;

    /* The tasks that are made of samples. Beside slices, a thread is busy in those too. */
    spool_cursor tasks;
    const record *next_task;
    int64_t next_task_time;
    event_class task_classes;
    int64_t busy_with_tasks, busy_with_tasks_until;
} replay;

static aggregator *start_aggregator(replay *r, const question *q, table *out)
{
    const analysis *a = q->analysis;
    aggregator *agg = POOL_NEW(r->pool, aggregator);
    void *state = pool_alloc(r->pool, a->state_size);
    if (!agg || !state || !out || !VEC_PUSH(r->pool, r->all, agg))
        return NULL;
    *agg = (aggregator){q,
                        a,
                        r->view,
                        r->trace,
                        r->view->job,
                        q->settings,
                        r->pool,
                        out,
                        state,
                        .thread = NO_ID,
                        .from_zero = a->from_zero || q->from_zero};
    if (a->on_begin)
        a->on_begin(agg);
    return agg;
}

static bool start_with_components(replay *r, const question *q, table *out)
{
    aggregator_list components = {0};
    for (const analysis *const *component = q->analysis->components; component && *component;
         component++) {
        question *own = POOL_NEW(r->pool, question);
        if (!own)
            return false;
        *own = (question){*component, q->settings};
        aggregator *agg =
            start_aggregator(r, own, table_give(question_table(r->view->job, own, NULL), r->pool));
        if (!agg || !VEC_PUSH(r->pool, components, agg))
            return false;
    }
    aggregator *agg = start_aggregator(r, q, out);
    if (agg)
        agg->components = components.items;
    return agg != NULL;
}

/* Samples */

static bool is_early(const replay *r, int64_t time)
{
    return UNLIKELY(time < r->trace->zero) && !r->view->range_text;
}

static void pass_samples(replay *r, seen_sample *seen, size_t count, bool from_zero)
{
    for (size_t i = 0; i < r->on_samples.count; i++)
        if (r->on_samples.items[i]->from_zero == from_zero)
            r->on_samples.items[i]->analysis->on_samples(r->on_samples.items[i], seen, count);
}

static void add_sample_load(replay *r, const seen_sample *seen, size_t count, thread_load *load)
{
    int64_t busy = 0;
    for (const seen_sample *s = seen; !r->has_slices && s < seen + count; s++)
        if (s->stack != NO_ID && s->kind != STACK_IDLE)
            busy += s->to - s->from;
    load->busy += busy;
}

NEVER_INLINE static void measure_sample(seen_sample *s, range *within)
{
    s->from = range_measure(within, s->sample->time);
    s->to = range_measure(within, s->sample->time + s->sample->dur);
    s->in_range = s->to > s->from || range_contains(within, s->sample->time);
}

/* Nearly always the range is one stretch, in which its clock is only shifted. */
static void see(const replay *r, range *within, const sample *samples, size_t count,
                seen_sample *seen)
{
    const stack_table *stacks = r->view->selection->stacks;
    const stretch last = within->last;
    const int64_t shift = last.before - last.start;
    for (const sample *s = samples; s < samples + count; s++, seen++) {
        seen->sample = s;
        seen->stack = s->stack;
        seen->kind = (uint8_t)stack_at(stacks, s->stack)->kind;
        if (LIKELY(s->time >= last.start && s->time + s->dur < last.end)) {
            seen->from = s->time + shift;
            seen->to = s->time + s->dur + shift;
            seen->in_range = true;
        } else {
            measure_sample(seen, within);
        }
    }
}

static void deliver_samples(replay *r, const sample *samples, size_t count)
{
    seen_sample seen[SEEN_AT_ONCE];
    selection *chosen = r->view->selection;
    range *within = r->ranges.samples;
    if (count == 0)
        return;
    see(r, within, samples, count, seen);
    for (size_t i = 0; chosen->filters_stacks && i < count; i++)
        seen[i].stack = selection_shown_stack(chosen, seen[i].stack);
    add_sample_load(r, seen, count, &r->load);
    pass_samples(r, seen, count, false);
    for (size_t i = 0; i < count && is_early(r, samples[i].time); i++) {
        seen_sample early = seen[i];
        early.to = seen[i].from = min64(seen[i].to, range_measure(within, r->trace->zero));
        seen[i].in_range = seen[i].to > seen[i].from;
        add_sample_load(r, &early, 1, &r->early_load);
    }
    pass_samples(r, seen, count, true);
}

NEVER_INLINE static void replay_samples_until(replay *r, int64_t time)
{
    while (r->unseen_count ||
           (r->unseen_count = r->kept ? kept_cursor_read(r->kept, &r->unseen)
                                      : sample_cursor_read(r->samples, &r->unseen))) {
        const size_t most = min_size(r->unseen_count, SEEN_AT_ONCE);
        size_t count = r->unseen[most - 1].time <= time ? most : 0;
        while (count < most && r->unseen[count].time <= time)
            count++;
        deliver_samples(r, r->unseen, count);
        r->unseen += count;
        r->unseen_count -= count;
        if (r->unseen_count && r->unseen->time > time) {
            r->next_sample_time = r->unseen->time;
            return;
        }
    }
    r->next_sample_time = INT64_MAX;
}

/* These have a pass of their own over the thread. */
static void replay_native_samples(replay *r, uint32_t thread)
{
    seen_sample seen[SEEN_AT_ONCE];
    selection *chosen = r->view->selection;
    range *within = view_native_range(r->view, r->ranges);
    pool *p = pool_create(r->view->job, "call-tree nodes or open slices");
    /* The report adds a thread without samples to the others with all of its slices. */
    const bool takes_all = r->on_native.items[0]->question->native == NATIVE_WHERE_BOTH &&
                           !selection_has_samples(chosen, thread);
    const event_class woven = takes_all ? IS_ANY : selection_native_classes(chosen);
    kept_cursor *kept = r->takes_only_range ? kept_cursor_open(p, r->view, thread, woven) : NULL;
    native_cursor *cursor =
        kept ? NULL : native_cursor_open_from(p, r->view, thread, r->window.from, woven);
    const sample *s;
    for (size_t left = 0;
         (kept || cursor) &&
         (left || (left = kept ? kept_cursor_read(kept, &s) : native_cursor_read(cursor, &s)));) {
        const size_t count = min_size(left, SEEN_AT_ONCE);
        see(r, within, s, count, seen);
        left -= count;
        s += count;
        for (size_t i = 0; chosen->filters_stacks && i < count; i++)
            seen[i].stack = selection_shown_native_stack(chosen, seen[i].stack);
        for (size_t i = 0; i < r->on_native.count; i++)
            r->on_native.items[i]->analysis->on_samples(r->on_native.items[i], seen, count);
    }
    pool_destroy(p);
}

/* Slices */

static void add_slice_load(replay *r, const slice *s, thread_load *load)
{
    if (s->from >= r->busy_until && s->in_range)
        load->cpu = sum_known(load->cpu, slice_cpu_in_range(s));
    load->busy += max64(0, s->to - max64(s->from, r->busy_until));
}

NEVER_INLINE static void deliver_early_slice(replay *r, const slice *s)
{
    slice early = *s, late = *s;
    const int64_t zero = range_measure(r->ranges.slices, r->trace->zero);
    early.to = min64(s->to, zero);
    late.from = zero;
    late.to = max64(s->to, zero);
    late.in_range = late.to > late.from;
    if (s->to > r->busy_until)
        add_slice_load(r, &early, &r->early_load);
    for (size_t i = 0; i < r->on_slices.count; i++) {
        aggregator *agg = r->on_slices.items[i];
        if (s->classes & agg->analysis->slice_classes)
            agg->analysis->on_slice(agg, agg->from_zero ? &late : s);
    }
}

NEVER_INLINE static void deliver_dropped_slice(replay *r, const record *rec, event_class classes)
{
    const slice_record stored = slice_unpack(rec);
    range *within = r->ranges.slices;
    slice s = {stored.start, stored.start + stored.dur, .classes = classes, .record = rec};
    s.from = range_measure(within, s.start);
    s.to = range_measure(within, s.end);
    s.in_range = range_overlaps(within, s.start, s.end);
    for (size_t i = 0; i < r->on_slices.count; i++)
        if (classes & r->on_slices.items[i]->analysis->unfiltered_classes)
            r->on_slices.items[i]->analysis->on_slice(r->on_slices.items[i], &s);
}

static void add_load_with_tasks(replay *r, const slice *s)
{
    r->busy_with_tasks += max64(0, s->to - max64(s->from, r->busy_with_tasks_until));
    r->busy_with_tasks_until = max64(r->busy_with_tasks_until, s->to);
}

static void read_next_task(replay *r)
{
    r->next_task = spool_cursor_next(&r->tasks);
    r->next_task_time = r->next_task ? slice_unpack(r->next_task).start : INT64_MAX;
}

NEVER_INLINE static void replay_tasks_until(replay *r, int64_t time)
{
    for (; r->next_task && r->next_task_time <= time; read_next_task(r)) {
        const slice_record stored = slice_unpack(r->next_task);
        range *within = r->ranges.slices;
        slice s = {stored.start, stored.start + stored.dur, .classes = r->task_classes,
                   .record = r->next_task};
        s.from = range_measure(within, s.start);
        s.to = range_measure(within, s.end);
        s.in_range = s.to > s.from;
        if (s.start >= r->next_sample_time)
            replay_samples_until(r, s.start);
        for (size_t i = 0; i < r->on_slices.count; i++) {
            const analysis *a = r->on_slices.items[i]->analysis;
            if ((a->needs & NEED_LOOP_TURNS) && (s.classes & a->slice_classes))
                a->on_slice(r->on_slices.items[i], &s);
        }
        add_load_with_tasks(r, &s);
    }
}

static void open_tasks(replay *r, uint32_t thread, need_set needs)
{
    const task_source made = r->trace->threads.items[thread].tasks;
    const bool are_wanted = made == TASKS_BY_TURNS
                                ? needs & NEED_LOOP_TURNS
                                : made == TASKS_BY_GUESSING && (needs & NEED_GUESSED_TASKS);
    r->next_task_time = INT64_MAX;
    r->task_classes = r->busy_with_tasks = r->busy_with_tasks_until = 0;
    r->next_task = NULL;
    if (!are_wanted || !selection_has_samples(r->view->selection, thread))
        return;
    r->task_classes = made == TASKS_BY_GUESSING
                          ? IS_GUESSED_TASK
                          : IS_SAMPLED_TASK | (r->has_slices ? ADDS_BUSY_TIME : 0);
    spool_cursor_open_within(&r->tasks, &r->trace->spool, lane_of(thread, LANE_SAMPLED_TASKS),
                             r->window);
    read_next_task(r);
}

static void replay_slices(replay *r)
{
    selection *chosen = r->view->selection;
    range *within = r->ranges.slices;
    const event_class *classes = r->trace->label_classes;
    const bool filters = selection_drops_slices(chosen);
    const time_window taken = r->takes_only_range ? view_extent(r->view) : ALL_TIME;
    for (const record *rec; (rec = spool_cursor_next(&r->slices)) && rec->time <= taken.until;) {
        const slice_record stored = slice_unpack(rec);
        if (stored.start + stored.dur < taken.from)
            continue;
        if (UNLIKELY(stored.start >= r->next_task_time))
            replay_tasks_until(r, stored.start);
        if (UNLIKELY(filters) && (!selection_passes_label(chosen, stored.label.id) ||
                                  !selection_meets(chosen, stored.label, stored.dur, stored.arg) ||
                                  (chosen->selectors->hide &&
                                   (selection_match_label(chosen, stored.label) & MATCHES_HIDE)))) {
            if (classes[stored.label.id] & r->unfiltered_classes)
                deliver_dropped_slice(r, rec, classes[stored.label.id]);
            continue;
        }
        slice s = {stored.start, stored.start + stored.dur, .classes = classes[stored.label.id],
                   .record = rec};
        s.from = range_measure(within, s.start);
        s.to = range_measure(within, s.end);
        s.classes |= s.to > r->busy_until ? ADDS_BUSY_TIME : 0;
        if (!(s.classes & (r->wanted_classes | ADDS_BUSY_TIME)))
            continue;
        s.in_range = s.to > s.from || range_contains(within, s.start);
        if (s.classes & r->wanted_classes && s.start >= r->next_sample_time)
            replay_samples_until(r, s.start);
        if (is_early(r, s.start)) {
            deliver_early_slice(r, &s);
        } else if (s.classes & r->wanted_classes) {
            for (aggregator **agg = r->on_slices.items;
                 agg < r->on_slices.items + r->on_slices.count; agg++)
                if (s.classes & (*agg)->analysis->slice_classes)
                    (*agg)->analysis->on_slice(*agg, &s);
        }
        if (s.classes & ADDS_BUSY_TIME) {
            add_slice_load(r, &s, &r->load);
            r->busy_until = s.to;
            if (UNLIKELY(r->task_classes))
                add_load_with_tasks(r, &s);
        }
    }
}

/* Threads */

static aggregator_list *aggregators_of_samples(replay *r, const question *q, uint32_t thread)
{
    const bool is_native =
        q->native == NATIVE_EVERYWHERE ||
        (q->native == NATIVE_WHERE_BOTH && !thread_has_only_samples(r->view->selection, thread));
    return is_native ? &r->on_native : &r->on_samples;
}

static bool gather_aggregators(replay *r, uint32_t thread)
{
    r->on_native.count = r->unfiltered_classes = 0;
    r->on_thread.count = r->on_slices.count = r->on_samples.count = r->wanted_classes = 0;
    for (size_t i = 0; i < r->all.count; i++) {
        aggregator *agg = r->all.items[i];
        const analysis *a = agg->analysis;
        const bool idle = (a->adds_custom_metrics && agg->options->metrics.count == 0) ||
                          (a->only_across_threads && r->view->selection->chosen_count <= 1);
        const bool all_threads = question_takes_all_threads(agg->question);
        const bool skips_repeats = a->skips_repeated_work || (all_threads && agg->question->by);
        if (idle || !(a->on_slice || a->on_samples || a->on_thread_end) ||
            !selection_has_thread(r->view->selection, thread, all_threads) ||
            (skips_repeats && r->trace->threads.items[thread].repeats_work &&
             !r->view->selection->names_threads))
            continue;
        r->wanted_classes |= a->slice_classes;
        r->unfiltered_classes |= a->unfiltered_classes;
        if (!VEC_PUSH(r->pool, r->on_thread, agg) ||
            (a->on_slice && !VEC_PUSH(r->pool, r->on_slices, agg)) ||
            (a->on_samples && !(a->prefers_slices && r->trace->threads.items[thread].has_slices) &&
             !VEC_PUSH(r->pool, *aggregators_of_samples(r, agg->question, thread), agg)))
            return false;
    }
    return r->on_thread.count > 0;
}

static time_window window_of(const replay *r, uint32_t thread)
{
    const bool slices_nest = r->trace->threads.items[thread].slices_nest;
    const analysis_reach least = r->on_slices.count && !slices_nest           ? LOOKS_IN_RANGE
                                 : selection_drops_slices(r->view->selection) ? LOOKS_AT_OVERLAPS
                                                                              : LOOKS_FOR_ANY;
    for (size_t i = 0; i < r->on_thread.count; i++)
        if (r->on_thread.items[i]->analysis->reach < least)
            return ALL_TIME;
    return view_window(r->view);
}

/* Overlaps outside the range would only be warned of. */
static bool takes_only_range(const replay *r)
{
    for (size_t i = 0; i < r->on_thread.count; i++)
        if (r->on_thread.items[i]->analysis->reach < LOOKS_AT_OVERLAPS)
            return false;
    return r->view->kept != NULL;
}

static void end_thread(replay *r, aggregator *agg)
{
    agg->load = r->load;
    if (agg->from_zero) {
        agg->load.busy -= r->early_load.busy;
        agg->load.cpu -= r->early_load.cpu == UNKNOWN ? 0 : r->early_load.cpu;
    }

    if (agg->analysis->on_thread_end)
        agg->analysis->on_thread_end(agg);
}

static bool open_slices(replay *r, uint32_t thread, need_set needs)
{
    const spool *lanes = &r->trace->spool;
    if (r->view->slices_with_args)
        return spool_cursor_open_settled(&r->slices, r->view->slices_with_args, thread);
    const bool top_level_suffices = (needs & NEED_TOP_LEVEL) && r->on_slices.count == 0 &&
                                    !selection_drops_slices(r->view->selection) &&
                                    !spool_gave_up(lanes, lane_of(thread, LANE_TOP_LEVEL));
    const uint32_t lane = lane_of(thread, top_level_suffices ? LANE_TOP_LEVEL : LANE_SLICES);
    return spool_cursor_open_within(&r->slices, lanes, lane, r->window);
}

static void replay_thread(replay *r, uint32_t thread)
{
    const thread_info *own = &r->trace->threads.items[thread];
    r->window = window_of(r, thread);
    r->takes_only_range = takes_only_range(r);
    r->has_slices = own->has_slices;
    const event_class unseen_classes =
        own->recorded.lost_classes | (r->window.from == ALL_TIME.from ? 0 : own->classes_in_lane);
    r->load = r->early_load = (thread_load){0, UNKNOWN};
    r->busy_until = 0;
    r->unseen_count = 0;
    r->next_sample_time = INT64_MAX;
    need_set needs = 0;
    for (size_t i = 0; i < r->on_thread.count; i++) {
        aggregator *agg = r->on_thread.items[i];
        needs |= agg->question->native ? 0 : agg->analysis->needs;
        agg->thread = thread;
        agg->ranges = r->ranges;
        agg->recorded |= (unseen_classes & agg->analysis->slice_classes) != 0;
        if (agg->analysis->on_thread)
            agg->analysis->on_thread(agg);
    }
    pool *for_kept = r->takes_only_range ? pool_create(r->view->job, "buffers") : NULL;
    if ((r->on_samples.count || (!r->has_slices && (needs & NEED_SAMPLES))) &&
        selection_has_samples(r->view->selection, thread)) {
        r->kept = for_kept ? kept_cursor_open(for_kept, r->view, thread, 0) : NULL;
        if (!r->kept)
            sample_cursor_open_within(r->samples, thread, r->window);
        r->next_sample_time = INT64_MIN;
    }
    open_tasks(r, thread, needs);
    if ((needs & NEED_SLICES) && !job_failed(r->view->job) && open_slices(r, thread, needs))
        replay_slices(r);
    replay_tasks_until(r, TIME_LIMIT);
    if (r->task_classes & ADDS_BUSY_TIME)
        r->load.busy = r->busy_with_tasks;
    if (r->next_sample_time != INT64_MAX)
        replay_samples_until(r, TIME_LIMIT);
    pool_destroy(for_kept);
    if (r->on_native.count && !job_failed(r->view->job))
        replay_native_samples(r, thread);
    for (size_t i = 0; i < r->on_thread.count && !job_failed(r->view->job); i++)
        end_thread(r, r->on_thread.items[i]);
}

bool replay_questions(const view *v, const question *questions, table *const *tables, size_t count)
{
    const trace *t = v->trace;
    replay r = {
        .view = v, .trace = t, .pool = pool_create(v->job, "call-tree nodes or open slices")};
    r.slices.pool = r.tasks.pool = r.pool;
    r.samples = sample_cursor_create(r.pool, v->selection->stacks);
    for (size_t i = 0; i < count && !job_failed(v->job); i++)
        start_with_components(&r, &questions[i], tables[i]);
    for (size_t i = 0; i < t->thread_order.count && !job_failed(v->job); i++) {
        const uint32_t thread = t->thread_order.items[i];
        if (!gather_aggregators(&r, thread))
            continue;
        pool *narrowed = v->selection->filters_stacks ? pool_create(v->job, "ranges") : NULL;
        if (!job_failed(v->job) && view_thread_ranges(v, narrowed, thread, &r.ranges))
            replay_thread(&r, thread);
        pool_destroy(narrowed);
    }
    for (size_t i = 0; i < r.all.count && !job_failed(v->job); i++)
        if (r.all.items[i]->analysis->on_end)
            r.all.items[i]->analysis->on_end(r.all.items[i]);
    pool_destroy(r.pool);
    return !job_failed(v->job);
}
