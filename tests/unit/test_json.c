/* The scanning kernels, the strict fast path, the tokenizer, and strings and numbers. */
#include <inttypes.h>
#include <stdio.h>

#include "unit.h"
#include "json/number.h"
#include "json/string.h"
#include "json/tokenizer.h"

START_TEST(kernels_stop_at_every_byte_in_every_place)
{
    for (unsigned place = 0; place < SCAN_BYTES; place++) {
        for (int byte = 0; byte < 256; byte++) {
            char digits[] = "0123456789012345", spaces[] = " \t\r\n \t\r\n \t\r\n \t\r\n";
            digits[place] = spaces[place] = (char)byte;
            const bool plain = byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
            const unsigned plain_run = plain ? SCAN_BYTES : place;
            const unsigned digit_run = byte >= '0' && byte <= '9' ? SCAN_BYTES : place;
            const unsigned space_run = byte && strchr(" \t\r\n", byte) ? SCAN_BYTES : place;
            EXPECT(scan_plain(digits) == plain_run && scan_plain_portable(digits) == plain_run,
                   "%d at %u", byte, place);
            EXPECT(scan_digits(digits) == digit_run && scan_digits_portable(digits) == digit_run,
                   "%d at %u", byte, place);
            EXPECT(scan_spaces(spaces) == space_run && scan_spaces_portable(spaces) == space_run,
                   "%d at %u", byte, place);
        }
    }
}

START_TEST(kernels_flag_every_byte_in_every_place)
{
    for (unsigned place = 0; place < WIDE_SCAN_BYTES; place++) {
        for (int byte = 0; byte < 256; byte++) {
            char text[WIDE_SCAN_BYTES];
            memset(text, 'a', sizeof text);
            text[place] = (char)byte;
            const bool special = byte < ' ' || byte >= 0x80 || byte == '"' || byte == '\\';
            const uint64_t bit = UINT64_C(1) << place, near = place < SCAN_BYTES ? bit : 0;
            EXPECT(scan_special_wide(text) == special * bit &&
                       scan_special_wide_portable(text) == special * bit,
                   "%d at %u", byte, place);
            const uint64_t digit = (byte >= '0' && byte <= '9') * near;
            EXPECT(scan_range_bits(text, '0', '9') == digit &&
                       scan_range_bits_portable(text, '0', '9') == digit &&
                       scan_range_bits(text, ',', ',') == (byte == ',') * near,
                   "%d at %u", byte, place);
        }
    }
}

/* Arrays of numbers and long strings are passed many bytes at a time. */
START_TEST(a_fault_is_found_at_every_distance)
{
    static const struct {
        const char *tail;
        bool valid;
    } cases[] = {
        {"0,10]", true},        {"1.5,-2,3e4]", true}, {"7 ,8]", true},   {"\"\\\"\",\"b\"]", true},
        {"01,2]", false},       {",2]", false},        {"2,]", false},    {"1 2]", false},
        {"\"a\\x\",1]", false}, {"\"\n\"]", false},    {"1}", false},     {"-0,-12,3]", true},
        {"-01,2]", false},      {"-,2]", false},       {"1-2,3]", false}, {"--1,2]", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int distance = 0; distance < 3 * WIDE_SCAN_BYTES; distance++) {
            buffer text = {.pool = memory};
            buffer_add_str(&text, distance % 2 ? STR("[12,") : STR("[1,"));
            for (int item = 0; item < distance / 2; item++)
                buffer_add_str(&text, STR("0,"));
            buffer_add_str(&text, str_of(cases[i].tail));
            const char *end = text.bytes + text.len;
            EXPECT((strict_value(text.bytes, end, JSON_MAX_DEPTH) == end) == cases[i].valid, "%s",
                   text.bytes);
        }
    }
}

START_TEST(whole_numbers_of_every_length_are_read)
{
    for (int64_t bound = 10; bound < INT64_MAX / 10; bound *= 10) {
        const int64_t value = bound - 1 - (int64_t)random_below((uint64_t)bound / 2);
        const str text = padded(str_of(pool_printf(memory, "%" PRId64, value)));
        int64_t ns;
        ck_assert_int_eq(json_integer(text), value);
        ck_assert(value <= TIME_LIMIT / US ? json_micros(text, &ns) && ns == value * US
                                           : !json_micros(text, &ns));
    }
}

/* The tokens as compact JSON, with "!" where the tokenizer gives up. */
static str retell(str json, size_t piece, warning_set *repairs)
{
    static const char *const forms[] = {
        [JSON_INVALID] = "!",    [JSON_TOO_DEEP] = "!deep", [JSON_OBJECT] = "{",
        [JSON_OBJECT_END] = "}", [JSON_ARRAY] = "[",        [JSON_ARRAY_END] = "]",
        [JSON_COMMA] = ",",      [JSON_KEY] = ":",          [JSON_STRING] = "'",
        [JSON_PART] = "+",       [JSON_NUMBER] = "",        [JSON_LITERAL] = ""};
    buffer out = {.pool = memory};
    json_tokenizer t;
    json_tokenizer_init(&t, memory, repairs);
    for (size_t at = 0; at < json.len; at += piece) {
        json_tokenizer_push(&t, str_first(str_from(json, at), piece), at);
        for (json_token token; (token = json_tokenizer_next(&t)) != JSON_MORE;) {
            if (token >= JSON_KEY)
                buffer_add_str(&out, json_token_text(&t));
            buffer_add_str(&out, str_of(forms[token]));
            if (token == JSON_INVALID || token == JSON_TOO_DEEP)
                return buffer_str(&out);
        }
    }
    return buffer_str(&out);
}

enum { NO_REPAIR = WARNING_KINDS };

static const struct {
    const char *json, *tokens;
    int repair;
    uint64_t offset;
} documents[] = {
    {" { \"a\" :\r\n[ 1 , -2.5e+3 , true , null , { } ] }", "{a:[1,-2.5e+3,true,null,{}]}",
     NO_REPAIR},
    {"[\"\\u00e9\\n\\\"é😀\"]", "[\\u00e9\\n\\\"é😀']", NO_REPAIR},
    {"[1,,2]", "[1,2]", WARN_STRAY_COMMA, 3},
    {"{\"a\":1,}", "{a:1}", WARN_STRAY_COMMA, 7},
    {"[{}{}]", "[{}{}]", WARN_MISSING_COMMA, 3},
    {"[-Infinity,nan]", "[null,null]", WARN_NOT_A_NUMBER, 1},
    {"[\"a\tb\"]", "[a\\u0009b']", WARN_CONTROL_BYTE, 3},
    {"[\"C:\\x\"]", "[C:\\\\x']", WARN_BAD_ESCAPE, 4},
    {"[\"\\u12\"]", "[\\\\u12']", WARN_BAD_ESCAPE, 2},
    {"[\"a\xe2\x82\"]", "[a\uFFFD']", WARN_BAD_UTF8, 3},
    {"[01]", "[!", NO_REPAIR},
    {"[1.]", "[!", NO_REPAIR},
    {"[1 2]", "[1!", NO_REPAIR},
    {"[1}", "[1!", NO_REPAIR},
    {"{\"a\" 1}", "{a:!", NO_REPAIR},
    {"{1:2}", "{!", NO_REPAIR},
    {"[tru]", "[!", NO_REPAIR},
};

START_TEST(tokens_and_repairs_are_the_same_in_any_pieces)
{
    const str json = str_of(documents[_i].json);
    for (size_t piece = 1; piece <= json.len; piece++) {
        warning_set repairs = {0};
        EXPECT_TEXT(retell(json, piece, &repairs), documents[_i].tokens);
        for (int kind = 0; kind < WARNING_KINDS; kind++)
            EXPECT(kind == documents[_i].repair
                       ? repairs.count[kind] && repairs.first_offset[kind] == documents[_i].offset
                       : repairs.count[kind] == 0,
                   "kind %d", kind);
    }
}

START_TEST(the_fast_path_takes_only_what_is_whole_and_needs_no_repair)
{
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        const str json = padded(str_trim(str_of(documents[i].json)));
        const bool valid = documents[i].repair == NO_REPAIR && !strchr(documents[i].tokens, '!');
        EXPECT(strict_value(json.ptr, str_end(json), 8) == (valid ? str_end(json) : NULL), "%zu",
               i);
        for (size_t len = 0; len < json.len; len++) {
            const str cut = padded(str_first(json, len));
            EXPECT(!strict_value(cut.ptr, str_end(cut), 8), "%zu cut at %zu", i, len);
        }
    }
}

#define FRAME                                                                                      \
    "{\"columnNumber\":5357,\"functionName\":\"readClientRects\",\"url\":\"file:///app/main.js\"}"

static const char *end_among_known(str json, size_t max_depth)
{
    valid_items known = {0};
    return strict_value_among(json.ptr, str_end(json), max_depth, &known);
}

START_TEST(a_repeated_item_is_judged_as_a_new_one)
{
    const str whole = STR("[" FRAME "," FRAME "," FRAME ", " FRAME ",[" FRAME "]]");
    const str json = padded(whole);
    ck_assert_ptr_eq(end_among_known(json, 3), str_end(json));
    ck_assert_ptr_null(end_among_known(json, 2));
    for (size_t at = 0; at < whole.len; at++) {
        EXPECT(!end_among_known(padded(str_first(whole, at)), 3), "cut at %zu", at);
        for (const char *byte = "\"\\,:{}[]0x \n"; *byte; byte++) {
            const str changed = padded(whole);
            ((char *)changed.ptr)[at] = *byte;
            EXPECT(end_among_known(changed, 3) == strict_value(changed.ptr, str_end(changed), 3),
                   "%c at %zu", *byte, at);
        }
    }
}

START_TEST(both_paths_stop_at_the_same_depth)
{
    const size_t depth = JSON_MAX_DEPTH + (size_t)_i;
    char *json = pool_alloc(memory, 2 * depth + PADDING);
    memset(json, '[', depth);
    memset(json + depth, ']', depth);
    ck_assert_int_eq(!strict_value(json, json + 2 * depth, JSON_MAX_DEPTH), _i);
    ck_assert_int_eq(str_ends(retell(str_of(json), 100, &(warning_set){0}), "!deep"), _i);
}

START_TEST(a_long_string_comes_in_parts)
{
    char *json = pool_alloc(memory, 3 * MIB + 1);
    memset(json, 'x', 3 * MIB);
    json[0] = json[3 * MIB - 1] = '"';
    const str told = retell(str_of(json), 3 * MIB, &(warning_set){0});
    ck_assert_uint_eq(told.len, 3 * MIB - strlen("\"\"") + strlen("++'"));
}

START_TEST(strings_are_decoded_and_written_back)
{
    buffer scratch = {.pool = memory}, out = {.pool = memory};
    EXPECT_TEXT(json_text(STR("\\u00e9\\t\\/\\ud83d\\ude00"), &scratch), "é\t/😀");
    EXPECT_TEXT(json_text(STR("\\ud83dx\\ude00"), &scratch), "\uFFFDx\uFFFD");
    ck_assert(json_add_string(&out, STR("\"\\\x1b\0é\xff")));
    EXPECT_TEXT(buffer_str(&out), "\"\\\"\\\\\\u001b\\u0000é\uFFFD\"");
    out.len = 0;
    ck_assert(json_add_compact(&out, padded(STR("{ \"a \\\" b\" :\n[ 1 ] }"))));
    EXPECT_TEXT(buffer_str(&out), "{\"a \\\" b\":[1]}");
}

START_TEST(a_byte_that_needs_escaping_is_found_in_every_place)
{
    static const char *const cases[][2] = {{"\"", "\\\""},      {"\\", "\\\\"},
                                           {"\x1f", "\\u001f"}, {"\x7f", "\\u007f"},
                                           {"\xff", "\uFFFD"},  {"~", "~"}};
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLM";
    buffer out = {.pool = memory};
    char text[64], wanted[64];
    for (int len = 0; len < 40; len++) {
        for (int at = 0; at <= len; at++) {
            for (size_t i = 0; i < COUNT_OF(cases); i++) {
                snprintf(text, sizeof text, "%.*s%s%.*s", at, letters, cases[i][0], len - at,
                         letters + at);
                snprintf(wanted, sizeof wanted, "\"%.*s%s%.*s\"", at, letters, cases[i][1],
                         len - at, letters + at);
                out.len = 0;
                ck_assert(json_add_string(&out, str_of(text)));
                EXPECT_TEXT(buffer_str(&out), wanted);
            }
        }
    }
}

UNIT_MAIN("json", {kernels_flag_every_byte_in_every_place}, {a_fault_is_found_at_every_distance},
          {kernels_stop_at_every_byte_in_every_place}, {whole_numbers_of_every_length_are_read},
          {tokens_and_repairs_are_the_same_in_any_pieces, COUNT_OF(documents)},
          {the_fast_path_takes_only_what_is_whole_and_needs_no_repair},
          {a_repeated_item_is_judged_as_a_new_one}, {both_paths_stop_at_the_same_depth, 2},
          {a_long_string_comes_in_parts}, {strings_are_decoded_and_written_back},
          {a_byte_that_needs_escaping_is_found_in_every_place})
