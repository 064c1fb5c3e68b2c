/* DevTools can save the text of every script with a trace. A cut is made to be passed on, so it
 * keeps only the scripts that the events and samples of its range name. */
#ifndef COMMAND_CUT_EMBEDDED_SCRIPTS_H
#define COMMAND_CUT_EMBEDDED_SCRIPTS_H

#include "base/dict.h"
#include "export/profile_builder.h"

/* One item of metadata.resources or metadata.sourceMaps, by its place among the members' bytes. */
typedef struct {
    uint64_t start, end; /* the end is 0 until it is known */
    uint64_t url;        /* a hash */
    bool follows_comma;
} embedded_script;

typedef struct {
    pool *pool;
    VEC(embedded_script) all;
    dict named; /* hashes of URLs, as tags */
    bool url_is_next;
    buffer scratch;
} embedded_scripts;

void embedded_scripts_init(embedded_scripts *s, pool *p);

/* Takes each token of one of the two arrays, with the depths before and after it. Outside the array
 * the depth is 0. */
void embedded_scripts_note_piece(embedded_scripts *s, str piece, uint64_t offset, size_t before,
                                 size_t after);

/* Notes the URLs in the JSON of an event. */
void embedded_scripts_note_event(embedded_scripts *s, str json);

/* Notes those on the stacks of the samples that touch the range. */
void embedded_scripts_note_samples(embedded_scripts *s, const profile_builder *x, range *within);

bool embedded_scripts_name(const embedded_scripts *s, str url);
bool embedded_script_is_named(const embedded_scripts *s, const embedded_script *script);

#endif
