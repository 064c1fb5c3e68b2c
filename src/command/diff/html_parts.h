/* The parts of a diff's HTML. */
#ifndef COMMAND_DIFF_HTML_PARTS_H
#define COMMAND_DIFF_HTML_PARTS_H

#include "render/html_data.h"

static inline const char *verdict_in_a_word(change_verdict verdict)
{
    return verdict == CHANGE_IS_REAL ? "real" : verdict == CHANGE_IS_NOISE ? "noise" : "untested";
}

/* A class of the style sheet. Only a real change gets a colour. */
static inline const char *style_of_change(change_verdict verdict, bool grew)
{
    if (verdict == CHANGE_IS_REAL)
        return grew ? "grew" : "shrank";
    return verdict == CHANGE_IS_NOISE ? "dim" : "";
}

/* html_changes.c: the table of rows; and the `changes` of html_data.h, or NULL on failure. */
void put_html_changes(draft *d);
table *verdicts_on_rows(draft *d, bool of_slices);

#endif
