/* Tells which lines of a text are a function's. V8 records only where a function starts, so its end
 * is told by the indentation. */
#ifndef SOURCE_FUNCTION_LINES_H
#define SOURCE_FUNCTION_LINES_H

#include "source/stored_text.h"

/* A longer line is generated code or data. */
enum { LONGEST_SOURCE_LINE = 1000 };

typedef struct {
    uint32_t line, column; /* from 1; the column counts UTF-16 units */
    bool is_whole_text;    /* a script's top level, which is given at 1:1 */
    bool must_fit;         /* nothing says that the text is the one that ran */
    uint32_t id;           /* the caller's */
} function_start;

/* `text` is valid UTF-8 without a line end. It has no pointer if the line is too long. */
typedef void line_visitor(void *state, uint32_t id, uint32_t line, str text);

/* Visits each line of each function, and none of one that does not fit the text. The functions must
 * be in order of line and column. The text is read at most three times, however many they are. */
void visit_function_lines(const stored_text *text, const function_start *functions, size_t count,
                          line_visitor *visit, void *state);

/* Whether one of them is surely not where it should be, so that the text is not the one that ran.
 */
bool text_lacks_a_function(const stored_text *text, const function_start *functions, size_t count);

#endif
