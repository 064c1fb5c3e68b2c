#include "base/confinement.h"

#include <errno.h>

#include "base/file.h"

static const char *const *allowed;

void confine_to(const char *const *real_folders)
{
    allowed = real_folders;
}

static bool lies_in_any(const char *path)
{
    const char *const *folder = allowed;
    while (*folder && !path_lies_in(path, *folder))
        folder++;
    return *folder != NULL;
}

/* On Windows, even a look at //host/share contacts that host. */
static bool names_other_host(const char *path)
{
    return system_shell() == SHELL_WINDOWS && str_starts(str_of(path), "//") && !lies_in_any(path);
}

static bool resolve_nearest(const char *path, path_text *real)
{
    path_text part;
    size_t len = strlen(path);
    if (len >= sizeof part)
        return false;
    memcpy(part.text, path, len + 1);
    system_unify_separators(part.text);
    if (names_other_host(part.text))
        return false;
    while (!system_real_path(len ? part.text : ".", real)) {
        /* Any other failure could hide a link, as that of a path too long to resolve does. */
        if (len == 0 || (errno != ENOENT && errno != ENOTDIR))
            return false;
        part.text[--len] = '\0';
        part.text[len = system_folder_length(part.text)] = '\0';
    }
    return true;
}

static bool refuse(void)
{
    errno = EACCES;
    return false;
}

bool confinement_allows(const char *path)
{
    path_text real;
    return !allowed || (resolve_nearest(path, &real) && lies_in_any(real.text)) || refuse();
}

bool confinement_allows_opening(const char *path)
{
    file_status status;
    return !allowed ||
           (system_status(path, &status) &&
            (status.type == FILE_IS_REGULAR || status.type == FILE_IS_FOLDER || refuse()));
}
