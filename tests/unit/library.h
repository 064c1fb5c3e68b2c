/* What the tests of the library share. */
#ifndef LIBRARY_H
#define LIBRARY_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "hotspan.h"
#include "unit.h"

static inline void remove_file(void *path)
{
    unlink(path);
}

static inline const char *file_with(const char *text)
{
    char *path = pool_printf(memory, "%s/hotspan-test-XXXXXX", P_tmpdir);
    FILE *file = fdopen(mkstemp(path), "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    pool_defer(memory, remove_file, path);
    return path;
}

static inline void destroy_query(void *query)
{
    hotspan_query_destroy(query);
}

/* It is destroyed with the test. `text` may be NULL, for no input. */
static inline hotspan_query *query_on(const char *analysis, const char *text)
{
    hotspan_query *query;
    hotspan_query_create(analysis, &query);
    pool_defer(memory, destroy_query, query);
    if (text)
        hotspan_query_add_input(query, file_with(text));
    return query;
}

static inline void expect_error(hotspan_query *query, hotspan_status status, const char *words)
{
    ck_assert_int_eq(hotspan_query_run(query), status);
    EXPECT(strstr(hotspan_query_error(query), words), "%s", hotspan_query_error(query));
}

#endif
