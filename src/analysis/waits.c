#include "analysis/registry.h"
static const column columns[] = {PATH_COLUMN, START_COLUMN, DUR_COLUMN};
const analysis list_waits = {.command = "list", .name = "waits", .summary = "", COLUMNS(columns)};
