#include "trace/source_maps.h"

#include "base/file.h"
#include "base/sort.h"
#include "names/credentials.h"
#include "names/url.h"
#include "json/string.h"
#include "json/tokenizer.h"

enum { READ_BYTES = 64 << 10 };

typedef struct {
    const trace *trace;
    pool *pool;
    dict *texts;
    string_list *files; /* or NULL */
    dict embedded_urls;
    VEC(uint64_t) embedded_offsets;
    dict claimed_names;      /* of the maps that some script has by its path */
    const char *real_folder; /* --maps, without links; or NULL */
    buffer path;
    script_position *positions;
    warning_set found; /* this look-up's warnings, which another may have counted already */
} map_finder;

static size_t read_embedded(const void *finder, uint64_t offset, char *into, size_t size)
{
    const map_finder *f = finder;
    const store *maps = &f->trace->source_maps;
    size = offset < store_size(maps) ? min_size(size, store_size(maps) - offset) : 0;
    return store_read_for(pool_job(f->pool), maps, offset, into, size) ? size : 0;
}

static size_t read_file(const void *from, uint64_t offset, char *into, size_t size)
{
    return (size_t)max64(0, file_read_at(*(const int *)from, into, size, offset));
}

typedef struct {
    buffer key, url, scratch;
    uint64_t map_offset;
} embedded_entry;

/* The entries of metadata.sourceMaps are at depth 2. */
static void take_entry_token(map_finder *f, embedded_entry *entry, const json_tokenizer *t,
                             json_token token)
{
    if (token == JSON_KEY && t->depth == 2) {
        buffer_set(&entry->key, json_token_text(t));
    } else if (token == JSON_STRING && t->depth == 2 && str_is(buffer_str(&entry->key), "url")) {
        entry->url.len = 0;
        add_without_credentials(&entry->url, json_text(json_token_text(t), &entry->scratch));
    } else if (token == JSON_OBJECT && t->depth == 3 &&
               str_is(buffer_str(&entry->key), "sourceMap")) {
        entry->map_offset = t->token_offset;
    } else if (token == JSON_OBJECT_END && t->depth == 1) {
        const uint32_t id =
            entry->map_offset ? dict_add_str(&f->embedded_urls, buffer_str(&entry->url)) : NO_ID;
        if (id != NO_ID && VEC_COVER(f->pool, f->embedded_offsets, id))
            f->embedded_offsets.items[id] = entry->map_offset;
        entry->map_offset = entry->url.len = 0;
    }
}

static void index_embedded_maps(map_finder *f)
{
    warning_set repairs = {0};
    json_tokenizer t;
    json_tokenizer_init(&t, f->pool, &repairs);
    embedded_entry entry = {{.pool = f->pool}, {.pool = f->pool}, {.pool = f->pool}, 0};
    char *bytes = pool_resize(f->pool, NULL, READ_BYTES);
    json_token token = JSON_MORE;
    for (uint64_t offset = 0;
         bytes && token == JSON_MORE && offset < store_size(&f->trace->source_maps);
         offset += READ_BYTES) {
        json_tokenizer_push(&t, (str){bytes, read_embedded(f, offset, bytes, READ_BYTES)}, offset);
        while ((token = json_tokenizer_next(&t)) > JSON_TOO_DEEP)
            take_entry_token(f, &entry, &t, token);
    }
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

/* Whether a map at the top of the folder is the script's by its path, and not only by its name: the
 * script is at the top of its site, or in that very folder. */
static bool lies_at_top(const map_finder *f, str path)
{
    str folder = str_between(path.ptr, url_file_name(path).ptr);
    if (folder.len == 0 || str_is(folder, "/"))
        return true;
    folder.len--;
    /* The path of a file: URL has a slash even before a drive, as in /C:/app. */
    if (folder.len > 2 && folder.ptr[0] == '/' && folder.ptr[2] == ':')
        folder = str_from(folder, 1);
    return f->real_folder && str_is(folder, f->real_folder);
}

static str decoded_path(map_finder *f, str url)
{
    f->path.len = 0;
    url_decode(&f->path, path_of(url));
    return buffer_str(&f->path);
}

/* The runtime's own scripts have no map in the user's folder, even if one there has their name. */
static bool may_be_users(str url)
{
    return url.len && !str_starts(url, "node:") && !str_starts(url, "extensions::") &&
           !url_is_browsers_own(url);
}

static void claim_maps(map_finder *f)
{
    const trace *t = f->trace;
    path_text real;
    if (system_real_path(t->maps_dir, &real))
        f->real_folder = pool_copy(f->pool, str_of(real.text));
    for (uint32_t frame = 0; frame < t->frame_uses.count; frame++) {
        const str url = trace_frame(t, frame).url;
        if (t->frame_uses.items[frame] && may_be_users(url) && lies_at_top(f, decoded_path(f, url)))
            dict_add_str(&f->claimed_names, url_file_name(url));
    }
}

/* A path with a ".." in it is never tried: nothing outside the folder is opened. */
static int open_map_named(map_finder *f, str path)
{
    char *name = is_plain_path(path)
                     ? pool_printf(f->pool, "%s/%.*s.map", f->trace->maps_dir, STR_ARG(path))
                     : NULL;
    const int fd = name ? system_open(name, OPEN_TO_PEEK) : -1;
    file_status status;
    const bool is_map =
        fd >= 0 && system_open_status(fd, &status) && status.type == FILE_IS_REGULAR;
    if (is_map && f->files)
        (void)VEC_PUSH(f->texts->pool, *f->files, pool_copy(f->texts->pool, str_of(name)));
    if (fd >= 0 && !is_map)
        system_close(fd);
    pool_free(f->pool, name);
    return is_map ? fd : -1;
}

/* Tries ever shorter ends of the script's path, so that the folder may mirror the site or be flat.
 */
static int open_map_along(map_finder *f, str path, bool by_name_too)
{
    for (; memchr(path.ptr, '/', path.len); str_split(&path, '/')) {
        const int fd = open_map_named(f, path);
        if (fd >= 0)
            return fd;
    }
    const char *backslash = str_find_last(path, "\\");
    return by_name_too
               ? open_map_named(f, backslash ? str_between(backslash + 1, str_end(path)) : path)
               : -1;
}

/* Half of all packages have an index.js, and the map of that name belongs to one script. */
static int open_map_file(map_finder *f, str url)
{
    const str path = decoded_path(f, url);
    const bool by_name_too =
        lies_at_top(f, path) ||
        (url_inside_packages(url).len == 0 &&
         dict_find(&f->claimed_names, (dict_key){.a = url_file_name(url)}) == NO_ID);
    const int fd = open_map_along(f, path, by_name_too);
    return fd >= 0 || str_equal(path, path_of(url)) ? fd
                                                    : open_map_along(f, path_of(url), by_name_too);
}

static void warn_about(map_finder *f, warning_kind kind, str url, const char *fault)
{
    job *j = pool_job(f->pool);
    warning_add(&f->found, kind, NO_OFFSET);
    if (f->found.count[kind] > j->warnings.count[kind])
        job_warn_detail(j, kind, NO_OFFSET, "%.*s%s%s", STR_ARG(str_first(url, 200)),
                        fault ? ": " : "", fault ? fault : "");
}

static void clean_original(map_finder *f, script_position *position)
{
    str *url = &position->original.url;
    if (!position->mapped || without_credentials(*url, &f->path).ptr == url->ptr)
        return;
    const uint32_t id = dict_add_str(f->texts, buffer_str(&f->path));
    *url = id == NO_ID ? STR("") : dict_str(f->texts, id);
}

static void look_up_script(map_finder *f, const uint32_t *order, size_t count)
{
    const trace *t = f->trace;
    const str url = f->positions[order[0]].generated.url;
    const bool is_users = may_be_users(url);
    const int fd = t->maps_dir && is_users ? open_map_file(f, url) : -1;
    const uint32_t embedded = dict_find(&f->embedded_urls, (dict_key){.a = url});
    if (fd < 0 && embedded >= f->embedded_offsets.count) {
        if (t->maps_dir && is_users && url_inside_packages(url).len == 0)
            warn_about(f, WARN_SOURCE_MAP_MISSING, url, NULL);
        return;
    }
    const map_text text = fd >= 0
                              ? (map_text){read_file, &fd, 0}
                              : (map_text){read_embedded, f, f->embedded_offsets.items[embedded]};
    const char *fault =
        source_map_look_up(pool_job(f->pool), text, f->positions, order, count, f->texts);
    if (fault)
        warn_about(f, WARN_SOURCE_MAP_BROKEN, url, fault);
    if (fd >= 0)
        system_close(fd);
    for (size_t i = 0; i < count; i++)
        clean_original(f, &f->positions[order[i]]);
}

static int compare_positions(uint32_t a, uint32_t b, const void *context)
{
    const call_frame *x = &((const script_position *)context)[a].generated,
                     *y = &((const script_position *)context)[b].generated;
    const int by_url = str_compare(x->url, y->url);
    return by_url               ? by_url
           : x->line != y->line ? ORDER_OF(x->line, y->line)
                                : ORDER_OF(x->column, y->column);
}

bool source_maps_exist(const trace *t)
{
    return t->maps_dir || store_size(&t->source_maps) > strlen("[]");
}

bool source_maps_look_up(const trace *t, script_position *positions, size_t count, dict *texts,
                         string_list *files)
{
    if (!source_maps_exist(t))
        return true;
    job *j = pool_job(texts->pool);
    map_finder f = {t, pool_create(j, "source maps"), texts, files, .positions = positions};
    f.embedded_urls.pool = f.claimed_names.pool = f.path.pool = f.pool;
    const uint32_t *order = sorted_ids(f.pool, count, compare_positions, positions);
    if (order)
        index_embedded_maps(&f);
    if (order && t->maps_dir)
        claim_maps(&f);
    for (size_t first = 0, end = 0; first < count && order && !job_failed(j); first = end) {
        while (end < count && str_equal(positions[order[end]].generated.url,
                                        positions[order[first]].generated.url))
            end++;
        look_up_script(&f, order + first, end - first);
    }
    pool_destroy(f.pool);
    return !job_failed(j);
}
