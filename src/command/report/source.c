#include "command/report/source.h"

#include "analysis/samples/source_lines.h"
#include "base/shell.h"
#include "names/url.h"
#include "source/maps_folder.h"
#include "trace/source_maps.h"

enum {
    LAST_COLUMN_OF_PEOPLE = 200, /* code that people wrote starts no function further right */
    LONGEST_NAME_TO_PASTE = 60,
    SHARE_WORTH_READING = 50, /* a fiftieth of the time */
};

static bool url_has_trait(table *traits, str url, url_trait trait)
{
    bool found = false;
    table_cursor c = table_open(traits);
    for (const cell *row; !found && (row = table_next(&c));)
        found = row[TRAIT_WHICH].number == trait && str_equal(text_of(row[TRAIT_URL]), url);
    table_close(&c);
    return found;
}

/* It has no text, and the column of a function is its byte in the module. */
static bool is_webassembly(str url)
{
    return str_starts(url, "wasm:") || str_ends(url_without_query(url), ".wasm");
}

static bool is_minified(table *traits, call_frame function)
{
    return !is_webassembly(function.url) && function.column > LAST_COLUMN_OF_PEOPLE &&
           !url_has_trait(traits, function.url, URL_IS_MAPPED);
}

/* The first that passes the test, with its texts in the query's pool; else one without a URL. */
static call_frame find_ranked(report *r, table *traits,
                              bool (*test)(report *r, table *traits, const cell *row))
{
    table *ranking = r->summed[REPORT_RANKING].rows;
    const cell *row;
    table_cursor c = table_open(ranking);
    while ((row = table_next(&c)) &&
           !(url_may_be_users(role_text(ranking, row, ROLE_URL)) && test(r, traits, row)))
        continue;
    row = row ? table_copy_row(r->query->pool, ranking, row) : NULL;
    table_close(&c);
    return row ? table_frame(ranking, row) : (call_frame){0};
}

/* People have no maps of the packages that they install. */
static bool lacks_map(report *r, table *traits, const cell *row)
{
    const call_frame function = table_frame(r->summed[REPORT_RANKING].rows, row);
    return is_minified(traits, function) && !str_find(function.url, "/node_modules/");
}

void caution_of_missing_maps(report *r, table *traits)
{
    const call_frame function = find_ranked(r, traits, lacks_map);
    if (function.url.len == 0)
        return;
    findings_add_name(r->findings, url_short(function.url), 32);
    buffer_add_str(r->words,
                   r->query->options.maps_dir
                       ? STR(" is minified, and has no source map under --maps")
                       : STR(" is minified: add --maps DIR, the folder of its source map"));
    findings_end(r->findings, "Caution", FINDING_CAUTION, KIND_CAUTION);
    report_call_minor(r);
}

static bool lies_under_maps(query *q, str url)
{
    pool *p = pool_create(&q->job, "source maps");
    maps_folder folder;
    maps_folder_init(&folder, p, q->options.maps_dir);
    const bool found = maps_folder_open(&folder, url, "", p, &(stored_text){0});
    pool_destroy(p);
    return found;
}

static bool is_worth_annotating(report *r, table *traits, const cell *row)
{
    const table *ranking = r->summed[REPORT_RANKING].rows;
    const call_frame function = table_frame(ranking, row);
    return !is_webassembly(function.url) &&
           role_number(ranking, row, ROLE_SELF) > ranking->whole / SHARE_WORTH_READING &&
           function.name.len <= LONGEST_NAME_TO_PASTE && !is_minified(traits, function) &&
           (url_has_trait(traits, function.url, URL_HAS_SOURCE) ||
            lies_under_maps(r->query, function.url));
}

static void add_escaped(buffer *out, str text)
{
    for (const char *p = text.ptr; p < str_end(text); p++)
        buffer_printf(out, strchr("\\^$.|?*+()[{", *p) ? "\\%c" : "%c", *p);
}

bool add_pattern_of_name(buffer *out, str name)
{
    buffer_add_char(out, '^');
    add_escaped(out, name);
    return buffer_add_char(out, '$');
}

void add_exact_pattern(buffer *words, str name)
{
    buffer exact = {.pool = words->pool};
    add_pattern_of_name(&exact, name);
    shell_add_word(words, buffer_str(&exact));
}

/* A function without a name goes by its script, of which it is then the heaviest. */
void suggest_annotate(report *r, table *traits)
{
    const call_frame function = find_ranked(r, traits, is_worth_annotating);
    buffer words = {.pool = r->query->pool}, script = {.pool = words.pool};
    if (function.url.len == 0 || !buffer_add_str(&words, STR("annotate")))
        return;
    if (str_is(function.name, ANONYMOUS_NAME)) {
        buffer_add_str(&words, STR(" -n 1"));
        /* An empty group keeps a name such as -a.js from passing for a flag. */
        buffer_add_str(&script, str_starts(url_short(function.url), "-") ? STR("(?:)") : STR(""));
        add_escaped(&script, url_short(function.url));
        shell_add_word(&words, buffer_str(&script));
    } else {
        add_exact_pattern(&words, function.name);
    }
    report_add_command(r, r->words, buffer_str(&words).ptr, STR(""));
    findings_end(r->findings, "Next", FINDING_COMMAND, KIND_NEXT);
}
