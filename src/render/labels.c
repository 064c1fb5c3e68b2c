#include "render/labels.h"

#define ELLIPSIS STR("\xe2\x80\xa6")

#define KEY_GAP " / "

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

/* Up to and with the last slash that something follows. */
static str folder_of(str path)
{
    size_t len = path.len - (path.len > 0);
    while (len && !is_slash(path.ptr[len - 1]))
        len--;
    return str_first(path, len);
}

/* Its folders may have spaces in their names. */
static bool is_whole_path(str name)
{
    return str_starts(name, "/") || str_starts(name, "./") || str_starts(name, "../") ||
           (name.len > 2 && name.ptr[1] == ':' && is_slash(name.ptr[2]));
}

str folder_in_name(str name)
{
    if (is_whole_path(name))
        return folder_of(name);
    /* A template's arguments may hold a lambda's place, or a division. */
    for (str rest = name; rest.len;) {
        const str word = str_split(&rest, ' '), folder = folder_of(word);
        if (str_find(word, "<"))
            break;
        if (folder.len && str_find(str_from(word, folder.len), "."))
            return folder;
    }
    return str_first(name, 0);
}

bool add_without_folder(buffer *out, str name)
{
    const str folder = folder_in_name(name);
    return buffer_add_str(out, str_between(name.ptr, folder.ptr)) &&
           buffer_add_str(out, str_between(str_end(folder), str_end(name)));
}

/* The start of the character that holds that byte. */
static size_t character_at(str text, size_t at)
{
    while (at && at < text.len && ((unsigned char)text.ptr[at] & 0xC0) == 0x80)
        at--;
    return at;
}

static str piece_of(str text, size_t from, size_t to)
{
    return str_between(text.ptr + character_at(text, from), text.ptr + character_at(text, to));
}

str end_of_path(buffer *scratch, str path, size_t most)
{
    if (path.len <= most)
        return path;
    size_t from = path.len - most;
    const size_t last_slash = folder_of(path).len;
    while (from < last_slash && !is_slash(path.ptr[from]))
        from++;
    buffer_set(scratch, ELLIPSIS);
    buffer_add_str(scratch, piece_of(path, from, path.len));
    return buffer_str(scratch);
}

/* Its start and its end; or with `differs_at`, also what stands there. */
static str cut(pool *p, str text, size_t most, size_t differs_at)
{
    buffer label = {.pool = p};
    if (text.len <= most)
        return text;
    if (differs_at == SIZE_MAX && folder_in_name(text).len && folder_in_name(text).ptr == text.ptr)
        return end_of_path(&label, text, most / 3 * 2);
    const size_t end = differs_at == SIZE_MAX ? most / 3 * 2 : most / 3,
                 middle = differs_at == SIZE_MAX ? 0 : most / 2, start = most - end - middle;
    const size_t last = text.len - end,
                 from = min_size(differs_at - min_size(differs_at, middle / 3), last - middle);
    const size_t pieces[][2] = {
        {0, start}, {max_size(from, start), max_size(from, start) + middle}, {last, text.len}};
    for (size_t i = 0, done = 0; i < COUNT_OF(pieces); i++) {
        if (pieces[i][0] == pieces[i][1])
            continue;
        if (pieces[i][0] > done)
            buffer_add_str(&label, ELLIPSIS);
        buffer_add_str(&label, piece_of(text, pieces[i][0], done = pieces[i][1]));
    }
    return buffer_str(&label);
}

/* A row of several keys is named by all of them, and each is cut alone. */
static str cut_by_keys(pool *p, str text, size_t most)
{
    const char *gap = text.len > most ? str_find(text, KEY_GAP) : NULL;
    if (!gap)
        return cut(p, text, most, SIZE_MAX);
    buffer label = {.pool = p};
    buffer_add_str(&label, cut(p, str_between(text.ptr, gap), most / 2, SIZE_MAX));
    buffer_add_str(&label, STR(KEY_GAP));
    buffer_add_str(&label,
                   cut(p, str_between(gap + strlen(KEY_GAP), str_end(text)), most / 2, SIZE_MAX));
    return buffer_str(&label);
}

static size_t common_start(str a, str b)
{
    size_t len = 0;
    while (len < a.len && len < b.len && a.ptr[len] == b.ptr[len])
        len++;
    return len;
}

bool cut_to_labels(pool *p, const str *texts, str *labels, size_t count, size_t most)
{
    str *plain = POOL_ARRAY(p, str, count + 1);
    for (size_t i = 0; plain && i < count; i++)
        labels[i] = plain[i] = cut_by_keys(p, texts[i], most);
    for (size_t i = 0; plain && i < count; i++) {
        size_t differs_at = 0;
        bool has_twin = false;
        for (size_t other = 0; texts[i].len > most && other < count; other++) {
            if (!str_equal(plain[i], plain[other]) || str_equal(texts[i], texts[other]))
                continue;
            has_twin = true;
            differs_at = max_size(differs_at, common_start(texts[i], texts[other]));
        }
        if (has_twin)
            labels[i] = cut(p, texts[i], most, differs_at);
    }
    return !job_failed(pool_job(p));
}
