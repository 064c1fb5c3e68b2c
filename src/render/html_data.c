#include "render/html_data.h"

#include <inttypes.h>

#include "render/cells.h"
#include "render/scripts.h"

enum { MOST_FRAMES_OF_PANEL = 2048, MOST_FUNCTIONS = 1024 };

typedef struct {
    draft *draft;
    output *out;
    dict frames;       /* of all panels */
    output frame_list; /* the same as JSON, which comes last */
    buffer name, url, scratch;
} data_writer;

/* No '<' is left, so that no text can end the script element or open a comment in it. */
static void put_string(data_writer *data, output *out, str text)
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

static bool is_full(const data_writer *data)
{
    return data->out->text.len + data->frame_list.text.len > HTML_MOST_BYTES ||
           draft_overflows(data->draft);
}

/* Adds the frame to the list if it is new. A slice and a function of one name are two frames. */
static uint32_t frame_number(data_writer *data, call_frame frame, flame_kind kind)
{
    const size_t known = dict_count(&data->frames);
    dict_key own = frame_to_key(frame);
    if (kind != FLAME_FUNCTION)
        own.tag = UINT64_MAX - kind;
    const uint32_t number = dict_add(&data->frames, own);
    if (number != known)
        return number;
    output *out = &data->frame_list;
    buffer source = {.pool = data->draft->pool};
    add_frame_location(&source, frame);
    put(out, known ? ",\n[" : "[");
    put_string(data, out, frame.name);
    put(out, ",");
    put_string(data, out, buffer_str(&source));
    put(out, ",");
    put_string(data, out, flame_group(frame, kind));
    putf(out, ",\"#%06x\"]", flame_frame_color(frame, kind));
    pool_free(source.pool, source.bytes);
    return number;
}

static void put_time(output *out, int64_t ns)
{
    putf(out, ",%s", format_micros(ns).text);
}

static void put_tree(data_writer *data, const flame *f)
{
    output *out = data->out;
    putf(out, "\"slices\":%s,\"idle\":%s,\"pruned\":%" PRIu64 ",\"tree\":[",
         f->of_slices ? "true" : "false", format_micros(f->idle).text, f->pruned);
    for (size_t i = 0; i < f->shown.count && !is_full(data); i++) {
        const flame_node *node = &f->nodes.items[f->shown.items[i]];
        putf(out, "%s[%u,%u", i ? "," : "", node->depth,
             frame_number(data, flame_node_frame(f, node), node->kind));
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

static void put_functions(data_writer *data, table_cursor *rows, uint64_t count, uint64_t omitted,
                          size_t most)
{
    const table *t = rows->table;
    output *out = data->out;
    size_t written = 0;
    put(out, ",\"functions\":[");
    for (const cell *row; count-- && (row = table_next(rows));) {
        const flame_kind kind = flame_kind_of(t, row);
        if (kind == FLAME_FUNCTION && str_is(role_text(t, row, ROLE_NAME), IDLE_NAME))
            continue;
        if (written == most || is_full(data)) {
            omitted++;
            continue;
        }
        putf(out, "%s[%u", written++ ? "," : "",
             frame_number(data, flame_frame_of(t, row, &data->name, &data->url), kind));
        put_time(out, role_number(t, row, ROLE_SELF));
        put_time(out, role_number(t, row, ROLE_TOTAL));
        put(out, "]");
    }
    putf(out, "],\"functionsPruned\":%" PRIu64, omitted);
}

static void put_first_panel(data_writer *data, const html_data *source)
{
    table *top = source->functions;
    put(data->out, "{\"thread\":0,\"id\":\"\",");
    put_tree(data, source->graph);
    table_cursor rows = top ? table_open(top) : (table_cursor){0};
    put_functions(data, &rows, rows.rows_left, top ? table_omitted(top) : 0,
                  draft_allows(data->draft, MOST_FUNCTIONS));
    table_close(&rows);
    put(data->out, "}");
}

static void put_other_panels(data_writer *data, const html_data *source)
{
    draft *d = data->draft;
    table_cursor c = table_open(source->panels), rows = table_open(source->panel_rows);
    for (const cell *row; !is_full(data) && (row = table_next(&c));) {
        pool *p = pool_create(pool_job(d->pool), "frames of the graph");
        flame f;
        if (!flame_init(&f, p, false) ||
            !flame_read(&f, FLAME_NEW, &rows, (uint64_t)row[PANEL_FRAMES].number,
                        row[PANEL_WHOLE].number, 1) ||
            !flame_arrange(&f, true, draft_allows(d, MOST_FRAMES_OF_PANEL)))
            break;
        f.pruned += (uint64_t)row[PANEL_FRAMES_OMITTED].number;
        putf(data->out, ",\n{\"thread\":%" PRId64 ",\"id\":", row[PANEL_THREAD].number);
        put_string(data, data->out, text_of(row[PANEL_ID]));
        put(data->out, ",");
        put_tree(data, &f);
        put_functions(data, &rows, (uint64_t)row[PANEL_FUNCTIONS].number,
                      (uint64_t)row[PANEL_FUNCTIONS_OMITTED].number,
                      draft_allows(d, MOST_FUNCTIONS / 4));
        put(data->out, "}");
        pool_destroy(p);
    }
    table_close(&c);
    table_close(&rows);
}

/* An array of arrays, the first of which has the names of the columns. */
static void put_table(data_writer *data, const char *key, table *t)
{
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

void put_html_data(draft *d, const html_data *source)
{
    const result *r = d->result;
    pool *p = d->pool;
    output *out = &d->out;
    data_writer data = {d,           out,         {.pool = p}, {.text.pool = p},
                        {.pool = p}, {.pool = p}, {.pool = p}};
    const str format = input_text(r->inputs, INPUT_FORMAT);
    putf(out,
         "<script type=\"application/json\" id=\"data\">\n{\"compares\":%s,\"cutTo\":\"%s\","
         "\"range\":",
         source->graph->compares ? "true" : "false",
         str_is(format, "cpuprofile") ? "cut.cpuprofile" : "cut.json.gz");
    put_string(&data, out, str_of(r->range ? r->range : ""));
    put_table(&data, "threads", source->threads);
    put_table(&data, "buckets", source->buckets);
    put_table(&data, "events", source->events);
    put_table(&data, "omitted", source->omitted);
    put(out, ",\n\"panels\":[\n");
    put_first_panel(&data, source);
    if (source->panels)
        put_other_panels(&data, source);
    put(out, "],\n\"frames\":[\n");
    buffer_add_str(&out->text, buffer_str(&data.frame_list.text));
    put(out, "]}\n</script>\n<script>\n");
    put_html_script(out);
    put(out, "</script>\n");
}
