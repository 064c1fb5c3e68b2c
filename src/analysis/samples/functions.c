/* top --by function, file and package: sampled time by some key of the frame. */
#include "analysis/registry.h"
#include "analysis/samples/native.h"
#include "names/url.h"
#include "replay/main_callers.h"
#include "replay/stack_times.h"

/* Without native stacks, the columns end before the kind. */
static const column function_columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    {"line", COLUMN_INTEGER, MERGE_KEY, ROLE_LINE},
    {"column", COLUMN_INTEGER, MERGE_KEY, ROLE_COLUMN},
    {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"samples", COLUMN_INTEGER, MERGE_SUM, ROLE_SAMPLES},
    [NATIVE_KIND] = KIND_COLUMN(MERGE_KEY),
    [NATIVE_CALLER] = {"caller", COLUMN_TEXT, MERGE_FIRST, ROLE_CALLER},
};

enum { GROUP_KIND = 4 };

static const column group_columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"samples", COLUMN_INTEGER, MERGE_SUM, ROLE_SAMPLES},
    [GROUP_KIND] = KIND_COLUMN(MERGE_KEY),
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

/* Frames without a script are events and V8's own states, which keep their names, or built-in
 * functions. The tag says whether it is an event. */
static dict_key group_of(const aggregator *agg, uint32_t id)
{
    const call_frame frame = shown_frame(agg, id);
    const bool is_event = stack_frame_is_event(agg->view->selection->stacks, id);
    if (frame.url.len == 0)
        return (dict_key){is_event || names_a_state(frame.name) ? frame.name : STR(NATIVE_NAME),
                          .tag = is_event};
    return (dict_key){agg->analysis == &top_packages ? url_package(frame.url) : frame.url};
}

static key_totals *totals_of(aggregator *agg, uint32_t frame)
{
    function_state *state = agg->state;
    uint32_t key = agg->analysis->columns == function_columns
                       ? trace_shown_frame(agg->trace, frame)
                       : id_map_get(&state->key_of_frame, frame);
    if (key == NO_ID)
        key = id_map_set(&state->key_of_frame, agg->pool, frame,
                         dict_add(&state->groups, group_of(agg, frame)));
    return key != NO_ID && VEC_COVER(agg->pool, state->totals, key) ? &state->totals.items[key]
                                                                    : NULL;
}

static void enter(aggregator *agg, uint32_t frame, size_t depth, stack_time own, int64_t total)
{
    (void)depth;
    key_totals *totals = totals_of(agg, frame);
    if (!totals)
        return;
    totals->seen = true;
    totals->self = sum_capped(totals->self, own.self);
    totals->samples += own.samples;
    if (totals->on_stack++ == 0)
        totals->total = sum_capped(totals->total, total);
}

static void leave(aggregator *agg, uint32_t frame)
{
    key_totals *totals = totals_of(agg, frame);
    if (totals)
        totals->on_stack--;
}

static void write_function(aggregator *agg, uint32_t frame, const key_totals *t, uint32_t caller)
{
    const call_frame f = stack_frame(agg->view->selection->stacks, frame);
    table_add(
        agg->out,
        (cell[]){cell_text(f.name), cell_text(f.url), cell_position(f.line),
                 cell_position(f.column), cell_number(t->self), cell_number(t->total),
                 cell_number((int64_t)t->samples), frame_kind_cell(agg, frame),
                 caller == NO_ID ? NULL_CELL : cell_text(trace_frame(agg->trace, caller).name)});
}

static void write_group(aggregator *agg, dict_key group, const key_totals *t)
{
    table_add(agg->out, (cell[]){cell_text(group.a), cell_number(t->self), cell_number(t->total),
                                 cell_number((int64_t)t->samples), kind_cell(group.tag)});
}

static void note_mapped_url(aggregator *agg, dict *noted, str url)
{
    const size_t count = dict_count(noted);
    if (dict_add_str(noted, url) == count)
        (void)VEC_PUSH(agg->out->pool, agg->out->mapped_urls, pool_copy(agg->out->pool, url));
}

static void note_mapped_urls(aggregator *agg)
{
    const trace *t = agg->trace;
    dict noted = {.pool = agg->pool};
    for (uint32_t frame = 0; frame < t->frame_uses.count; frame++) {
        const uint32_t shown = trace_shown_frame(t, frame);
        if (shown == frame || shown == id_map_get(&t->clean_frames, frame))
            continue;
        note_mapped_url(agg, &noted, trace_frame(t, frame).url);
        note_mapped_url(agg, &noted, trace_frame(t, shown).url);
    }
}

static void finish(aggregator *agg)
{
    if (agg->analysis->columns == function_columns)
        note_mapped_urls(agg);
    function_state *state = agg->state;
    state->groups.pool = agg->pool;

    stack_times_visit(agg, &(stack_visitor){enter, leave});
    const id_map callers =
        agg->question->native == NATIVE_WHERE_BOTH ? main_callers_of_builtins(agg) : (id_map){0};
    for (uint32_t key = 0; key < state->totals.count; key++) {
        const key_totals *t = &state->totals.items[key];
        if (t->seen && agg->analysis->columns == function_columns)
            write_function(agg, key, t, id_map_get(&callers, key));
        else if (t->seen)
            write_group(agg, dict_get(&state->groups, key), t);
    }
}

static size_t columns_of_native(const question *q)
{
    return (q->native != NATIVE_NOWHERE) + (q->native == NATIVE_WHERE_BOTH);
}

#define BY_FRAME_KEY                                                                               \
    .command = "top", FROM_SAMPLES, .more_columns = columns_of_native, .sort_by = ROLE_SELF,       \
    .weigh_by = ROLE_SELF, .combine = COMBINE_SUM, .features = HAS_FUNCTIONS,                      \
    .takes_native = true, .state_size = sizeof(function_state), .on_samples = stack_times_add,     \
    .on_end = finish, .reach = LOOKS_IN_RANGE

#define BY_GROUP                                                                                   \
    BY_FRAME_KEY, .names_may_be_urls = true, .columns = group_columns, .column_count = GROUP_KIND

const analysis top_functions = {
    .id = "top_functions",
    .name = "function",
    .summary = "sampled time by function (the default)",
    .columns = function_columns,
    .column_count = NATIVE_KIND,
    BY_FRAME_KEY,
};

const analysis top_files = {.name = "file", .summary = "sampled time by script", BY_GROUP};

const analysis top_packages = {
    .name = "package", .summary = "sampled time by npm package, or by origin", BY_GROUP};
