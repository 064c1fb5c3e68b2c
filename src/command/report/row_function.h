/* The function behind a row that is not itself one, such as a task. */
#ifndef COMMAND_REPORT_ROW_FUNCTION_H
#define COMMAND_REPORT_ROW_FUNCTION_H

#include "base/units.h"
#include "table/table.h"

/* Something explains a task if it has this percentage of the task to itself. */
enum { FILLS_A_TASK = 20 };

static inline call_frame function_of_row(const table *t, const cell *row)
{
    call_frame function = table_frame(t, row);
    function.name = role_text(t, row, ROLE_FUNCTION);
    return function;
}

/* Where the row does not say how long its function ran, it is taken at its word. */
static inline bool function_explains_row(const table *t, const cell *row)
{
    return role_column(t, ROLE_FUNCTION_TIME) < 0 ||
           role_number(t, row, ROLE_FUNCTION_TIME) >=
               scale_by(role_number(t, row, ROLE_DURATION), FILLS_A_TASK, 100);
}

#endif
