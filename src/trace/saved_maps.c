#include "trace/saved_maps.h"

#include "names/credentials.h"
#include "json/string.h"
#include "json/tokenizer.h"

enum { READ_BYTES = 64 << 10 };

typedef struct {
    buffer key, url, scratch;
    uint64_t start, map_offset;
} saved_entry;

static void add_entry(saved_maps *maps, saved_entry *entry, uint64_t end)
{
    const str url = buffer_str(&entry->url);
    const uint32_t id = dict_add_str(&maps->urls, without_credentials(url, &entry->scratch));
    if (id == NO_ID || !VEC_COVER(maps->pool, maps->of_urls, id))
        return;
    const str clean = dict_str(&maps->urls, id);
    const char *written = str_equal(clean, url) ? clean.ptr : pool_copy(maps->pool, url);
    maps->of_urls.items[id] =
        (saved_map){{written, url.len}, {entry->start, end - entry->start}, entry->map_offset};
}

/* The entries are at depth 2. */
static void take_token(saved_maps *maps, saved_entry *entry, const json_tokenizer *t,
                       json_token token)
{
    if (token == JSON_OBJECT && t->depth == 2) {
        entry->start = t->token_offset;
        entry->map_offset = entry->url.len = 0;
    } else if (token == JSON_KEY && t->depth == 2) {
        buffer_set(&entry->key, json_token_text(t));
    } else if (token == JSON_STRING && t->depth == 2 && str_is(buffer_str(&entry->key), "url")) {
        buffer_set(&entry->url, json_text(json_token_text(t), &entry->scratch));
    } else if (token == JSON_OBJECT && t->depth == 3 &&
               str_is(buffer_str(&entry->key), "sourceMap")) {
        entry->map_offset = t->token_offset;
    } else if (token == JSON_OBJECT_END && t->depth == 1 && entry->map_offset) {
        add_entry(maps, entry, json_tokenizer_offset(t));
    }
}

bool saved_maps_init(saved_maps *maps, pool *p, const trace *t)
{
    job *j = pool_job(p);
    const text_piece all = {0, store_size(&t->source_maps)};
    *maps = (saved_maps){p, text_in_store(j, &t->source_maps, all), .urls.pool = p};
    pool *passing = pool_create(j, "source maps");
    warning_set repairs = {0};
    json_tokenizer tokens;
    json_tokenizer_init(&tokens, passing, &repairs);
    saved_entry entry = {{.pool = passing}, {.pool = passing}, {.pool = passing}};
    char *bytes = pool_resize(passing, NULL, READ_BYTES);
    json_token token = JSON_MORE;
    for (uint64_t offset = 0; bytes && token == JSON_MORE && offset < all.size;
         offset += READ_BYTES) {
        json_tokenizer_push(&tokens, text_read(&maps->all, offset, bytes, READ_BYTES), offset);
        while ((token = json_tokenizer_next(&tokens)) > JSON_TOO_DEEP)
            take_token(maps, &entry, &tokens, token);
    }
    pool_destroy(passing);
    return !job_failed(j);
}

bool saved_maps_find(const saved_maps *maps, str url, stored_text *out)
{
    const uint32_t id = dict_find(&maps->urls, (dict_key){.a = url});
    if (id >= maps->of_urls.count)
        return false;
    *out = text_from(maps->all, maps->of_urls.items[id].map_start);
    return true;
}
