/* The spool and what is built on it: number lists, ranges and tables. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "filter/range.h"
#include "spool/numbers.h"
#include "table/table.h"
#include "unit.h"

/* With runs of 4 merged 2 at a time, 1,000 records take eight levels. */
static const tuning tunings[] = {
    {.spool_bytes = 8 * MIB, .table_bytes = MIB, .sort_records = 8192, .merge_ways = 64},
    {.spool_bytes = 64, .table_bytes = 64, .sort_records = 4, .merge_ways = 2},
    {.spool_bytes = 1000, .table_bytes = 1000, .sort_records = 50, .merge_ways = 3},
};

static int64_t number_of_any_width(void)
{
    const int64_t size = (int64_t)random_below(UINT64_C(1) << random_below(62));
    return random_below(2) ? size : -size;
}

static int in_spool_order(const void *left, const void *right)
{
    const record *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (a->dur != b->dur)
        return a->dur > b->dur ? -1 : 1;
    const int by_key = str_compare((str){a->blob, a->key_len}, (str){b->blob, b->key_len});
    return by_key ? by_key : (a->order > b->order) - (a->order < b->order);
}

static record random_record(uint64_t order, bool in_order)
{
    static const char letters[] = "the quick brown fox jumps over the lazy dog";
    const uint32_t blob_len = (uint32_t)(random_below(2) * random_below(30));
    return (record){.time = in_order          ? (int64_t)order
                            : random_below(2) ? number_of_any_width()
                                              : (int64_t)random_below(5),
                    .dur = (int64_t)random_below(3),
                    .order = order,
                    .cpu = random_below(2) ? UNKNOWN : number_of_any_width(),
                    .value = random_below(2) ? 0 : number_of_any_width(),
                    .label = (uint32_t)number_of_any_width(),
                    .thread = (uint32_t)random_below(2),
                    .blob = letters + random_below(10),
                    .blob_len = blob_len,
                    .key_len = (uint32_t)random_below(blob_len + 1)};
}

static bool same_record(const record *a, const record *b)
{
    return in_spool_order(a, b) == 0 && a->cpu == b->cpu && a->value == b->value &&
           a->label == b->label && a->thread == b->thread &&
           str_equal(record_blob(a), record_blob(b));
}

START_TEST(lanes_come_back_sorted)
{
    enum { LANES = 3, EACH = 1000 };
    static record put[LANES][EACH];
    shared.tuning = tunings[_i];
    spool s;
    spool_init(&s, memory, shared.tuning.spool_bytes);
    for (uint64_t i = 0; i < EACH; i++) {
        for (uint32_t lane = 0; lane < LANES; lane++) {
            put[lane][i] = random_record(i, lane == 0);
            EXPECT(spool_add(&s, lane, &put[lane][i]), "%s", test_job.message);
        }
    }
    ck_assert(spool_flush(&s));
    ck_assert_int_eq(shared.bytes_spilled > 0, _i > 0);
    ck_assert_uint_eq(s.lanes.items[0].run_count, 1);
    ck_assert(_i == 0 ||
              s.lanes.items[1].run_count > shared.tuning.merge_ways * shared.tuning.merge_ways);

    spool_cursor c = {.pool = memory};
    for (uint32_t turn = 0; turn < 2 * LANES; turn++) {
        const uint32_t lane = turn % LANES;
        qsort(put[lane], EACH, sizeof(record), in_spool_order);
        ck_assert(spool_cursor_open(&c, &s, lane));
        for (size_t i = 0; i < EACH; i++) {
            const record *got = spool_cursor_next(&c);
            EXPECT(got && same_record(got, &put[lane][i]), "lane %u, record %zu", lane, i);
        }
        ck_assert(!spool_cursor_next(&c));
    }
    ck_assert(spool_cursor_open(&c, &s, LANES) && !spool_cursor_next(&c));
}

/* Adds the times 0 to count - 1 in a scattered order, and expects them back in order. */
static void sort_scattered(spool *s, int64_t count, uint32_t blob_len)
{
    const char *blob = pool_alloc(memory, blob_len);
    spool_init(s, memory, shared.tuning.table_bytes);
    for (int64_t i = 0; i < count; i++) {
        const record r = {.time = i * 7919 % count, .blob = blob, .blob_len = blob_len};
        EXPECT(spool_add(s, 0, &r), "%s", test_job.message);
    }
    spool_cursor c = {.pool = memory};
    ck_assert_msg(spool_cursor_open(&c, s, 0), "%s", test_job.message);
    int64_t next = 0;
    for (const record *r; (r = spool_cursor_next(&c)); next++)
        EXPECT(r->time == next && r->blob_len == blob_len, "record %d", (int)next);
    ck_assert_int_eq(next, count);
}

START_TEST(a_large_sort_is_written_once)
{
    enum { COUNT = 300000, BYTES = 150 };
    resources_limit_memory(&shared, 16 * MIB);
    spool s;
    sort_scattered(&s, COUNT, BYTES);
    ck_assert_uint_lt(shared.bytes_spilled, COUNT * BYTES * 3 / 2);
}

START_TEST(long_records_are_merged_within_the_memory_limit)
{
    resources_limit_memory(&shared, 16 * MIB);
    spool s;
    sort_scattered(&s, 200, 400 * KIB);
}

START_TEST(merge_passes_leave_no_dead_copies_on_disk)
{
    enum { COUNT = 40000, BYTES = 150 };
    shared.tuning = (tuning){.table_bytes = 64 * KIB, .sort_records = 4096, .merge_ways = 2};
    spool s;
    sort_scattered(&s, COUNT, BYTES);
    ck_assert_uint_gt(shared.bytes_spilled, 4 * COUNT * BYTES);
    struct stat status;
    ck_assert_int_eq(fstat(s.store.fd, &status), 0);
    /* Not every system or file system can give a part of a file back. */
    const int probe = temp_file_create(memory);
    struct stat probed;
    ck_assert(file_write(probe, pool_alloc(memory, MIB), MIB));
    system_discard(probe, 0, MIB);
    const bool can_have_holes = fstat(probe, &probed) == 0 && probed.st_blocks == 0;
    if (can_have_holes)
        ck_assert_int_lt(status.st_blocks * 512, 2 * COUNT * BYTES);
}

START_TEST(numbers_of_every_width_come_back)
{
    enum { COUNT = 30000 };
    static int64_t put[COUNT], got[COUNT + 1];
    store s;
    store_init(&s, memory, tunings[_i].spool_bytes);
    number_list list = {0};
    for (size_t at = 0, count; at < COUNT; at += count) {
        count = min_size(1 + random_below(NUMBERS_AT_MOST), COUNT - at);
        const int64_t divisor = INT64_C(1) << random_below(62);
        for (size_t i = 0; i < count; i++)
            put[at + i] = number_of_any_width() / divisor;
        buffer packed = {.pool = memory};
        ck_assert(numbers_pack(&packed, put + at, count));
        ck_assert(number_list_add(&list, &s, buffer_str(&packed), count));
    }
    ck_assert(number_list_flush(&list, &s));
    number_reader *r = POOL_NEW(memory, number_reader);
    number_reader_open(r, memory, &s, &list);
    ck_assert_uint_eq(number_reader_take(r, got, 777), 777);
    ck_assert_uint_eq(number_reader_take(r, got + 777, COUNT + 1 - 777), COUNT - 777);
    ck_assert_mem_eq(got, put, sizeof put);
}

/* Long enough for more stretches than a range keeps pages of. */
enum { CLOCK = 30000 };

static range *random_range(bool inside[CLOCK])
{
    range *r = range_create(memory);
    for (int64_t start = 0; start < CLOCK - 10; start += (int64_t)random_below(8)) {
        const int64_t end = start + (int64_t)random_below(5);
        EXPECT(range_add(r, start, end), "%s", test_job.message);
        memset(inside + start, true, (size_t)(end - start));
    }
    return r;
}

static void expect_range(range *r, const bool inside[CLOCK])
{
    static int64_t before[CLOCK + 1];
    for (int64_t t = 0; t < CLOCK; t++)
        before[t + 1] = before[t] + inside[t];
    const int64_t at_zero = range_measure(r, 0);
    for (int64_t i = 0; i < CLOCK; i++) {
        const int64_t t = i % 16 ? i : (int64_t)random_below(CLOCK);
        EXPECT(range_contains(r, t) == inside[t], "at %d", (int)t);
        EXPECT(range_measure(r, t) - at_zero == before[t], "at %d", (int)t);
        EXPECT(!inside[t] ||
                   range_measure(r, range_time_at(r, at_zero + before[t])) == at_zero + before[t],
               "at %d", (int)t);
    }
}

START_TEST(ranges_agree_with_a_bitmap)
{
    static bool in_a[CLOCK], in_b[CLOCK], in_both[CLOCK], outside[CLOCK];
    shared.tuning = tunings[_i];
    range *a = random_range(in_a), *b = random_range(in_b);
    for (size_t t = 0; t < CLOCK; t++) {
        in_both[t] = in_a[t] && in_b[t];
        outside[t] = !in_a[t];
    }
    ck_assert_uint_gt(a->count, PAGE_ITEMS * HELD_PAGES);
    expect_range(a, in_a);
    expect_range(range_intersect(memory, a, b), in_both);
    expect_range(range_complement(memory, a), outside);
}

enum { ROWS = 500 };

/* Row i starts at i, and the lengths are 0 to ROWS - 1 in a scattered order. */
static table *filled_table(row_choice choice)
{
    static const column columns[] = {{"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
                                     {"start_us", COLUMN_MOMENT},
                                     {"dur_us", COLUMN_TIME}};
    table *t = table_create(&test_job, columns, COUNT_OF(columns), &choice);
    for (int64_t i = 0; i < ROWS; i++) {
        const cell row[] = {i % 2 ? cell_text(STR("odd")) : NULL_CELL, cell_number(i),
                            cell_number(i * 7 % ROWS)};
        EXPECT(table_add(t, row), "%s", test_job.message);
    }
    return t;
}

START_TEST(a_table_keeps_the_first_of_its_order)
{
    shared.tuning = tunings[_i];
    table *t = filled_table((row_choice){.sort = "dur_us", .limit = 100});
    int64_t next = ROWS - 1;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c)); next--)
        EXPECT(row[2].number == next && cell_is_null(row[0]) == !(next % 2), "%d", (int)next);
    ck_assert_int_eq(next, ROWS - 101);
    ck_assert_uint_eq(table_omitted(t), ROWS - 100);
}

START_TEST(a_table_keeps_the_heaviest_in_time_order)
{
    shared.tuning = tunings[_i];
    table *t = filled_table((row_choice){.sort = "start_us",
                                         .weight = "dur_us",
                                         .name = pattern_compile(memory, STR("^od"), "--name"),
                                         .min = 300,
                                         .limit = 10,
                                         .keep_heaviest = true});
    int64_t count = 0, last_start = -1;
    table_cursor c = table_open(t);
    for (const cell *row; (row = table_next(&c)); count++, last_start = row[1].number)
        EXPECT(row[1].number > last_start && row[2].number > ROWS - 20, "row %d", (int)count);
    ck_assert_int_eq(count, 10);
    ck_assert_uint_eq(table_omitted(t), (ROWS - 300) / 2 - 10);
}

UNIT_MAIN("spool", {lanes_come_back_sorted, COUNT_OF(tunings)}, {a_large_sort_is_written_once},
          {long_records_are_merged_within_the_memory_limit},
          {merge_passes_leave_no_dead_copies_on_disk},
          {numbers_of_every_width_come_back, COUNT_OF(tunings)},
          {ranges_agree_with_a_bitmap, COUNT_OF(tunings)},
          {a_table_keeps_the_first_of_its_order, COUNT_OF(tunings)},
          {a_table_keeps_the_heaviest_in_time_order, COUNT_OF(tunings)})
