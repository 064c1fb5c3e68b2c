/* What the numbers of a column measure, and so how they are written. */
#ifndef TABLE_UNIT_H
#define TABLE_UNIT_H

#include "base/units.h"
#include "table/table.h"

typedef struct {
    const char *suffix; /* of a column's name; people see the unit in each cell instead */
    int64_t scale;      /* how many of what a cell holds make one of what programs get */
    short_text (*for_people)(int64_t amount);
    bool (*for_programs)(buffer *out, int64_t amount);
} column_unit;

/* A cell holds nanoseconds, and programs get microseconds. */
extern const column_unit time_unit;
extern const column_unit byte_unit;

/* The sum of a heap profile. */
#define ALLOCATED_COLUMN_NAME "allocated_bytes"

/* For counts, and for a column that holds no whole numbers. */
extern const column_unit no_unit;

static inline const column_unit *unit_of(const column *c)
{
    return c->type == COLUMN_TIME || c->type == COLUMN_MOMENT ? &time_unit
           : c->type == COLUMN_BYTES                          ? &byte_unit
                                                              : &no_unit;
}

/* A number of the column as programs get it. */
static inline double number_for_programs(const column *c, cell value)
{
    return number_in(c, value) / (double)unit_of(c)->scale;
}

/* A number, which may be negative, and then a unit of bytes or none. A MB is a million of them, as
 * in all output. */
bool parse_bytes(str text, double *bytes, bool *has_unit);

/* A column's name as people see it and type it: without the suffix of a time or of a heap
 * profile's bytes, even where only the name is known. */
str column_title(const column *c);

#endif
