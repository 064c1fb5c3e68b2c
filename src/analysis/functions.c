/* top --by function, file and package: sampled time by some key of the frame. */
#include "analysis/registry.h"
#include "base/url.h"
#include "replay/stack_times.h"

static const column function_columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_KEY, ROLE_LINE},
    {"column", COLUMN_INTEGER, MERGE_KEY, ROLE_COLUMN},
    {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"samples", COLUMN_INTEGER, MERGE_SUM, ROLE_SAMPLES},
};

static const column group_columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"samples", COLUMN_INTEGER, MERGE_SUM, ROLE_SAMPLES},
};

typedef struct {
    int64_t self, total;
    uint64_t samples;
    uint32_t on_stack; /* so that recursion adds to the total once */
    bool seen;
} key_totals;

typedef struct {
    stack_times times;
    dict groups;
    id_map key_of_frame;
    VEC(key_totals) totals;
} function_state;

/* Frames without a script are V8's own states, which keep their names, or built-in functions. */
static str group_of(const analysis_run *run, call_frame frame)
{
    if (frame.url.len)
        return run->analysis == &top_packages ? url_package(frame.url) : frame.url;
    return names_a_state(frame.name) ? frame.name : STR(NATIVE_NAME);
}

static key_totals *totals_of(analysis_run *run, uint32_t frame)
{
    function_state *state = run->state;
    uint32_t key = run->analysis->columns == function_columns
                       ? trace_shown_frame(run->trace, frame)
                       : id_map_get(&state->key_of_frame, frame);
    if (key == NO_ID)
        key = id_map_set(&state->key_of_frame, run->pool, frame,
                         dict_add_str(&state->groups, group_of(run, shown_frame(run, frame))));
    return key != NO_ID && VEC_COVER(run->pool, state->totals, key) ? &state->totals.items[key]
                                                                    : NULL;
}

static void enter(analysis_run *run, uint32_t frame, size_t depth, stack_time own, int64_t total)
{
    (void)depth;
    key_totals *totals = totals_of(run, frame);
    if (!totals)
        return;
    totals->seen = true;
    totals->self = sum_capped(totals->self, own.self);
    totals->samples += own.samples;
    if (totals->on_stack++ == 0)
        totals->total = sum_capped(totals->total, total);
}

static void leave(analysis_run *run, uint32_t frame)
{
    key_totals *totals = totals_of(run, frame);
    if (totals)
        totals->on_stack--;
}

static void finish(analysis_run *run)
{
    function_state *state = run->state;
    state->groups.pool = run->pool;

    stack_times_visit(run, &(stack_visitor){enter, leave});
    for (uint32_t key = 0; key < state->totals.count; key++) {
        const key_totals *t = &state->totals.items[key];
        const cell self = cell_number(t->self), total = cell_number(t->total),
                   samples = cell_number((int64_t)t->samples);
        if (t->seen && run->analysis->columns == function_columns) {
            const call_frame f = trace_frame(run->trace, key);
            table_add(run->out, (cell[]){cell_text(f.name), cell_text(f.url), cell_position(f.line),
                                         cell_position(f.column), self, total, samples});
        } else if (t->seen) {
            table_add(run->out,
                      (cell[]){cell_text(dict_str(&state->groups, key)), self, total, samples});
        }
    }
}

#define BY_FRAME_KEY                                                                               \
    .command = "top", .recorded_by = SAMPLES_RECORDED_BY, .sort_by = ROLE_SELF,                    \
    .weigh_by = ROLE_SELF, .combine = COMBINE_SUM, .needs = NEED_SAMPLES, .heeds = HEEDS_MAPS,     \
    .state_size = sizeof(function_state), .on_samples = stack_times_add, .on_end = finish

const analysis top_functions = {
    .name = "function",
    .summary = "sampled time by function (the default)",
    COLUMNS(function_columns),
    .without_samples = &top_events,
    .without_slices = &top_spans,
    BY_FRAME_KEY,
};

const analysis top_files = {
    .name = "file",
    .summary = "sampled time by script",
    .names_may_be_urls = true,
    COLUMNS(group_columns),
    BY_FRAME_KEY,
};

const analysis top_packages = {
    .name = "package",
    .summary = "sampled time by npm package, or by origin",
    .names_may_be_urls = true,
    COLUMNS(group_columns),
    BY_FRAME_KEY,
};
