#include "analysis/occurrences.h"

static const column columns[OCCURRENCE_COLUMNS] = {[OCCURRENCE_LENGTH] = DUR_COLUMN};

static void finish(aggregator *agg)
{
    spool_cursor lengths = {.pool = agg->pool};
    if (agg->view->occurrences.lanes && !agg->view->occurrences.are_borrowed)
        spool_cursor_open(&lengths, agg->view->occurrences.lanes, LANE_OF_LENGTHS);
    for (const record *r; (r = spool_cursor_next(&lengths));)
        table_add(agg->out, (cell[]){cell_number(r->dur)});
}

const analysis occurrence_lengths = {
    .command = "stat",
    .name = "occurrences",
    COLUMNS(columns),
    .sort_by = ROLE_DURATION,
    .only_for_medians = true,
    .on_end = finish,
};
