/* The JSON in a page. render/page/model.js reads it, and has its types. */
#include <inttypes.h>

#include "render/cells.h"
#include "render/html.h"
#include "render/scripts.h"

enum { MOST_FRAMES = 16384, MOST_FRAMES_OF_VIEW = 2048, MOST_FUNCTIONS = 1024 };

typedef struct {
    draft *draft;
    output *out;
    dict frames;       /* of all views */
    output frame_list; /* the same as JSON, which comes last */
    buffer name, url, scratch;
} page_data;

/* No '<' is left, so that no text can end the script element or open a comment in it. */
static void put_string(page_data *data, output *out, str text)
{
    data->scratch.len = 0;
    add_visible(&data->scratch, text);
    const str visible = buffer_str(&data->scratch);
    put(out, "\"");
    for (const char *p = visible.ptr; p < str_end(visible); p++) {
        if (*p == '<' || *p == '"' || *p == '\\')
            putf(out, "\\u%04x", (unsigned)*p);
        else
            buffer_add_char(&out->text, *p);
    }
    put(out, "\"");
}

static bool is_full(const page_data *data)
{
    return data->out->text.len + data->frame_list.text.len > PAGE_MOST_BYTES ||
           draft_overflows(data->draft);
}

static uint32_t frame_number(page_data *data, dict_key frame, bool is_slice)
{
    const size_t known = dict_count(&data->frames);
    const dict_key own = {frame.a, frame.b, is_slice ? UINT64_MAX : frame.tag};
    const uint32_t number = dict_add(&data->frames, own);
    if (number != known)
        return number;
    output *out = &data->frame_list;
    buffer source = {.pool = data->draft->pool};
    flame_add_source(&source, frame);
    put(out, known ? ",\n[" : "[");
    put_string(data, out, frame.a);
    put(out, ",");
    put_string(data, out, buffer_str(&source));
    put(out, ",");
    put_string(data, out, flame_group(frame, is_slice));
    putf(out, ",\"#%06x\"]", flame_frame_color(frame, is_slice));
    pool_free(source.pool, source.bytes);
    return number;
}

static void put_time(output *out, int64_t ns)
{
    putf(out, ",%s", format_micros(ns).text);
}

static void put_tree(page_data *data, const flame *f)
{
    output *out = data->out;
    putf(out, "\"slices\":%s,\"idle\":%s,\"pruned\":%" PRIu64 ",\"tree\":[",
         f->of_slices ? "true" : "false", format_micros(f->idle).text, f->pruned);
    for (size_t i = 0; i < f->shown.count && !is_full(data); i++) {
        const flame_node *node = &f->nodes.items[f->shown.items[i]];
        putf(out, "%s[%u,%u", i ? "," : "", node->depth,
             frame_number(data, dict_get(&f->frames, node->frame), f->of_slices));
        put_time(out, node->on[FLAME_NEW].total);
        put_time(out, node->on[FLAME_NEW].self);
        if (f->compares) {
            const char *change = flame_change(f, node);
            put_time(out, node->on[FLAME_BASE].total);
            put_time(out, node->on[FLAME_BASE].self);
            put_time(out, node->width);
            putf(out, ",\"#%06x\",\"%s\"", flame_node_color(f, node), change ? change : "");
        }
        put(out, "]");
    }
    put(out, "]");
}

static void put_functions(page_data *data, table_cursor *rows, uint64_t count, uint64_t omitted,
                          size_t most)
{
    const table *t = rows->table;
    output *out = data->out;
    size_t written = 0;
    put(out, ",\"functions\":[");
    for (const cell *row; count-- && (row = table_next(rows));) {
        const bool is_slice = table_number(t, row, "samples") == UNKNOWN;
        if (!is_slice && str_is(table_text(t, row, "name"), IDLE_NAME))
            continue;
        if (written == most || is_full(data)) {
            omitted++;
            continue;
        }
        putf(out, "%s[%u", written++ ? "," : "",
             frame_number(data, flame_frame_key(t, row, &data->name, &data->url), is_slice));
        put_time(out, table_number(t, row, "self_us"));
        put_time(out, table_number(t, row, "total_us"));
        put(out, "]");
    }
    putf(out, "],\"functionsPruned\":%" PRIu64, omitted);
}

static void put_main_view(page_data *data)
{
    draft *d = data->draft;
    table *top = result_section(d->result, "page top");
    flame f;
    if (!flame_init(&f, d->pool, false) ||
        !flame_read_table(&f, FLAME_NEW, result_section(d->result, "page tree"), 1) ||
        !flame_arrange(&f, true, draft_allows(d, MOST_FRAMES)))
        return;
    put_tree(data, &f);
    table_cursor rows = table_open(top);
    put_functions(data, &rows, table_row_count(top), table_omitted(top),
                  draft_allows(d, MOST_FUNCTIONS));
    table_close(&rows);
}

static void put_other_views(page_data *data, table *views)
{
    draft *d = data->draft;
    table_cursor c = table_open(views), rows = table_open(result_section(d->result, "page rows"));
    for (const cell *row; !is_full(data) && (row = table_next(&c));) {
        pool *p = pool_create(pool_job(d->pool), "frames of the graph");
        flame f;
        if (!flame_init(&f, p, false) ||
            !flame_read(&f, FLAME_NEW, &rows, (uint64_t)table_number(views, row, "frames"),
                        table_number(views, row, "whole_us"), 1) ||
            !flame_arrange(&f, true, draft_allows(d, MOST_FRAMES_OF_VIEW)))
            break;
        f.pruned += (uint64_t)table_number(views, row, "frames_omitted");
        putf(data->out, ",\n{\"thread\":%" PRId64 ",\"id\":", table_number(views, row, "thread"));
        put_string(data, data->out, table_text(views, row, "id"));
        put(data->out, ",");
        put_tree(data, &f);
        put_functions(data, &rows, (uint64_t)table_number(views, row, "functions"),
                      (uint64_t)table_number(views, row, "functions_omitted"),
                      draft_allows(d, MOST_FUNCTIONS / 4));
        put(data->out, "}");
        pool_destroy(p);
    }
    table_close(&c);
    table_close(&rows);
}

/* An array of arrays, the first of which has the names of the columns. */
static void put_table(page_data *data, const char *key, const char *section_name)
{
    table *t = result_section(data->draft->result, section_name);
    output *out = data->out;
    putf(out, ",\n\"%s\":[[", key);
    for (size_t i = 0; t && i < t->column_count; i++)
        putf(out, "%s\"%.*s\"", i ? "," : "", STR_ARG(column_title(&t->columns[i])));
    table_cursor c = t ? table_open(t) : (table_cursor){0};
    for (const cell *row; t && (row = table_next(&c));) {
        for (size_t i = 0; i < t->column_count; i++) {
            put(out, i ? "," : "],[");
            if (row[i].text.ptr)
                put_string(data, out, row[i].text);
            else
                add_json_cell(&out->text, &t->columns[i], row[i]);
        }
    }
    put(out, "]]");
}

void put_page_data(draft *d, const flame *compared)
{
    const result *r = d->result;
    pool *p = d->pool;
    output *out = &d->out;
    page_data data = {d, out, {.pool = p}, {.text.pool = p}, {.pool = p}, {.pool = p}, {.pool = p}};
    const str format = table_text(r->inputs, table_first_row(r->inputs), "format");
    putf(out,
         "<script type=\"application/json\" id=\"data\">\n{\"compares\":%s,\"cutTo\":\"%s\","
         "\"range\":",
         compared ? "true" : "false",
         str_is(format, "cpuprofile") ? "cut.cpuprofile" : "cut.json.gz");
    put_string(&data, out, str_of(r->range ? r->range : ""));
    put_table(&data, "threads", "page threads");
    put_table(&data, "buckets", "page timeline");
    put_table(&data, "events", "page events");
    put_table(&data, "omitted", "page omitted");
    put(out, ",\n\"views\":[\n{\"thread\":0,\"id\":\"\",");
    if (compared) {
        put_tree(&data, compared);
        put(out, ",\"functions\":[],\"functionsPruned\":0");
    } else {
        put_main_view(&data);
    }
    put(out, "}");
    if (result_section(r, "page views"))
        put_other_views(&data, result_section(r, "page views"));
    put(out, "],\n\"frames\":[\n");
    buffer_add_str(&out->text, buffer_str(&data.frame_list.text));
    put(out, "]}\n</script>\n<script>\n");
    put_page_script(out);
    put(out, "</script>\n");
}
