/* The whole length of each slice, under the key of its row, for --percentiles. */
#include "analysis/registry.h"
#include "replay/row_keys.h"

#define NAME_COLUMN                                                                                \
    {                                                                                              \
        "name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME                                                  \
    }
#define COUNT_COLUMN                                                                               \
    {                                                                                              \
        "count", COLUMN_INTEGER, MERGE_FIRST, ROLE_COUNT                                           \
    }

static const column by_one_key[] = {NAME_COLUMN, COUNT_COLUMN, DUR_COLUMN};

static const column by_keys[] = {
    NAME_COLUMN, {"keys", COLUMN_JSON, MERGE_KEY, ROLE_KEYS}, COUNT_COLUMN, DUR_COLUMN};

/* Most lengths of a name recur, so they are counted here before they become rows. */
enum { RECENT_BITS = 15, MOST_BYTES_OF_NAMES = 256 << 10 };

typedef struct {
    int64_t dur;
    uint32_t name, count;
} length_count;

typedef struct {
    row_namer namer;
    dict names;
    id_map name_of_shortcut;
    length_count *recent;
} lengths_state;

static void begin(aggregator *agg)
{
    lengths_state *s = agg->state;
    row_namer_init(&s->namer, agg);
    s->names.pool = agg->pool;
    s->recent = POOL_ARRAY(agg->pool, length_count, 1 << RECENT_BITS);
}

static void add_row(aggregator *agg, str name, int64_t count, int64_t dur)
{
    const lengths_state *s = agg->state;
    cell row[] = {cell_text(name), cell_text(buffer_str(&s->namer.keys)), NULL_CELL, NULL_CELL};
    row[agg->out->column_count - 2] = cell_number(count);
    row[agg->out->column_count - 1] = cell_number(dur);
    table_add(agg->out, row);
}

static void put_out(aggregator *agg, length_count *own)
{
    const lengths_state *s = agg->state;
    if (own->count)
        add_row(agg, dict_str(&s->names, own->name), own->count, own->dur);
    own->count = 0;
}

static void count_length(aggregator *agg, uint32_t name, int64_t dur)
{
    const lengths_state *s = agg->state;
    const uint64_t mixed = ((uint64_t)dur + ((uint64_t)name << 40)) * UINT64_C(0x9e3779b97f4a7c15);
    length_count *own = &s->recent[mixed >> (64 - RECENT_BITS)];
    if (own->dur != dur || own->name != name || own->count == UINT32_MAX)
        put_out(agg, own);
    *own = (length_count){dur, name, own->count + 1};
}

static void add_length(aggregator *agg, const slice *whole)
{
    lengths_state *s = agg->state;
    if (!whole->in_range || !s->recent)
        return;
    const uint32_t shortcut = row_shortcut(&s->namer, whole);
    uint32_t name = shortcut == NO_ID ? NO_ID : id_map_get(&s->name_of_shortcut, shortcut);
    if (name == NO_ID && !row_namer_take(&s->namer, whole))
        return;
    if (name == NO_ID && shortcut != NO_ID && s->names.bytes < MOST_BYTES_OF_NAMES)
        name = id_map_set(&s->name_of_shortcut, agg->pool, shortcut,
                          dict_add_str(&s->names, buffer_str(&s->namer.name)));
    if (name == NO_ID)
        add_row(agg, buffer_str(&s->namer.name), 1, whole->end - whole->start);
    else
        count_length(agg, name, whole->end - whole->start);
}

static void finish(aggregator *agg)
{
    const lengths_state *s = agg->state;
    for (size_t i = 0; s->recent && i < 1 << RECENT_BITS; i++)
        put_out(agg, &s->recent[i]);
}

#define OF_SLICES                                                                                  \
    .command = "lengths", .sort_by = ROLE_DURATION, .only_for_medians = true,                      \
    .needs = NEED_SLICES, .features = HAS_EVENT_NAMES, .state_size = sizeof(lengths_state),        \
    .slice_classes = IS_ANY, .on_begin = begin, .on_slice = add_length, .on_end = finish,          \
    .reach = LOOKS_IN_RANGE

const analysis slice_lengths = {OF_SLICES, COLUMNS(by_one_key)};
const analysis slice_lengths_by_keys = {OF_SLICES, COLUMNS(by_keys)};
