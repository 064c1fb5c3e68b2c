#include "command/cut/recorded_scripts.h"

#include "trace/scripts.h"
#include "json/string.h"

#define CATEGORY "disabled-by-default-devtools.v8-source-rundown"

enum { READ_BYTES = 16 << 10 };

typedef struct {
    trace_writer *writer;
    const view *view;
    pool *pool;
    dict kept; /* the hashes of scripts, as tags */
    buffer text;
} script_writer;

static void choose_scripts(script_writer *w)
{
    for (script_reader r = script_reader_of(w->view->trace, w->pool); script_reader_next(&r);) {
        for (size_t which = 0; which < SCRIPT_URLS; which++) {
            const str url = script_reader_url(&r, which);
            if (url.len && (w->writer->keeps == KEEPS_ALL_SCRIPTS ||
                            embedded_scripts_name(&w->writer->scripts, url)))
                dict_add(&w->kept, (dict_key){.tag = r.header.script});
        }
    }
}

/* Without the last character, of which the rest may be still to come. */
static str whole_characters(str text)
{
    size_t last = text.len - 1;
    while (text.len - last < 4 && (text.ptr[last] & 0xC0) == 0x80)
        last--;
    return str_first(text, last);
}

static void put_member(script_writer *w, const char *key, text_piece piece)
{
    json_printer *json = &w->writer->json;
    const stored_text value = text_in_store(w->view->job, &w->view->trace->scripts, piece);
    char bytes[READ_BYTES];
    buffer_printf(&w->text, ",\"%s\":\"", key);
    json_printer_take(json, &w->text);
    for (uint64_t offset = 0; offset < piece.size && !job_failed(w->view->job);) {
        str part = text_read(&value, offset, bytes, sizeof bytes);
        part = part.len == sizeof bytes ? whole_characters(part) : part;
        if (json_add_string(&w->text, part))
            json_printer_add(json, (str){w->text.bytes + 1, w->text.len - strlen("\"\"")});
        w->text.len = 0;
        offset += part.len;
    }
    json_printer_put(json, "\"");
}

static void put_entry(script_writer *w, const script_reader *r)
{
    const script_header *header = &r->header;
    const str categories = header->part_count ? STR(CATEGORY "-sources") : STR(CATEGORY);
    const selectors *wanted = w->view->selection->selectors;
    if (wanted->categories.count && !categories_pass(wanted, categories, &w->text))
        return;
    w->text.len = 0;
    add_event_head(&w->text, w->view->trace, header->thread,
                   header->part_count > 1 ? STR("LargeScriptCatchup") : STR("ScriptCatchup"),
                   categories, 'M', header->time);
    buffer_add_str(&w->text, STR(",\"args\":{\"data\":"));
    buffer_add(&w->text, r->facts.bytes, r->facts.len - str_ends(buffer_str(&r->facts), "}"));
    trace_writer_begin_event(w->writer);
    json_printer_take(&w->writer->json, &w->text);
    if (r->map_url.size)
        put_member(w, "sourceMapUrl", r->map_url);
    if (header->part_count)
        put_member(w, "sourceText", r->text);
    json_printer_put(&w->writer->json, "}}}");
}

bool put_recorded_scripts(trace_writer *writer, const view *v, const dict *copied)
{
    pool *p = pool_create(v->job, "scripts");
    script_writer w = {writer, v, p, .kept.pool = p, .text.pool = p};
    if (!p)
        return false;
    choose_scripts(&w);
    for (script_reader r = script_reader_of(v->trace, p); script_reader_next(&r);)
        if (dict_find(&w.kept, (dict_key){.tag = r.header.script}) != NO_ID &&
            dict_find(copied, (dict_key){.tag = r.header.offset}) == NO_ID)
            put_entry(&w, &r);
    pool_destroy(p);
    return !job_failed(v->job);
}
