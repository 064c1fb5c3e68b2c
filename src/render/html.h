/* The pieces of HTML output. A document is readable without its script and even without its style
 * sheet, since Jenkins blocks both. */
#ifndef RENDER_HTML_H
#define RENDER_HTML_H

#include "render/flame.h"
#include "render/html_links.h"
#include "render/output.h"
#include "table/result.h"

/* A report or a diff is drafted in memory, and again with less detail until it fits. */
enum { HTML_MOST_BYTES = 2 * 1000 * 1000 };

/* How much a graph and a table have before the script has run. */
enum { STATIC_FRAMES = 600, STATIC_ROWS = 40 };

typedef struct {
    output out; /* has no file, so never call output_flow() on it */
    const result *result;
    pool *pool;
    unsigned halvings; /* how often the detail has been halved so far */
    bool is_abandoned; /* it is too large in another way than by its bytes */
    html_links links;
} draft;

/* What is left of a number of rows or frames at this draft's level of detail. */
static inline size_t draft_allows(const draft *d, size_t count)
{
    return max_size(count >> d->halvings, 1);
}

static inline bool draft_overflows(const draft *d)
{
    const bool is_too_large = d->out.text.len > HTML_MOST_BYTES || d->is_abandoned;
    return (is_too_large && !d->result->is_live) || job_failed(pool_job(d->pool));
}

/* Raw text, escaped, and without its middle if it is very long. */
void put_html_text(output *out, str text);

/* From the doctype to the end of the header. */
void put_html_start(output *out, const result *r, str title, str subtitle);

/* The first few warnings and losses. */
void put_html_warnings(output *out, const result *r);

/* The chosen threads and then the result's findings, as a list of labels and texts. `links` may be
 * NULL. */
void put_html_findings(output *out, const result *r, html_links *links);

/* An arranged graph, which stands until the script draws its own. */
void put_static_graph(draft *d, const flame *f);

/* Drafts the document until it fits, and then writes it. */
void put_html_within_limit(output *out, const result *r, void (*put_document)(draft *));

#endif
