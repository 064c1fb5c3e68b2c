#include "analysis/row_ids.h"

#include <inttypes.h>

#include "filter/range_spec.h"
#include "index/answers.h"

table *numbered_rows(const view *v, pool *p, const analysis *list, const analysis_options *options)
{
    analysis_options usual = *options;
    usual.min = UNKNOWN;
    const question q = {list, &usual, .choice = analysis_order(list), .only_for_times = true};
    table *rows = NULL;
    view whole;
    return view_derive(&whole, v, p,
                       (view_change){.without_filters = true, .without_range = true}) &&
                   find_answers(&whole, p, &q, &rows, 1)
               ? rows
               : NULL;
}

row_ids row_ids_open(const aggregator *agg, const char *kind, const analysis *list,
                     int64_t threshold)
{
    row_ids ids = {agg, kind, threshold, .id.pool = agg->pool, .start = UNKNOWN};
    if (selection_drops_slices(agg->view->selection) &&
        (ids.unfiltered = numbered_rows(agg->view, agg->pool, list, agg->options))) {
        ids.cursor = table_open(ids.unfiltered);
        ids.next = table_next(&ids.cursor);
    }
    return ids;
}

void row_ids_close(row_ids *ids)
{
    table_close(&ids->cursor);
}

static void advance_to(row_ids *ids, int64_t start)
{
    ids->start = start;
    ids->at_start.count = 0;
    for (; ids->next; ids->next = table_next(&ids->cursor)) {
        const int64_t next_start = role_number(ids->unfiltered, ids->next, ROLE_START);
        if (next_start > start)
            return;
        const numbered_length row = {role_number(ids->unfiltered, ids->next, ROLE_DURATION),
                                     ++ids->count};
        if (next_start == start)
            (void)VEC_PUSH(ids->agg->pool, ids->at_start, row);
    }
}

/* 0 if no row has those times without the selectors. */
static uint64_t take_unfiltered_number(row_ids *ids, int64_t start, int64_t dur)
{
    if (start != ids->start)
        advance_to(ids, start);
    for (size_t i = 0; i < ids->at_start.count; i++) {
        numbered_length *row = &ids->at_start.items[i];
        if (row->dur == dur) {
            row->dur = UNKNOWN;
            return row->number;
        }
    }
    return 0;
}

str row_ids_next(row_ids *ids, int64_t start, int64_t dur)
{
    const uint64_t number = ids->unfiltered        ? take_unfiltered_number(ids, start, dur)
                            : dur > ids->threshold ? ++ids->count
                                                   : 0;
    ids->id.len = 0;
    if (number)
        buffer_printf(&ids->id, "%s@%" PRIu64, ids->kind, number);
    else
        range_spec_write_times(&ids->id, start, start + dur);
    return buffer_str(&ids->id);
}
