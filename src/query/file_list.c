#include "query/file_list.h"

#include "base/compression.h"
#include "base/file.h"
#include "base/utf8.h"
#include "index/stamp.h"
#include "query/folder_walk.h"

/* A shell's runs/NAME* names these too, once there are indexes. */
static bool is_index_beside_its_file(pool *p, str path)
{
    file_status status;
    const char *own = str_ends(path, INDEX_EXTENSION)
                          ? pool_copy(p, str_first(path, path.len - strlen(INDEX_EXTENSION)))
                          : NULL;
    return own && system_status(own, &status) && status.type == FILE_IS_REGULAR;
}

/* What cannot be looked at is added all the same; reading it then says why. */
static bool add_path(pool *p, input_list *list, const char *path, bool named)
{
    file_status status;
    if (is_index_beside_its_file(p, str_of(path)))
        return true;
    return file_status_of(path, &status) && status.type == FILE_IS_FOLDER && strcmp(path, "-") != 0
               ? folder_walk(p, list, path, &status)
               : VEC_PUSH(p, *list, input_file_of(path, &status, named));
}

bool inputs_add(pool *p, input_list *list, const char *path)
{
    return add_path(p, list, path, true);
}

bool inputs_add_from(pool *p, input_list *list, const char *list_path)
{
    buffer text = {.pool = p};
    if (!file_read_whole(list_path, &text))
        return false;
    const char separator = memchr(buffer_str(&text).ptr, '\0', text.len) ? '\0' : '\n';
    str rest = buffer_str(&text);
    for (rest = without_byte_order_mark(rest); rest.len;) {
        str line = str_split(&rest, separator);
        line.len -= separator == '\n' && str_ends(line, "\r");
        text.bytes[str_end(line) - text.bytes] = '\0';
        system_unify_separators(text.bytes + (line.ptr - text.bytes));
        const bool is_blank = (separator == '\n' ? str_trim(line) : line).len == 0;
        if (!is_blank && !add_path(p, list, line.ptr, false))
            return false;
    }
    return true;
}

/* Whether the name suggests that the file was meant to be a trace. */
static bool has_trace_extension(const char *path)
{
    static const char *const endings[] = {".json",    ".jsonl",   ".cpuprofile",    ".trace",
                                          ".profile", ".pftrace", ".perfetto-trace"};
    const str name = name_without_compression(path);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(name, endings[i]))
            return true;
    return false;
}

bool is_merely_no_trace(const input_file *file, failure kind)
{
    /* Nothing else has that extension, so such a file is a lost run, whatever is in it. */
    const bool must_be_profile = str_ends(name_without_compression(file->path), ".cpuprofile");
    return !file->named && !must_be_profile &&
           (kind == FAIL_NOT_TRACE || kind == FAIL_NOT_JSON ||
            (kind == FAIL_DAMAGED && !has_trace_extension(file->path)));
}
