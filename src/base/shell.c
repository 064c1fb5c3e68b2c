#include "base/shell.h"

static bool is_letter_or_digit(char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || (c >= '0' && c <= '9');
}

static bool holds_only(str word, const char *marks)
{
    for (size_t i = 0; i < word.len; i++)
        if (!is_letter_or_digit(word.ptr[i]) && !(word.ptr[i] && strchr(marks, word.ptr[i])))
            return false;
    return word.len > 0;
}

static bool add_for_posix(buffer *out, str word)
{
    if (holds_only(word, "_-+=@%:,./"))
        return buffer_add_str(out, word);
    bool ok = buffer_add_char(out, '\'');
    for (size_t i = 0; ok && i < word.len; i++)
        ok = word.ptr[i] == '\'' ? buffer_add_str(out, STR("'\\''"))
                                 : buffer_add_char(out, word.ptr[i]);
    return ok && buffer_add_char(out, '\'');
}

/* Whether PowerShell would act on the start of this text, inside double quotes. It takes curly
 * quotes for straight ones. */
static bool is_live_in_powershell(str text)
{
    if (text.ptr[0] == '$' && text.len > 1)
        return (text.ptr[1] & 0x80) || holds_only(str_first(str_from(text, 1), 1), "_({?^$:");
    return text.ptr[0] == '`' || str_starts(text, "\u201c") || str_starts(text, "\u201d") ||
           str_starts(text, "\u201e");
}

/* Double quotes are all that cmd and PowerShell share. Where the two disagree, the word is right
 * for PowerShell, and runs nothing in cmd. */
static bool add_for_windows(buffer *out, str word)
{
    /* PowerShell splits a bare -a.b in two. */
    if (holds_only(word, word.len && word.ptr[0] == '-' ? "_-" : "_-+=@:./") && word.ptr[0] != '@')
        return buffer_add_str(out, word);
    bool ok = buffer_add_char(out, '"');
    for (size_t i = 0; ok && i < word.len; i++) {
        if (word.ptr[i] == '"')
            ok = buffer_add_char(out, '"');
        else if (is_live_in_powershell(str_from(word, i)))
            ok = buffer_add_char(out, '`');
        ok = ok && buffer_add_char(out, word.ptr[i]);
    }
    return ok && buffer_add_char(out, '"');
}

bool shell_add_word(buffer *out, str word)
{
    return buffer_add_char(out, ' ') &&
           (system_shell() == SHELL_WINDOWS ? add_for_windows(out, word)
                                            : add_for_posix(out, word));
}

bool shell_add_posix_word(buffer *out, str word)
{
    return buffer_add_char(out, ' ') && add_for_posix(out, word);
}

static void take_windows_word(str *rest, buffer *word)
{
    size_t at = 1;
    for (; at < rest->len; at++) {
        const bool is_quote = rest->ptr[at] == '"';
        if (is_quote && !str_starts(str_from(*rest, at), "\"\""))
            break;
        at += (is_quote || rest->ptr[at] == '`') && at + 1 < rest->len;
        buffer_add_char(word, rest->ptr[at]);
    }
    *rest = str_from(*rest, min_size(at + 1, rest->len));
}

static void take_posix_word(str *rest, buffer *word)
{
    size_t at = 0;
    for (bool is_quoted = false; at < rest->len && (is_quoted || rest->ptr[at] != ' '); at++) {
        const bool is_escape = !is_quoted && rest->ptr[at] == '\\' && at + 1 < rest->len;
        if (rest->ptr[at] == '\'')
            is_quoted = !is_quoted;
        else
            buffer_add_char(word, rest->ptr[at += is_escape]);
    }
    *rest = str_from(*rest, at);
}

bool shell_take_word(str *rest, buffer *word)
{
    while (str_starts(*rest, " "))
        *rest = str_from(*rest, 1);
    if (rest->len == 0 || !buffer_set(word, STR("")))
        return false;
    (rest->ptr[0] == '"' ? take_windows_word : take_posix_word)(rest, word);
    return true;
}

bool shell_add_command(buffer *out, str command)
{
    if (system_shell() == SHELL_POSIX)
        return buffer_add_str(out, command);
    bool ok = true;
    for (bool quoted = false; ok && command.len; quoted = !quoted) {
        const str part = str_split(&command, '\'');
        ok = quoted ? add_for_windows(out, part) : buffer_add_str(out, part);
    }
    return ok;
}
