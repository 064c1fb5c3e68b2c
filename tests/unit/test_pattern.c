/* Expressions. Each case is what JavaScript gives with the flag s, or else is from the manual. */
#include "base/pattern.h"
#include "base/threads.h"
#include "unit.h"

static const pattern *compiled(const char *source)
{
    const pattern *p = pattern_compile(memory, str_of(source), "--name");
    ck_assert_msg(p, "%s", test_job.message);
    return p;
}

static const char *repeated(const char *piece, size_t times, const char *end)
{
    buffer text = {.pool = memory};
    while (times--)
        buffer_add_str(&text, str_of(piece));
    buffer_add_str(&text, str_of(end));
    return text.bytes;
}

START_TEST(each_spelling_has_its_meaning)
{
    static const struct {
        const char *source, *matches, *misses;
    } cases[] = {
        {"^parse\\d$", "parse7", "parsed"},
        {"^\\D$", "é", "7"},
        {"^[\\d]+$", "7", "\\d"},
        {"^[\\w.]+$", "a_1.b", "\\"},
        {"^\\w$", "_", "é"},
        {"^\\s+$", " \t\v", "s"},
        {"^f\\<int\\>$", "f<int>", "fint"},
        {"\\bb\\b", "a b", "ab"},
        {"^ba+?$", "baa", "b"},
        {"^(?!parse)\\w+$", "render", "parse"},
        {"(?<=get)Name", "getName", "setName"},
        {"^(?<twice>a|b)\\k<twice>$", "bb", "ab"},
        {"^[^]$", "\n", "ab"},
        {"^[[:digit:]]$", "7", ":"},
        {"a$", "ba", "a\n"},
        {"^a.b$", "a\nb", "a\nb\n"},
        {"^b", "b", "a\nb"},
        {"^\\n\\u00e9\\x41$", "\néA", "nu00e9x41"},
        {"^(a*)+b\\1$", "aba", "abb"},
        {"^caf.$", "café", "cafés"},
        {"^[^a]é{2}[α-ω]$", "😀ééλ", "😀éλ"},
        {"(?i)^x|^É$", "é", "e"},
        {"a|(?i)b", "B", "A"},
        {"(?i:a)(?:b)", "Ab", "AB"},
        {"^caf.!$", "caf\xe9!", "caf\xe9\xe9!"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const pattern *p = compiled(cases[i].source);
        EXPECT(pattern_matches(p, str_of(cases[i].matches)), "%s", cases[i].source);
        EXPECT(!pattern_matches(p, str_of(cases[i].misses)), "%s", cases[i].source);
    }
    ck_assert(pattern_matches(compiled("^a.b$"), STR("a\0b")));
    ck_assert(!job_failed(&test_job));
}

START_TEST(a_flag_does_not_reach_what_is_joined_on)
{
    const pattern *p = compiled("(?i)a|b");
    p = compiled(pool_printf(memory, "%s|%s", p->source, "c"));
    p = compiled(pool_printf(memory, "%s|%s", p->source, compiled("(?i)d|e")->source));
    p = compiled(pool_printf(memory, "%s|%s", p->source, "f"));
    for (str rest = STR("A B c D E f"); rest.len;)
        ck_assert(pattern_matches(p, str_split(&rest, ' ')));
    for (str rest = STR("C F"); rest.len;)
        ck_assert(!pattern_matches(p, str_split(&rest, ' ')));
    EXPECT_TEXT(pattern_core(compiled("(?i)^name$")), "name");
}

START_TEST(a_mistake_is_an_error)
{
    static const char *const sources[] = {"a)", "(a", "a)|(b", "[a", "*a", "a\\", "caf\xe9"};
    ck_assert_ptr_null(pattern_compile(memory, str_of(sources[_i]), "--name"));
    ck_assert_int_eq(test_job.failure, FAIL_USAGE);
    ck_assert_msg(strstr(test_job.message, "is no regular expression"), "%s", test_job.message);
}

START_TEST(ambiguity_and_long_names_stay_within_the_limits)
{
    static const char *const sources[] = {"^(a|aa)+$", "(a*)*c", "\\w+[[:alpha:]\\]]+.+c",
                                          "[ab]{2,}c", "a.*c"};
    const str name = str_of(repeated("a", 20000, "cb"));
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        EXPECT(pattern_matches(compiled(sources[i]), name) == (i > 0), "%s", sources[i]);
    ck_assert(
        pattern_matches(compiled(repeated("x|", 2000, "a{100}$")), str_of(repeated("a", 100, ""))));
    const size_t before = shared.memory_used;
    ck_assert(pattern_matches(compiled("^a{1,4000}$"), str_first(name, 4000)));
    ck_assert_uint_lt(shared.memory_used - before, 16 * KIB);
    ck_assert(!job_failed(&test_job));
}

START_TEST(a_limit_is_an_error_and_not_a_miss)
{
    static const struct {
        const char *source;
        size_t length, memory;
        const char *message;
    } cases[] = {
        {"^(a|aa)+\\1$", 80, 256 * MIB, "--name: '^(a|aa)+\\1$' takes too many steps on 'aaa"},
        {"(?=(a|aa)+$)", 80, 256 * MIB, "takes too many steps"},
        {"a{1,4000}$", 100000, 256 * MIB, "takes too many steps"},
        {"^(a|b)*\\1$", 100000, MIB, "regular expressions for the memory limit"},
    };
    resources_limit_memory(&shared, cases[_i].memory);
    ck_assert(
        !pattern_matches(compiled(cases[_i].source), str_of(repeated("a", cases[_i].length, "!"))));
    ck_assert_int_eq(test_job.failure, FAIL_LIMIT);
    ck_assert_msg(strstr(test_job.message, cases[_i].message), "%s", test_job.message);
}

static atomic_int wrong_answers;

static void match_many(void *p, size_t thread)
{
    for (size_t i = thread; i < thread + 500; i++)
        wrong_answers += pattern_matches(p, i % 2 ? STR("\xff abab") : STR("abba")) != i % 2;
}

START_TEST(threads_share_a_pattern)
{
    run_on_threads(4, match_many, (void *)compiled("(ab){2}"));
    run_on_threads(4, match_many, (void *)compiled("(ab)\\1"));
    ck_assert_int_eq(wrong_answers, 0);
}

UNIT_MAIN("pattern", {each_spelling_has_its_meaning}, {a_flag_does_not_reach_what_is_joined_on},
          {a_mistake_is_an_error, 7}, {ambiguity_and_long_names_stay_within_the_limits},
          {a_limit_is_an_error_and_not_a_miss, 4}, {threads_share_a_pattern})
