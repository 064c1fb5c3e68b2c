/* top --by timing: what the program itself timed. That is its measures and console timers, and
 * pairs of marks named as VS Code names them: code/willOpen and code/didOpen. */
#include "analysis/registry.h"
#include "filter/range_spec.h"
#include "spool/median.h"

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY},     {"count", COLUMN_INTEGER, MERGE_SUM},
    {"total_us", COLUMN_TIME, MERGE_SUM}, {"median_us", COLUMN_TIME, MERGE_MAX},
    {"max_us", COLUMN_TIME, MERGE_MAX},
};

typedef struct {
    uint64_t count;
    int64_t total, longest;
    int64_t opened_at;
    bool open;
} timing;

typedef struct {
    analysis_run *run;
    dict names; /* each is a range that -r takes */
    VEC(timing) timings;
    spool lengths;
    buffer name;
} timing_state;

static timing *timing_named(timing_state *state)
{
    const uint32_t id = dict_add_str(&state->names, buffer_str(&state->name));
    return id != NO_ID && VEC_COVER(state->run->pool, state->timings, id)
               ? &state->timings.items[id]
               : NULL;
}

static void add_occurrence(timing_state *state, timing *t, const record *r, int64_t start,
                           int64_t dur)
{
    range *within = state->run->view->range;
    if (!t || !view_shows(state->run->view, r->thread, r->label, start, dur))
        return;
    t->count++;
    t->total =
        sum_capped(t->total, range_measure(within, start + dur) - range_measure(within, start));
    t->longest = max64(t->longest, dur);
    median_add(&state->lengths, 0, (uint32_t)(t - state->timings.items), dur);
}

/* Where `word` starts the last part of a mark's name, with a capital after it; else NULL. */
static const char *find_word(str name, const char *word)
{
    const char *found = str_find(name, word);
    for (; found; found = str_find(str_between(found + 1, str_end(name)), word)) {
        const char *after = found + strlen(word);
        if ((found == name.ptr || strchr("/:.", found[-1])) && after < str_end(name) &&
            *after >= 'A' && *after <= 'Z')
            break;
    }
    return found;
}

static void add_mark(timing_state *state, const record *r, buffer *scratch)
{
    const str name = trace_label_name(state->run->trace, r->label);
    const char *will = find_word(name, "will"), *word = will ? will : find_word(name, "did");
    if (!word)
        return;
    const str before = str_between(name.ptr, word),
              after = str_between(word + (will ? 4 : 3), str_end(name));
    state->name.len = 0;
    for (int end = 0; end < 2; end++) {
        scratch->len = 0;
        buffer_printf(scratch, "%.*s%s%.*s", STR_ARG(before), end ? "did" : "will", STR_ARG(after));
        buffer_add_str(&state->name, end ? STR("..") : STR(""));
        range_spec_write_name(&state->name, buffer_str(scratch), 0);
    }
    timing *t = timing_named(state);
    if (!t || t->open == (will != NULL))
        return;
    t->open = will != NULL;
    if (will)
        t->opened_at = r->time;
    else
        add_occurrence(state, t, r, t->opened_at, r->time - t->opened_at);
}

static void finish(analysis_run *run)
{
    timing_state state = {.run = run, .names.pool = run->pool, .name.pool = run->pool};
    buffer scratch = {.pool = run->pool};
    spool_init(&state.lengths, run->pool, run->trace->job->resources->tuning.table_bytes);
    spool_cursor c = open_lane(run, LANE_SPANS);
    for (const record *r; (r = spool_cursor_next(&c));) {
        state.name.len = 0;
        if (r->value != SPAN_ASYNC &&
            range_spec_write_name(&state.name, trace_label_name(run->trace, r->label), 0))
            add_occurrence(&state, timing_named(&state), r, r->time, r->dur);
    }
    spool_cursor_open(&c, &run->trace->spool, LANE_MARKS);
    for (const record *r; (r = spool_cursor_next(&c));)
        add_mark(&state, r, &scratch);

    spool_cursor_open(&c, &state.lengths, 0);
    for (uint32_t id = 0; id < state.timings.count; id++) {
        const timing *t = &state.timings.items[id];
        if (t->count)
            table_add(run->out,
                      (cell[]){cell_text(dict_str(&state.names, id)),
                               cell_number((int64_t)t->count), cell_number(t->total),
                               cell_number(median_take(&c, t->count)), cell_number(t->longest)});
    }
}

const analysis top_timings = {
    .command = "top",
    .name = "timing",
    .summary = "measures, console timers and will/did pairs of marks, by name",
    .recorded_by = "the category blink.user_timing or blink.console, and calls of "
                   "performance.measure or console.time",
    COLUMNS(columns),
    .sort = "total_us",
    .weight = "total_us",
    .combine = COMBINE_SUM,
    .needs = NEED_TIMINGS,
    .all_threads = true,
    .on_end = finish,
};
