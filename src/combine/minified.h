/* Minified scripts in a comparison of functions. A minifier hands out short names anew in each
 * build, so there such a name says nothing about which function it is. */
#ifndef COMBINE_MINIFIED_H
#define COMBINE_MINIFIED_H

#include "base/dict.h"
#include "combine/match_rows.h"

typedef struct {
    const char *url;
    int64_t self[SIDES], left_over[SIDES]; /* over all runs */
    int64_t rows_left_over;
} minified_script;

struct minified_scripts {
    pool *pool;
    dict with_long_lines, mapped; /* URLs */

    /* The builds of one script share its stable URL; see combine/match_key.h. */
    dict stable_urls;
    VEC(minified_script) all;
    buffer scratch;
};

/* NULL on failure. */
minified_scripts *minified_create(pool *p);

/* Takes one file's ranking of functions. Call it for all files before anything below. */
bool minified_note_file(minified_scripts *m, table *ranking);

/* Whether only its line and column tell the function from others. `m` may be NULL. */
bool minified_name_is_arbitrary(const minified_scripts *m, call_frame function);

/* Takes each matched row, with its self time over all runs of each side. */
void minified_add_row(minified_scripts *m, call_frame function, const int64_t self[SIDES],
                      bool is_paired);

/* Once all are added: whether a row without a partner may only have been renamed. */
bool minified_was_rebuilt(minified_scripts *m, call_frame function);

enum { REBUILT_URL, REBUILT_FUNCTIONS, REBUILT_BASE, REBUILT_NEW, REBUILT_COLUMNS };

/* A row for each rebuilt script, with the mean self time of the functions left over. */
table *minified_rebuilt_table(const minified_scripts *m, const size_t runs[SIDES]);

#endif
