/* The whole length of each slice, under the key of its row, for --percentiles. */
#include "analysis/registry.h"
#include "replay/row_keys.h"

static const column by_one_key[] = {{"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME}, DUR_COLUMN};

static const column by_keys[] = {{"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
                                 {"keys", COLUMN_JSON, MERGE_KEY, ROLE_KEYS},
                                 DUR_COLUMN};

static void begin(aggregator *agg)
{
    row_namer_init(agg->state, agg);
}

static void add_length(aggregator *agg, const slice *s)
{
    row_namer *n = agg->state;
    if (!s->in_range || !row_namer_take(n, s))
        return;
    cell row[] = {cell_text(buffer_str(&n->name)), cell_text(buffer_str(&n->keys)), NULL_CELL};
    row[agg->out->column_count - 1] = cell_number(s->end - s->start);
    table_add(agg->out, row);
}

#define OF_SLICES                                                                                  \
    .command = "lengths", .sort_by = ROLE_DURATION, .only_for_medians = true,                      \
    .needs = NEED_SLICES, .features = HAS_EVENT_NAMES, .state_size = sizeof(row_namer),            \
    .slice_classes = IS_ANY, .on_begin = begin, .on_slice = add_length, .reach = LOOKS_IN_RANGE

const analysis slice_lengths = {OF_SLICES, COLUMNS(by_one_key)};
const analysis slice_lengths_by_keys = {OF_SLICES, COLUMNS(by_keys)};
