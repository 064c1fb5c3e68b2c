/* list events: the events as written. It reads the text again, now that threads and range are
 * known. */
#include "analysis/registry.h"
#include "filter/tracks.h"
#include "format/parallel.h"
#include "index/text_parts.h"
#include "names/credentials.h"
#include "json/string.h"

static const column columns[] = {
    PATH_COLUMN,
    START_COLUMN,
    DUR_COLUMN,
    {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    {"cat", COLUMN_TEXT, MERGE_FIRST},
    {"ph", COLUMN_TEXT, MERGE_FIRST, ROLE_PHASE},
    {"pid", COLUMN_TEXT, MERGE_FIRST, ROLE_PID},
    {"tid", COLUMN_TEXT, MERGE_FIRST, ROLE_TID},
    {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    {"args", COLUMN_JSON, MERGE_FIRST},
};

/* Several threads spell out lines, but only one writes them. More than this would wait for it. */
enum { MOST_LISTING_THREADS = 4 };

/* Both count blocks of text. The lines made of one block may be ROOM_FOR_LINES blocks long. They
 * wait in memory until it is their turn, so threads are used only if --mem is MEMORY_FOR_THREADS
 * blocks or more. */
enum { ROOM_FOR_LINES = 7, MEMORY_FOR_THREADS = 192 };

/* Each thread that reads has one. */
typedef struct {
    aggregator *agg;
    buffer scratch, name;
    event_tester tester;
    VEC(thread_ranges) narrowed; /* by thread, as far as it has been needed */
    buffer *lines;               /* for the rows, where several threads may read; else NULL */
    bool is_sequential;
} lister;

/* Only the sequential parser meets an event that large. */
typedef struct {
    uint64_t too_large, first_too_large;
    spool_cursor on_tracks;
    const record *next_on_track;
} raw_state;

/* The range, less the times that --focus and --ignore take from this thread. */
static range *range_of(lister *l, uint32_t thread)
{
    const aggregator *agg = l->agg;
    if (!agg->view->selection->filters_stacks || thread == NO_ID ||
        !VEC_COVER(agg->pool, l->narrowed, thread))
        return agg->view->range;
    thread_ranges *own = &l->narrowed.items[thread];
    return own->slices || view_thread_ranges(agg->view, agg->pool, thread, own) ? own->slices
                                                                                : agg->view->range;
}

static bool is_shown(lister *l, const event *e)
{
    const aggregator *agg = l->agg;
    const view *v = agg->view;
    const selectors *wanted = v->selection->selectors;
    const bool has_tracks = agg->trace->of_threads,
               takes_all =
                   !has_tracks && v->selection->chosen_count == agg->trace->thread_order.count;
    raw_state *state = agg->state;
    const uint32_t thread =
        has_tracks ? thread_of_event_on_track(&state->on_tracks, &state->next_on_track, e->offset)
        : takes_all && !v->selection->filters_stacks
            ? NO_ID
            : dict_find(&agg->trace->thread_ids, (dict_key){event_pid(e), event_tid(e), 0});
    if (!takes_all && !(trace_has_thread(agg->trace, thread) && v->selection->chosen[thread]))
        return false;
    const bool has_range = v->range_text || v->selection->filters_stacks;
    if (e->phase == 'M'
            ? v->range_text || wanted->focus
            : has_range && !range_overlaps(range_of(l, thread), e->ts,
                                           e->ts + (e->phase == 'X' ? max64(e->dur, 0) : 0)))
        return false;
    return selectors_pass_event(wanted, event_text(e, FIELD_NAME), event_text(e, FIELD_CAT),
                                &l->scratch) &&
           event_meets_conditions(wanted, e, &l->tester);
}

static bool write_lines(void *target, void *result)
{
    const aggregator *agg = target;
    row_sink *to = agg->out->sink;
    buffer *lines = result;
    const bool more = !job_failed(agg->job) && to->write_lines(to, buffer_str(lines));
    lines->len = 0;
    return more;
}

static size_t block_bytes(const aggregator *agg)
{
    return agg->job->resources->tuning.block_bytes;
}

/* The lines of tiny events are many times as long as their text. */
static bool has_room(void *handler)
{
    const lister *l = handler;
    return l->lines->len < ROOM_FOR_LINES * block_bytes(l->agg);
}

static void add_line(lister *l, const cell *row)
{
    const row_sink *to = l->agg->out->sink;
    if (!has_room(l) || !table_admits(l->agg->out, row))
        return;
    to->add_line(to, row, l->lines);
    if (l->is_sequential && l->lines->len > block_bytes(l->agg) / 8)
        write_lines(l->agg, l->lines);
}

static void add_event(void *target, const event *e)
{
    lister *l = target;
    aggregator *agg = l->agg;
    raw_state *state = agg->state;
    if (!is_shown(l, e))
        return;
    if (e->args_dropped && state->too_large++ == 0)
        state->first_too_large = e->offset;
    bool local;
    const str id = event_id(e, &local);
    const str args = json_compact(event_text(e, FIELD_ARGS), &l->scratch);
    const cell row[] = {path_cell(agg),
                        e->phase == 'M' ? NULL_CELL : start_cell(agg, e->ts),
                        cell_number(e->dur),
                        cell_text(without_credentials(event_text(e, FIELD_NAME), &l->name)),
                        cell_text(event_text(e, FIELD_CAT)),
                        cell_text(event_text(e, FIELD_PH)),
                        cell_text(event_pid(e)),
                        cell_text(event_tid(e)),
                        id.len ? cell_text(id) : NULL_CELL,
                        args.len ? cell_text(args) : NULL_CELL};
    if (l->lines)
        add_line(l, row);
    else
        table_add(agg->out, row);
}

static sink create_lister(void *agg, pool *p, bool is_sequential)
{
    static const sink_calls calls = {.event = add_event};
    lister *l = POOL_NEW(p, lister);
    if (l)
        *l = (lister){agg,
                      {.pool = p},
                      {.pool = p},
                      event_tester_for(((aggregator *)agg)->trace, p),
                      .is_sequential = is_sequential};
    return (sink){&calls, l};
}

static void *create_lines(void *agg, pool *p)
{
    buffer *lines = POOL_NEW(p, buffer);
    (void)agg;
    if (lines)
        lines->pool = p;
    return lines;
}

static void begin_lines(void *handler, void *lines)
{
    lister *l = handler;
    l->lines = lines;
    l->lines->len = 0;
}

/* Expressions and ranges remember where they last matched, so threads cannot share them. */
static void write_all_lines(aggregator *agg)
{
    const view *v = agg->view;
    const block_work work = {agg, create_lister, create_lines, begin_lines, has_room, write_lines};
    job *j = agg->job;
    const bool is_shared = !agg->out->choice.name && !selectors_need(v->selection->selectors) &&
                           j->resources->memory_limit >= MEMORY_FOR_THREADS * block_bytes(agg);
    read_again_in_parallel(j, v->source, &work,
                           is_shared ? min_size(v->threads, MOST_LISTING_THREADS) : 1);
}

static bool touches_range(void *target, const text_block *block, uint64_t end)
{
    const aggregator *agg = ((lister *)target)->agg;
    (void)end;
    return block->times.from <= block->times.until &&
           range_overlaps(agg->view->range, block->times.from, block->times.until + 1);
}

/* With a range, an index may spare most of the text. --focus and --ignore read lanes as they go. */
static bool can_write_in_blocks(const aggregator *agg)
{
    const selectors *wanted = agg->view->selection->selectors;
    return agg->out->sink && agg->out->sink->add_line && !agg->view->range_text && !wanted->focus &&
           !wanted->ignore;
}

static void finish(aggregator *agg)
{
    raw_state *state = agg->state;
    if (agg->trace->facts.events == 0)
        return;
    if (agg->trace->of_threads) {
        state->on_tracks = open_lane(agg, LANE_TRACK_CLAIMS);
        state->next_on_track = spool_cursor_next(&state->on_tracks);
    }
    const sink to = create_lister(agg, agg->pool, true);
    if (can_write_in_blocks(agg))
        write_all_lines(agg);
    else if (to.target)
        read_text_in_part(agg->view, to, touches_range);
    job_warn_at_least(agg->job, WARN_ARGS_TOO_LARGE, state->first_too_large, state->too_large);
}

const analysis list_events = {
    .command = "list",
    .name = "events",
    .summary = "events of any phase as they were written, with their args",
    .recorded_by = "events; a .cpuprofile has none",
    COLUMNS(columns),
    .weigh_by = ROLE_DURATION,
    .needs = NEED_TEXT,
    .features = HAS_STACKS | HAS_EVENTS,
    .state_size = sizeof(raw_state),
    .reach = LOOKS_IN_RANGE,
    .on_end = finish,
};
