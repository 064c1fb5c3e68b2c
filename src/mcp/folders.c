#include "mcp/folders.h"

#include "grouping/numbering.h"

enum { MOST_NAMED = 10, MOST_NAME_BYTES = 200 };

bool folders_find(served_folders *out, query *command_line)
{
    query *q = command_line;
    const string_list *named = &q->options.inputs;
    string_list paths = {0};
    buffer in_words = {.pool = q->pool};
    for (size_t i = 0; i < max_size(named->count, 1); i++) {
        const char *path = named->count ? named->items[i] : ".";
        path_text real;
        file_status status;
        if (!system_real_path(path, &real) || !system_status(path, &status))
            return job_fail_errno(&q->job, FAIL_READ, "%s: cannot open", path);
        if (status.type != FILE_IS_FOLDER)
            return job_fail(&q->job, FAIL_USAGE,
                            "%s: mcp takes the folders that it may read, and no file", path);
        const char *copy = pool_copy(q->pool, str_of(real.text));
        if (!copy || !VEC_PUSH(q->pool, paths, copy) ||
            !buffer_printf(&in_words, "%s%s", i ? " and " : "", copy))
            return false;
    }
    if (!VEC_PUSH(q->pool, paths, NULL))
        return false;
    *out = (served_folders){paths.items, in_words.bytes};
    return true;
}

/* By its name alone. Most files that end in .json are no traces. */
static bool may_be_recording(str name)
{
    static const char *const endings[] = {".cpuprofile", ".heapprofile", ".pftrace",
                                          ".perfetto-trace"};
    const str plain = name_uncompressed(name);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(plain, endings[i]))
            return true;
    const bool says_so =
        str_find(name, "trace") || str_find(name, "Trace") || str_find(name, "profile");
    return (str_starts(name, "hotspan-") && !str_find(name, ".")) ||
           (str_ends(plain, ".json") && (plain.len < name.len || says_so));
}

typedef struct {
    buffer *out;
    size_t count;
} recording_names;

static bool add_name(void *state, const char *name)
{
    recording_names *list = state;
    if (may_be_recording(str_of(name)) && strlen(name) <= MOST_NAME_BYTES &&
        list->count++ < MOST_NAMED)
        buffer_printf(list->out, "%s%s",
                      list->count == 1 ? "hotspan: among the recordings there are: " : ", ", name);
    return list->count < MOST_NAMED;
}

void folders_name_recordings(const served_folders *folders, buffer *out)
{
    recording_names list = {out};
    for (const char *const *folder = folders->paths; *folder; folder++)
        system_list_folder(*folder, add_name, &list);
    if (list.count)
        buffer_add_char(out, '\n');
}
