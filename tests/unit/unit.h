/* What the unit tests share: a fresh job for each test, seeded numbers, and main(). */
#ifndef UNIT_H
#define UNIT_H

#include <check.h>

#include "base/vec.h"

/* Check reports every assertion that passes to its parent process, which is too slow for a loop. */
#define EXPECT(rule, ...)                                                                          \
    do {                                                                                           \
        if (!(rule))                                                                               \
            ck_abort_msg("%s: %s", #rule, pool_printf(memory, __VA_ARGS__));                       \
    } while (0)

#define EXPECT_TEXT(got, wanted) ck_assert_str_eq(pool_copy(memory, got), wanted)

static resources shared;
static job test_job;
static pool *memory;
static uint64_t random_state;

static inline uint64_t random_below(uint64_t bound)
{
    random_state = random_state * UINT64_C(6364136223846793005) + 1;
    return (random_state ^ random_state >> 32) % bound;
}

static inline str padded(str text)
{
    char *copy = pool_alloc(memory, text.len + PADDING);
    memcpy(copy, text.ptr, text.len);
    return (str){copy, text.len};
}

static inline void start_job(void)
{
    resources_init(&shared);
    job_init(&test_job, &shared, NULL);
    memory = pool_create(&test_job, "test data");
    random_state = 1;
}

static inline void end_job(void)
{
    job_release(&test_job);
    ck_assert_uint_eq(shared.memory_used, 0);
}

/* A test runs once for each of its rows, with _i as the row. */
typedef struct {
    const TTest *test;
    int rows;
} unit_test;

static inline int run_tests(const char *name, const unit_test *tests, size_t count)
{
    Suite *suite = suite_create(name);
    TCase *all = tcase_create(name);
    tcase_add_checked_fixture(all, start_job, end_job);
    for (size_t i = 0; i < count; i++)
        tcase_add_loop_test(all, tests[i].test, 0, tests[i].rows ? tests[i].rows : 1);
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}

#define UNIT_MAIN(name, ...)                                                                       \
    int main(void)                                                                                 \
    {                                                                                              \
        const unit_test tests[] = {__VA_ARGS__};                                                   \
        return run_tests(name, tests, COUNT_OF(tests));                                            \
    }

/* With --table, the program prints the figures of a simulation instead. */
#define UNIT_MAIN_WITH_TABLE(name, print_table, ...)                                               \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        const unit_test tests[] = {__VA_ARGS__};                                                   \
        if (argc < 2 || strcmp(argv[1], "--table") != 0)                                           \
            return run_tests(name, tests, COUNT_OF(tests));                                        \
        print_table();                                                                             \
        return 0;                                                                                  \
    }

#endif
