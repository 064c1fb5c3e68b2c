#include "analysis/registry.h"
static const column columns[] = {PATH_COLUMN, START_COLUMN, DUR_COLUMN};
const analysis list_invalidations = {
    .command = "list", .name = "invalidations", .summary = "", COLUMNS(columns)};
