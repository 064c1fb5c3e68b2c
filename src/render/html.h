/* The pieces of HTML output. A page is readable without its script and even without its style
 * sheet, since Jenkins blocks both. */
#ifndef RENDER_HTML_H
#define RENDER_HTML_H

#include "render/flame.h"
#include "render/grid.h"
#include "render/output.h"

/* A report or a diff is drafted in memory, and again with less detail until it fits. */
enum { PAGE_MOST_BYTES = 2 * 1000 * 1000 };

typedef struct {
    output out; /* has no file, so nothing may make it flow */
    const result *result;
    pool *pool;
    unsigned halvings;
} draft;

/* What is left of a number of rows or frames at this draft's level of detail. */
static inline size_t draft_allows(const draft *d, size_t count)
{
    return max_size(count >> d->halvings, 1);
}

static inline bool draft_overflows(const draft *d)
{
    return d->out.text.len > PAGE_MOST_BYTES || job_failed(pool_job(d->pool));
}

/* Abridged, and as text. */
void put_html_text(output *out, str text);

/* From the doctype to the end of the header, and from the warnings to the end. */
void put_html_start(output *out, const result *r, str title, str subtitle);
void put_html_warnings(output *out, const result *r);

/* `most` rows with their texts abridged; or with 0, all of them whole, flowing to the file. */
void put_html_grid(output *out, grid *g, size_t most);

/* Drafts the document until it fits, and then writes it. */
void put_within_limit(output *out, const result *r, void (*put_page)(draft *));

/* html_data.c: what the script works on, and the script. `compared` is the graph of a diff, or NULL
 * for a report. */
void put_page_data(draft *d, const flame *compared);

#endif
