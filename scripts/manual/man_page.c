#include <stdio.h>

#include "analysis/registry.h"
#include "hotspan.h"
#include "manual.h"

/* Hyphens, quotes and carets must stay ASCII, so that examples can be copied. */
static void print_roff(const char *before, str text, const char *after)
{
    fputs(before, stdout);
    for (const char *c = text.ptr; c < str_end(text); c++) {
        const char *escape = *c == '-'    ? "\\-"
                             : *c == '\\' ? "\\e"
                             : *c == '\'' ? "\\(aq"
                             : *c == '^'  ? "\\(ha"
                                          : NULL;
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*c);
    }
    fputs(after, stdout);
}

static void print_commands(void)
{
    puts(".SH COMMANDS");
    const command *c;
    for (size_t i = 0; (c = command_at(i)); i++) {
        printf(".TP\n\\fB%s\\fR ", c->name);
        print_roff("", str_of(c->usage), "\n");
        print_roff("\\&", str_of(c->summary), "\n.IP\n.nf\n");
        for (str rest = str_of(c->examples); rest.len;)
            print_roff("\\&", str_split(&rest, '\n'), "\n");
        puts(".fi");
    }
}

static void print_flags(const char *title, bool selectors_only)
{
    printf(".SH %s\n", title);
    for (const flag *f = flags; f->name; f++) {
        if (f->is_selector != selectors_only)
            continue;
        puts(".TP");
        if (f->letter)
            printf("\\fB\\-%c\\fR, ", f->letter);
        print_roff("\\fB\\-\\-", str_of(f->name), "\\fR");
        if (f->argument)
            print_roff(" \\fI", str_of(f->argument), "\\fR");
        print_roff("\n\\&", str_of(f->help), "\n");
        const char *separator = ".br\nFor: ";
        for (size_t i = 0; f->own && command_at(i); i++) {
            if (command_takes(command_at(i), f)) {
                printf("%s%s", separator, command_at(i)->name);
                separator = ", ";
            }
        }
        if (f->own)
            putchar('\n');
    }
}

static void print_analyses(const char *title, const char *command_name)
{
    printf(".SH %s\n", title);
    for (const analysis *const *a = named_analyses; *a; a++) {
        if (strcmp((*a)->command, command_name) == 0) {
            print_roff(".TP\n\\fB", str_of((*a)->name), "\\fR\n");
            print_roff("\\&", str_of((*a)->summary), "\n");
        }
    }
}

void print_man_page(void)
{
    puts(".TH HOTSPAN 1 \"\" \"hotspan " HOTSPAN_VERSION "\" \"User Commands\"\n"
         ".nh\n.ad l\n"
         ".SH NAME\n"
         "hotspan \\- say where the time went in a V8 profile, or a Chrome or Perfetto trace\n"
         ".SH SYNOPSIS\n"
         "\\fBhotspan\\fR [\\fICOMMAND\\fR] [\\fIFLAG\\fR]... \\fIFILE\\fR...\n"
         ".SH DESCRIPTION\n"
         "hotspan reads the recordings of Chrome, Electron, Node, clang, tsc and others,\n"
         "of any size, in bounded memory.\n"
         "Commands say what, selectors say where, and \\fB\\-f\\fR says how.\n"
         ".PP\n"
         "A \\fIFILE\\fR may be compressed with gzip or zstd; \\fB\\-\\fR is standard input,\n"
         "and a folder means the traces in it.\n"
         "Flags may stand before or after files.");
    print_commands();
    print_flags("SELECTORS", true);
    print_flags("OPTIONS", false);
    print_analyses("KEYS OF \\-\\-by", "top");
    print_analyses("KINDS OF list", "list");
    puts(".SH EXIT STATUS\n"
         ".TP\n0\ndone\n"
         ".TP\n1\na budget is exceeded\n"
         ".TP\n2\nwrong usage, or nothing usable was read\n"
         ".TP\n3\nthe results are partial\n"
         ".SH ENVIRONMENT\n"
         ".TP\n.B TMPDIR\nwhere the spool goes, unless \\fB\\-\\-temp\\-dir\\fR is given\n"
         ".TP\n.B NO_COLOR\nturns color off, unless \\fB\\-\\-color always\\fR is given\n"
         ".SH SEE ALSO\n"
         "The full manual, in \\fIshare/doc/hotspan\\fR under the prefix of the installation.");
}
