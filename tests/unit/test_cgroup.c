/* A container's limits, read from made-up trees of control groups. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "unit.h"

#define GROUPS "proc/self/cgroup"
#define MOUNTS "proc/self/mountinfo"
#define V2_MOUNT "1 0 8:1 / / rw - ext4 /dev/a rw\n2 1 0:2 / /cg rw shared:9 - cgroup2 none rw\n"
#define NO_LIMIT SIZE_MAX

static const struct {
    size_t processors, memory;
    const char *files[10][2];
} trees[] = {
    {NO_LIMIT, NO_LIMIT, {{NULL}}},
    /* A container that sees its own group as the top. */
    {2,
     100000000,
     {{GROUPS, "0::/\n"},
      {MOUNTS, V2_MOUNT},
      {"cg/cpu.max", "150000 100000\n"},
      {"cg/memory.max", "100000000\n"},
      {"cg/memory.high", "max\n"}}},
    /* The tightest limit may be at any level, and a sibling's does not count. */
    {3,
     5000,
     {{GROUPS, "0::/a/b/c\n"},
      {MOUNTS, V2_MOUNT},
      {"cg/a/cpu.max", "300 100\n"},
      {"cg/a/b/cpu.max", "800 100\n"},
      {"cg/a/b/c/cpu.max", "max 100\n"},
      {"cg/a/memory.max", "9000\n"},
      {"cg/a/b/c/memory.high", "5000\n"},
      {"cg/a/d/memory.max", "1\n"}}},
    /* Version 1 without limits. */
    {NO_LIMIT,
     NO_LIMIT,
     {{GROUPS, "2:cpu,memory:/\n"},
      {MOUNTS, "2 1 0:2 / /cg rw - cgroup none rw,cpu,memory\n"},
      {"cg/cpu.cfs_quota_us", "-1\n"},
      {"cg/cpu.cfs_period_us", "100000\n"},
      {"cg/memory.limit_in_bytes", "9223372036854771712\n"}}},
    /* Version 1 beside version 2, with only the container's part mounted. */
    {1,
     7000,
     {{GROUPS, "4:memory:/box 1/job\n3:cpuset:/other\n2:cpu,cpuacct:/box 1/job\n0::/\n"},
      {MOUNTS, V2_MOUNT "3 1 0:3 /box\\0401 /c\\040pu rw - cgroup none rw,cpu,cpuacct\n"
                        "4 1 0:4 /box\\0401 /mem rw - cgroup none rw,memory\n"
                        "5 1 0:4 /box /other rw - cgroup none rw,memory\n"},
      {"c pu/job/cpu.cfs_quota_us", "20000\n"},
      {"c pu/job/cpu.cfs_period_us", "100000\n"},
      {"mem/memory.limit_in_bytes", "7000\n"},
      {"mem/job/memory.limit_in_bytes", "8000\n"},
      {"other/memory.limit_in_bytes", "1\n"}}},
    /* Nonsense is no limit. */
    {NO_LIMIT,
     NO_LIMIT,
     {{GROUPS, "\n:\n0::/\n"},
      {MOUNTS, " - cgroup\n" V2_MOUNT},
      {"cg/cpu.max", "5 0\n"},
      {"cg/memory.max", ""}}},
};

static void write_file(const char *root, const char *name, const char *text)
{
    char *path = pool_printf(memory, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

START_TEST(the_tightest_limits_are_found)
{
    char root[] = "/tmp/hotspan-test-XXXXXX";
    ck_assert(mkdtemp(root));
    for (size_t i = 0; trees[_i].files[i][0]; i++)
        write_file(root, trees[_i].files[i][0], trees[_i].files[i][1]);
    const cgroup_limits found = cgroup_limits_under(root);
    ck_assert_int_eq(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    ck_assert_uint_eq(found.processors, trees[_i].processors);
    ck_assert_uint_eq(found.memory, trees[_i].memory);
}

START_TEST(the_default_memory_is_three_quarters_of_a_small_container)
{
    ck_assert_uint_eq(default_memory_limit(NO_LIMIT), 256 * MIB);
    ck_assert_uint_eq(default_memory_limit(128 * MIB), 96 * MIB);
    ck_assert_uint_eq(default_memory_limit(MIB), 16 * MIB);
}

UNIT_MAIN("cgroup", {the_tightest_limits_are_found, COUNT_OF(trees)},
          {the_default_memory_is_three_quarters_of_a_small_container})
