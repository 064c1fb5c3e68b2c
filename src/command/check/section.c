#include "command/check/section.h"

#include <stdio.h>

#include "options/selector_flags.h"

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* `word` is -t, --thread or --thread=VALUE. NULL if it is no selector that a section may have. */
static const flag *selector_named(str word)
{
    const flag *f = flags;
    if (str_starts(word, "--")) {
        str rest = str_from(word, 2);
        f = flag_named(str_split(&rest, '='));
    } else {
        while (f->name && !(word.len == 2 && word.ptr[0] == '-' && word.ptr[1] == f->letter))
            f++;
    }
    return f && f->name && f->is_selector && strcmp(f->name, "maps") != 0 ? f : NULL;
}

bool section_has_selectors(str text)
{
    size_t len = 0;
    for (text = str_trim(text); len < text.len && !is_blank(text.ptr[len]) && text.ptr[len] != ']';)
        len++;
    return selector_named(str_first(text, len)) != NULL;
}

/* Takes one character of a word as a POSIX shell does, and gives it; or 0 for a quote. Sets
 * *is_plain unless it was quoted or escaped. */
static char take_character(str *rest, char *quote, bool *is_plain)
{
    char c = rest->ptr[0];
    *rest = str_from(*rest, 1);
    *is_plain = false;
    if (*quote ? c == *quote : c == '\'' || c == '"') {
        *quote = *quote ? '\0' : c;
        return '\0';
    }
    if (c == '\\' && rest->len && (!*quote || (*quote == '"' && strchr("\"\\$`", rest->ptr[0])))) {
        c = rest->ptr[0];
        *rest = str_from(*rest, 1);
    } else {
        *is_plain = !*quote;
    }
    return c;
}

const char *section_find_end(str text)
{
    char quote = '\0';
    size_t open_brackets = 0; /* as in name~[0-9] */
    for (bool is_plain, starts_word = true; text.len;) {
        const char c = take_character(&text, &quote, &is_plain);
        const str after = str_trim(text);
        if (is_plain && c == '#' && starts_word)
            break;
        if (is_plain && c == ']' && open_brackets == 0 && (after.len == 0 || after.ptr[0] == '#'))
            return text.ptr - 1;
        if (is_plain)
            open_brackets += (size_t)((c == '[') - (c == ']' && open_brackets));
        starts_word = is_plain && is_blank(c);
    }
    return NULL;
}

/* False at the end. */
static bool take_word(str *rest, buffer *word)
{
    while (rest->len && is_blank(rest->ptr[0]))
        *rest = str_from(*rest, 1);
    if (rest->len == 0 || !buffer_set(word, STR("")))
        return false;
    char quote = '\0';
    for (bool is_plain; rest->len && (quote || !is_blank(rest->ptr[0]));) {
        const char c = take_character(rest, &quote, &is_plain);
        if (c)
            buffer_add_char(word, c);
    }
    return true;
}

static bool set_flags(options *o, str text)
{
    job *j = pool_job(o->pool);
    for (buffer word = {.pool = o->pool}; take_word(&text, &word);) {
        const flag *f = selector_named(buffer_str(&word));
        if (!f)
            return job_fail(j, FAIL_USAGE,
                            "'%s' is no selector of a section; quote a value that has spaces",
                            buffer_str(&word).ptr);
        const char *sign = str_find(buffer_str(&word), "=");
        if (!options_set(o, f,
                         sign                      ? sign + 1
                         : take_word(&text, &word) ? buffer_str(&word).ptr
                                                   : NULL))
            return false;
    }
    return o->ranges.count <= 1 || job_fail(j, FAIL_USAGE, "a section takes one -r");
}

const selector_section *section_parse(const options *o, str text, const char *place)
{
    job *j = pool_job(o->pool);
    selector_section *s = POOL_NEW(o->pool, selector_section);
    const char *given = selectors_as_flags(o->pool, o);
    if (!s || !given)
        return NULL;
    options all;
    options_init(&all, o->pool);
    options_init(&s->own, o->pool);
    if (!set_flags(&s->own, text)) {
        char cause[MESSAGE_MAX];
        memcpy(cause, j->message, sizeof cause);
        describe_at(j->message, sizeof j->message, place, NO_OFFSET, cause);
        return NULL;
    }
    if (!options_set_from_line(&all, str_of(given)) || !set_flags(&all, text))
        return NULL;
    s->all = all.selectors;
    s->all.may_match_nothing = true;
    s->text = pool_copy(o->pool, text);
    s->saved = selectors_as_flags(o->pool, &s->own);
    return job_failed(j) ? NULL : s;
}
