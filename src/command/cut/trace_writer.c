#include "command/cut/trace_writer.h"

#include "json/scan.h"
#include "json/string.h"

static const char opening[] = "{\"" DERIVED_KEY "\":true,\"traceEvents\":[";

void trace_writer_begin(trace_writer *w, pool *p, output *out, bool pretty)
{
    *w = (trace_writer){.json = {.out = out, .pretty = pretty}};
    embedded_scripts_init(&w->scripts, p);
    store_init(&w->members, p, pool_job(p)->resources->tuning.table_bytes);
    json_printer_put(&w->json, opening);
}

void trace_writer_begin_event(trace_writer *w)
{
    json_printer_put(&w->json, w->events++ ? "," : "");
    if (!w->json.pretty)
        put(w->json.out, "\n");
}

void trace_writer_event(trace_writer *w, str json)
{
    trace_writer_begin_event(w);
    json_printer_add_value(&w->json, json);
}

static void follow_nesting(trace_writer *w, str piece)
{
    for (const char *p = piece.ptr; p < str_end(piece); p++) {
        if (w->in_string) {
            w->in_string = w->escaped || *p != '"';
            w->escaped = !w->escaped && *p == '\\';
        } else {
            w->in_string = *p == '"';
            w->depth += (size_t)((*p == '{' || *p == '[') - (*p == '}' || *p == ']'));
        }
    }
}

static bool is_key(const trace_writer *w, str piece, size_t depth, const char *key)
{
    return w->depth == depth && !w->in_string && str_is(str_from(piece, piece.ptr[0] == ','), key);
}

/* A piece is one token. */
void trace_writer_member(trace_writer *w, str piece)
{
    if (w->abandoned || piece.len == 0)
        return;
    const bool starts_embedded = w->in_metadata && (is_key(w, piece, 1, "\"sourceMaps\":") ||
                                                    is_key(w, piece, 1, "\"resources\":"));
    w->in_metadata |= is_key(w, piece, 0, "\"metadata\":");
    w->embedded_bytes += w->in_embedded ? piece.len : 0;
    const uint64_t offset = store_size(&w->members);
    const size_t depth_before = w->depth;
    if (!(w->in_embedded && w->keeps == KEEPS_NO_SCRIPTS))
        store_append(&w->members, piece.ptr, piece.len);
    if (starts_embedded && w->keeps == KEEPS_NO_SCRIPTS)
        store_append(&w->members, "[]", strlen("[]"));
    follow_nesting(w, piece);
    if (w->in_embedded && w->keeps == KEEPS_NAMED_SCRIPTS)
        embedded_scripts_note_piece(&w->scripts, piece, offset, depth_before - 1, w->depth - 1);
    w->in_embedded = starts_embedded || (w->in_embedded && (w->depth > 1 || w->in_string));
    if (w->depth == 0 && !w->in_string && str_end(piece)[-1] != ':') {
        w->whole_members = store_size(&w->members);
        w->in_metadata = false;
    }
}

void trace_writer_saw(trace_writer *w, const event *e)
{
    /* With an event to a line, what seemed to be members were the fields of the first. */
    if (e->offset < strlen("{\"traceEvents\"") && store_size(&w->members))
        w->whole_members = 0;
    w->abandoned |= w->whole_members < store_size(&w->members);
}

static bool copy_members(trace_writer *w, uint64_t from, uint64_t end)
{
    return json_printer_add_stored(&w->json, &w->members, from, end);
}

/* The commas between scripts are written anew, since any of the scripts may be left out. */
static bool put_members(trace_writer *w)
{
    uint64_t copied = 0;
    bool has_kept_one = false;
    for (size_t i = 0; i < w->scripts.all.count; i++) {
        const embedded_script *script = &w->scripts.all.items[i];
        if (script->end == 0 || script->end > w->whole_members)
            break;
        if (!copy_members(w, copied, script->start - script->follows_comma))
            return false;
        has_kept_one &= script->follows_comma;
        copied = script->end;
        if (!embedded_script_is_named(&w->scripts, script))
            continue;
        json_printer_put(&w->json, has_kept_one ? "," : "");
        has_kept_one = true;
        copied = script->start;
    }
    return copy_members(w, copied, w->whole_members);
}

bool trace_writer_end(trace_writer *w, str more_members)
{
    if (!w->json.pretty)
        put(w->json.out, "\n");
    json_printer_put(&w->json, "]");
    if (!put_members(w))
        return false;
    json_printer_add(&w->json, more_members);
    json_printer_put(&w->json, "}");
    put(w->json.out, "\n");
    return true;
}

/* Viewers tell 1 from "1", and nearly every producer writes numbers. */
static void add_id(buffer *text, const char *key, str id)
{
    const str digits = str_from(id, str_starts(id, "-"));
    bool is_number = digits.len == 1 || (digits.len && digits.ptr[0] != '0');
    for (size_t i = 0; i < digits.len; i++)
        is_number &= is_digit(digits.ptr[i]);
    buffer_printf(text, ",\"%s\":", key);
    (is_number ? buffer_add_str : json_add_string)(text, id);
}

void add_event_head(buffer *text, const trace *t, uint32_t thread, str name, str categories,
                    char phase, int64_t ts)
{
    buffer_add_str(text, STR("{\"name\":"));
    json_add_string(text, name);
    buffer_add_str(text, STR(",\"cat\":"));
    json_add_string(text, categories);
    buffer_printf(text, ",\"ph\":\"%c\",\"ts\":%s", phase, format_micros(ts).text);
    add_id(text, "pid", trace_pid(t, thread));
    add_id(text, "tid", trace_tid(t, thread));
}
