#include "source/maps_folder.h"

#include "base/file.h"
#include "names/url.h"

void maps_folder_init(maps_folder *f, pool *p, const char *name)
{
    *f = (maps_folder){p, name, .claimed_names.pool = p, .path.pool = p, .opened.pool = p};
    path_text real;
    if (name && system_real_path(name, &real))
        f->real = pool_copy(p, str_of(real.text));
}

bool url_may_be_users(str url)
{
    return url.len && !str_starts(url, "node:") && !str_starts(url, "extensions::") &&
           !url_is_browsers_own(url);
}

/* On Windows a backslash separates parts too, and could hide a "..". */
static bool is_plain_path(str path)
{
    if (path.len == 0 || memchr(path.ptr, '\0', path.len) || str_find(path, "..\\") ||
        str_find(path, "\\.."))
        return false;
    while (path.len) {
        const str part = str_split(&path, '/');
        if (part.len == 0 || str_is(part, ".") || str_is(part, ".."))
            return false;
    }
    return true;
}

static str path_of(str url)
{
    return url_without_query(str_from(url, url_origin(url).len));
}

static str decoded_path(maps_folder *f, str url)
{
    f->path.len = 0;
    url_decode(&f->path, path_of(url));
    return buffer_str(&f->path);
}

/* Whether a file at the top of the folder is the URL's by its path, and not only by its name: the
 * URL is at the top of its site, or in that very folder. */
static bool lies_at_top(const maps_folder *f, str path)
{
    str folder = str_between(path.ptr, url_file_name(path).ptr);
    if (folder.len == 0 || str_is(folder, "/"))
        return true;
    folder.len--;
    /* The path of a file: URL has a slash even before a drive, as in /C:/app. */
    if (folder.len > 2 && folder.ptr[0] == '/' && folder.ptr[2] == ':')
        folder = str_from(folder, 1);
    return str_is(folder, f->real);
}

/* A script claims the name of its map with its own. */
static dict_key claim_of(str url)
{
    const str name = url_file_name(url);
    return (dict_key){
        .a = str_first(name, name.len - (str_ends(name, ".map") ? strlen(".map") : 0))};
}

void maps_folder_claim(maps_folder *f, str url)
{
    if (f->real && url_may_be_users(url) && lies_at_top(f, decoded_path(f, url)))
        dict_add(&f->claimed_names, claim_of(url));
}

typedef struct {
    const char *suffix;
    bool by_name_too;
    file_status found;
} file_search;

static int open_named(maps_folder *f, str path, file_search *search)
{
    path_text real;
    file_status status;
    f->opened.len = 0;
    if (path.len >= sizeof real || !is_plain_path(path) ||
        !buffer_printf(&f->opened, "%s/%.*s%s", f->name, STR_ARG(path), search->suffix) ||
        !system_status(f->opened.bytes, &status) || status.type != FILE_IS_REGULAR ||
        !system_real_path(f->opened.bytes, &real))
        return -1;
    if (!path_lies_in(real.text, f->real)) {
        f->met_link_out = true;
        return -1;
    }
    search->found = status;
    return system_open(real.text, OPEN_TO_PEEK);
}

/* Tries ever shorter ends of the path, so that the folder may mirror the site or be flat. */
static int open_along(maps_folder *f, str path, file_search *search)
{
    for (; memchr(path.ptr, '/', path.len); str_split(&path, '/')) {
        const int fd = open_named(f, path, search);
        if (fd >= 0)
            return fd;
    }
    const char *backslash = str_find_last(path, "\\");
    return search->by_name_too
               ? open_named(f, backslash ? str_between(backslash + 1, str_end(path)) : path, search)
               : -1;
}

bool maps_folder_open(maps_folder *f, str url, const char *suffix, pool *owner, stored_text *out)
{
    if (!f->real || !url_may_be_users(url))
        return false;
    const str path = decoded_path(f, url);
    /* Half of all packages have an index.js, and the file of that name belongs to one script. */
    file_search search = {suffix, lies_at_top(f, path) ||
                                      (url_inside_packages(url).len == 0 &&
                                       dict_find(&f->claimed_names, claim_of(url)) == NO_ID)};
    int fd = open_along(f, path, &search);
    if (fd < 0 && !str_equal(path, path_of(url)))
        fd = open_along(f, path_of(url), &search);
    if (fd < 0 || !file_close_with(owner, fd) || !text_of_file(owner, fd, search.found.size, out))
        return false;
    out->modified_ns = search.found.modified_ns;
    return (out->path = pool_copy(owner, buffer_str(&f->opened))) != NULL;
}
