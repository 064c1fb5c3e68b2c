#include "query/runs/names.h"

enum { MOST_DIGITS = 18 };

static bool take_number(str *rest, uint64_t *out)
{
    const str digits = str_split(rest, '.');
    *out = 0;
    for (size_t i = 0; i < digits.len; i++) {
        if (digits.ptr[i] < '0' || digits.ptr[i] > '9' || i == MOST_DIGITS)
            return false;
        *out = *out * 10 + (uint64_t)(digits.ptr[i] - '0');
    }
    return digits.len > 0;
}

bool node_profile_name_parse(str path, node_profile_name *out)
{
    str rest = path_file_name(path);
    return str_is(str_split(&rest, '.'), "CPU") && take_number(&rest, &out->date) &&
           take_number(&rest, &out->time) && take_number(&rest, &out->pid) &&
           take_number(&rest, &out->thread) && take_number(&rest, &out->sequence) &&
           str_is(str_split(&rest, '.'), "cpuprofile");
}

str path_file_name(str path)
{
    const char *slash = str_find_last(path, "/");
    return slash ? str_between(slash + 1, str_end(path)) : path;
}

bool path_folder(str path, buffer *out)
{
    bool ok = buffer_set(out, str_starts(path, "/") ? STR("/") : STR(""));
    for (str rest = str_between(path.ptr, path_file_name(path).ptr); ok && rest.len;) {
        const str part = str_split(&rest, '/');
        if (part.len == 0 || str_is(part, "."))
            continue;
        if (out->len && !str_ends(buffer_str(out), "/"))
            ok = buffer_add_char(out, '/');
        ok = ok && buffer_add_str(out, part);
    }
    return ok && (out->len || buffer_add_char(out, '.'));
}

static bool part_ends_at(str path, size_t at)
{
    return at == path.len || path.ptr[at] == '/';
}

str common_folder(str a, str b)
{
    size_t shared = 0;
    for (size_t at = 0; at < a.len && at < b.len && a.ptr[at] == b.ptr[at]; at++)
        if ((at == 0 && a.ptr[0] == '/') || (part_ends_at(a, at + 1) && part_ends_at(b, at + 1)))
            shared = at + 1;
    return shared ? str_first(a, shared) : STR(".");
}
