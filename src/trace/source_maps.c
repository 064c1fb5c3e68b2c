#include "trace/source_maps.h"

#include "base/sort.h"
#include "names/credentials.h"
#include "names/url.h"
#include "source/function_name.h"
#include "source/map_url.h"
#include "source/maps_folder.h"
#include "trace/saved_maps.h"
#include "trace/scripts.h"

enum { LONGEST_MAP_URL = 4096, LONGEST_MADE_UP_NAME = 3 };

struct source_finder {
    const trace *trace;
    pool *pool;
    job *job;
    maps_folder folder;
    saved_maps saved;
    script_catalog scripts;
    store *contents;        /* of the original sources that were wanted */
    dict compiled_in_place; /* the URLs of scripts that their own maps name as sources */
    bool knows_original_urls;
    buffer scratch;
    warning_set found; /* this finder's warnings, which another may have counted already */
};

bool source_maps_exist(const trace *t)
{
    return t->maps_dir || store_size(&t->source_maps) > strlen("[]") || store_size(&t->scripts);
}

source_finder *source_finder_create(pool *p, const trace *t)
{
    source_finder *f = POOL_NEW(p, source_finder);
    if (!f)
        return NULL;
    *f = (source_finder){t,
                         p,
                         pool_job(p),
                         .contents = text_store_create(p),
                         .compiled_in_place.pool = p,
                         .scratch.pool = p};
    maps_folder_init(&f->folder, p, t->maps_dir);
    for (uint32_t frame = 0; t->maps_dir && frame < t->frame_uses.count; frame++)
        if (t->frame_uses.items[frame])
            maps_folder_claim(&f->folder, trace_frame(t, frame).url);
    return saved_maps_init(&f->saved, p, t) && script_catalog_init(&f->scripts, p, t) ? f : NULL;
}

/* The search for one script's map. */
typedef struct {
    str url;
    pool *pool;
    source_map map;
    bool has_text;     /* the script has */
    bool is_in_folder; /* the map is in the file that the folder opened last */
} map_search;

static bool find_map_url(source_finder *f, map_search *s, stored_text *map_url)
{
    stored_text text;
    s->has_text = script_catalog_text(&f->scripts, s->url, &text);
    if (script_catalog_map_url(&f->scripts, s->url, map_url))
        return true;
    if (!s->has_text)
        s->has_text = s->is_in_folder = maps_folder_open(&f->folder, s->url, "", s->pool, &text);
    if (s->has_text)
        *map_url = map_url_in_script(&text);
    return s->has_text && map_url->part.size;
}

static bool decode_inline_map(source_finder *f, map_search *s, const stored_text *map_url)
{
    store *decoded = text_store_create(s->pool);
    if (!decoded || !map_url_decode(map_url, decoded))
        return false;
    s->map.text = text_in_store(f->job, decoded, (text_piece){0, store_size(decoded)});
    /* V8 splits a script by bytes but counts characters, and so loses its end unless it is ASCII.
     */
    s->map.may_be_cut_short = map_url->piece_count > 1;
    return true;
}

static bool open_linked_map(source_finder *f, map_search *s, const stored_text *map_url)
{
    char written[LONGEST_MAP_URL];
    buffer resolved = {.pool = s->pool};
    if (map_url->part.size > sizeof written ||
        !url_resolve(&resolved, s->url, str_trim(text_read(map_url, 0, written, sizeof written))))
        return false;
    s->map.url = buffer_str(&resolved);
    return s->is_in_folder = maps_folder_open(&f->folder, s->map.url, "", s->pool, &s->map.text);
}

static bool find_map(source_finder *f, map_search *s)
{
    stored_text map_url;
    s->is_in_folder = maps_folder_open(&f->folder, s->url, ".map", s->pool, &s->map.text);
    if (s->is_in_folder || saved_maps_find(&f->saved, s->url, &s->map.text))
        return true;
    return find_map_url(f, s, &map_url) &&
           (map_url_is_data(&map_url) ? decode_inline_map : open_linked_map)(f, s, &map_url);
}

static void warn_about(source_finder *f, warning_kind kind, str url, const char *fault)
{
    warning_add(&f->found, kind, NO_OFFSET);
    if (f->found.count[kind] > f->job->warnings.count[kind])
        job_warn_detail(f->job, kind, NO_OFFSET, "%.*s%s%s", STR_ARG(str_first(url, 200)),
                        fault ? ": " : "", fault ? fault : "");
}

static void clean_original(source_finder *f, script_position *position, dict *texts)
{
    str *url = &position->original.url;
    if (without_credentials(*url, &f->scratch).ptr == url->ptr)
        return;
    const uint32_t id = dict_add_str(texts, buffer_str(&f->scratch));
    *url = id == NO_ID ? STR("") : dict_str(texts, id);
}

static void apply_map(source_finder *f, const map_search *s, script_position *positions,
                      const uint32_t *order, size_t count, dict *texts)
{
    const char *fault = source_map_look_up(&s->map, positions, order, count, texts);
    if (fault)
        warn_about(f, WARN_SOURCE_MAP_BROKEN, s->url, fault);
    const str path = url_without_query(s->url);
    for (size_t i = 0; i < count; i++) {
        script_position *position = &positions[order[i]];
        if (!position->mapped)
            continue;
        clean_original(f, position, texts);
        if (str_equal(url_without_query(position->original.url), path))
            dict_add_str(&f->compiled_in_place, s->url);
    }
}

static void map_script(source_finder *f, script_position *positions, const uint32_t *order,
                       size_t count, dict *texts, string_list *files)
{
    const str url = positions[order[0]].generated.url;
    map_search s = {url, pool_create(f->job, "source maps"), {.url = url, .contents = f->contents}};
    f->folder.met_link_out = false;
    if (s.pool && find_map(f, &s)) {
        if (s.is_in_folder && files)
            (void)VEC_PUSH(texts->pool, *files,
                           pool_copy(texts->pool, buffer_str(&f->folder.opened)));
        apply_map(f, &s, positions, order, count, texts);
    } else {
        for (size_t i = 0; i < count; i++)
            positions[order[i]].has_source = s.has_text;
        if (f->trace->maps_dir && url_may_be_users(url) && url_inside_packages(url).len == 0)
            warn_about(f, WARN_SOURCE_MAP_MISSING, url,
                       f->folder.met_link_out ? "a link to outside the folder is not followed"
                                              : NULL);
    }
    pool_destroy(s.pool);
}

static int compare_places(const call_frame *x, const call_frame *y)
{
    const int by_url = str_compare(x->url, y->url);
    return by_url               ? by_url
           : x->line != y->line ? ORDER_OF(x->line, y->line)
                                : ORDER_OF(x->column, y->column);
}

static int compare_positions(uint32_t a, uint32_t b, const void *context)
{
    const script_position *all = context;
    return compare_places(&all[a].generated, &all[b].generated);
}

bool source_finder_map(source_finder *f, script_position *positions, size_t count, dict *texts,
                       string_list *files)
{
    const uint32_t *order = sorted_ids(f->pool, count, compare_positions, positions);
    for (size_t first = 0, end = 0; first < count && order && !job_failed(f->job); first = end) {
        while (end < count && str_equal(positions[order[end]].generated.url,
                                        positions[order[first]].generated.url))
            end++;
        map_script(f, positions, order + first, end - first, texts, files);
    }
    return !job_failed(f->job);
}

static void claim_original_urls(source_finder *f)
{
    const trace *t = f->trace;
    for (uint32_t frame = 0; !f->knows_original_urls && frame < t->frame_uses.count; frame++)
        if (t->frame_uses.items[frame])
            maps_folder_claim(&f->folder, trace_frame(t, trace_shown_frame(t, frame)).url);
    f->knows_original_urls = true;
}

bool source_finder_text(source_finder *f, const script_position *position, pool *owner,
                        stored_text *out)
{
    const str url = position_shown(position)->url;
    if (position->mapped && position->has_source) {
        *out = text_in_store(f->job, f->contents, position->source);
        return true;
    }
    if (!position->mapped && script_catalog_text(&f->scripts, url, out))
        return true;
    /* Under tsx or Vite the file at a script's URL is its source, and not the text that ran. */
    if (!position->mapped && dict_find(&f->compiled_in_place, (dict_key){.a = url}) != NO_ID)
        return false;
    claim_original_urls(f);
    return maps_folder_open(&f->folder, url, "", owner, out);
}

/* Names from the files of sources */

/* A file may have changed since it was compiled, so it replaces no name that a person gave. */
static bool wants_name_from_file(const script_position *position)
{
    const str name = position->generated.name;
    return position->mapped && position->name_is_in_source &&
           str_equal(position->original.name, name) &&
           (name.len <= LONGEST_MADE_UP_NAME || str_is(name, ANONYMOUS_NAME));
}

static int compare_originals(uint32_t a, uint32_t b, const void *context)
{
    const script_position *all = context;
    return compare_places(&all[a].original, &all[b].original);
}

static void name_from_file(source_finder *f, script_position *positions, const uint32_t *order,
                           size_t count, dict *texts)
{
    pool *p = pool_create(f->job, "source maps");
    stored_text text;
    char *room =
        p && maps_folder_open(&f->folder, positions[order[0]].original.url, "", p, &text) &&
                text.part.size <= LARGEST_SOURCE
            ? pool_resize(p, NULL, text.part.size + 1)
            : NULL;
    source_namer namer = namer_of(room ? text_read(&text, 0, room, text.part.size) : STR(""));
    for (size_t i = 0; room && i < count; i++) {
        call_frame *original = &positions[order[i]].original;
        const str name =
            namer_name_at(&namer, (text_place){original->line - 1, original->column - 1});
        const uint32_t id = name.len ? dict_add_str(texts, name) : NO_ID;
        original->name = id == NO_ID ? original->name : dict_str(texts, id);
    }
    pool_destroy(p);
}

static bool name_from_files(source_finder *f, script_position *positions, size_t count, dict *texts)
{
    VEC(uint32_t) wanted = {0};
    for (uint32_t i = 0; i < count; i++) {
        maps_folder_claim(&f->folder, position_shown(&positions[i])->url);
        if (wants_name_from_file(&positions[i]) && !VEC_PUSH(f->pool, wanted, i))
            return false;
    }
    sort_ids(f->pool, wanted.items, wanted.count, compare_originals, positions);
    for (size_t first = 0, end = 0; first < wanted.count && !job_failed(f->job); first = end) {
        while (end < wanted.count && str_equal(positions[wanted.items[end]].original.url,
                                               positions[wanted.items[first]].original.url))
            end++;
        name_from_file(f, positions, wanted.items + first, end - first, texts);
    }
    return !job_failed(f->job);
}

bool source_maps_look_up(const trace *t, script_position *positions, size_t count, dict *texts,
                         string_list *files)
{
    if (!source_maps_exist(t))
        return true;
    pool *p = pool_create(pool_job(texts->pool), "source maps");
    source_finder *f = source_finder_create(p, t);
    const bool ok = f && source_finder_map(f, positions, count, texts, files) &&
                    (!t->maps_dir || name_from_files(f, positions, count, texts));
    pool_destroy(p);
    return ok;
}
