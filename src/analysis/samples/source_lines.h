/* What one recording has for `annotate`: the time and the source of some functions, by line. */
#ifndef ANALYSIS_SAMPLES_SOURCE_LINES_H
#define ANALYSIS_SAMPLES_SOURCE_LINES_H

#include "replay/analysis.h"

/* The first four are the function's. A row with a null time is a line of its source, whose text is
 * null if it is too long. Any other is time, which has a null line if it is unplaced. Rows come in
 * no order, and a line may have several. */
enum {
    SOURCE_LINE_NAME,
    SOURCE_LINE_URL,
    SOURCE_LINE_FUNCTION_LINE,
    SOURCE_LINE_FUNCTION_COLUMN,
    SOURCE_LINE_NUMBER,
    SOURCE_LINE_SELF,
    SOURCE_LINE_TEXT,
    SOURCE_LINE_DOUBT, /* a text_doubt */
    SOURCE_LINE_FILE,  /* under --maps, if the source is from there */
};

typedef enum { TEXT_SEEMS_RIGHT, TEXT_OF_NEWER_FILE, TEXT_OF_OTHER_VERSION } text_doubt;

/* In place of that null: the sample has no column, and its generated line comes from several. */
enum { ON_MIXED_LINE = 0 };

/* The question's `argument` is the pattern that the functions match. */
extern const analysis source_lines;

/* A row for each of the trace's url_traits: the URL, and the trait. */
enum { TRAIT_URL, TRAIT_WHICH };
extern const analysis traits_of_urls;

#endif
