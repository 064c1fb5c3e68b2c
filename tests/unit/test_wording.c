/* Times and quoted words, by the cases that the page's scripts are held to as well. */
#include <stdio.h>
#include <stdlib.h>

#include "base/shell.h"
#include "base/system.h"
#include "base/units.h"
#include "unit.h"

static const char *const kinds[] = {"time", "bytes", "moment", "posix", "windows"};
static shell_kind shell;

shell_kind __wrap_system_shell(void); /* NOLINT: the linker chooses the name */

shell_kind __wrap_system_shell(void)
{
    return shell;
}

static const char *worded(str kind, str input)
{
    const int64_t ns = strtoll(input.ptr, NULL, 10);
    if (str_is(kind, "time"))
        return pool_printf(memory, "%s", format_time(ns).text);
    if (str_is(kind, "bytes"))
        return pool_printf(memory, "%s", format_bytes(ns).text);
    if (str_is(kind, "moment"))
        return pool_printf(memory, "%s", format_moment(ns).text);
    shell = str_is(kind, "windows") ? SHELL_WINDOWS : SHELL_POSIX;
    buffer word = {.pool = memory};
    ck_assert(shell_add_word(&word, input));
    return pool_copy(memory, str_from(buffer_str(&word), 1));
}

START_TEST(the_shared_cases_hold)
{
    FILE *cases = fopen("testdata/wording.tsv", "r");
    ck_assert(cases);
    int tried = 0;
    for (char line[200]; fgets(line, sizeof line, cases);) {
        str rest = str_trim(str_of(line));
        const str kind = str_split(&rest, '\t');
        const str input = str_split(&rest, '\t');
        const str expected = str_split(&rest, '\t');
        if (!str_is(kind, kinds[_i]) || str_is(rest, "c"))
            continue;
        EXPECT_TEXT(expected, worded(kind, input));
        tried++;
    }
    fclose(cases);
    ck_assert_int_gt(tried, 0);
}

UNIT_MAIN("wording", {the_shared_cases_hold, COUNT_OF(kinds)})
