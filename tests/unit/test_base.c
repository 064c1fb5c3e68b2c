/* Units, pools, interning, sorting, UTF-8 and URLs. */
#include <stdio.h>

#include "base/dict.h"
#include "base/sort.h"
#include "base/units.h"
#include "base/utf8.h"
#include "names/url.h"
#include "unit.h"

typedef struct {
    const char *text;
    int64_t value; /* UNKNOWN: refused */
} parse_case;

START_TEST(micros_are_exact_to_the_nanosecond)
{
    static const parse_case cases[] = {
        {"0", 0},
        {"1.5", 1500},
        {"-1.5", -1500},
        {"0.0004", 0},
        {"0.0005", 1},
        {"1e3", 1000000},
        {"1.5E-2", 15},
        {"+.5", 500},
        {"0e999999999999", 0},
        {"1e-999999999999", 0},
        {"1700000000123456.789", 1700000000123456789},
        {"4611686018427387.903", TIME_LIMIT - 1},
        {"4611686018427387.904", UNKNOWN},
        {"18446744073709551617", UNKNOWN},
        {"1e300", UNKNOWN},
        {"", UNKNOWN},
        {"-", UNKNOWN},
        {"1e", UNKNOWN},
        {"0x10", UNKNOWN},
    };
    for (const parse_case *c = cases; c < cases + COUNT_OF(cases); c++) {
        int64_t ns;
        EXPECT((parse_scaled(str_of(c->text), 3, &ns) ? ns : UNKNOWN) == c->value, "%s", c->text);
    }
}

START_TEST(times_and_sizes_carry_their_units)
{
    static const parse_case times[] = {{"1.5s", 1500 * MS},
                                       {"200 MS", 200 * MS},
                                       {"30us", 30 * US},
                                       {"2min", 120 * SECOND},
                                       {"0", 0},
                                       {"5", UNKNOWN},
                                       {"5 parsecs", UNKNOWN},
                                       {"9999999h", UNKNOWN}};
    static const parse_case sizes[] = {{"256M", 256 << 20}, {"1.5g", 3 << 29}, {"64KiB", 65536},
                                       {"4096", 4096},      {"-1", UNKNOWN},   {"M", UNKNOWN}};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        int64_t ns;
        EXPECT((parse_time(str_of(times[i].text), &ns) ? ns : UNKNOWN) == times[i].value, "%zu", i);
    }
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t n;
        EXPECT((parse_size(str_of(sizes[i].text), &n) ? (int64_t)n : UNKNOWN) == sizes[i].value,
               "%zu", i);
    }
}

START_TEST(amounts_round_into_the_next_unit)
{
    const struct {
        short_text got;
        const char *wanted;
    } cases[] = {
        {format_micros(1234500), "1234.5"},     {format_micros(-1), "-0.001"},
        {format_time(1234567), "1.23 ms"},      {format_time(9996 * US), "10.0 ms"},
        {format_time(999600 * US), "1.00 s"},   {format_moment(1012 * MS), "1.012 s"},
        {format_count(-1234567), "-1,234,567"}, {format_count(999), "999"},
        {format_bytes(999999), "1.00 MB"},      {format_percent(1, 1000), "<1%"},
        {format_percent(2, 3), "67%"},          {format_number(0.1), "0.1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT(strcmp(cases[i].got.text, cases[i].wanted) == 0, "%s", cases[i].got.text);
}

START_TEST(arithmetic_sticks_instead_of_wrapping)
{
    ck_assert_int_eq(sum_capped(INT64_MAX - 1, 5), INT64_MAX);
    ck_assert_int_eq(sum_known(UNKNOWN, 5), 5);
    ck_assert_int_eq(scale_by(INT64_MAX, 3, 2), INT64_MAX);
    ck_assert_int_eq(scale_by(INT64_MAX, 4, 4), INT64_MAX);
    ck_assert_int_eq(scale_by(-5, 1, 2), -3);
}

START_TEST(the_memory_limit_blames_the_largest_pool)
{
    shared.memory_limit = MIB;
    ck_assert(pool_alloc(pool_create(&test_job, "elephants"), 800 * KIB));
    ck_assert(!pool_alloc(memory, 300 * KIB));
    ck_assert(!pool_array(memory, SIZE_MAX / 2, 4));
    ck_assert_int_eq(test_job.failure, FAIL_LIMIT);
    ck_assert(strstr(test_job.message, "elephants"));
}

START_TEST(a_block_keeps_its_bytes_as_it_grows_into_a_mapping)
{
    uint32_t *numbers = NULL;
    for (size_t filled = 0, count = 1; count < 4 * MIB; count *= 3) {
        ck_assert((numbers = pool_resize(memory, numbers, count * sizeof *numbers)));
        ck_assert_uint_gt(shared.memory_used, count * sizeof *numbers);
        for (size_t i = 0; i < filled; i++)
            EXPECT(numbers[i] == i, "%zu of %zu", i, count);
        for (; filled < count; filled++)
            numbers[filled] = (uint32_t)filled;
    }
    pool_free(memory, numbers);
    ck_assert_uint_eq(shared.memory_used, 0);
}

START_TEST(ids_are_dense_and_texts_never_move)
{
    dict d = {.pool = memory};
    const str first = dict_str(&d, dict_add_str(&d, STR("name 0")));
    for (uint32_t i = 0; i < 100000; i++) {
        char name[32];
        snprintf(name, sizeof name, "name %u", i % 50000);
        EXPECT(dict_add_str(&d, str_of(name)) == i % 50000, "%s", name);
        EXPECT(str_is(dict_str(&d, i % 50000), name), "%s", name);
    }
    ck_assert_ptr_eq(dict_str(&d, 0).ptr, first.ptr);
    ck_assert_uint_eq(dict_find(&d, (dict_key){.a = STR("name")}), NO_ID);
}

START_TEST(every_part_of_a_key_counts)
{
    const dict_key keys[] = {{STR("ab"), STR("c")},    {STR("a"), STR("bc")},
                             {STR("ab"), STR("c"), 1}, {STR("ab\0"), STR("c")},
                             {STR(""), STR("")},       {STR("\0"), STR("")}};
    dict d = {.pool = memory};
    for (size_t i = 0; i < 2 * COUNT_OF(keys); i++)
        ck_assert_uint_eq(dict_add(&d, keys[i % COUNT_OF(keys)]), i % COUNT_OF(keys));
}

/* Names that share a slot under one seed must scatter under another, and runs must not share one.
 */
START_TEST(chosen_collisions_do_not_survive_a_new_seed)
{
    enum { SLOTS = 256, CHOSEN = 1024 };
    size_t load[SLOTS] = {0};
    for (uint64_t n = 0, found = 0; found < CHOSEN; n++) {
        const dict_key key = {.a = {(const char *)&n, sizeof n}};
        if ((hash_key(1, key) >> 32) % SLOTS == 0) {
            found++;
            EXPECT(++load[(hash_key(2, key) >> 32) % SLOTS] < 32, "a slot is crowded");
        }
    }
    resources other;
    resources_init(&other);
    ck_assert_uint_ne(other.hash_seed, shared.hash_seed);
}

static int by_key(uint32_t a, uint32_t b, const void *keys)
{
    return ((const int *)keys)[a] - ((const int *)keys)[b];
}

START_TEST(sorting_is_stable_at_every_length)
{
    int keys[200];
    for (size_t count = 1; count <= COUNT_OF(keys); count++) {
        const size_t in_order = random_below(count);
        for (size_t i = 0; i < count; i++)
            keys[i] = (int)(i < in_order ? i / 8 : random_below(20));
        const uint32_t *ids = sorted_ids(memory, count, by_key, keys);
        for (size_t i = 1; i < count; i++) {
            const int order = by_key(ids[i - 1], ids[i], keys);
            EXPECT(order < 0 || (order == 0 && ids[i - 1] < ids[i]), "%zu of %zu", i, count);
        }
    }
}

START_TEST(every_character_survives_utf8)
{
    for (uint32_t code = 0; code <= 0x10FFFF; code++) {
        if (is_high_surrogate(code) || is_low_surrogate(code))
            continue;
        char bytes[4];
        str text = {bytes, utf8_encode(code, bytes)};
        EXPECT(text.len == 1u + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000), "%x", code);
        EXPECT(utf8_take(&text) == code && text.len == 0, "%x", code);
    }
}

START_TEST(invalid_utf8_is_replaced)
{
    static const char *const invalid[] = {
        "\x80", "\xc0\x80", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82", "\xff"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        for (str text = str_of(invalid[i]); text.len;)
            EXPECT(utf8_take(&text) == REPLACEMENT_CHARACTER, "%zu", i);
}

START_TEST(widths_are_a_terminal_s)
{
    ck_assert_uint_eq(utf8_width(STR("abc")), 3);
    ck_assert_uint_eq(utf8_width(STR("日本語")), 6);
    ck_assert_uint_eq(utf8_width(STR("e\u0301")), 1);
    ck_assert_uint_eq(utf8_width(STR("\U0001F600")), 2);
    ck_assert(char_is_control(0x1B) && char_is_control(0x9B) && char_is_control(0x202E));
}

START_TEST(urls_are_shortened_and_grouped)
{
    static const char *const cases[][3] = {
        {"https://a.test:81/js/app.js?v=1/2#x", "app.js", "https://a.test:81"},
        {"file:///p/node_modules/a/node_modules/@s/b/i.js", "@s/b/i.js", "@s/b"},
        {"C:\\p\\node_modules\\a\\i.js", "a\\i.js", "a"},
        {"/p/node_modules.asar/a/i.js", "a/i.js", "a"},
        {"node:internal/fs/utils", "node:internal/fs/utils", "node:"},
        {"/home/p/main.js", "main.js", "(local)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT_TEXT(url_short(str_of(cases[i][0])), cases[i][1]);
        EXPECT_TEXT(url_package(str_of(cases[i][0])), cases[i][2]);
    }
}

/* From RFC 3986, section 5.4. */
START_TEST(references_resolve_as_in_a_browser)
{
    static const char *const cases[][2] = {
        {"g", "http://a/b/c/g"},  {"./g", "http://a/b/c/g"},    {"/g", "http://a/g"},
        {"../g", "http://a/b/g"}, {"../../g", "http://a/g"},    {"../../../g", "http://a/g"},
        {"/../g", "http://a/g"},  {"g/../h", "http://a/b/c/h"}, {"..g", "http://a/b/c/..g"},
        {"//g", "http://g"},      {"ftp:g", "ftp:g"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer out = {.pool = memory};
        ck_assert(url_resolve(&out, STR("http://a/b/c/d;p?q"), str_of(cases[i][0])));
        EXPECT_TEXT(buffer_str(&out), cases[i][1]);
    }
}

UNIT_MAIN("base", {micros_are_exact_to_the_nanosecond}, {times_and_sizes_carry_their_units},
          {amounts_round_into_the_next_unit}, {arithmetic_sticks_instead_of_wrapping},
          {the_memory_limit_blames_the_largest_pool},
          {a_block_keeps_its_bytes_as_it_grows_into_a_mapping},
          {ids_are_dense_and_texts_never_move}, {every_part_of_a_key_counts},
          {chosen_collisions_do_not_survive_a_new_seed}, {sorting_is_stable_at_every_length},
          {every_character_survives_utf8}, {invalid_utf8_is_replaced}, {widths_are_a_terminal_s},
          {urls_are_shortened_and_grouped}, {references_resolve_as_in_a_browser})
