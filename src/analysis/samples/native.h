/* Rankings and trees whose stacks have the browser's own work among the functions. What --native
 * asks for is the `natively` of an analysis; these two are for the report.
 *
 * Use them in place of top_functions and sample_tree, as in total_of(&native_functions, ...),
 * beside any other questions. A thread with both slices and samples counts natively. Any other
 * counts as it does for those two, and they fall back to the same analyses, whose rows lack the
 * columns below: look at total.used first. */
#ifndef ANALYSIS_SAMPLES_NATIVE_H
#define ANALYSIS_SAMPLES_NATIVE_H

#include "replay/analysis.h"

extern const analysis native_functions, native_tree;

/* The columns of native_functions. The last is not to be written: drop it with
 * table_keep_columns(rows, NATIVE_COLUMNS). For a built-in function such as setTimeout, it names
 * the function with a URL that called it for the most self time; else it is null. Of several files,
 * the first that has the row decides. */
enum {
    NATIVE_FUNCTION,
    NATIVE_URL,
    NATIVE_LINE,
    NATIVE_COLUMN,
    NATIVE_SELF,
    NATIVE_TOTAL,
    NATIVE_SAMPLES,
    NATIVE_KIND,
    NATIVE_COLUMNS,
    NATIVE_CALLER = NATIVE_COLUMNS,
};

#endif
