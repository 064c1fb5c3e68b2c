/* list tracks: the named timelines that are no threads. */
#include "analysis/tracks.h"

#include "filter/tracks.h"

static const column columns[TRACK_COLUMNS] = {
    [TRACK_PATH] = {"path", COLUMN_TEXT, MERGE_KEY, ROLE_PATH},
    [TRACK_PID] = {"pid", COLUMN_TEXT, MERGE_KEY, ROLE_PID},
    [TRACK_GROUP] = {"group", COLUMN_TEXT, MERGE_KEY},
    [TRACK_NAME] = {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    [TRACK_SPANS] = {"spans", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    [TRACK_BUSY] = {"busy_us", COLUMN_TIME, MERGE_SUM, ROLE_BUSY},
};

typedef struct {
    view of_threads;
    buffer group, name, whole_name;
    uint32_t thread;
    bool is_chosen;
    int64_t spans, busy, busy_until;
} track_state;

static void end_track(aggregator *agg)
{
    const track_state *state = agg->state;
    if (state->spans)
        table_add(agg->out,
                  (cell[]){path_cell(agg),
                           cell_text(trace_pid(state->of_threads.trace, state->thread)),
                           state->group.len ? cell_text(buffer_str(&state->group)) : NULL_CELL,
                           cell_text(buffer_str(&state->name)), cell_number(state->spans),
                           cell_number(state->busy)});
}

static void begin_track(aggregator *agg, track_head head)
{
    track_state *state = agg->state;
    const string_list globs = agg->view->selection->selectors->tracks;
    end_track(agg);
    state->spans = state->busy = state->busy_until = 0;
    state->thread = head.thread;
    state->is_chosen = buffer_set(&state->group, head.named.group) &&
                       buffer_set(&state->name, head.named.name) &&
                       (!globs.count || track_matches(globs, head.named, &state->whole_name));
}

static void add_span(track_state *state, const span *s)
{
    range *within = state->of_threads.range;
    if (!state->is_chosen || !view_shows_span(&state->of_threads, s))
        return;
    const int64_t from = range_measure(within, s->start),
                  to = range_measure(within, s->start + s->dur);
    state->spans++;
    state->busy += max64(0, to - max64(from, state->busy_until));
    state->busy_until = max64(state->busy_until, to);
}

static void list_all_tracks(aggregator *agg)
{
    track_state *state = agg->state;
    view *v = &state->of_threads;
    state->group.pool = state->name.pool = state->whole_name.pool = agg->pool;
    *v = *agg->view;
    selectors others = *v->selection->selectors;
    if (v->trace->of_threads) {
        others.tracks.count = 0;
        others.may_match_nothing = true;
        v->trace = v->trace->of_threads;
        v->selection = selection_create(agg->pool, v->trace, &others);
    }
    spool_cursor all = trace_read(v->trace, agg->pool, LANE_TRACKS);
    for (const record *r; v->selection && (r = spool_cursor_next(&all));) {
        if (is_track_head(r)) {
            begin_track(agg, track_head_unpack(r));
        } else {
            const track_span s = track_span_unpack(r);
            add_span(state, &s.span);
        }
    }
    end_track(agg);
}

#define OF_TRACKS(more_needs)                                                                      \
    .command = "list", .name = "tracks", COLUMNS(columns), .sort_by = ROLE_BUSY,                   \
    .weigh_by = ROLE_BUSY, .combine = COMBINE_SUM,                                                 \
    .needs = NEED_TRACKS | NEED_TIMINGS | (more_needs), .features = HAS_EVENTS,                    \
    .all_threads = true, .state_size = sizeof(track_state), .on_end = list_all_tracks

const analysis list_tracks = {
    OF_TRACKS(NEED_ASYNC),
    .summary = "the named timelines that --track takes, busiest first",
    .recorded_by = "spans on a track of Perfetto's, or measures or time stamps that name a track",
};

const analysis spare_tracks = {.id = "spare_tracks", OF_TRACKS(NEED_SPARE_SPANS)};
