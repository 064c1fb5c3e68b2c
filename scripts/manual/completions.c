/* Each shell gets the flags of the command that is on the line, or else of the default one. */
#include <stdio.h>

#include "manual.h"
#include "record/record.h"

/* Finds the command for bash and zsh. `words` are those before the cursor. */
static void print_command_search(const char *words)
{
    printf("    for word in %s; do\n        case $word in\n        ", words);
    for (size_t i = 0; command_at(i); i++)
        printf("%s%s", i ? "|" : "", command_at(i)->name);
    puts(") command=$word; break ;;\n        esac\n    done");
}

static void print_bash_value(const flag *f, const command *c)
{
    printf("        ");
    if (f->letter)
        printf("-%c|", f->letter);
    printf("--%s) ", f->name);
    if (offer_for(f) == OFFER_WORDS) {
        printf("words='");
        print_flag_words(f, c);
        printf("' ");
    }
    printf("action=%s ;;\n", offer_for(f) == OFFER_FILES     ? "file"
                             : offer_for(f) == OFFER_FOLDERS ? "directory"
                                                             : "''");
}

static void print_bash_command(const command *c)
{
    printf("    %s)\n        flags='", c->name);
    for (const flag *f = flags; f->name; f++)
        if (command_takes(c, f))
            printf(" --%s", f->name);
    puts("'\n        case $previous in");
    for (const flag *f = flags; f->name; f++)
        if (f->argument && command_takes(c, f))
            print_bash_value(f, c);
    if (c->takes_kind) {
        printf("        %s) words='", c->name);
        print_analysis_names(c->name);
        puts("' action='' ;;");
    }
    if (c->takes_program)
        printf("        --|%s) action=command ;;\n", c->name);
    puts("        esac ;;");
}

void print_bash_completion(void)
{
    puts("# shellcheck shell=bash\n"
         "_hotspan() {\n"
         "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}\n"
         "    local command='' flags='' words='' action=file word\n"
         "    # Bash splits --flag=value into three words.\n"
         "    [[ $current == = ]] && current=\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}");
    print_command_search("\"${COMP_WORDS[@]:1:COMP_CWORD-1}\"");
    printf("    case ${command:-%s} in\n", command_at(0)->name);
    for (size_t i = 0; command_at(i); i++)
        print_bash_command(command_at(i));
    printf("    esac\n    ((COMP_CWORD == 1)) && words='");
    print_command_names();
    puts("'\n"
         "    [[ $current == -* ]] && words=$flags action=''\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" ${action:+-A \"$action\"} -- "
         "\"$current\")\n"
         "}\n"
         "complete -o filenames -F _hotspan hotspan");
}

static void print_zsh_flag(const flag *f, const command *c)
{
    const char *equals = f->argument ? "=" : "";
    if (f->letter)
        printf("            '*'{-%c%s,--%s%s}\"[", f->letter, f->argument ? "+" : "", f->name,
               equals);
    else
        printf("            '*'--%s%s\"[", f->name, equals);
    print_escaped(f->help, "\\\"$`[]");
    putchar(']');
    if (f->argument) {
        putchar(':');
        print_escaped(f->argument, ":");
        printf(":%s", offer_for(f) == OFFER_FILES     ? "_files"
                      : offer_for(f) == OFFER_FOLDERS ? "_files -/"
                      : offer_for(f) == OFFER_WORDS   ? "("
                                                      : " ");
    }
    if (offer_for(f) == OFFER_WORDS) {
        print_flag_words(f, c);
        putchar(')');
    }
    puts("\" \\");
}

static void print_zsh_command(const command *c)
{
    printf("    %s)\n", c->name);
    if (c->takes_program)
        puts("        local dashes=${words[(i)--]}\n"
             "        if (( dashes < CURRENT )); then\n"
             "            shift dashes words; (( CURRENT -= dashes )); _normal; return\n"
             "        fi");
    puts("        _arguments -s -S \\");
    for (const flag *f = flags; f->name; f++)
        if (command_takes(c, f))
            print_zsh_flag(f, c);
    printf("            '1: :_hotspan_first' ");
    if (c->takes_kind) {
        printf("'2:kind:(");
        print_analysis_names(c->name);
        printf(")' ");
    }
    puts(c->takes_program ? ";;" : "'*:file:_files' ;;");
}

void print_zsh_completion(void)
{
    puts("#compdef hotspan\n\n_hotspan_first() {\n    local -a names=(");
    for (size_t i = 0; command_at(i); i++) {
        printf("        \"%s:", command_at(i)->name);
        print_escaped(command_at(i)->summary, "\\\"$`");
        puts("\"");
    }
    puts("    )\n    _describe command names\n    _files\n}\n\n"
         "_hotspan() {\n    local command word");
    print_command_search("${words[2,CURRENT-1]}");
    printf("    case ${command:-%s} in\n", command_at(0)->name);
    for (size_t i = 0; command_at(i); i++)
        print_zsh_command(command_at(i));
    puts("    esac\n}\n\n_hotspan \"$@\"");
}

static void print_fish_description(const char *text)
{
    printf(" -d '");
    print_escaped(text, "\\'");
    puts("'");
}

static void print_fish_flag(const flag *f, const command *c)
{
    printf("complete -c hotspan -n '__hotspan_runs %s' -l %s", c->name, f->name);
    if (f->letter)
        printf(" -s %c", f->letter);
    if (f->argument)
        printf(offer_for(f) == OFFER_FILES ? " -r" : " -x");
    if (offer_for(f) == OFFER_FOLDERS)
        printf(" -a '(__fish_complete_directories)'");
    if (offer_for(f) == OFFER_WORDS) {
        printf(" -a '");
        print_flag_words(f, c);
        putchar('\'');
    }
    print_fish_description(f->help);
}

void print_fish_completion(void)
{
    printf("function __hotspan_runs\n"
           "    for word in (commandline -opc) %s\n"
           "        if contains -- $word ",
           command_at(0)->name);
    print_command_names();
    printf("\n            test $word = $argv[1]\n"
           "            return\n"
           "        end\n"
           "    end\n"
           "end\n\n"
           "complete -c hotspan -n 'test (commandline -opc)[-1] = list' -f -a '");
    print_analysis_names("list");
    puts("'");
    const command *c;
    for (size_t i = 0; (c = command_at(i)); i++) {
        printf("\ncomplete -c hotspan -n __fish_use_subcommand -a %s", c->name);
        print_fish_description(c->summary);
        for (const flag *f = flags; f->name; f++)
            if (command_takes(c, f))
                print_fish_flag(f, c);
    }
}
