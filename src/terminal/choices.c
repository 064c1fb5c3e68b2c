#include "terminal/choices.h"

#include "analysis/registry.h"

static void add_analyses(buffer *out, const char *title, const char *command_name)
{
    buffer_printf(out, "\n%s:\n", title);
    for (const analysis *const *a = named_analyses; *a; a++)
        if (strcmp((*a)->command, command_name) == 0)
            buffer_printf(out, "  %-10s %s\n", (*a)->name, (*a)->summary);
}

void add_keys_and_kinds(buffer *out, const command *c)
{
    /* Those that take --callers make trees, which have fewer keys than rankings. */
    if ((c->own_flags & TAKES_BY) && (c->own_flags & TAKES_CALLERS))
        buffer_printf(
            out, "\nKeys: function, or any of event, category, thread, process and arg:PATH\n");
    else if (c->own_flags & TAKES_BY)
        add_analyses(out, "Keys", "top");
    if (c->takes_kind)
        add_analyses(out, "Kinds", c->name);
}
