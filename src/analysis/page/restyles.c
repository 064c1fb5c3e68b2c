/* Joins each restyling with the changes that were made since the one before it. */
#include "analysis/page/page.h"
#include "analysis/page/styles.h"
#include "trace/page_lanes.h"

typedef struct {
    uint32_t frame;
    buffer text;
    bool is_there, has_others;
} first_change;

typedef struct {
    spool_cursor changes;
    const record *next;
    first_change pending, of_longest;
    int64_t start, dur; /* of the longest so far */
} restyle_state;

static void begin_thread(aggregator *agg)
{
    restyle_state *state = agg->state;
    state->changes.pool = state->pending.text.pool = state->of_longest.text.pool = agg->pool;
    spool_cursor_open_settled(&state->changes, &agg->trace->spool, LANE_INVALIDATIONS);
    state->next = spool_cursor_next(&state->changes);
}

static void note_change(first_change *first, const invalidation *change)
{
    if (first->is_there) {
        first->has_others |=
            first->frame != change->frame || !str_equal(buffer_str(&first->text), change->reason);
        return;
    }
    *first = (first_change){change->frame, first->text, true};
    buffer_set(&first->text, change->reason);
}

static void add_restyle(aggregator *agg, const slice *s)
{
    restyle_state *state = agg->state;
    state->pending.is_there = false;
    for (; state->next && invalidation_unpack(state->next).time <= s->start;
         state->next = spool_cursor_next(&state->changes)) {
        const invalidation change = invalidation_unpack(state->next);
        if (change.kind == CHANGE_OF_STYLE && change.thread == agg->thread)
            note_change(&state->pending, &change);
    }
    if (!state->pending.is_there || !s->in_range || s->end - s->start <= state->dur)
        return;
    const first_change spare = state->of_longest;
    state->of_longest = state->pending;
    state->pending = spare;
    state->start = s->start;
    state->dur = s->end - s->start;
}

static void finish(aggregator *agg)
{
    const restyle_state *state = agg->state;
    const first_change *change = &state->of_longest;
    if (!change->is_there)
        return;
    const call_frame f = shown_frame(agg, change->frame);
    table_add(agg->out, (cell[]){start_cell(agg, state->start), cell_number(state->dur),
                                 text_or_null(buffer_str(&change->text)), cell_text(f.name),
                                 cell_text(f.url), cell_position(f.line), cell_position(f.column),
                                 cell_number(change->has_others)});
}

static const column columns[RESTYLE_COLUMNS] = {
    [RESTYLE_START] = START_COLUMN,
    [RESTYLE_DUR] = DUR_COLUMN,
    [RESTYLE_CHANGE] = {"change", COLUMN_TEXT, MERGE_FIRST},
    [RESTYLE_FUNCTION] = {"function", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    [RESTYLE_URL] = {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    [RESTYLE_LINE] = {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    [RESTYLE_COLUMN] = {"column", COLUMN_INTEGER, MERGE_FIRST, ROLE_COLUMN},
    [RESTYLE_HAS_OTHER_CHANGES] = {"has_other_changes", COLUMN_BOOL, MERGE_FIRST},
};

const analysis longest_restyle = {
    .id = "longest_restyle",
    COLUMNS(columns),
    .sort_by = ROLE_DURATION,
    .needs = NEED_SLICES | NEED_STYLE_CHANGES,
    .features = HAS_FUNCTIONS,
    .state_size = sizeof(restyle_state),
    .slice_classes = IS_STYLE,
    .on_thread = begin_thread,
    .on_slice = add_restyle,
    .on_end = finish,
};
