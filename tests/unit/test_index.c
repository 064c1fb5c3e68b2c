/* The library uses an index. tests/cli has the rest. */
#include <stdio.h>
#include <stdlib.h>
#include <utime.h>

#include "base/file.h"
#include "command/commands.h"
#include "hotspan.h"
#include "unit.h"

/* The name lies between two of the pieces that are sampled, and the time is always the same. */
static void write_trace(const char *path, const char *name)
{
    FILE *out = fopen(path, "wb");
    ck_assert_ptr_nonnull(out);
    fprintf(out, "[%6000s{\"ph\":\"X\",\"name\":\"%s\",\"ts\":1,\"dur\":5}%2000000s]", "", name,
            "");
    ck_assert_int_eq(fclose(out), 0);
    ck_assert_int_eq(utime(path, &(struct utimbuf){1000000000, 1000000000}), 0);
}

static void write_index(const char *path)
{
    query q;
    ck_assert(query_init(&q) && VEC_PUSH(q.pool, q.options.inputs, path));
    q.command = &index_command;
    ck_assert(query_run(&q));
    query_release(&q);
}

/* Returns how much of the text was read. */
static uint64_t assert_top_row(const char *path, const char *no_index, const char *name)
{
    hotspan_query *q;
    hotspan_query_create("top", &q);
    hotspan_query_set(q, "no-index", no_index);
    hotspan_query_add_input(q, path);
    ck_assert_int_eq(hotspan_query_run(q), HOTSPAN_OK);
    ck_assert_int_eq(hotspan_query_next(q), 1);
    ck_assert_str_eq(hotspan_query_text(q, "name", NULL), name);
    /* The handle starts with its query. */
    const uint64_t bytes_read = ((const query *)q)->resources.bytes_read;
    hotspan_query_destroy(q);
    return bytes_read;
}

START_TEST(a_query_uses_the_index_unless_told_not_to_or_it_is_stale)
{
    path_text room;
    char *path = pool_printf(memory, "%s/hotspan-test-XXXXXX", system_temp_folder(&room));
    ck_assert(system_close(system_create_unique(path)));
    write_trace(path, "old");
    write_index(path);
    ck_assert_uint_eq(assert_top_row(path, "false", "old"), 0);
    ck_assert_uint_gt(assert_top_row(path, "true", "old"), 2000000);
    write_trace(path, "new");
    ck_assert_uint_gt(assert_top_row(path, "false", "new"), 2000000);
    ck_assert(system_remove(path) && system_remove(pool_printf(memory, "%s.hotspan", path)));
}
END_TEST

UNIT_MAIN("index", {a_query_uses_the_index_unless_told_not_to_or_it_is_stale})
