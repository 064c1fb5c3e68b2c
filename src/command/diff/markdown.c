/* `diff` as Markdown: its tables, under a word on what changed by more than noise. */
#include "render/markdown.h"
#include "command/diff/layouts.h"
#include "command/diff/noise.h"

void put_diff_markdown(output *out, const result *r)
{
    buffer line = {.pool = out->text.pool};
    put_markdown_heading(out, r);
    describe_changed_metrics(&line, r);
    if (line.len)
        put_markdown_fact(out, r, "Metrics that changed by more than noise", &line);
    put(out, "\n");
    describe_noise(&out->text, r);
    put(out, "\n");
    put_markdown_tables(out, r);
}
