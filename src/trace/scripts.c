#include "trace/scripts.h"

#include "names/credentials.h"
#include "names/url.h"
#include "json/string.h"
#include "json/walk.h"

enum { READ_BYTES = 16 << 10 };

/* The entries may come from a damaged index. */
static bool header_is_valid(const script_reader *r, uint64_t bytes_left)
{
    const script_header *h = &r->header;
    return (uint64_t)h->facts_bytes + h->map_url_bytes + h->text_bytes <= bytes_left &&
           h->thread < dict_count(&r->trace->thread_ids) && time_in_limits(h->time) &&
           h->part_count <= MOST_SCRIPT_PARTS && (h->part_count == 0 || h->part < h->part_count);
}

/* Most entries are short, so one reading serves many. NULL on failure. */
static const char *bytes_at(script_reader *r, uint64_t offset, size_t len)
{
    const store *entries = &r->trace->scripts;
    if (offset + len > r->window_start + r->window.len) {
        const size_t size = min_size(max_size(len, READ_BYTES), store_size(entries) - offset);
        r->window_start = offset;
        r->window.len = 0;
        char *room = buffer_room(&r->window, size);
        if (!room || !store_read_for(pool_job(r->window.pool), entries, offset, room, size))
            return NULL;
        r->window.len = size;
    }
    return r->window.bytes + (offset - r->window_start);
}

bool script_reader_next(script_reader *r)
{
    const script_header *h = &r->header;
    const uint64_t facts = r->next + sizeof *h, end = store_size(&r->trace->scripts);
    const char *bytes = facts <= end ? bytes_at(r, r->next, sizeof *h) : NULL;
    if (!bytes)
        return false;
    memcpy(&r->header, bytes, sizeof *h);
    if (!header_is_valid(r, end - facts))
        return job_fail(pool_job(r->window.pool), FAIL_DAMAGED, "its scripts are damaged");
    r->map_url = (text_piece){facts + h->facts_bytes, h->map_url_bytes};
    r->text = (text_piece){r->map_url.start + r->map_url.size, h->text_bytes};
    r->next = r->text.start + r->text.size;
    bytes = bytes_at(r, facts, h->facts_bytes);
    return bytes && buffer_set(&r->facts, (str){bytes, h->facts_bytes});
}

str script_reader_url(script_reader *r, size_t which)
{
    static const char *const keys[SCRIPT_URLS] = {"url", "sourceUrl"};
    for (json_walk w = json_walk_over(buffer_str(&r->facts)); json_walk_member(&w);) {
        const str value = json_walk_value_if(&w, '"');
        if (str_is(w.key, keys[which]))
            return json_text(value, &r->scratch);
    }
    return STR("");
}

/* The positions in a page's inline scripts count from the start of the page, and the trace does not
 * say where each script starts. Its text and its map would give wrong lines. */
static bool is_of_page(const trace *t, str url)
{
    const str name = url_file_name(url);
    bool found = name.len == 0 || str_ends(name, ".html") || str_ends(name, ".htm");
    for (size_t i = 0; i < t->processes.count; i++)
        found |= str_equal(t->processes.items[i].url, url);
    return found;
}

static void choose_latest_scripts(script_catalog *c)
{
    buffer clean = {.pool = c->pool};
    for (script_reader r = script_reader_of(c->trace, c->pool); script_reader_next(&r);) {
        for (size_t which = 0; which < SCRIPT_URLS; which++) {
            const str url = without_credentials(script_reader_url(&r, which), &clean);
            const uint32_t id = dict_find(&c->urls, (dict_key){.a = url});
            if (id == NO_ID || is_of_page(c->trace, url) || !VEC_COVER(c->pool, c->of_urls, id))
                continue;
            script_of_url *known = &c->of_urls.items[id];
            if (!known->is_recorded || r.header.time >= known->time)
                *known = (script_of_url){r.header.script, r.header.time, true};
        }
    }
}

/* V8 writes a script again for each context and each recording. */
static void find_pieces(script_catalog *c)
{
    for (script_reader r = script_reader_of(c->trace, c->pool); script_reader_next(&r);) {
        const uint32_t id = dict_find(&c->hashes, (dict_key){.tag = r.header.script});
        if (id == NO_ID || !VEC_COVER(c->pool, c->scripts, id))
            continue;
        recorded_script *script = &c->scripts.items[id];
        if (r.map_url.size)
            script->map_url = r.map_url;
        if (r.header.part_count && VEC_COVER(c->pool, script->parts, r.header.part)) {
            script->parts.items[r.header.part] = r.text;
            script->part_count = r.header.part_count;
        }
    }
}

bool script_catalog_init(script_catalog *c, pool *p, const trace *t)
{
    *c = (script_catalog){t, p, .urls.pool = p, .hashes.pool = p};
    if (store_size(&t->scripts) == 0)
        return true;
    for (uint32_t frame = 0; frame < t->frame_uses.count; frame++)
        if (t->frame_uses.items[frame])
            dict_add_str(&c->urls, trace_frame(t, frame).url);
    choose_latest_scripts(c);
    for (size_t id = 0; id < c->of_urls.count; id++)
        if (c->of_urls.items[id].is_recorded)
            dict_add(&c->hashes, (dict_key){.tag = c->of_urls.items[id].script});
    find_pieces(c);
    return !job_failed(pool_job(p));
}

static const recorded_script *script_at(const script_catalog *c, str url)
{
    const uint32_t of_url = dict_find(&c->urls, (dict_key){.a = url});
    if (of_url >= c->of_urls.count || !c->of_urls.items[of_url].is_recorded)
        return NULL;
    const uint32_t id = dict_find(&c->hashes, (dict_key){.tag = c->of_urls.items[of_url].script});
    return id < c->scripts.count ? &c->scripts.items[id] : NULL;
}

bool script_catalog_map_url(const script_catalog *c, str url, stored_text *out)
{
    const recorded_script *script = script_at(c, url);
    if (!script || script->map_url.size == 0)
        return false;
    *out = text_in_store(pool_job(c->pool), &c->trace->scripts, script->map_url);
    return true;
}

bool script_catalog_text(const script_catalog *c, str url, stored_text *out)
{
    const recorded_script *script = script_at(c, url);
    if (!script || script->part_count == 0 || script->parts.count != script->part_count)
        return false;
    stored_text text = {pool_job(c->pool), &c->trace->scripts, .pieces = script->parts.items,
                        .piece_count = script->part_count};
    for (size_t i = 0; i < script->part_count; i++) {
        /* A part that was found lies after its header. */
        if (script->parts.items[i].start == 0)
            return false;
        text.part.size += script->parts.items[i].size;
    }
    *out = text;
    return true;
}
