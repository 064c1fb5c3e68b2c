/* The member "hotspan_cut" of a file that `cut -r` wrote. Which thread is the main one, and whether
 * a metric is 0 or was not recorded, depend on events outside the range; this stands in for them.
 * docs/export-and-cut.md has the format. */
#ifndef RESOLVE_CUT_FACTS_H
#define RESOLVE_CUT_FACTS_H

#include "trace/trace.h"

typedef struct {
    const char *word;
    event_class value;
} cut_word;

/* The words of a thread's "had", with their traits, and of the file's, with their roles. Each list
 * ends with a NULL word. */
extern const cut_word cut_class_words[], cut_role_words[];

/* By range_ending. */
extern const char *const cut_ending_words[];

#endif
