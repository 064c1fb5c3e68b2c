/* What stands in for functions that some C libraries lack must answer as those do. */
#include <fnmatch.h>

#include "base/glob.h"
#include "unit.h"

/* The word with that number, among all that the alphabet can spell, shortest first. */
static const char *spell(size_t number, const char *alphabet, char word[16])
{
    size_t len = 0;
    for (; number; number = (number - 1) / strlen(alphabet))
        word[len++] = alphabet[(number - 1) % strlen(alphabet)];
    word[len] = '\0';
    return word;
}

START_TEST(globs_match_as_fnmatch_does)
{
    static const char *const items[] = {"",     "a",    "b",    "*",           "?",
                                        "[ab]", "[!a]", "[^b]", "[a-c]",       "[]a]",
                                        "[a-]", "\\*",  "]",    "[[:digit:]]", "[![:alpha:]-]"};
    const size_t n = COUNT_OF(items);
    for (size_t i = 0; i < n * n * n; i++) {
        const char *glob =
            pool_printf(memory, "%s%s%s", items[i % n], items[i / n % n], items[i / n / n]);
        char text[16];
        for (size_t k = 0; strlen(spell(k, "ab1*]-", text)) < 4; k++)
            EXPECT(glob_matches(glob, str_of(text)) == (fnmatch(glob, text, 0) == 0), "%s on %s",
                   glob, text);
    }
}

START_TEST(a_glob_that_breaks_off_is_plain_or_matches_nothing)
{
    ck_assert(glob_matches("a[b", STR("a[b")) && glob_matches("*[", STR("xy[")));
    ck_assert(!glob_matches("a\\", STR("a\\")) && !glob_matches("a\\", STR("a")));
    ck_assert(!glob_matches("a", STR("a\0")) && glob_matches("a?b", STR("a\0b")));
}

/* The digits are the example in the manual of strverscmp(). */
START_TEST(names_sort_by_their_numbers)
{
    static const char *const names[] = {"",  "000", "00", "01",   "010",   "09",    "0",   "1",
                                        "9", "10",  "a",  "a1.9", "a1.10", "a2.1b", "a10", "ab"};
    for (size_t a = 0; a < COUNT_OF(names); a++)
        for (size_t b = 0; b < COUNT_OF(names); b++)
            EXPECT(str_compare_naturally(names[a], names[b]) == ORDER_OF(a, b), "%s and %s",
                   names[a], names[b]);
}

UNIT_MAIN("libc_replacements", {globs_match_as_fnmatch_does},
          {a_glob_that_breaks_off_is_plain_or_matches_nothing}, {names_sort_by_their_numbers})
