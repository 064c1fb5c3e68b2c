#include "analysis/zoomed_chart.h"

#include "analysis/time_chart.h"
#include "base/id_map.h"
#include "index/chart_levels.h"

enum {
    FINEST_GRAIN = 1024, /* nanoseconds */
    GRAINS_PER_COARSER = 4,
    MOST_LEVELS = 26,
    FEWEST_GRAINS = 256,       /* of a level */
    GRAINS_OF_OVERVIEW = 8192, /* a level with no more is kept, however deep the stacks are */
    RECORDS_PER_BAR = 10,      /* of the thread, for each bar of its finest level */
    /* A thread with fewer records than this part of a block's bytes is replayed in no time. */
    LEVELS_FROM_BLOCK = 64
};

/* Frames */

/* Only a function has a line and a column, so the others have their kind in that place. */
static dict_key key_of(call_frame frame, bar_kind kind)
{
    dict_key key = frame_to_key(frame);
    key.tag = kind == BAR_OF_FUNCTION ? key.tag : UINT64_MAX - kind;
    return key;
}

static bar_kind kind_of_key(dict_key key)
{
    return key.tag >= UINT64_MAX - BAR_OF_EVENT ? (bar_kind)(UINT64_MAX - key.tag)
                                                : BAR_OF_FUNCTION;
}

typedef struct {
    const stack_table *stacks;
    dict all;
    id_map of_stacks;  /* by the frame of a stack */
    id_map last_slice; /* by depth: the next is often of the same name */
} bar_frames;

static uint32_t frame_of_slice(bar_frames *f, uint32_t depth, const bar_subject *subject)
{
    const uint32_t last = id_map_get(&f->last_slice, depth);
    if (last != NO_ID && str_equal(dict_get(&f->all, last).a, subject->name) &&
        str_equal(dict_get(&f->all, last).b, subject->url))
        return last;
    return id_map_set(
        &f->last_slice, f->all.pool, depth,
        dict_add(&f->all, key_of((call_frame){subject->name, subject->url}, BAR_OF_SLICE)));
}

static uint32_t frame_of(bar_frames *f, uint32_t depth, const bar_subject *subject)
{
    if (subject->frame == NO_ID)
        return frame_of_slice(f, depth, subject);
    const uint32_t known = id_map_get(&f->of_stacks, subject->frame);
    if (known != NO_ID)
        return known;
    const bar_kind kind =
        stack_frame_is_event(f->stacks, subject->frame) ? BAR_OF_EVENT : BAR_OF_FUNCTION;
    return id_map_set(&f->of_stacks, f->all.pool, subject->frame,
                      dict_add(&f->all, key_of(stack_frame(f->stacks, subject->frame), kind)));
}

static void merge_replayed(bar_merger *into, bar_frames *frames, const chart_bar *bar,
                           const bar_subject *subject)
{
    merged_bar own = {bar->start, bar->end, bar->busy, 1, bar->depth};
    if (merger_needs_frame(into, &own) &&
        (own.frame = frame_of(frames, own.depth, subject)) == NO_ID)
        return;
    merger_add(into, &own);
}

static uint32_t only_thread(const view *v)
{
    uint32_t thread = 0;
    while (!v->selection->chosen[thread])
        thread++;
    return thread;
}

static bool replay_bars(const view *v, bool by_subject, bar_visitor *visit, void *state)
{
    const chart_request asked = {.of_stacks = selection_has_any_samples(v->selection),
                                 .by_subject = by_subject};
    return trace_has_only_hit_counts(v->trace) || time_chart_visit(v, &asked, visit, state);
}

/* Making the levels. Each merges the bars of the one before. One that grows too large is dropped.
 */

typedef struct level_maker {
    bar_merger merger;
    level_writer writer;
    struct level_maker *coarser; /* or NULL */
} level_maker;

typedef struct {
    job *job;
    bar_frames frames;
    level_maker levels[MOST_LEVELS];
    size_t finest, count;
    uint64_t most_bars;
    int64_t grain_of_overview;
} chart_maker;

static void add_to_level(void *state, const merged_bar *bar)
{
    level_maker *level = state;
    level_writer_add(&level->writer, bar);
    if (level->coarser)
        merger_add(&level->coarser->merger, bar);
}

static void add_to_levels(void *state, const chart_bar *bar, const bar_subject *subject)
{
    chart_maker *m = state;
    if (job_failed(m->job))
        return;
    level_maker *finest = &m->levels[m->finest];
    merge_replayed(&finest->merger, &m->frames, bar, subject);
    if (finest->writer.bars > m->most_bars && finest->coarser &&
        finest->merger.grain < m->grain_of_overview) {
        merger_finish(&finest->merger);
        m->finest++;
    }
    if (m->frames.all.bytes > m->job->resources->tuning.spool_bytes + MIB)
        job_fail(m->job, FAIL_LIMIT, "too many names for the levels of a chart");
}

static void make_levels(const view *v, pool *p, uint32_t thread, uint64_t records)
{
    chart_maker *m = POOL_NEW(p, chart_maker);
    store *waiting = POOL_NEW(p, store);
    if (!m || !waiting)
        return;
    store_init(waiting, p, v->job->resources->tuning.table_bytes);
    *m = (chart_maker){v->job,
                       {v->selection->stacks, {.pool = p}},
                       .most_bars = records / RECORDS_PER_BAR,
                       .grain_of_overview = (v->trace->end - v->trace->zero) / GRAINS_OF_OVERVIEW};
    const int64_t coarsest = max64(FINEST_GRAIN, (v->trace->end - v->trace->zero) / FEWEST_GRAINS);
    for (int64_t grain = FINEST_GRAIN; grain <= coarsest && m->count < MOST_LEVELS;
         grain *= GRAINS_PER_COARSER) {
        level_maker *level = &m->levels[m->count++];
        level->merger = (bar_merger){p, grain, add_to_level, level};
        level_writer_init(&level->writer, p, waiting, grain);
        if (m->count > 1)
            level[-1].coarser = level;
    }
    if (!replay_bars(v, false, add_to_levels, m))
        return;
    level_writer *kept[MOST_LEVELS];
    for (size_t i = m->finest; i < m->count; i++) {
        merger_finish(&m->levels[i].merger);
        kept[i - m->finest] = &m->levels[i].writer;
    }
    chart_levels_keep(v->trace->index, thread, kept, m->count - m->finest, &m->frames.all);
}

static uint64_t fewest_records_for_levels(const job *j)
{
    return j->resources->tuning.block_bytes / LEVELS_FROM_BLOCK;
}

bool zoomed_chart_levels_are_dear(const trace *t, const job *j)
{
    return t->facts.format == FORMAT_CPUPROFILE && t->samples >= fewest_records_for_levels(j);
}

static uint64_t records_of(const trace *t, uint32_t thread)
{
    return t->threads.items[thread].events + t->threads.items[thread].samples;
}

bool zoomed_chart_needs_levels(const view *v, uint32_t thread)
{
    return records_of(v->trace, thread) >= fewest_records_for_levels(v->job);
}

void zoomed_chart_keep_levels(const view *v, uint32_t thread)
{
    job own;
    job_begin_within(&own, v->job);
    own.is_tentative |= v->threads > 1;
    pool *p = pool_create(&own, "levels of a chart");
    view alone = *v;
    if ((alone.selection = p ? selection_for_other_thread(p, v->selection) : NULL) &&
        view_derive(
            &alone, &alone, p,
            (view_change){&own, .threads = &thread, .thread_count = 1, .without_range = true}))
        make_levels(&alone, p, thread, records_of(v->trace, thread));
    /* Levels only make a zoom faster, so an index can do without. */
    if (own.failure == FAIL_LIMIT || own.failure == FAIL_MEMORY)
        job_release(&own);
    else
        job_end_within(&own, v->job);
}

/* Zooming */

typedef struct {
    const zoom_request *asked;
    const trace *trace;
    bar_frames frames;
    size_t stored_frames; /* the first of `frames` */
    bar_merger merger;

    /* Where the zoom is closer than the finest level. The replay cuts bars at its edges, so those
     * of that level's grain or more come from the level. */
    int64_t longest_replayed;
    VEC(VEC(merged_bar)) long_bars; /* by depth */
    VEC(size_t) long_bars_given;
} zoom;

/* An index is made without --maps. */
static call_frame as_shown(const trace *t, call_frame frame)
{
    const uint32_t id = t->maps_dir ? dict_find(&t->frames, frame_to_key(frame)) : NO_ID;
    return id == NO_ID ? frame : trace_frame(t, trace_shown_frame(t, id));
}

static void give_bar(void *state, const merged_bar *bar)
{
    const zoom *z = state;
    const dict_key key = dict_get(&z->frames.all, bar->frame);
    const bar_kind kind = kind_of_key(key);
    const call_frame frame = kind != BAR_OF_FUNCTION ? (call_frame){key.a, key.b}
                             : bar->frame < z->stored_frames
                                 ? as_shown(z->trace, frame_from_key(key))
                                 : frame_from_key(key);
    z->asked->give(z->asked->state, bar, frame, kind);
}

static void merge_stored(void *state, const merged_bar *bar)
{
    merger_add(&((zoom *)state)->merger, bar);
}

static void hold_if_long(void *state, const merged_bar *bar)
{
    zoom *z = state;
    pool *p = z->merger.pool;
    if (!bar_is_thin(bar, z->longest_replayed + 1) && VEC_COVER(p, z->long_bars, bar->depth) &&
        VEC_COVER(p, z->long_bars_given, bar->depth))
        (void)VEC_PUSH(p, z->long_bars.items[bar->depth], *bar);
}

static void merge_long_bars_before(zoom *z, size_t depth, int64_t time)
{
    if (depth >= z->long_bars_given.count)
        return;
    const merged_bar *bars = z->long_bars.items[depth].items;
    for (size_t *given = &z->long_bars_given.items[depth];
         *given < z->long_bars.items[depth].count && bars[*given].start < time; ++*given)
        merger_add(&z->merger, &bars[*given]);
}

static void merge_if_short(void *state, const chart_bar *bar, const bar_subject *subject)
{
    zoom *z = state;
    const time_window wanted = z->asked->window;
    if (bar->end <= wanted.from || bar->start >= wanted.until ||
        bar->end - bar->start > z->longest_replayed)
        return;
    merge_long_bars_before(z, bar->depth, bar->start);
    merge_replayed(&z->merger, &z->frames, bar, subject);
}

/* A bar that touches the window and is cut at the edge of the replay is then too long to count. */
static bool replay_around_window(const view *v, zoom *z, int64_t margin)
{
    pool *p = z->merger.pool;
    range *around = range_create(p);
    const int64_t from = time_clamp(sum_capped(v->trace->zero, z->asked->window.from)),
                  until = time_clamp(sum_capped(v->trace->zero, z->asked->window.until));
    view narrowed;
    if (!around || !range_add(around, time_clamp(from - margin), time_clamp(until + margin)) ||
        !view_derive(&narrowed, v, p, (view_change){.within = around, .range_text = ""}) ||
        !replay_bars(&narrowed, false, merge_if_short, z))
        return false;
    for (size_t depth = 0; depth < z->long_bars_given.count; depth++)
        merge_long_bars_before(z, depth, INT64_MAX);
    return true;
}

/* The levels are of all that a thread did, by the names of its slices. */
static bool may_use_levels(const view *v, const zoom_request *asked)
{
    return v->trace->index && !asked->by_subject && !v->selection->filters_stacks &&
           !selection_drops_slices(v->selection);
}

bool zoomed_chart_run(const view *v, const zoom_request *asked)
{
    pool *p = pool_create(v->job, "bars of a chart");
    zoom z = {asked,
              v->trace,
              {v->selection->stacks, {.pool = p}},
              .merger = {p, asked->grain, give_bar, &z},
              .longest_replayed = INT64_MAX};
    trace_index *x = v->trace->index;
    chart_level level;
    if (!p)
        return false;
    const bool has_levels =
        may_use_levels(v, asked) &&
        chart_level_open(x, only_thread(v), asked->grain, &level, &z.frames.all);
    z.stored_frames = dict_count(&z.frames.all);
    if (!has_levels) {
        (void)(job_failed(v->job) || replay_bars(v, asked->by_subject, merge_if_short, &z));
    } else if (level.grain <= asked->grain) {
        chart_level_read(x, &level, &z.frames.all, asked->window, merge_stored, &z);
    } else {
        z.longest_replayed = level.grain - 1;
        if (chart_level_read(x, &level, &z.frames.all, asked->window, hold_if_long, &z))
            replay_around_window(v, &z, level.grain);
    }
    if (!job_failed(v->job))
        merger_finish(&z.merger);
    pool_destroy(p);
    return !job_failed(v->job);
}
