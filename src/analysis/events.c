/* top --by event, category, arg:PATH or several keys: slices by some key.
 *
 * The totals are kept in a table of bounded size. When it is full, its rows are written out as they
 * stand, to be added up later, and only the keys of the slices that are still open stay. */
#include "analysis/registry.h"
#include "replay/row_keys.h"
#include "replay/self_time.h"

static const column columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"count", COLUMN_INTEGER, MERGE_SUM, ROLE_COUNT},
    {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    {"total_us", COLUMN_TIME, MERGE_SUM, ROLE_TOTAL},
    {"cpu_us", COLUMN_TIME, MERGE_SUM},
    {"max_us", COLUMN_TIME, MERGE_MAX},
    {"keys", COLUMN_JSON, MERGE_KEY, ROLE_KEYS}, /* only with several */
};

typedef struct {
    int64_t count, self, total, cpu, longest;
    coverage covered;
    uint32_t thread; /* that `covered` is about */
} key_totals;

typedef struct {
    pool *pool;
    dict keys;
    id_map key_of_text; /* from the id of a label or an arg's value */
    VEC(key_totals) totals;
} key_table;

typedef struct {
    nest nest;
    key_table table;
    size_t most_bytes;
    row_namer namer;
} event_state;

/* The key of the slices that lack the arg. They get no row, but still take time from their parents.
 */
static const dict_key no_value = {.tag = 1};

static void spend(void *state, uint32_t key, int64_t from, int64_t to)
{
    key_totals *totals = &((event_state *)state)->table.totals.items[key];
    totals->self = sum_capped(totals->self, to - from);
}

static key_table empty_table(job *j)
{
    pool *p = pool_create(j, "open slices");
    return (key_table){.pool = p, .keys.pool = p};
}

static uint32_t add_key(key_table *t, dict_key key)
{
    const uint32_t id = dict_add(&t->keys, key);
    if (id == t->totals.count)
        (void)VEC_PUSH(t->pool, t->totals, (key_totals){.cpu = UNKNOWN});
    return id < t->totals.count ? id : NO_ID;
}

static void write_rows(aggregator *agg, const key_table *from)
{
    for (uint32_t key = 0; key < from->totals.count; key++) {
        const key_totals *t = &from->totals.items[key];
        agg->out->whole = sum_capped(agg->out->whole, t->self);
        const dict_key text = dict_get(&from->keys, key);
        /* Percentiles stay null until the rows are added up. */
        cell row[] = {cell_text(text.a),
                      cell_number(t->count),
                      cell_number(t->self),
                      cell_number(t->total),
                      cell_number(t->cpu),
                      cell_number(t->longest),
                      question_keys(agg->question).count > 1 ? cell_text(text.b) : NULL_CELL,
                      NULL_CELL,
                      NULL_CELL,
                      NULL_CELL,
                      NULL_CELL};
        if ((t->count || t->self) && text.tag != no_value.tag)
            table_add(agg->out, row);
    }
}

/* How far its slices reach must be remembered, so that those still to come inside are not counted
 * twice. */
static uint32_t carry_over(key_table *into, const key_table *from, uint32_t key)
{
    const uint32_t id = add_key(into, dict_get(&from->keys, key));
    if (id != NO_ID) {
        into->totals.items[id].covered = from->totals.items[key].covered;
        into->totals.items[id].thread = from->totals.items[key].thread;
    }
    return id;
}

NEVER_INLINE static void make_room(aggregator *agg, int64_t now)
{
    event_state *state = agg->state;
    key_table *full = &state->table, fresh = empty_table(agg->job);
    write_rows(agg, full);
    for (uint32_t key = 0; key < full->totals.count; key++)
        if (full->totals.items[key].thread == agg->thread &&
            full->totals.items[key].covered.until > now)
            carry_over(&fresh, full, key);
    for (size_t i = 0; i < state->nest.open.count; i++)
        state->nest.open.items[i].key = carry_over(&fresh, full, state->nest.open.items[i].key);
    if (job_failed(agg->job))
        state->nest.open.count = 0;
    pool_destroy(full->pool);
    *full = fresh;
    /* Otherwise very many open slices would make this happen for every new key. */
    state->most_bytes = max_size(state->most_bytes, 2 * fresh.keys.bytes);
}

static void begin(aggregator *agg)
{
    event_state *state = agg->state;
    state->table = empty_table(agg->job);
    state->most_bytes = agg->job->resources->tuning.spool_bytes / 2;
    row_namer_init(&state->namer, agg);
}

/* `id` is the slice's shortcut. */
NEVER_INLINE static uint32_t find_key(aggregator *agg, const slice *s, uint32_t id)
{
    event_state *state = agg->state;
    if (state->table.keys.bytes > state->most_bytes)
        make_room(agg, s->from);
    row_namer *n = &state->namer;
    const uint32_t key = add_key(
        &state->table,
        row_namer_take(n, s) ? (dict_key){buffer_str(&n->name), buffer_str(&n->keys)} : no_value);
    return id == NO_ID ? key : id_map_set(&state->table.key_of_text, state->table.pool, id, key);
}

ALWAYS_INLINE uint32_t known_key(const aggregator *agg, uint32_t id)
{
    return id_map_get(&((event_state *)agg->state)->table.key_of_text, id);
}

ALWAYS_INLINE void add_slice(aggregator *agg, const slice *s, uint32_t key)
{
    event_state *state = agg->state;
    if (UNLIKELY(key == NO_ID))
        return;
    nest_advance(&state->nest, s, spend, state);
    nest_push(&state->nest, agg->pool, s, key);
    key_totals *totals = &state->table.totals.items[key];
    if (!s->in_range)
        return;
    totals->count++;
    if (totals->thread != agg->thread)
        totals->covered = (coverage){0};
    totals->thread = agg->thread;
    if (s->from >= totals->covered.until)
        totals->cpu = sum_known(totals->cpu, slice_cpu_in_range(s));
    totals->total = sum_capped(totals->total, coverage_add(&totals->covered, s));
    totals->longest = max64(totals->longest, s->end - s->start);
}

static void add_by_keys(aggregator *agg, const slice *s)
{
    const uint32_t id = row_shortcut(&((event_state *)agg->state)->namer, s),
                   key = known_key(agg, id);
    add_slice(agg, s, LIKELY(key != NO_ID) ? key : find_key(agg, s, id));
}

static void end_thread(aggregator *agg)
{
    event_state *state = agg->state;
    nest_end_thread(&state->nest, spend, state);
}

static void finish(aggregator *agg)
{
    event_state *state = agg->state;
    nest_warn_of_overlaps(&state->nest, agg->job);
    write_rows(agg, &state->table);
    pool_destroy(state->table.pool);
}

static size_t column_of_keys(const question *q)
{
    return q->keys.count > 1;
}

#define BY_SLICE_KEYS                                                                              \
    .command = "top", .columns = columns, .column_count = COUNT_OF(columns) - 1,                   \
    .more_columns = column_of_keys, .sort_by = ROLE_SELF, .weigh_by = ROLE_SELF,                   \
    .combine = COMBINE_SUM, .features = HAS_EVENT_NAMES, .state_size = sizeof(event_state),        \
    .slice_classes = IS_ANY, .on_begin = begin, .on_slice = add_by_keys,                           \
    .on_thread_end = end_thread, .on_end = finish, .reach = LOOKS_AT_OVERLAPS

#define BY_SLICE_KEY(key) BY_SLICE_KEYS, ONE_KEY(key), .recorded_by = "X or B/E events"

const analysis top_events = {
    .id = "top_events",
    .name = "event",
    .summary = "slices by name (the default without samples)",
    .needs = NEED_SLICES | NEED_NAMES,
    BY_SLICE_KEY(KEY_EVENT),
};

const analysis top_categories = {
    .name = "category",
    .summary = "slices by their whole cat",
    .needs = NEED_SLICES | NEED_NAMES,
    BY_SLICE_KEY(KEY_CATEGORY),
};

const analysis top_args = {
    .name = "arg:PATH",
    .summary = "slices by a value in their args, such as arg:detail",
    .names_may_be_urls = true,
    .needs = NEED_SLICES,
    BY_SLICE_KEY(KEY_ARG),
};

const analysis top_sources = {
    .name = "source",
    .summary = "clang's slices by the file that was compiled",
    .recorded_by = CLANG_KEYS_RECORDED_BY,
    .needs = NEED_SLICES,
    ONE_KEY(KEY_SOURCE),
    BY_SLICE_KEYS,
};

const analysis top_includers = {
    .name = "includer",
    .summary = "clang's slices by the header around them, or else the source",
    .recorded_by = CLANG_KEYS_RECORDED_BY,
    .needs = NEED_SLICES | NEED_NAMES,
    .keys = {&(const row_key){KEY_INCLUDER, HEADER_ARG}, 1},
    BY_SLICE_KEYS,
};
