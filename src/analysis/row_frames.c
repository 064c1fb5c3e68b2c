#include "analysis/row_frames.h"

#include "analysis/build/slice_subjects.h"
#include "analysis/registry.h"
#include "replay/row_keys.h"

/* Past this, the pairs are written out as they stand, to be added up later. */
enum { MOST_BYTES = 256 << 10 };

static const column columns[ROW_FRAMES_COLUMNS] = {
    [ROW_FRAMES_ROW] = {"row", COLUMN_TEXT, MERGE_KEY},
    [ROW_FRAMES_NAME] = {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    [ROW_FRAMES_CONTEXT] = {"context", COLUMN_TEXT, MERGE_KEY, ROLE_URL},
    [ROW_FRAMES_COUNT] = {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    [ROW_FRAMES_START] = {"start_us", COLUMN_MOMENT, MERGE_MAX},
    [ROW_FRAMES_DUR] = {"dur_us", COLUMN_TIME, MERGE_MAX},
};

typedef struct {
    int64_t count, start, dur;
} occurrences_of_pair;

typedef struct {
    pool *pool;
    dict rows;
    dict frames; /* tagged with their row */
    VEC(occurrences_of_pair) seen;
} pair_table;

typedef struct {
    row_namer namer;
    subject_finder subjects;
    pair_table pairs;
} frames_state;

static pair_table no_pairs(job *j)
{
    pool *p = pool_create(j, "rows");
    return (pair_table){p, .rows.pool = p, .frames.pool = p};
}

static void begin(aggregator *agg)
{
    frames_state *state = agg->state;
    row_namer_init(&state->namer, agg);
    state->subjects = subject_finder_of(agg);
    state->pairs = no_pairs(agg->job);
}

static void write_pairs(aggregator *agg)
{
    const pair_table *pairs = &((frames_state *)agg->state)->pairs;
    for (uint32_t id = 0; id < pairs->seen.count; id++) {
        const dict_key frame = dict_get(&pairs->frames, id);
        const occurrences_of_pair *own = &pairs->seen.items[id];
        table_add(agg->out,
                  (cell[]){cell_text(dict_str(&pairs->rows, (uint32_t)frame.tag)),
                           cell_text(frame.a), cell_text(frame.b), cell_number(own->count),
                           start_cell(agg, own->start), cell_number(own->dur)});
    }
    pool_destroy(pairs->pool);
}

static void add_slice(aggregator *agg, const slice *s)
{
    frames_state *state = agg->state;
    pair_table *pairs = &state->pairs;
    if (pairs->frames.bytes + pairs->rows.bytes > MOST_BYTES) {
        write_pairs(agg);
        *pairs = no_pairs(agg->job);
    }
    if (!s->in_range || !pairs->pool || !row_namer_take(&state->namer, s))
        return;
    const call_frame frame =
        *(const bool *)agg->question->argument
            ? slice_as_frame(&state->subjects, s)
            : (call_frame){trace_label_name(agg->trace, slice_of(s).label), STR("")};
    const uint32_t row = dict_add_str(&pairs->rows, buffer_str(&state->namer.name)),
                   id = row == NO_ID
                            ? NO_ID
                            : dict_add(&pairs->frames, (dict_key){frame.name, frame.url, row});
    if (id != NO_ID && VEC_COVER(pairs->pool, pairs->seen, id))
        pairs->seen.items[id] =
            (occurrences_of_pair){pairs->seen.items[id].count + 1, s->start, s->end - s->start};
}

static const analysis row_frames = {
    .command = "top",
    .name = "event",
    COLUMNS(columns),
    .combine = COMBINE_SUM,
    .needs = NEED_SLICES | NEED_NAMES,
    .features = HAS_EVENT_NAMES,
    .slice_classes = IS_ANY,
    .state_size = sizeof(frames_state),
    .on_begin = begin,
    .on_slice = add_slice,
    .on_end = write_pairs,
};

bool ranks_slices(const question *q)
{
    return q->analysis == &top_events || q->analysis == &top_categories ||
           q->analysis == &top_args || q->fallback;
}

question question_of_row_frames(const question *ranking, bool *by_subject)
{
    const key_list keys = question_keys(ranking);
    return (question){&row_frames,
                      ranking->settings,
                      ranking->range,
                      .selectors = ranking->selectors,
                      .by = question_name(ranking),
                      .keys = keys.count ? keys : top_events.keys,
                      .folds = ranking->folds,
                      .argument = by_subject};
}
