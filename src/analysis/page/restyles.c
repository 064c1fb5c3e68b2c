/* Joins each restyling with the changes that were made since the one before it. */
#include "analysis/page/page.h"
#include "analysis/page/styles.h"
#include "trace/page_lanes.h"

/* Later changes before one restyling are not told apart. */
enum { MOST_CHANGES = 64 };

typedef struct {
    uint32_t frame, set;
    buffer text;
    int64_t elements; /* that it reached */
} style_change;

typedef struct {
    spool_cursor changes;
    const record *next;
    style_change pending[MOST_CHANGES];
    size_t pending_count;

    /* The longest so far. */
    style_change widest;
    bool has_other_changes;
    int64_t start, dur;
} restyle_state;

static void begin_thread(aggregator *agg)
{
    restyle_state *state = agg->state;
    state->changes.pool = state->widest.text.pool = agg->pool;
    spool_cursor_open_settled(&state->changes, &agg->trace->spool, LANE_INVALIDATIONS);
    state->next = spool_cursor_next(&state->changes);
}

static bool is_same_change(const style_change *known, uint32_t frame, str text)
{
    return known->frame == frame && str_equal(buffer_str(&known->text), text);
}

static void note_change(restyle_state *state, const invalidation *change)
{
    for (const style_change *known = state->pending; known < state->pending + state->pending_count;
         known++)
        if (known->set == change->set && is_same_change(known, change->frame, change->reason))
            return;
    if (state->pending_count == MOST_CHANGES)
        return;
    style_change *added = &state->pending[state->pending_count++];
    *added = (style_change){change->frame, change->set, added->text};
    added->text.pool = state->changes.pool;
    buffer_set(&added->text, change->reason);
}

static void count_element(restyle_state *state, uint32_t set)
{
    for (size_t i = 0; i < state->pending_count; i++)
        state->pending[i].elements += state->pending[i].set == set;
}

/* The elements are reached during the restyling. A change made then belongs to the next. */
static void read_changes(aggregator *agg, const slice *restyle)
{
    restyle_state *state = agg->state;
    for (; state->next; state->next = spool_cursor_next(&state->changes)) {
        const invalidation i = invalidation_unpack(state->next);
        const bool is_change = i.kind == CHANGE_OF_STYLE && i.thread == agg->thread;
        if (i.time > (is_change ? restyle->start : restyle->end))
            return;
        if (is_change)
            note_change(state, &i);
        else if (i.kind == REACHED_BY_CHANGE && i.thread == agg->thread)
            count_element(state, i.set);
    }
}

static void add_restyle(aggregator *agg, const slice *s)
{
    restyle_state *state = agg->state;
    state->pending_count = 0;
    read_changes(agg, s);
    if (!state->pending_count || !s->in_range || s->end - s->start <= state->dur)
        return;
    const style_change *widest = state->pending, *end = widest + state->pending_count;
    for (const style_change *c = state->pending; c < end; c++)
        widest = c->elements > widest->elements ? c : widest;
    state->has_other_changes = false;
    for (const style_change *c = state->pending; c < end; c++)
        state->has_other_changes |= !is_same_change(c, widest->frame, buffer_str(&widest->text));
    state->widest.frame = widest->frame;
    buffer_set(&state->widest.text, buffer_str(&widest->text));
    state->start = s->start;
    state->dur = s->end - s->start;
}

static void finish(aggregator *agg)
{
    const restyle_state *state = agg->state;
    const style_change *change = &state->widest;
    if (state->dur == 0)
        return;
    const call_frame f = shown_frame(agg, change->frame);
    table_add(agg->out, (cell[]){start_cell(agg, state->start), cell_number(state->dur),
                                 text_or_null(buffer_str(&change->text)), cell_text(f.name),
                                 cell_text(f.url), cell_position(f.line), cell_position(f.column),
                                 cell_number(state->has_other_changes)});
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
