#include "cli/arguments.h"

#include <getopt.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "base/system.h"
#include "command/commands.h"
#include "mcp/mcp.h"
#include "record/record.h"
#include "server/view.h"

/* getopt_long() gives this, plus the index of the flag, for one without a letter. */
enum { FIRST_LONG_FLAG = 256, POSITIONAL = 1 };

typedef struct {
    query *query;
    VEC(struct option) long_options;
    buffer letters;
    VEC(const flag *) used;
    const char *values[64]; /* the last of each flag */
    bool named;
} argument_parser;

const command *command_at(size_t index)
{
    static const command *const of_program[] = {&view_command, &mcp_command, &record_command};
    size_t count = 0;
    while (commands[count])
        count++;
    if (index < count)
        return commands[index];
    return index - count < COUNT_OF(of_program) ? of_program[index - count] : NULL;
}

static bool describe_flags(argument_parser *p)
{
    pool *memory = p->query->pool;
    /* Words come in their places, and getopt_long() prints nothing. */
    buffer_add_str(&p->letters, STR("-:"));
    for (const flag *f = flags; f->name; f++) {
        if (f->letter)
            buffer_printf(&p->letters, "%c%s", f->letter, f->argument ? ":" : "");
        (void)VEC_PUSH(memory, p->long_options,
                       (struct option){f->name, f->argument != NULL, NULL,
                                       FIRST_LONG_FLAG + (int)(f - flags)});
    }
    return VEC_PUSH(memory, p->long_options, (struct option){0}) && !job_failed(&p->query->job);
}

static const flag *flag_of(int code)
{
    for (const flag *f = flags; f->name; f++)
        if (code == FIRST_LONG_FLAG + (int)(f - flags) || (f->letter && code == f->letter))
            return f;
    return NULL;
}

static str long_name_in(const char *word)
{
    str rest = str_of(word + strspn(word, "-"));
    return str_split(&rest, '=');
}

static bool refuse_flag(query *q, const char *word)
{
    nearest names = {.wanted = long_name_in(word)};
    for (const flag *f = flags; f->name; f++)
        nearest_offer(&names, str_of(f->name));
    if (str_starts(str_of(word), "--") && flag_named(names.wanted))
        return job_fail(&q->job, FAIL_USAGE, "--%.*s takes no value", STR_ARG(names.wanted));
    if (names.wanted.len > 1 && nearest_typo(&names))
        return job_fail(&q->job, FAIL_USAGE, "there is no flag %s; did you mean --%s?", word,
                        nearest_typo(&names));
    return job_fail(&q->job, FAIL_USAGE, "there is no flag %s (see: hotspan --help)", word);
}

static bool refuse_flag_of_others(query *q, const flag *f)
{
    buffer others = {.pool = q->pool};
    for (size_t i = 0; command_at(i); i++)
        if (command_takes(command_at(i), f))
            buffer_printf(&others, " %s", command_at(i)->name);
    return job_fail(&q->job, FAIL_USAGE, "%s does not take --%s; these do:%s", q->command->name,
                    f->name, buffer_str(&others).ptr);
}

static bool path_exists(const char *path)
{
    file_status status;
    return system_status(path, &status);
}

static bool refuse_mistyped_command(query *q, const char *word)
{
    nearest names = {.wanted = str_of(word)};
    for (size_t i = 0; command_at(i); i++)
        nearest_offer(&names, str_of(command_at(i)->name));
    if (strpbrk(word, "./\\") || path_exists(word) || !nearest_typo(&names))
        return true;
    return job_fail(&q->job, FAIL_USAGE, "'%s' is no command and no file; did you mean '%s'?", word,
                    nearest_typo(&names));
}

typedef struct {
    pool *pool;
    string_list *paths;
} growing_paths;

static bool add_path(void *state, const char *path)
{
    const growing_paths *t = state;
    char *copy = pool_copy(t->pool, str_of(path));
    if (copy)
        system_unify_separators(copy);
    return copy && VEC_PUSH(t->pool, *t->paths, copy);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* As in a shell, a wildcard gives its paths in order, and stays as it is if there are none. */
static bool add_paths(pool *p, string_list *paths, const char *word)
{
    growing_paths into = {p, paths};
    const size_t first = paths->count;
    system_expand_wildcards(word, add_path, &into);
    if (paths->count == first)
        return add_path(&into, word);
    qsort((void *)(paths->items + first), paths->count - first, sizeof *paths->items,
          compare_words);
    return true;
}

static bool take_word(argument_parser *p, const char *word, bool may_be_command)
{
    query *q = p->query;
    options *o = &q->options;
    if (may_be_command && !p->named && o->inputs.count == 0) {
        if (strcmp(word, "help") == 0) {
            o->help = true;
            return true;
        }
        for (size_t i = 0; command_at(i); i++) {
            if (strcmp(word, command_at(i)->name) == 0) {
                q->command = command_at(i);
                p->named = true;
                return true;
            }
        }
        if (!refuse_mistyped_command(q, word))
            return false;
    }
    if ((q->command->takes_kind || q->command->takes_pattern) && !o->by) {
        o->by = word;
        return true;
    }
    /* A shell expands a glob after --base to many words, and all but one would join the other side.
     */
    if (o->base)
        return job_fail(
            &q->job, FAIL_USAGE,
            "--base takes one path and must come last, but '%s' follows it; name the folder", word);
    const bool is_statement = q->command == &sql_command && o->inputs.count == 0;
    return is_statement || q->command->takes_program ? VEC_PUSH(q->pool, o->inputs, word)
                                                     : add_paths(q->pool, &o->inputs, word);
}

static bool set_flag(query *q, const flag *f, const char *value)
{
    string_list paths = {0};
    if (!value || !flag_takes_a_path(f))
        return options_set(&q->options, f, value);
    return add_paths(q->pool, &paths, value) &&
           (paths.count == 1 ||
            job_fail(&q->job, FAIL_USAGE, "--%s takes one path, but '%s' matches %zu", f->name,
                     value, paths.count)) &&
           options_set(&q->options, f, paths.items[0]);
}

static bool take_flag(argument_parser *p, int code, const char *word)
{
    query *q = p->query;
    const flag *f = flag_of(code == ':' ? optopt : code);
    /* An abbreviation would stop working as soon as another flag shared it. */
    if (!f || (str_starts(str_of(word), "--") && !str_is(long_name_in(word), f->name)))
        return refuse_flag(q, word);
    const char **earlier = &p->values[f - flags];
    const bool takes_one =
        f->argument && f->kind != FLAG_LIST && f->kind != FLAG_PATTERN && !f->may_repeat;
    if (takes_one && code != ':' && *earlier && strcmp(*earlier, optarg) != 0)
        q->options.overridden |= flag_bit(f);
    *earlier = optarg;
    return VEC_PUSH(q->pool, p->used, f) && set_flag(q, f, code == ':' ? NULL : optarg);
}

/* The flags after the program that `record` runs are that program's own. */
static bool program_has_begun(const query *q)
{
    return q->command->takes_program && q->options.inputs.count > 0 &&
           !record_is_url(q->options.inputs.items[0]);
}

/* musl's getopt_long() takes a lone "-" for the end of the flags. */
static int next_code(const argument_parser *p, int argc, char **argv, int at)
{
    const int code = getopt_long(argc, argv, p->letters.bytes, p->long_options.items, NULL);
    if (code != -1 || optind != at || at >= argc)
        return code;
    optarg = argv[optind++];
    return POSITIONAL;
}

bool arguments_parse(query *q, int argc, char **argv, bool *named)
{
    argument_parser p = {.query = q, .letters.pool = q->pool};
    const bool described = describe_flags(&p);
    bool ok = described;
    optind = 0;
    /* This reads on after an error, since a report of it needs -o and must spare the inputs. */
    for (int at = 1, code;
         described && !program_has_begun(q) && (code = next_code(&p, argc, argv, at)) != -1;
         at = optind)
        ok &= code == POSITIONAL ? take_word(&p, optarg, true) : take_flag(&p, code, argv[at]);
    for (int i = optind; described && i < argc; i++)
        ok &= take_word(&p, argv[i], false);
    for (size_t i = 0; ok && !q->options.help && i < p.used.count; i++) {
        const flag *f = p.used.items[i];
        if (!command_takes(q->command, f))
            ok = refuse_flag_of_others(q, f);
    }
    *named = p.named;
    return ok;
}

bool tuning_parse(query *q, const char *text)
{
    tuning *t = &q->resources.tuning;
    const struct {
        const char *name;
        size_t *field, least;
    } sizes[] = {{"block", &t->block_bytes, 1}, {"spool", &t->spool_bytes, 1},
                 {"table", &t->table_bytes, 1}, {"sort", &t->sort_records, 1},
                 {"ways", &t->merge_ways, 2},   {"samples", &t->sample_block, 1}};
    for (str rest = str_of(text); rest.len;) {
        str value = str_split(&rest, ',');
        const str name = str_split(&value, '=');
        size_t i = 0, size;
        while (i < COUNT_OF(sizes) && !str_is(name, sizes[i].name))
            i++;
        if (i == COUNT_OF(sizes) || !parse_size(value, &size) || size < sizes[i].least ||
            size > 16 * MIB)
            return job_fail(&q->job, FAIL_USAGE, "HOTSPAN_TUNE: cannot set '%.*s' so",
                            STR_ARG(name));
        *sizes[i].field = size;
    }
    return true;
}
