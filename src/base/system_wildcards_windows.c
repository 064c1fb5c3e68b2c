/* Expands * and ? in a word of the command line, which the shells of Windows leave alone. */
#include "base/system_windows.h"

/* Not the matching of FindFirstFile(), which also tries each file's hidden short name. */
static bool name_matches(const wchar_t *pattern, const wchar_t *name)
{
    const wchar_t *after_star = NULL, *star_end = NULL;
    while (*name) {
        if (*pattern == L'*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == L'?' ||
                   CompareStringOrdinal(pattern, 1, name, 1, TRUE) == CSTR_EQUAL) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    return pattern[wcsspn(pattern, L"*")] == L'\0';
}

typedef struct {
    name_visitor visit;
    void *state;
    path_text folder;
    wide_text pattern;
    const char *rest; /* of the word, after the part with the pattern */
} wildcard_part;

static bool try_name(void *state, const char *name)
{
    const wildcard_part *part = state;
    wide_text wide;
    path_text path;
    file_status status;
    const bool is_hidden =
        name[0] == '.' && (part->pattern.text[0] != L'.' || !name[strspn(name, ".")]);
    if (is_hidden || !to_wide(name, &wide) || !name_matches(part->pattern.text, wide.text) ||
        !path_fits(snprintf(path.text, sizeof path, "%s%s%s", part->folder.text, name, part->rest)))
        return true;
    if (!strpbrk(part->rest, "*?"))
        return !system_link_status(path.text, &status) || part->visit(part->state, path.text);
    system_expand_wildcards(path.text, part->visit, part->state);
    return true;
}

/* No name can hold * or ?, so the first part that has one is expanded, and try_name() comes back
 * here for the next. */
void system_expand_wildcards(const char *word, name_visitor visit, void *state)
{
    const char *wildcard = strpbrk(word + (str_starts(str_of(word), "\\\\?\\") ? 4 : 0), "*?");
    wildcard_part *part = wildcard ? malloc(sizeof *part) : NULL;
    if (!part)
        return;
    *part = (wildcard_part){visit, state, .rest = wildcard + strcspn(wildcard, "/\\")};
    char *folder = part->folder.text;
    if (path_fits(snprintf(folder, sizeof part->folder, "%.*s", (int)(part->rest - word), word)) &&
        to_wide(folder + system_folder_length(folder), &part->pattern)) {
        folder[system_folder_length(folder)] = '\0';
        path_text listed;
        if (path_fits(snprintf(listed.text, sizeof listed, "%s.", folder)))
            system_list_folder(listed.text, try_name, part);
    }
    free(part);
}
