#include "analysis/occurrences.h"

static const column columns[OCCURRENCE_COLUMNS] = {[OCCURRENCE_LENGTH] = DUR_COLUMN};

static void finish(analysis_run *run)
{
    spool_cursor lengths = {.pool = run->pool};
    if (run->view->occurrences.lengths)
        spool_cursor_open(&lengths, run->view->occurrences.lengths, 0);
    for (const record *r; (r = spool_cursor_next(&lengths));)
        table_add(run->out, (cell[]){cell_number(r->dur)});
}

const analysis occurrence_lengths = {
    .command = "stat",
    .name = "occurrences",
    COLUMNS(columns),
    .sort_by = ROLE_DURATION,
    .only_for_medians = true,
    .on_end = finish,
};
