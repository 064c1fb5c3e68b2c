/* The row (idle) of a ranking of samples. Text shows it below the others, so it should use up none
 * of the rows that -n allows. */
#ifndef TABLE_IDLE_ROW_H
#define TABLE_IDLE_ROW_H

#include "table/table.h"

bool table_ranks_samples(const table *t);
bool row_is_idle(const table *t, const cell *row);

/* Before any row is added: raises the limit by one, if the table's choice `spares_idle`. */
void idle_row_make_room(table *t);

/* Once all rows are added: takes that room back, unless (idle) is among those kept. */
void idle_row_settle(table *t);

/* Takes it back in any case. */
void idle_row_give_up_room(table *t);

#endif
