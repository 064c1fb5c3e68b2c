/* Findings are what a report says in words: labelled lines such as "GC: 12 pauses, 40 ms". They
 * hold whole texts, and each format decides how to wrap, cut and colour them. */
#ifndef TABLE_FINDINGS_H
#define TABLE_FINDINGS_H

#include "base/vec.h"
#include "format/frame.h"

typedef enum {
    FINDING_PLAIN,
    FINDING_DETAIL, /* one item of a list under the finding before it */
    FINDING_CAUTION,
    FINDING_COMMAND,   /* to be pasted into a shell, and so never cut */
    FINDING_SPARKLINE, /* for formats that cannot draw a chart */
} finding_style;

typedef struct {
    str text;
    bool is_name;  /* and so never broken over lines */
    size_t widest; /* the columns that it may take on a terminal, or 0 for any number */
    const call_frame *function; /* that the name stands for, where a page can lead to it; or NULL */
} finding_part;

typedef struct {
    const char *label; /* NULL if it goes on under the label before it */
    finding_style style;
    const char *kind; /* as programs see it; NULL if it only puts other tables into words */
    VEC(finding_part) parts;
} finding;

/* To add a finding, append to `words` and call findings_add_name() in the order of reading, and
 * then call findings_end(). */
typedef struct {
    VEC(finding) all;
    size_t opening_count; /* the first so many stand above the main table */

    buffer words; /* its pool holds everything */
    finding next;
} findings;

/* For a text of any length that comes from the input or the user. Give a `widest` of 0 for one that
 * a user may paste, which is then never cut. */
void findings_add_name(findings *f, str name, size_t widest);

/* The same for the name of one function, which is never cut. */
void findings_add_function(findings *f, call_frame function);

/* Whether the next finding has any text yet. */
static inline bool findings_have_begun(const findings *f)
{
    return f->words.len || f->next.parts.count;
}

/* Adds the finding, unless it has no text. `label` and `kind` are borrowed, and may be NULL. */
void findings_end(findings *f, const char *label, finding_style style, const char *kind);

/* Appends all parts, uncut. */
bool finding_add_text(buffer *out, const finding *f);

#endif
