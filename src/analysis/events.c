/* top --by event, category and arg:PATH: slices by some key. Memory: one row per distinct key. */
#include "analysis/registry.h"
#include "replay/self_time.h"

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"cpu_us", COLUMN_TIME, MERGE_SUM},
    {"max_us", COLUMN_TIME, MERGE_MAX},
};

typedef struct {
    int64_t count, self, total, cpu, longest;
    coverage covered;
    uint32_t thread; /* that `covered` is about */
} key_totals;

typedef struct {
    nest nest;
    dict keys;
    VEC(uint32_t) key_of_label; /* 1 + the key, or 0 */
    VEC(key_totals) totals;
} event_state;

static void spend(void *state, uint32_t key, int64_t from, int64_t to)
{
    key_totals *totals = &((event_state *)state)->totals.items[key];
    totals->self = sum_capped(totals->self, to - from);
}

static void begin(analysis_run *run)
{
    ((event_state *)run->state)->keys.pool = run->pool;
}

ALWAYS_INLINE void add_slice(analysis_run *run, const slice *s, uint32_t key)
{
    event_state *state = run->state;
    if (key == NO_ID || !VEC_COVER(run->pool, state->totals, key))
        return;
    nest_advance(&state->nest, s, spend, state);
    nest_push(&state->nest, run->pool, s, key);
    key_totals *totals = &state->totals.items[key];
    if (!s->in_range)
        return;
    if (totals->count++ == 0)
        totals->cpu = UNKNOWN;
    if (totals->thread != run->thread)
        totals->covered = (coverage){0};
    totals->thread = run->thread;
    if (s->from >= totals->covered.until)
        totals->cpu = sum_known(totals->cpu, slice_cpu_in_range(s));
    totals->total = sum_capped(totals->total, coverage_add(&totals->covered, s));
    totals->longest = max64(totals->longest, s->end - s->start);
}

ALWAYS_INLINE uint32_t key_of_label(analysis_run *run, uint32_t label, bool by_category)
{
    event_state *state = run->state;
    if (!VEC_COVER(run->pool, state->key_of_label, label))
        return NO_ID;
    uint32_t *known = &state->key_of_label.items[label];
    if (UNLIKELY(!*known))
        *known =
            1 + dict_add_str(&state->keys, by_category ? trace_label_category(run->trace, label)
                                                       : trace_label_name(run->trace, label));
    return *known - 1;
}

static void add_by_name(analysis_run *run, const slice *s)
{
    add_slice(run, s, key_of_label(run, s->record->label, false));
}

static void add_by_category(analysis_run *run, const slice *s)
{
    add_slice(run, s, key_of_label(run, s->record->label, true));
}

/* Slices without the arg still take their time out of their parents'. They get key 0, and no row.
 */
static void add_by_arg(analysis_run *run, const slice *s)
{
    add_slice(run, s, (uint32_t)s->record->value);
}

static void end_thread(analysis_run *run)
{
    event_state *state = run->state;
    nest_end_thread(&state->nest, spend, state);
}

static void finish(analysis_run *run)
{
    event_state *state = run->state;
    const bool by_arg = run->analysis == &top_args;
    nest_warn_of_overlaps(&state->nest, run->trace->job);
    for (uint32_t key = 0; key < state->totals.count; key++) {
        const key_totals *t = &state->totals.items[key];
        run->out->whole = sum_capped(run->out->whole, t->self);
        if (t->count == 0 || (by_arg && key == 0))
            continue;
        const str name =
            by_arg ? dict_str(&run->trace->texts, key - 1) : dict_str(&state->keys, key);
        table_add(run->out,
                  (cell[]){cell_text(name), cell_number(t->count), cell_number(t->self),
                           cell_number(t->total), cell_number(t->cpu), cell_number(t->longest)});
    }
}

#define BY_SLICE_KEY                                                                               \
    .command = "top", COLUMNS(columns), .sort = "self_us", .weight = "self_us",                    \
    .combine = COMBINE_SUM, .state_size = sizeof(event_state), .slice_classes = IS_ANY,            \
    .on_begin = begin, .on_thread_end = end_thread, .on_end = finish

const analysis top_events = {
    .name = "event",
    .summary = "slices by name (the default without samples)",
    .recorded_by = "X or B/E events",
    .needs = NEED_SLICES | NEED_NAMES,
    .on_slice = add_by_name,
    BY_SLICE_KEY,
};

const analysis top_categories = {
    .name = "category",
    .summary = "slices by their whole cat",
    .recorded_by = "X or B/E events",
    .needs = NEED_SLICES | NEED_NAMES,
    .on_slice = add_by_category,
    BY_SLICE_KEY,
};

const analysis top_args = {
    .name = "arg:PATH",
    .summary = "slices by a value in their args, such as arg:detail",
    .recorded_by = "slices with that path in their args (see: list events)",
    .needs = NEED_SLICES | NEED_ARG,
    .on_slice = add_by_arg,
    BY_SLICE_KEY,
};
