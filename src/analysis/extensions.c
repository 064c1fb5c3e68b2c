#include "analysis/registry.h"
static const column columns[] = {PATH_COLUMN, START_COLUMN, DUR_COLUMN};
const analysis top_extensions = {
    .command = "top", .name = "extension", .summary = "", COLUMNS(columns)};
