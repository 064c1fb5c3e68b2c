#include "grouping/numbering.h"

enum { MOST_DIGITS = 18 };

static bool is_decimal_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool take_number(str *rest, uint64_t *out)
{
    const str digits = str_split(rest, '.');
    *out = 0;
    for (size_t i = 0; i < digits.len; i++) {
        if (!is_decimal_digit(digits.ptr[i]) || i == MOST_DIGITS)
            return false;
        *out = *out * 10 + (uint64_t)(digits.ptr[i] - '0');
    }
    return digits.len > 0;
}

bool node_profile_name_parse(str path, node_profile_name *out)
{
    str rest = path_file_name(path);
    const str prefix = str_split(&rest, '.');
    out->is_heap = str_is(prefix, "Heap");
    return (out->is_heap || str_is(prefix, "CPU")) && take_number(&rest, &out->date) &&
           take_number(&rest, &out->time) && take_number(&rest, &out->pid) &&
           take_number(&rest, &out->thread) && take_number(&rest, &out->sequence) &&
           str_is(str_split(&rest, '.'), out->is_heap ? "heapprofile" : "cpuprofile");
}

str path_file_name(str path)
{
    const char *slash = str_find_last(path, "/");
    return slash ? str_between(slash + 1, str_end(path)) : path;
}

bool path_tidy(str path, buffer *out)
{
    bool ok = buffer_set(out, str_starts(path, "/") ? STR("/") : STR(""));
    for (str rest = path; ok && rest.len;) {
        const str part = str_split(&rest, '/');
        if (part.len == 0 || str_is(part, "."))
            continue;
        if (out->len && !str_ends(buffer_str(out), "/"))
            ok = buffer_add_char(out, '/');
        ok = ok && buffer_add_str(out, part);
    }
    return ok;
}

str common_folder(str a, str b)
{
    size_t shared = 0;
    while (shared < a.len && shared < b.len && a.ptr[shared] == b.ptr[shared])
        shared++;
    return path_folder(str_first(a, shared));
}

bool paths_end_alike(str a, str b)
{
    const str longer = a.len > b.len ? a : b, shorter = a.len > b.len ? b : a;
    const size_t start = longer.len - shorter.len;
    return str_equal(str_from(longer, start), shorter) &&
           (start == 0 || longer.ptr[start - 1] == '/' || str_starts(shorter, "/"));
}

str name_uncompressed(str name)
{
    static const char *const suffixes[] = {".gz", ".zst", ".xz", ".bz2", ".br", ".lz4", ".zip"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (str_ends(name, suffixes[i]))
            return str_first(name, name.len - strlen(suffixes[i]));
    return name;
}

dict_key numbering_of(str folder, str name, buffer *room)
{
    name = name_uncompressed(name);
    room->len = 0;
    for (size_t i = 0; i < name.len; i++) {
        if (!is_decimal_digit(name.ptr[i]))
            buffer_add_char(room, name.ptr[i]);
        else if (i == 0 || !is_decimal_digit(name.ptr[i - 1]))
            buffer_add_char(room, '0');
    }
    return (dict_key){folder, buffer_str(room), 0};
}
