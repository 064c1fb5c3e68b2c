#include "render/html_data.h"

#include <inttypes.h>

#include "base/system.h"
#include "render/cells.h"
#include "render/html_bars.h"
#include "render/scripts.h"

enum { MOST_FRAMES_OF_PANEL = 2048, MOST_FUNCTIONS = 4096 };

/* Far more than there are, so that events go only once nearly all else has. */
enum { MOST_EVENTS = 1 << 22 };

static const char *json_bool(bool value)
{
    return value ? "true" : "false";
}

static void put_amount(output *out, const column_unit *unit, int64_t amount)
{
    put(out, ",");
    unit->for_programs(&out->text, amount);
}

static table *first_by(pool *p, table *all, column_role role, size_t most)
{
    const int by = role_column(all, role);
    const row_choice choice = {.sort = by < 0 ? NULL : all->columns[by].name, .limit = most};
    table *first =
        table_give(table_create(pool_job(p), all->columns, all->column_count, &choice), p);
    table_cursor c = first ? table_open(all) : (table_cursor){0};
    for (const cell *row; (row = table_next(&c));)
        table_add(first, row);
    return first;
}

table *ranking_for_page(pool *p, table *all, size_t most)
{
    pool *passing = pool_create(pool_job(p), "rows");
    table *by_self = passing ? first_by(passing, all, ROLE_SELF, most) : NULL,
          *by_total = by_self ? first_by(passing, all, ROLE_TOTAL, most) : NULL,
          *kept = table_give(table_create(pool_job(p), all->columns, all->column_count, NULL), p);
    if (!by_total || !kept)
        return NULL;
    dict taken = {.pool = passing};
    buffer key = {.pool = passing};
    table_cursor cursors[] = {table_open(by_self), table_open(by_total)};
    size_t turn = 0;
    for (const cell *row; (row = table_next(&cursors[turn])); turn = 1 - turn) {
        key.len = 0;
        if (table_add_key(all, row, &key) &&
            dict_add_str(&taken, buffer_str(&key)) == kept->offered)
            table_add(kept, row);
    }
    kept->choice.limit = kept->offered;
    table_skip(kept, all->offered - kept->offered);
    pool_destroy(passing);
    return kept;
}

static void put_tree(data_writer *w, const flame *f)
{
    output *out = &w->json;
    putf(out, "\"slices\":%s,\"idle\":%s,\"pruned\":%" PRIu64 ",\"tree\":[",
         json_bool(f->of_slices), format_micros(f->idle).text, f->pruned);
    for (size_t i = 0; i < f->shown.count && writer_flow(w); i++) {
        const flame_node *node = &f->nodes.items[f->shown.items[i]];
        putf(out, "%s[%u,%u", i ? "," : "", node->depth,
             writer_frame_number(w, flame_node_frame(f, node), node->kind));
        put_amount(out, f->unit, node->on[FLAME_NEW].total);
        put_amount(out, f->unit, node->on[FLAME_NEW].self);
        if (f->compares) {
            const char *change = flame_change(f, node);
            put_amount(out, f->unit, node->on[FLAME_BASE].total);
            put_amount(out, f->unit, node->on[FLAME_BASE].self);
            put_amount(out, f->unit, node->width);
            putf(out, ",\"#%06x\",\"%s\",%d,%d", flame_node_color(f, node),
                 change                         ? change
                 : flame_may_be_pruned(f, node) ? "pruned"
                                                : "",
                 node->on_self, node->on_total);
        }
        put(out, "]");
    }
    put(out, "]");
}

static void put_functions(data_writer *w, table_cursor *rows, uint64_t count, uint64_t omitted,
                          size_t most)
{
    const table *t = rows->table;
    output *out = &w->json;
    const column_unit *unit = count ? unit_of_totals(t) : NULL;
    size_t written = 0;
    put(out, ",\"functions\":[");
    for (const cell *row; count-- && (row = table_next(rows));) {
        if (flame_kind_of(t, row) == FLAME_FUNCTION &&
            str_is(role_text(t, row, ROLE_NAME), IDLE_NAME))
            continue;
        /* Spans overlap, so they have no self time, and no place in a graph. */
        if (role_number(t, row, ROLE_SELF) == UNKNOWN)
            continue;
        if (written == most || !writer_flow(w)) {
            omitted++;
            continue;
        }
        putf(out, "%s[%u", written++ ? "," : "", writer_frame_of_row(w, t, row));
        put_amount(out, unit, role_number(t, row, ROLE_SELF));
        put_amount(out, unit, role_number(t, row, ROLE_TOTAL));
        put(out, "]");
    }
    putf(out, "],\"functionsPruned\":%" PRIu64, omitted);
}

void put_data_panel(data_writer *w, const flame *graph, table *functions, size_t most_functions)
{
    put(&w->json, "{\"thread\":0,\"id\":\"\",");
    put_tree(w, graph);
    table_cursor rows = functions ? table_open(functions) : (table_cursor){0};
    put_functions(w, &rows, rows.rows_left, functions ? table_omitted(functions) : 0,
                  most_functions);
    table_close(&rows);
    put(&w->json, "}");
}

static void put_other_panels(data_writer *w, const html_timeline *timeline)
{
    draft *d = w->draft;
    table_cursor c = table_open(timeline->tables[TABLE_OF_PANELS]),
                 rows = table_open(timeline->tables[TABLE_OF_PANEL_ROWS]);
    for (const cell *row; writer_flow(w) && (row = table_next(&c));) {
        pool *p = pool_create(pool_job(d->pool), "frames of the graph");
        flame f;
        if (!flame_init(&f, p, false) ||
            !flame_read(&f, FLAME_NEW, &rows, (uint64_t)row[PANEL_FRAMES].number,
                        row[PANEL_WHOLE].number, 1) ||
            !flame_arrange(&f, true, draft_allows(d, MOST_FRAMES_OF_PANEL)))
            break;
        f.pruned += (uint64_t)row[PANEL_FRAMES_OMITTED].number;
        putf(&w->json, ",{\"thread\":%" PRId64 ",\"id\":", row[PANEL_THREAD].number);
        writer_put_string(w, text_of(row[PANEL_ID]));
        put(&w->json, ",");
        put_tree(w, &f);
        put_functions(w, &rows, (uint64_t)row[PANEL_FUNCTIONS].number,
                      (uint64_t)row[PANEL_FUNCTIONS_OMITTED].number,
                      draft_allows(d, MOST_FUNCTIONS / 8));
        put(&w->json, "}");
        pool_destroy(p);
    }
    table_close(&c);
    table_close(&rows);
}

/* An array of arrays, the first of which has the names of the columns. */
static void put_first_rows(data_writer *w, const char *key, table *t, size_t most)
{
    output *out = &w->json;
    putf(out, ",\"%s\":[[", key);
    for (size_t i = 0; i < t->column_count; i++)
        putf(out, "%s\"%.*s\"", i ? "," : "", STR_ARG(column_title(&t->columns[i])));
    table_cursor c = table_open_first(t, most);
    for (const cell *row; writer_flow(w) && (row = table_next(&c));) {
        for (size_t i = 0; i < t->column_count; i++) {
            put(out, i ? "," : "],[");
            if (row[i].text.ptr)
                writer_put_string(w, row[i].text);
            else
                add_json_cell(&out->text, &t->columns[i], row[i]);
        }
    }
    table_close(&c);
    put(out, "]]");
}

void put_data_table(data_writer *w, const char *key, table *t)
{
    put_first_rows(w, key, t, 0);
}

static void put_timeline(data_writer *w, const html_timeline *t)
{
    const size_t events = draft_allows(w->draft, MOST_EVENTS);
    putf(&w->json, ",\"lacksEvents\":%s",
         json_bool(table_row_count(t->tables[TABLE_OF_EVENTS]) > events));
    putf(&w->json,
         ",\"start\":%s,\"end\":%s,\"files\":%" PRIu64 ",\"browser\":%s,\"lacksSubjects\":%s",
         format_micros(t->start).text, format_micros(t->end).text, t->files,
         json_bool(t->is_of_browser), json_bool(t->lacks_subjects));
    put_data_table(w, "threads", t->tables[TABLE_OF_THREADS]);
    put_data_table(w, "buckets", t->tables[TABLE_OF_BUCKETS]);
    put_first_rows(w, "events", t->tables[TABLE_OF_EVENTS], events);
    put_data_table(w, "counters", t->tables[TABLE_OF_COUNTERS]);
    put_data_table(w, "stretches", t->tables[TABLE_OF_STRETCHES]);
    put_data_table(w, "omitted", t->tables[TABLE_OF_OMITTED]);
    put_data_table(w, "charts", t->tables[TABLE_OF_CHARTS]);
    if (w->draft->result->is_live) {
        put(&w->json, ",\"live\":true");
        put_data_table(w, "lanes", t->tables[TABLE_OF_LANES]);
    }
    put(&w->json, ",\"bars\":");
    put_bars_of_charts(w, t);
}

static void put_optional(output *out, const char *key, const column_unit *unit, int64_t amount)
{
    if (amount == UNKNOWN)
        return;
    putf(out, ",\"%s\":", key);
    unit->for_programs(&out->text, amount);
}

/* Call it once all frames have their numbers. Those that the page lacks are left out. */
static void put_links(data_writer *w, const column_unit *unit)
{
    const html_links *links = &w->draft->links;
    output *out = &w->json;
    put(out, ",\"links\":[");
    for (size_t i = 0; i < links->all.count && writer_flow(w); i++) {
        const html_link *link = &links->all.items[i];
        size_t found = 0;
        put(out, i ? ",{\"frames\":[" : "{\"frames\":[");
        for (size_t k = 0; k < link->frames.count; k++) {
            const uint32_t number = writer_find_frame(
                w, frame_from_key(dict_get(&links->frames, link->frames.items[k])));
            if (number != NO_ID)
                putf(out, "%s%u", found++ ? "," : "", number);
        }
        put(out, "]");
        put_optional(out, "total", unit, link->total);
        put_optional(out, "self", unit, link->self);
        put_optional(out, "start", &time_unit, link->start);
        put_optional(out, "dur", &time_unit, link->dur);
        if (link->span_name.len) {
            put(out, ",\"span\":");
            writer_put_string(w, link->span_name);
        }
        put(out, "}");
    }
    put(out, "]");
}

void put_html_data(draft *d, const html_data *source)
{
    const result *r = d->result;
    data_writer w;
    if (!writer_begin(&w, d))
        return;
    put(&d->out, "<script type=\"application/gzip\" id=\"data\">");
    putf(&w.json,
         "{\"compares\":%s,\"cutTo\":\"%s\",\"range\":", json_bool(source->graph->compares),
         r->words.name_for_cut);
    writer_put_string(&w, str_of(r->range ? r->range : ""));
    putf(&w.json, ",\"windows\":%s,\"panels\":[", json_bool(system_shell() == SHELL_WINDOWS));
    put_data_panel(&w, source->graph, source->functions, draft_allows(d, MOST_FUNCTIONS));
    if (source->timeline)
        put_other_panels(&w, source->timeline);
    put(&w.json, "]");
    if (source->timeline)
        put_timeline(&w, source->timeline);
    put_links(&w, source->graph->unit);
    putf(&w.json, ",\"bytes\":%s", json_bool(source->graph->unit != &time_unit));
    put(&w.json, ",\"frames\":");
    writer_put_frames(&w);
    put(&w.json, "}");
    writer_end(&w);
    put(&d->out, "</script>\n<script>\n");
    put_html_script(&d->out, d->result->is_live);
    put(&d->out, "</script>\n");
}
