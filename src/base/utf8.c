#include "base/utf8.h"

size_t utf8_length(unsigned char first)
{
    return first < 0x80   ? 1
           : first < 0xC2 ? 0
           : first < 0xE0 ? 2
           : first < 0xF0 ? 3
           : first < 0xF5 ? 4
                          : 0;
}

bool utf8_continues(unsigned char first, size_t index, unsigned char next)
{
    if ((next & 0xC0) != 0x80)
        return false;
    /* The second byte rules out overlong forms, surrogates and what lies past U+10FFFF. */
    return index > 1 || !((first == 0xE0 && next < 0xA0) || (first == 0xED && next > 0x9F) ||
                          (first == 0xF0 && next < 0x90) || (first == 0xF4 && next > 0x8F));
}

uint32_t utf8_take(str *text)
{
    const unsigned char *bytes = (const unsigned char *)text->ptr;
    const size_t len = utf8_length(bytes[0]);
    uint32_t code = len == 1 ? bytes[0] : bytes[0] & (0x7Fu >> len);
    size_t used = 1;
    for (; used < len && used < text->len && utf8_continues(bytes[0], used, bytes[used]); used++)
        code = code << 6 | (bytes[used] & 0x3Fu);
    *text = str_from(*text, used);
    return used == len ? code : REPLACEMENT_CHARACTER;
}

size_t utf8_encode(uint32_t code, char *out)
{
    if (is_high_surrogate(code) || is_low_surrogate(code))
        code = REPLACEMENT_CHARACTER;
    const size_t len = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = len - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3F));
    out[0] = (char)(len == 1 ? code : (0xFF00u >> len & 0xFF) | code);
    return len;
}

typedef struct {
    uint32_t first, last;
} code_range;

static bool in_ranges(uint32_t code, const code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

bool char_is_control(uint32_t code)
{
    static const code_range controls[] = {{0, 0x1F},        {0x7F, 0x9F},     {0x61C, 0x61C},
                                          {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}};
    return in_ranges(code, controls, COUNT_OF(controls));
}

/* The ranges cover common scripts and emoji, and are the same on every system. wcwidth() depends on
 * the locale, and Windows lacks it. utf8proc follows the Unicode version that it was packaged with,
 * so one table could be laid out differently on two machines. */
size_t char_width(uint32_t code)
{
    static const code_range combining[] = {
        {0x300, 0x36F},   {0x483, 0x489},   {0x591, 0x5BD},   {0x610, 0x61A},    {0x64B, 0x65F},
        {0xE31, 0xE31},   {0xE34, 0xE3A},   {0xE47, 0xE4E},   {0x1160, 0x11FF},  {0x1AB0, 0x1AFF},
        {0x1DC0, 0x1DFF}, {0x200B, 0x200D}, {0x2060, 0x2064}, {0x20D0, 0x20FF},  {0x3099, 0x309A},
        {0xFE00, 0xFE0F}, {0xFE20, 0xFE2F}, {0xFEFF, 0xFEFF}, {0xE0100, 0xE01EF}};
    static const code_range wide[] = {
        {0x1100, 0x115F},   {0x231A, 0x231B},   {0x23E9, 0x23EC},   {0x23F0, 0x23F0},
        {0x23F3, 0x23F3},   {0x2614, 0x2615},   {0x26A1, 0x26A1},   {0x26D4, 0x26D4},
        {0x2705, 0x2705},   {0x2728, 0x2728},   {0x274C, 0x274C},   {0x2753, 0x2755},
        {0x2B50, 0x2B50},   {0x2E80, 0x303E},   {0x3041, 0x4DBF},   {0x4E00, 0xA4CF},
        {0xA960, 0xA97F},   {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},
        {0xFF01, 0xFF60},   {0xFFE0, 0xFFE6},   {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF},
        {0x1F7E0, 0x1F7EB}, {0x1F90C, 0x1F9FF}, {0x1FA70, 0x1FAFF}, {0x20000, 0x3FFFD}};
    if (in_ranges(code, combining, COUNT_OF(combining)))
        return 0;
    return in_ranges(code, wide, COUNT_OF(wide)) ? 2 : 1;
}

size_t utf8_width(str text)
{
    size_t width = 0;
    while (text.len)
        width += char_width(utf8_take(&text));
    return width;
}
