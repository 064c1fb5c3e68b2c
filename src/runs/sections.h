/* The sections of a producer's report by which two builds are compared. diff leads with them, and
 * check and trend look there for causes. */
#ifndef RUNS_SECTIONS_H
#define RUNS_SECTIONS_H

#include "combine/compare.h"
#include "query/query.h"

/* The flags of those that the reports have too. */
#define STEPS_FLAGS "--by step"
#define TEMPLATES_FLAGS "--where 'name=Instantiate*' --by arg:detail"
#define CHECKED_FILES_FLAGS "--where name=checkSourceFile --by arg:path"
#define ACTIONS_FLAGS "--where 'cat=action processing'"
#define MNEMONICS_FLAGS ACTIONS_FLAGS " --by arg:mnemonic"
#define KERNELS_FLAGS "--where 'cat~^([Kk]ernel|gpu_mem|Mem|mtia_ccp)' --fold"

typedef struct {
    producer_id producer;
    const char *title;   /* "Templates" */
    const char *subject; /* what a row is: "template" */
    const char *flags;   /* for top or diff */
    bool is_saved;       /* in a summary */
    bool names_may_be_cut;
} build_section;

enum { BUILD_SECTIONS = 7 };
extern const build_section build_sections[BUILD_SECTIONS];

/* A question for each, with the query's selectors and all rows. Only the files of its producer pay
 * for it. `within` may be NULL. */
bool sections_ask(query *q, const range_spec *within, question out[BUILD_SECTIONS]);

/* The section that one of those questions is of; NULL for any other question. */
const build_section *section_asked(const question *q);

/* Start from (section_changes){p, questions}. All of it is freed with the pool. */
typedef struct {
    pool *pool;
    const question *questions;
    size_t runs[SIDES];
    comparison of[BUILD_SECTIONS];
    bool has_rows[BUILD_SECTIONS][SIDES];
    table *compared[BUILD_SECTIONS];
} section_changes;

/* `answers` are those of one run to the questions. */
bool sections_add(section_changes *s, side to, table *const *answers);

/* Once all runs are added: the comparison of one section, still to be finished. NULL if it has no
 * rows, or if only one side has a log. Without a base, that is one run in which nothing happened.
 */
comparison *section_comparison(section_changes *s, size_t index);

/* All its rows, as comparison_finish_with_bounds() gives them; or NULL. It may be asked again. */
table *sections_compare(section_changes *s, size_t index);

#endif
