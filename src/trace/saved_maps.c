#include "trace/saved_maps.h"

#include "names/credentials.h"
#include "json/string.h"
#include "json/tokenizer.h"

enum { READ_BYTES = 64 << 10 };

typedef struct {
    buffer key, url, scratch;
    uint64_t map_offset;
} saved_entry;

/* The entries are at depth 2. */
static void take_token(saved_maps *maps, saved_entry *entry, const json_tokenizer *t,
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
            entry->map_offset ? dict_add_str(&maps->urls, buffer_str(&entry->url)) : NO_ID;
        if (id != NO_ID && VEC_COVER(maps->pool, maps->offsets, id))
            maps->offsets.items[id] = entry->map_offset;
        entry->map_offset = entry->url.len = 0;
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
    saved_entry entry = {{.pool = passing}, {.pool = passing}, {.pool = passing}, 0};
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
    if (id >= maps->offsets.count)
        return false;
    *out = text_from(maps->all, maps->offsets.items[id]);
    return true;
}
