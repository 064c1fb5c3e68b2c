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

void put_diff_markdown(output *out, const result *r)
{
    put_markdown_heading(out, r);
    if (compares_timings(r)) {
        put_tables_then_verdict(out, r);
    } else {
        put_verdict(out, r);
        put_markdown_tables(out, r);
    }
}
