/* Expressions: glibc's regcomp() says what POSIX means, and the rest is from the manual. */
#include <regex.h>
#include <stdlib.h>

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
        {"^[\\d]+$", "\\d", "7"},
        {"^\\w$", "_", "é"},
        {"^\\s+$", " \t\v\u00a0\ufeff", "\u200b"},
        {"^\\S$", "é", "\u00a0"},
        {"\\<b\\>", "a b", "ab"},
        {"^a{,2}$", "", "aaa"},
        {"^ba+?$", "b", "bc"},
        {"^a*+a$", "aa", ""},
        {"^a{2}{2}$", "aaaa", "aa"},
        {"^[[=a=][.-.]]+$", "a-", "="},
        {"[:alpha:]", ":", "b"},
        {"^a.b$", "a\nb", "a\nb\n"},
        {"^b", "b", "a\nb"},
        {"^\\n\\Q\\x41$", "nQx41", "\nA"},
        {"a)", "a)", "a"},
        {"^(a|b)\\10$", "bb0", "ba0"},
        {"^(a*)+b\\1$", "aba", "abb"},
        {"^caf.$", "café", "cafés"},
        {"^[^a]é{2}[α-ω]$", "😀ééλ", "😀éλ"},
        {"(?i)^x|^É$", "é", "e"},
        {"a|(?i)b", "B", "A"},
        {"(?i:a)(?:b)", "Ab", "AB"},
        {"^caf.!$", "caf\xe9!", "caf\xe9\xe9!"},
        {"^caf\xe9$", "caf\ufffd", "café"},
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
    const pattern *p = compiled("(?i)a|b)");
    p = compiled(pool_printf(memory, "%s|%s", p->source, "c"));
    p = compiled(pool_printf(memory, "%s|%s", p->source, "(?i)d|e"));
    p = compiled(pool_printf(memory, "%s|%s", p->source, "f"));
    for (str rest = STR("A B) c D E f"); rest.len;)
        ck_assert(pattern_matches(p, str_split(&rest, ' ')));
    for (str rest = STR("B C F"); rest.len;)
        ck_assert(!pattern_matches(p, str_split(&rest, ' ')));
    EXPECT_TEXT(pattern_core(compiled("(?i)^name$")), "name");
}

static const char *random_text(pool *p, const char *const *pieces, size_t count, size_t most)
{
    buffer text = {.pool = p};
    for (size_t left = random_below(most + 1); left; left--)
        buffer_add_str(&text, str_of(pieces[random_below(count)]));
    return buffer_str(&text).ptr;
}

/* glibc strays from POSIX where ^ or $ stands beside a newline, and where a repeated group holds an
 * anchor or is referred to. */
static bool glibc_is_right(const char *source, const char *name)
{
    const bool has_line_anchor = strpbrk(source, "^$");
    const bool has_anchor = has_line_anchor || strpbrk(source, "<>`'") || strcasestr(source, "\\b");
    const bool repeats_group = strstr(source, ")*") || strstr(source, ")+") ||
                               strstr(source, "){") || strstr(source, ")?");
    return !(has_anchor && repeats_group) && !(has_line_anchor && strchr(name, '\n')) &&
           !(strstr(source, "\\1") && repeats_group);
}

static void compare_with_glibc(pool *p, const char *source)
{
    static const char *const letters[] = {"a", "a", "a", "b",  "b",  "c", "A", "1", " ", "_",
                                          "-", "]", "[", "\\", "\n", ":", ".", ")", "}", "^"};
    regex_t theirs;
    const bool valid = regcomp(&theirs, source, REG_EXTENDED | REG_NOSUB) == 0;
    const pattern *ours = pattern_compile(p, str_of(source), "--name");
    EXPECT(valid == (ours != NULL), "%s: %s", source, pool_job(p)->message);
    for (int i = 0; valid && i < 30; i++) {
        const char *name = random_text(p, letters, i % 2 ? 5 : COUNT_OF(letters), 6);
        /* A long name takes another way through PCRE2. */
        name = i == 0 ? pool_printf(p, "%300s", name) : name;
        EXPECT(!glibc_is_right(source, name) ||
                   pattern_matches(ours, str_of(name)) == (regexec(&theirs, name, 0, NULL, 0) == 0),
               "'%s' on '%s'", source, name);
    }
    if (valid)
        regfree(&theirs);
}

/* EXPRESSIONS says how many to try. */
START_TEST(generated_expressions_mean_what_they_do_to_glibc)
{
#ifndef __GLIBC__
    return; /* Other C libraries differ from it where POSIX leaves the choice. */
#endif
    /* The first pieces are those of brackets. */
    static const char *const pieces[] = {
        "[",     "[",     "]",          "]",         "-",     "-",     "^",     "a",   "c",
        "\\\\",  "[.-.]", "[[:alpha:]", "[:punct:]", "[=a=]", "[.].]", "[:x:]", ":",   "[^",
        "a",     "a",     "b",          "b",         ".",     "(",     "(",     ")",   ")",
        "(a|b)", "(a*)",  "(ab|)",      "|",         "*",     "+",     "?",     "{2}", "{,2}",
        "{1,}",  "{1,2}", "{0}",        "{,}",       "{2,1}", "{",     "}",     "$",   "\\<",
        "\\>",   "\\b",   "\\B",        "\\w",       "\\W",   "\\s",   "\\S",   "\\`", "\\'",
        "\\1",   "\\.",   "\\a",        "\\n",       "[ab]",  "[^a]",  " ",     "\n",  "#"};
    const char *wanted = getenv("EXPRESSIONS");
    for (long left = wanted ? atol(wanted) : 3000; left > 0; left--) {
        job own;
        job_init(&own, &shared, NULL);
        pool *p = pool_create(&own, "one expression");
        const char *source = random_text(p, pieces, left % 4 ? COUNT_OF(pieces) : 18, 7);
        if (!strstr(source, "(?:"))
            compare_with_glibc(p, source);
        job_release(&own);
    }
}

START_TEST(ambiguity_and_long_names_stay_within_the_limits)
{
    static const char *const sources[] = {"^(a|aa)+$", "(a*)*c", "a+a+a+c", "[ab]{2,}c", "a.*c"};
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
          {generated_expressions_mean_what_they_do_to_glibc},
          {ambiguity_and_long_names_stay_within_the_limits},
          {a_limit_is_an_error_and_not_a_miss, 3}, {threads_share_a_pattern})
