/* The column that tells the events in native stacks from the functions. */
#ifndef TABLE_FRAME_KIND_H
#define TABLE_FRAME_KIND_H

#include "table/table.h"

/* clang-format off */
#define KIND_COLUMN(merge) {"kind", COLUMN_TEXT, merge, ROLE_KIND}
/* clang-format on */

static inline cell kind_cell(bool is_event)
{
    return cell_text(is_event ? STR("event") : STR("function"));
}

static inline bool kind_is_event(cell kind)
{
    return str_is(text_of(kind), "event");
}

#endif
