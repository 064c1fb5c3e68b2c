/* What the engine, the library and the command line know about a command. They go by these traits,
 * and never by its name. The commands themselves are in src/command. */
#ifndef QUERY_COMMAND_H
#define QUERY_COMMAND_H

#include "options/options.h"
#include "render/formats.h"

typedef struct query query;
struct plan;

typedef struct {
    /* For --help and the man page. */
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    const char *examples;  /* a line each */
    const char *more_help; /* follows the examples in --help; or NULL */

    unsigned own_flags; /* own_flag bits */
    /* If it takes only some of the flags that others all take: their names, and then NULL. */
    const char *const *only_flags;
    bool takes_kind;    /* its first word names an analysis, as in `list tasks` */
    bool takes_pattern; /* its first word is a regular expression. Both go to the options' `by` */
    bool takes_program; /* its words are a program to run, with that program's flags */

    /* Reads the inputs, and fills the result. */
    bool (*run)(query *q);

    /* Lets a file that `save` wrote stand in for traces; or NULL. See summary/summary.h. */
    bool (*gather_summary)(const struct plan *asked, const trace *summary);

    bool names_any_metric;   /* its -m also takes those of stat, such as wall */
    bool in_library;         /* hotspan_query_create() offers it */
    bool sorts_by_magnitude; /* its rows are changes, which rank by size whether up or down */
    bool writes_summary;     /* so -o may replace one */
    bool does_without_trees; /* it takes a summary even when it asks for a tree, which none has */
    bool prints_too;         /* its text goes to standard output even where -o names a file */
    bool suggests_index;     /* after a slow run, since further questions are likely */
    const char *flags_for_save; /* what `save` needs to keep its answers; NULL for its own flags */

    /* Where these are empty, the format's generic layout is used. */
    result_layout layouts[FORMAT_COUNT];

    /* For a command whose product is not its result's tables; else NULL. It reads -f itself, and
     * is called after run(), unless --strict has refused the input. */
    bool (*write)(query *q, output *out);

    /* The names that -f takes for such a product, and NULL past the last. Without this function,
     * the product is JSON. */
    const char *(*product_format)(size_t index);
} command;

static inline bool command_takes(const command *c, const flag *f)
{
    const char *const *name = c->only_flags;
    while (name && *name && strcmp(*name, f->name) != 0)
        name++;
    return f->own ? c->own_flags & f->own : !name || *name;
}

static inline bool flag_takes_a_path(const flag *f)
{
    const str kind = str_of(f->argument ? f->argument : "");
    return str_is(kind, "FILE") || str_is(kind, "DIR") || str_is(kind, "PATH");
}

/* NULL if the command cannot write its result in that format. */
static inline const result_layout *command_layout(const command *c, format_id format)
{
    if (c->layouts[format].write)
        return &c->layouts[format];
    return output_formats[format].generic.write ? &output_formats[format].generic : NULL;
}

#endif
