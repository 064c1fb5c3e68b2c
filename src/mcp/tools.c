#include "mcp/tools.h"

#include "base/confinement.h"
#include "base/nearest.h"
#include "command/commands.h"
#include "query/file_list.h"
#include "terminal/choices.h"
#include "json/string.h"
#include "json/walk.h"

typedef struct {
    const command *command;
    /* The argument for the word that comes before its files on a command line; or NULL. */
    const char *word, *word_help;
} tool;

static const tool tools[] = {
    {&report_command},
    {&top_command},
    {&tree_command},
    {&list_command, "kind", "what to list: one of the kinds in the description"},
    {&stat_command},
    {&sql_command, "query", "one SQLite statement that reads"},
    {&diff_command},
    {&check_command, "budget", "the path of the budget's file"},
    {&trend_command},
    {&annotate_command, "regex", "matches the names or URLs of the functions to show"},
};

/* A page, or a file for another program, is no answer. */
static const format_id offered_formats[] = {FORMAT_TEXT, FORMAT_JSON, FORMAT_JSON_LINES, FORMAT_CSV,
                                            FORMAT_MARKDOWN};

static const tool *tool_of(const command *c)
{
    const tool *t = tools;
    while (t->command != c)
        t++;
    return t;
}

const command *tool_named(str name)
{
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (str_is(name, tools[i].command->name))
            return tools[i].command;
    return NULL;
}

size_t tool_leading_inputs(const command *c)
{
    return tool_of(c)->word && !c->takes_kind && !c->takes_pattern;
}

static bool is_named(const flag *f, const char *name)
{
    return strcmp(f->name, name) == 0;
}

static bool is_offered(const command *c, const flag *f)
{
    static const char *const withheld[] = {"output", "force", "temp-dir", "mem",
                                           "color",  "help",  "version"};
    for (size_t i = 0; i < COUNT_OF(withheld); i++)
        if (is_named(f, withheld[i]))
            return false;
    return command_takes(c, f);
}

static bool values_add_up(const flag *f)
{
    return f->kind == FLAG_LIST || f->kind == FLAG_PATTERN ||
           (f->may_repeat && (f->is_selector || f->own));
}

/* Schemas */

#define STRING_SCHEMA "\"type\":\"string\""
#define STRINGS_SCHEMA "\"type\":\"array\",\"items\":{" STRING_SCHEMA "}"

static void add_property(buffer *out, const char *name, const char *schema, const char *help)
{
    buffer_printf(out, "%s\"%s\":{%s,\"description\":", str_ends(buffer_str(out), "{") ? "" : ",",
                  name, schema);
    json_add_string(out, str_of(help));
    buffer_add_char(out, '}');
}

static const char *schema_of(const flag *f)
{
    return f->kind == FLAG_SWITCH  ? "\"type\":\"boolean\""
           : f->kind == FLAG_COUNT ? "\"type\":\"integer\",\"minimum\":0"
           : values_add_up(f)      ? "\"anyOf\":[{" STRING_SCHEMA "},{" STRINGS_SCHEMA "}]"
                                   : STRING_SCHEMA;
}

/* The help has the flag's letter, since that is how the examples and the hints in answers go. */
static void add_flag(buffer *out, const flag *f, buffer *text)
{
    text->len = 0;
    if (f->letter)
        buffer_printf(text, "(-%c) ", f->letter);
    if (is_named(f, "format"))
        for (size_t i = 0; i < COUNT_OF(offered_formats); i++)
            buffer_printf(text, "%s%s", i ? ", " : "", output_formats[offered_formats[i]].name);
    else
        buffer_printf(text, "%s%s%s", f->argument ? f->argument : "", f->argument ? ": " : "",
                      f->help);
    add_property(out, f->name, schema_of(f), buffer_str(text).ptr);
}

static void describe(buffer *out, const tool *t, buffer *text)
{
    const command *c = t->command;
    text->len = 0;
    buffer_printf(text, "hotspan %s: %s\n\nAs a command line: hotspan %s %s\n", c->name, c->summary,
                  c->name, c->usage);
    for (str rest = str_of(c->examples); rest.len;) {
        const str example = str_split(&rest, '\n');
        if (!str_find(example, " -o "))
            buffer_printf(text, "%.*s\n", STR_ARG(example));
    }
    if (c->more_help)
        buffer_printf(text, "\n%s", c->more_help);
    add_keys_and_kinds(text, c);
    buffer_printf(out, "{\"name\":\"%s\",\"description\":", c->name);
    json_add_string(out, buffer_str(text));
    buffer_printf(out, ",\"annotations\":{\"readOnlyHint\":true,\"openWorldHint\":false},"
                       "\"inputSchema\":{\"type\":\"object\",\"properties\":{");
    if (t->word)
        add_property(out, t->word, STRING_SCHEMA, t->word_help);
    add_property(out, "files", STRINGS_SCHEMA,
                 c == &diff_command
                     ? "the base and then the new side, each a file or a folder of runs"
                     : "the paths of traces, profiles or folders of them");
    for (const flag *f = flags; f->name; f++)
        if (is_offered(c, f))
            add_flag(out, f, text);
    buffer_printf(out, "},\"required\":[\"files\"");
    if (t->word)
        buffer_printf(out, ",\"%s\"", t->word);
    buffer_printf(out, "],\"additionalProperties\":false}}");
}

void tools_describe(buffer *out)
{
    buffer text = {.pool = out->pool};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        buffer_add_char(out, i ? ',' : '[');
        describe(out, &tools[i], &text);
    }
    buffer_add_char(out, ']');
}

/* Arguments */

typedef struct {
    query *query;
    const tool *tool;
    const served_folders *folders;
    const char *word;
    buffer scratch;
} argument_reader;

/* It holds the requests. */
static bool refuse_standard_input(const argument_reader *r, const char *path)
{
    return strcmp(path, "-") != 0 ||
           job_fail(&r->query->job, FAIL_USAGE, "mcp cannot read standard input; name a file");
}

static bool exists(const char *path)
{
    file_status status;
    return system_status(path, &status);
}

/* A client may start the server anywhere. So a relative path that names nothing readable from the
 * working folder counts from the first served folder that has it. Then it is checked here, since
 * the system module could not say why it refuses. NULL means that the query has failed. */
static const char *find_path(const argument_reader *r, char *path)
{
    query *q = r->query;
    system_unify_separators(path);
    if (!refuse_standard_input(r, path))
        return NULL;
    const bool is_relative = path[0] && path[0] != '/' && path[1] != ':';
    for (const char *const *folder = r->folders->paths; is_relative && *folder && !exists(path);
         folder++) {
        const char *within = pool_printf(q->pool, "%s/%s", *folder, path);
        if (!within || exists(within))
            return within;
    }
    if (confinement_allows(path))
        return path;
    job_fail(&q->job, FAIL_READ, "%.400s: %smcp reads only beneath %s, also where a link leads",
             path, is_relative ? "it names no file that may be read; " : "", r->folders->in_words);
    return NULL;
}

/* A listed path that is outside is left out as a loss, as one in a folder is. */
static bool check_listed_paths(const argument_reader *r, const char *list)
{
    pool *passing = pool_create(&r->query->job, "files");
    input_list files = {0};
    const bool is_read = passing && inputs_add_from(passing, &files, list);
    for (size_t i = 0; is_read && i < files.count; i++)
        refuse_standard_input(r, files.items[i].path);
    pool_destroy(passing);
    return !job_failed(&r->query->job);
}

static bool check_format(query *q, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(offered_formats); i++)
        if (strcmp(name, output_formats[offered_formats[i]].name) == 0)
            return true;
    return job_fail(&q->job, FAIL_USAGE,
                    "format: '%s' is no format of an answer; the default is text", name);
}

static bool set_flag(const argument_reader *r, const flag *f, char *given)
{
    const char *value = flag_takes_a_path(f) ? find_path(r, given) : given;
    return value && (!is_named(f, "files-from") || check_listed_paths(r, value)) &&
           (!is_named(f, "format") || check_format(r->query, value)) &&
           options_set(&r->query->options, f, value);
}

/* Takes one string, number or truth value as the word that a command line would have. */
static bool take_value(argument_reader *r, json_walk *w, const char *name, const flag *f)
{
    query *q = r->query;
    const char first = *w->at;
    const str text = json_text(json_walk_value(w), &r->scratch);
    if (memchr(text.ptr, '\0', text.len))
        return job_fail(&q->job, FAIL_USAGE, "%s cannot hold a NUL", name);
    char *value = pool_copy(q->pool, text);
    if (!value || first == 'n')
        return value != NULL;
    if (f)
        return set_flag(r, f, value);
    if (strcmp(name, "files") != 0)
        return (r->word = r->tool->command == &check_command ? find_path(r, value) : value) != NULL;
    const char *path = find_path(r, value);
    return path && VEC_PUSH(q->pool, q->options.inputs, path);
}

static bool take_argument(argument_reader *r, json_walk *w, const char *name, const flag *f)
{
    const bool takes_several = f ? values_add_up(f) : strcmp(name, "files") == 0;
    const bool is_array = takes_several && *w->at == '[';
    json_walk items = json_walk_enter(w), *from = is_array ? &items : w;
    for (bool more = !is_array || json_walk_item(&items); more;
         more = is_array && json_walk_item(&items)) {
        if (*from->at == '[' || *from->at == '{')
            return job_fail(&r->query->job, FAIL_USAGE, "%s takes %s", name,
                            takes_several ? "an array of strings" : "a single value");
        if (!take_value(r, from, name, f))
            return false;
    }
    if (is_array)
        json_walk_leave(w, &items);
    return true;
}

/* For the names that an assistant is likely to guess; else NULL. */
static const char *advice_on(const command *c, const char *name)
{
    static const struct {
        const char *names, *advice;
        const command *only_for;
    } guesses[] = {
        {"base new before after old", "give both sides as 'files': [BASE, NEW]", &diff_command},
        {"limit count max top", "'rows' says how many rows"},
        {"file path paths trace profile", "give 'files': an array of paths"},
        {"output o force color", "it is not offered, since mcp writes no file and no colour"},
        {"mem temp-dir", "it is a flag of the server, hotspan mcp"},
    };
    for (size_t i = 0; i < COUNT_OF(guesses); i++)
        for (str rest = str_of(guesses[i].names); rest.len;)
            if (str_is(str_split(&rest, ' '), name) &&
                (!guesses[i].only_for || guesses[i].only_for == c))
                return guesses[i].advice;
    return NULL;
}

static bool refuse_argument(const argument_reader *r, const char *name)
{
    const command *c = r->tool->command;
    if (advice_on(c, name))
        return job_fail(&r->query->job, FAIL_USAGE, "%s has no argument '%s'; %s", c->name, name,
                        advice_on(c, name));
    nearest names = {.wanted = str_of(name + strspn(name, "-"))};
    nearest_offer(&names, STR("files"));
    if (r->tool->word)
        nearest_offer(&names, str_of(r->tool->word));
    for (const flag *f = flags; f->name; f++) {
        if (is_offered(c, f) && names.wanted.len == 1 && names.wanted.ptr[0] == f->letter)
            return job_fail(&r->query->job, FAIL_USAGE,
                            "%s has no argument '%s'; did you mean '%s'?", c->name, name, f->name);
        if (is_offered(c, f))
            nearest_offer(&names, str_of(f->name));
    }
    return job_fail(&r->query->job, FAIL_USAGE, "%s has no argument '%.200s'%s", c->name, name,
                    nearest_phrase(&names));
}

static bool place_word(const argument_reader *r)
{
    query *q = r->query;
    string_list *inputs = &q->options.inputs;
    if (!tool_leading_inputs(q->command)) {
        q->options.by = r->word;
        return true;
    }
    if (!VEC_PUSH(q->pool, *inputs, NULL))
        return false;
    memmove((void *)(inputs->items + 1), (void *)inputs->items,
            (inputs->count - 1) * sizeof *inputs->items);
    inputs->items[0] = r->word;
    return true;
}

bool tool_take_arguments(query *q, str arguments, const served_folders *folders)
{
    argument_reader r = {q, tool_of(q->command), folders, .scratch.pool = q->pool};
    const char *word_name = r.tool->word;
    for (json_walk w = json_walk_over(arguments); json_walk_member(&w);) {
        const char *name = pool_copy(q->pool, json_text(w.key, &r.scratch));
        if (!name)
            return false;
        const bool is_own =
            strcmp(name, "files") == 0 || (word_name && strcmp(name, word_name) == 0);
        const flag *f = is_own ? NULL : flag_named(str_of(name));
        if (!(is_own || (f && is_offered(q->command, f)) ? take_argument(&r, &w, name, f)
                                                         : refuse_argument(&r, name)))
            return false;
    }
    if (word_name && !r.word)
        return job_fail(&q->job, FAIL_USAGE, "%s needs '%s': %s", q->command->name, word_name,
                        r.tool->word_help);
    if (q->options.inputs.count == 0 && !q->options.files_from)
        return job_fail(&q->job, FAIL_USAGE, "%s needs 'files': an array of paths",
                        q->command->name);
    return !word_name || place_word(&r);
}
