#include "analysis/registry.h"
static const column columns[] = {PATH_COLUMN, START_COLUMN, DUR_COLUMN};
const analysis list_counters = {
    .command = "list", .name = "counters", .summary = "", COLUMNS(columns)};
