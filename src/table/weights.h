/* A heap profile is read as a profile whose clock counts bytes, so the analyses fill their columns
 * of time with bytes. These functions give such columns their true names and type, for output. */
#ifndef TABLE_WEIGHTS_H
#define TABLE_WEIGHTS_H

#include "table/result.h"

/* The column as a heap profile has it: self_us becomes self_bytes. Any other stays as it is. The
 * name is NULL on failure. */
column column_in_bytes(pool *p, column c);

/* Whether a heap profile fills the column with bytes. It leaves stat's own times null. */
bool column_weighs(const table *t, const column *c);

/* Once all rows are added and chosen. It may be repeated, and accepts NULL. */
void table_weigh_in_bytes(table *t);

/* The same for all tables of a result of heap profiles. */
void result_weigh_in_bytes(result *r);

#endif
