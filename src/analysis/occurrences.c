#include "analysis/occurrences.h"

static const column columns[OCCURRENCE_COLUMNS] = {[OCCURRENCE_LENGTH] = DUR_COLUMN};

static void add_length(analysis_run *run, int64_t length)
{
    table_add(run->out, (cell[]){cell_number(length)});
}

static void finish(analysis_run *run)
{
    const view *v = run->view;
    if (v->occurrences.count == 1) {
        add_length(run, v->occurrences.longest);
        return;
    }
    /* The range has united any occurrences that overlap, which loses their own lengths. */
    if (v->range->count != v->occurrences.count)
        return;
    for (uint64_t i = 0; i < v->range->count; i++) {
        const stretch own = range_stretch(v->range, i);
        add_length(run, own.end - own.start);
    }
}

const analysis occurrence_lengths = {
    .command = "stat",
    .name = "occurrences",
    COLUMNS(columns),
    .sort = "dur_us",
    .on_end = finish,
};
