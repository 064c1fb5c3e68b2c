#include "cli/help.h"

#include "base/shell.h"
#include "cli/arguments.h"
#include "command/sql/sql.h"
#include "hotspan.h"
#include "terminal/choices.h"
#include "json/scan.h"

enum { HELP_COLUMN = 26 };

typedef enum { OWN_FLAGS, SELECTORS, COMMON_FLAGS } flag_group;

const char *format_name_at(const command *c, size_t index)
{
    for (format_id format = 0; !c->write && format < FORMAT_COUNT; format++)
        if (command_layout(c, format) && index-- == 0)
            return output_formats[format].name;
    if (c->product_format)
        return c->product_format(index);
    return c->write && index == 0 ? output_formats[FORMAT_JSON].name : NULL;
}

static void put_flag(output *out, const flag *f, const command *c)
{
    const size_t start = out->text.len;
    if (f->letter)
        putf(out, "  -%c, ", f->letter);
    putf(out, "%s--%s %s", f->letter ? "" : "      ", f->name, f->argument ? f->argument : "");
    putf(out, "%*s", (int)max64(1, HELP_COLUMN - (int64_t)(out->text.len - start)), "");
    if (c && f == flag_named(STR("format")))
        for (size_t i = 0; format_name_at(c, i); i++)
            putf(out, "%s%s", i ? ", " : "", format_name_at(c, i));
    else
        put(out, f->help);
    put(out, "\n");
}

static void put_flags(output *out, const char *title, const command *c, flag_group group)
{
    size_t count = 0;
    for (const flag *f = flags; f->name; f++) {
        const flag_group own = f->is_selector ? SELECTORS : f->own ? OWN_FLAGS : COMMON_FLAGS;
        if (own != group || (c && !command_takes(c, f)))
            continue;
        if (count++ == 0)
            putf(out, "\n%s:\n", title);
        put_flag(out, f, c);
    }
}

static void put_examples(output *out, const command *c, size_t most)
{
    for (str rest = str_of(c->examples); rest.len && most; most--) {
        put(out, "  ");
        shell_add_command(&out->text, str_split(&rest, '\n'));
        put(out, "\n");
    }
}

static void put_overview(output *out)
{
    put(out, "hotspan says where the time went in a V8 profile, or a Chrome or Perfetto trace, of "
             "any size.\n\n"
             "Usage: hotspan [COMMAND] [FLAG]... FILE...\n\n"
             "A FILE may be compressed with gzip or zstd; - is standard input; a folder means "
             "the traces in it.\n\n"
             "Commands (hotspan COMMAND --help says more):\n");
    for (size_t i = 0; command_at(i); i++)
        putf(out, "  %-8s %s\n", command_at(i)->name, command_at(i)->summary);
    put(out, "\nExamples:\n");
    for (size_t i = 0; command_at(i); i++)
        put_examples(out, command_at(i), 1);
}

void put_help(output *out, const command *c)
{
    if (c) {
        putf(out, "hotspan %s: %s\n\nUsage: hotspan %s %s\n\nExamples:\n", c->name, c->summary,
             c->name, c->usage);
        put_examples(out, c, SIZE_MAX);
        if (c->more_help)
            putf(out, "\n%s", c->more_help);
        put_flags(out, "Flags", c, OWN_FLAGS);
    } else {
        put_overview(out);
    }
    put_flags(out, "Selectors", c, SELECTORS);
    put_flags(out, "Common flags", c, COMMON_FLAGS);
    if (c)
        add_keys_and_kinds(&out->text, c);
    put(out, "\nExit status: 0 done, 1 a budget is exceeded, 2 wrong usage or nothing usable, 3 "
             "partial results.\n");
}

void put_version(output *out)
{
    putf(out, "hotspan %s\ninflater: %s\nzstd: yes\nscanning: %s\nsqlite: %s\n", hotspan_version(),
         inflater_name(), SCAN_PATH, sql_version());
}
