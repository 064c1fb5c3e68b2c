#include "query/file_list.h"

#include "base/file.h"
#include "base/utf8.h"
#include "format/document.h"
#include "grouping/numbering.h"
#include "index/stamp.h"
#include "input/stream.h"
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

/* Only by its mark, since short names with NULs between them look like UTF-16 too. */
static bool decode_if_utf16(buffer *text)
{
    const bool is_big_endian = str_starts(buffer_str(text), "\xfe\xff");
    if (!is_big_endian && !str_starts(buffer_str(text), "\xff\xfe"))
        return true;
    stream_damage damage = STREAM_WHOLE;
    stream *stored = stream_of_bytes(text->pool, buffer_str(text), &damage),
           *decoded = stored ? stream_from_utf16(stored, is_big_endian) : NULL;
    const size_t most = 2 * text->len;
    text->len = 0;
    char *room = decoded ? buffer_room(text, most) : NULL;
    if (room)
        text->len = decoded->read(decoded, room, most);
    return room && buffer_add(text, "", 0);
}

bool inputs_add_from(pool *p, input_list *list, const char *list_path)
{
    buffer text = {.pool = p};
    if (!file_read_whole(list_path, &text) || !decode_if_utf16(&text))
        return false;
    const char separator = memchr(buffer_str(&text).ptr, '\0', text.len) ? '\0' : '\n';
    for (str rest = without_byte_order_mark(buffer_str(&text)); rest.len;) {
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

/* A file of such a name must at least start as that format does, or it is a failed download. */
static bool is_named_for_a_format(str name)
{
    return str_ends(name, ".json") || str_ends(name, ".pftrace") ||
           str_ends(name, ".perfetto-trace");
}

static bool may_be_named_as_a_trace(str name)
{
    return is_named_for_a_format(name) || str_ends(name, ".jsonl") || str_ends(name, ".trace") ||
           str_ends(name, ".profile");
}

bool is_merely_no_trace(const input_file *file, failure kind)
{
    const str name = name_uncompressed(str_of(file->path));
    /* Nothing else has that extension, so such a file is a lost run, whatever is in it. */
    if (file->named || str_ends(name, ".cpuprofile"))
        return false;
    if (str_ends(name, NINJA_LOG_NAME))
        return kind == FAIL_NOT_TRACE;
    return kind == FAIL_NOT_TRACE || (kind == FAIL_NOT_JSON && !is_named_for_a_format(name)) ||
           (kind == FAIL_DAMAGED && !may_be_named_as_a_trace(name));
}
