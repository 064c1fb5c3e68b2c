/* The parts of a diff's HTML. */
#ifndef COMMAND_DIFF_HTML_PARTS_H
#define COMMAND_DIFF_HTML_PARTS_H

#include "render/html_data.h"

static inline change_verdict verdict_of(cell noise)
{
    return cell_is_null(noise) ? CHANGE_UNTESTED : noise.number ? CHANGE_IS_NOISE : CHANGE_IS_REAL;
}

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

/* html_changes.c: the table of rows, which lead to their frames in the graph. */
void put_html_changes(draft *d, const flame *graph);

/* The sections in the terms of a build's producer, if there are any. */
void put_changes_of_build(draft *d);

#endif
