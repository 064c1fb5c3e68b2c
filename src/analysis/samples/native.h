/* The columns of top_functions, where its stacks have the browser's own work among the functions.
 */
#ifndef ANALYSIS_SAMPLES_NATIVE_H
#define ANALYSIS_SAMPLES_NATIVE_H

/* The last comes only with NATIVE_WHERE_BOTH, and is not to be written: drop it with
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
