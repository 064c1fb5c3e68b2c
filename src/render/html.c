#include "render/html.h"

#include <inttypes.h>

#include "render/cells.h"
#include "render/formats.h"
#include "render/heading.h"
#include "render/html_grid.h"
#include "render/scripts.h"
#include "render/svg.h"

enum { MOST_WARNINGS = 10, MOST_HALVINGS = 16, LONGEST_COMMAND = 16000 };

void put_html_text(output *out, str text)
{
    buffer scratch = {.pool = out->text.pool};
    add_markup_text(&out->text, abridged(&scratch, text, 2 * (size_t)LONGEST_NAME));
    pool_free(scratch.pool, scratch.bytes);
}

void put_html_start(output *out, const result *r, str title, str subtitle)
{
    put(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
             "style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:");
    put(out, r->is_live ? "; connect-src 'self'" : "");
    put(out, "\">\n<link rel=\"icon\" href=\"data:,\">\n<title>");
    put_html_text(out, title);
    putf(out, " - hotspan %s</title>\n<style>\n", r->command);
    put_html_style(out, r->is_live);
    put(out,
        "</style>\n</head>\n<body>\n<header id=\"header\"><b class=\"brand\">hotspan</b> <h1>");
    put_html_text(out, title);
    put(out, "</h1> <span class=\"dim\">");
    put_html_text(out, subtitle);
    put(out, "</span></header>\n");
}

void put_html_warnings(output *out, const result *r)
{
    int64_t count = 0;
    table_cursor c = table_open(r->warnings);
    for (const cell *row; (row = table_next(&c));) {
        if (warning_row_level(row) == LEVEL_NOTE || ++count > MOST_WARNINGS)
            continue;
        putf(out, "<p class=\"warning\"><b>%s</b> ",
             warning_row_level(row) == LEVEL_LOSS ? "Data is missing." : "Warning.");
        put_html_text(out, text_of(row[WARNING_PATH]));
        put(out, text_of(row[WARNING_PATH]).len ? ": " : "");
        if (warning_row_offset(row) != NO_OFFSET)
            putf(out, "byte %" PRIu64 ": ", warning_row_offset(row));
        put_html_text(out, text_of(row[WARNING_MESSAGE]));
        put(out, "</p>\n");
    }
    if (count > MOST_WARNINGS)
        putf(out, "<p class=\"warning\">%s more warnings.</p>\n",
             format_count(count - MOST_WARNINGS).text);
}

static void put_finding(output *out, const finding *f, html_links *links)
{
    put(out, f->style == FINDING_COMMAND   ? "<dd class=\"command\">"
             : f->style == FINDING_CAUTION ? "<dd class=\"caution\">"
                                           : "<dd>");
    if (f->style == FINDING_COMMAND) {
        buffer command = {.pool = out->text.pool}, scratch = {.pool = out->text.pool};
        finding_add_text(&command, f);
        add_markup_text(&out->text, abridged(&scratch, buffer_str(&command), LONGEST_COMMAND));
    } else {
        for (size_t i = 0; i < f->parts.count; i++) {
            const finding_part *part = &f->parts.items[i];
            if (links && part->function)
                putf(out, "<span class=\"name\" data-link=\"%u\">",
                     html_link_to_frame(links, *part->function));
            else if (part->is_name)
                put(out, "<span class=\"name\">");
            put_html_text(out, part->text);
            put(out, part->is_name ? "</span>" : "");
        }
    }
    put(out, "</dd>");
}

void put_html_findings(output *out, const result *r, html_links *links)
{
    buffer threads = {.pool = out->text.pool};
    describe_threads(&threads, r);
    if (r->unchosen_threads)
        buffer_printf(&threads, "  (%s more: list threads)",
                      format_count((int64_t)r->unchosen_threads).text);
    putf(out, "<section id=\"findings\"><dl>\n<div><dt>%s</dt><dd>",
         table_row_count(r->threads) == 1 ? "Thread" : "Threads");
    put_html_text(out, buffer_str(&threads));
    put(out, "</dd>");
    for (size_t i = 0; i < r->findings.all.count; i++) {
        const finding *f = &r->findings.all.items[i];
        if (f->label)
            putf(out, "</div>\n<div><dt>%s</dt>", f->label);
        if (f->style != FINDING_SPARKLINE)
            put_finding(out, f, links);
    }
    put(out, "</div>\n</dl></section>\n");
}

void put_static_graph(draft *d, const flame *f)
{
    buffer note = {.pool = d->pool};
    describe_flame_omissions(&note, f);
    put(&d->out, "<div id=\"graph\">\n");
    put_flame(&d->out, f);
    putf(&d->out, "</div>\n<p id=\"graph-note\" class=\"dim\">%s</p>\n", buffer_str(&note).ptr);
}

static void put_whole_table(output *out, const result *r, table *t, const char *title,
                            const char *subject)
{
    grid g;
    if (!table_row_count(t) || !grid_init(&g, out->text.pool, t, r, (grid_choice){subject}))
        return;
    put(out, "<section>\n<h2>");
    put_html_text(out, str_of(title));
    put(out, "</h2>\n");
    put_whole_grid(out, &g);
    put(out, "</section>\n");
}

void render_html(output *out, const result *r)
{
    buffer inputs = {.pool = out->text.pool}, line = {.pool = out->text.pool};
    describe_inputs(&inputs, r);
    describe_threads_and_range(&line, r);
    put_html_start(out, r, buffer_str(&inputs), buffer_str(&line));
    put_html_warnings(out, r);
    if (r->rows && table_row_count(r->rows) == 0 && buffer_set(&line, STR(""))) {
        describe_no_rows(&line, r);
        put(out, "<section><p>");
        put_html_text(out, buffer_str(&line));
        put(out, "</p></section>\n");
    } else if (r->rows) {
        put_whole_table(out, r, r->rows, r->command, result_name_title(r));
    }
    for (size_t i = 0; i < r->sections.count; i++)
        put_whole_table(out, r, r->sections.items[i].rows, r->sections.items[i].name, NULL);
    put(out, "</body>\n</html>\n");
}

void put_html_within_limit(output *out, const result *r, void (*put_document)(draft *))
{
    job *j = pool_job(out->text.pool);
    for (unsigned halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
        pool *p = pool_create(j, "the HTML");
        draft d = {{.text.pool = p, .fd = -1}, r, p, halvings, .links = html_links_in(p)};
        if (!p)
            return;
        put_document(&d);
        put(&d.out, "</body>\n</html>\n");
        const bool fits = !draft_overflows(&d);
        if (fits)
            buffer_add_str(&out->text, buffer_str(&d.out.text));
        pool_destroy(p);
        if (fits || job_failed(j))
            return;
    }
    job_fail(j, FAIL_LIMIT, "the page does not fit in 2 MB even without detail");
}
