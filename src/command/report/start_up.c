/* Keeps the recorder's own start-up out of what the report blames. */
#include "command/report/report.h"

static int64_t overlap(const cell *input, const cell *start_up)
{
    const int64_t a = input[INTERACTION_START].number, b = start_up[PROFILER_START_START].number;
    if (!str_equal(text_of(input[INTERACTION_PATH]), text_of(start_up[PROFILER_START_PATH])))
        return 0;
    return max64(0, min64(sum_capped(a, input[INTERACTION_DUR].number),
                          sum_capped(b, start_up[PROFILER_START_DUR].number)) -
                        max64(a, b));
}

static bool was_held_up(const cell *input, table *start_ups)
{
    bool held_up = false;
    table_cursor c = table_open(start_ups);
    for (const cell *row; (row = table_next(&c));)
        held_up |= min64(overlap(input, row), row[PROFILER_START_OWN_TIME].number) >
                   input[INTERACTION_DUR].number / 4;
    return held_up;
}

bool report_set_start_up_aside(report *r, total *inputs, size_t limit)
{
    table *start_ups = r->totals[REPORT_START_UPS].rows, *all = inputs->rows;
    table_cursor c = table_open(start_ups);
    for (const cell *row; (row = table_next(&c));)
        r->start_up_time = max64(r->start_up_time, row[PROFILER_START_OWN_TIME].number);

    row_choice choice = all->choice;
    choice.limit = limit;
    table *kept = table_create(&r->query->job, all->columns, all->column_count, &choice);
    c = kept ? table_open(all) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));) {
        if (was_held_up(row, start_ups))
            r->inputs_held_up++;
        else
            table_add(kept, row);
    }
    if (kept)
        table_skip(kept, table_omitted(all));
    inputs->rows = kept;
    return !job_failed(&r->query->job);
}
