/* `diff` as Markdown: its tables, and a word on what changed by more than noise. */
#include "render/markdown.h"
#include "command/diff/layouts.h"
#include "command/diff/noise.h"

static void put_verdict(output *out, const result *r)
{
    buffer line = {.pool = out->text.pool};
    describe_changed_metrics(&line, r);
    if (line.len)
        put_markdown_fact(out, r, "Metrics that changed by more than noise", &line);
    put(out, "\n");
    describe_noise(&out->text, r);
    put(out, "\n");
}

/* Tables fill what is left of a comment. So that they leave room for the verdict, a copy of it
 * stands before them while they are written. */
static void put_tables_then_verdict(output *out, const result *r)
{
    buffer *text = &out->text;
    const size_t start = text->len;
    if (markdown_is_limited(r))
        put_verdict(out, r);
    const size_t room = text->len - start;
    put_markdown_tables(out, r);
    if (room) {
        text->len -= room;
        memmove(text->bytes + start, text->bytes + start + room, text->len - start);
    }
    put(out, diff_was_tested(r) ? "\n" : "");
    put_verdict(out, r);
}

/* Each leaves room in a comment for the rest, and for the rows, the sides and the metrics. */
static void put_sections(output *out, const result *r)
{
    enum { MOST_TABLES_AFTER = 6 };
    buffer words = {.pool = out->text.pool};
    bool any = false;
    for (size_t i = 0; i < BUILD_SECTIONS; i++) {
        table *rows = result_section(r, DIFF_SECTIONS + (int)i);
        if (!rows)
            continue;
        words.len = 0;
        describe_section_command(&words, r, i);
        put_markdown_titled_command(out, r, build_sections[i].title, buffer_str(&words));
        put_markdown_grid(out, r, rows, section_grid_choice(rows, i), MOST_TABLES_AFTER);
        any = true;
    }
    if (any)
        put(out, "\n### All rows\n");
}

void put_diff_markdown(output *out, const result *r)
{
    buffer builds = {.pool = out->text.pool};
    put_markdown_heading(out, r);
    describe_builds(&builds, r);
    if (builds.len)
        put_markdown_fact(out, r, "Build", &builds);
    if (compares_timings(r)) {
        put_tables_then_verdict(out, r);
    } else {
        put_verdict(out, r);
        put_sections(out, r);
        put_markdown_tables(out, r);
    }
}
