/* The library uses an index. tests/cli has the rest. */
#include <stdio.h>
#include <stdlib.h>
#include <utime.h>

#include "api/handles.h"
#include "base/file.h"
#include "command/commands.h"
#include "index/index_state.h"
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
    const uint64_t bytes_read = q->query.resources.bytes_read;
    hotspan_query_destroy(q);
    return bytes_read;
}

/* With its index. */
static const char *new_trace(void)
{
    path_text room;
    char *path = pool_printf(memory, "%s/hotspan-test-XXXXXX", system_temp_folder(&room));
    ck_assert(system_close(system_create_unique(path)));
    write_trace(path, "old");
    write_index(path);
    return path;
}

START_TEST(a_query_uses_the_index_unless_told_not_to_or_it_is_stale)
{
    const char *path = new_trace();
    ck_assert_uint_eq(assert_top_row(path, "false", "old"), 0);
    ck_assert_uint_gt(assert_top_row(path, "true", "old"), 2000000);
    write_trace(path, "new");
    ck_assert_uint_gt(assert_top_row(path, "false", "new"), 2000000);
    ck_assert(system_remove(path) && system_remove(pool_printf(memory, "%s.hotspan", path)));
}
END_TEST

/* Returns how much of the text the opening read. The query after it must read none. */
static uint64_t bytes_read_to_open(const char *path)
{
    hotspan_trace *open;
    hotspan_query *q;
    ck_assert_int_eq(hotspan_trace_open(path, NULL, &open), HOTSPAN_OK);
    hotspan_query_create("top", &q);
    hotspan_query_add_trace(q, open);
    ck_assert_int_eq(hotspan_query_run(q), HOTSPAN_OK);
    ck_assert_uint_eq(q->query.resources.bytes_read, 0);
    const uint64_t bytes_read = open->opening.resources.bytes_read;
    hotspan_trace_close(open);
    ck_assert_int_eq(hotspan_query_next(q), 1);
    ck_assert_str_eq(hotspan_query_text(q, "name", NULL), "old");
    hotspan_query_destroy(q);
    return bytes_read;
}

START_TEST(an_open_trace_takes_the_index_unless_it_is_damaged)
{
    const char *path = new_trace(), *index_path = pool_printf(memory, "%s.hotspan", path);
    ck_assert_uint_lt(bytes_read_to_open(path), 100);
    /* The lanes follow the header, and loading an index does not read them. */
    FILE *index = fopen(index_path, "r+b");
    ck_assert(index && fseek(index, (long)HEADER_BLOCK.size, SEEK_SET) == 0 &&
              fputs("damage", index) >= 0 && fclose(index) == 0);
    ck_assert_uint_gt(bytes_read_to_open(path), 2000000);
    ck_assert(system_remove(path) && system_remove(index_path));
}
END_TEST

UNIT_MAIN("index", {a_query_uses_the_index_unless_told_not_to_or_it_is_stale},
          {an_open_trace_takes_the_index_unless_it_is_damaged})
