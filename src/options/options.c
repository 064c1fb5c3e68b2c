#include "options/options.h"

#include "base/shell.h"
#include "base/system.h"
#include "options/custom_metric.h"
#include "table/unit.h"

void options_init(options *o, pool *p)
{
    *o = (options){.pool = p,
                   .selector_words.pool = p,
                   .rows = UNKNOWN,
                   .interval = UNKNOWN,
                   .duration = UNKNOWN,
                   .repeats = UNKNOWN,
                   .threads = UNKNOWN,
                   .room.sections = ROOM_FOR_DATA,
                   .analysis = USUAL_SETTINGS};
}

static bool refuse(options *o, const char *flag_name, const char *value, const char *expected)
{
    return job_fail(pool_job(o->pool), FAIL_USAGE, "--%s: '%s' is not %s", flag_name, value,
                    expected);
}

bool categories_add(pool *p, string_list *globs, const char *value)
{
    for (str rest = str_of(value); rest.len;) {
        const char *glob = pool_copy(p, str_trim(str_split(&rest, ',')));
        if (!glob || !VEC_PUSH(p, *globs, glob))
            return false;
    }
    return true;
}

static bool parse_categories(options *o, const char *value)
{
    return (*value || refuse(o, "cat", value, "a list of categories")) &&
           VEC_PUSH(o->pool, o->category_flags, value) &&
           categories_add(o->pool, &o->selectors.categories, value);
}

static bool parse_where(options *o, const char *value)
{
    condition parsed;
    return condition_parse(o->pool, str_of(value), &parsed) &&
           VEC_PUSH(o->pool, o->selectors.conditions, parsed);
}

static bool parse_range(options *o, const char *value)
{
    const range_spec *spec = range_spec_parse(o->pool, str_of(value));
    return spec && VEC_PUSH(o->pool, o->ranges, spec);
}

static bool is_folder(options *o, const char *flag_name, const char *value)
{
    file_status status;
    return (system_status(value, &status) && status.type == FILE_IS_FOLDER) ||
           refuse(o, flag_name, value, "a folder");
}

static bool parse_maps(options *o, const char *value)
{
    return is_folder(o, "maps", o->maps_dir = value);
}

static bool parse_base_maps(options *o, const char *value)
{
    return is_folder(o, "base-maps", o->base_maps = value);
}

static bool parse_memory(options *o, const char *value)
{
    size_t bytes;
    if (!parse_size(str_of(value), &bytes) || bytes < SMALLEST_MEMORY_LIMIT)
        return refuse(o, "mem", value, "a size of 16M or more, such as 512M or 2G");
    resources_limit_memory(pool_job(o->pool)->resources, bytes);
    return true;
}

static bool parse_max_size(options *o, const char *value)
{
    return (parse_size(str_of(value), &o->max_size) && o->max_size > 0) ||
           refuse(o, "max-size", value, "a size such as 200M");
}

static bool parse_temp_dir(options *o, const char *value)
{
    pool_job(o->pool)->resources->temp_dir = value;
    return true;
}

static bool parse_index_dir(options *o, const char *value)
{
    o->index_dir = value;
    return *value || refuse(o, "index-dir", value, "a folder");
}

static bool parse_bucket(options *o, const char *value)
{
    return (parse_time(str_of(value), &o->analysis.bucket) && o->analysis.bucket > 0) ||
           refuse(o, "bucket", value, "a time such as 100ms");
}

static bool parse_min(options *o, const char *value)
{
    double bytes;
    if (parse_bytes(str_of(value), &bytes, &o->min_is_size) && o->min_is_size && bytes >= 0 &&
        bytes < (double)TIME_LIMIT) {
        o->analysis.min = (int64_t)bytes;
        return true;
    }
    return (parse_time(str_of(value), &o->analysis.min) && o->analysis.min >= 0) ||
           refuse(o, "min", value, "a time with its unit, such as 50ms, or a size such as 1MB");
}

static const char *const grouping_names[] = {
    [RUNS_UNSAID] = "auto",   [RUNS_AUTO] = "auto", [RUNS_FILE] = "file",
    [RUNS_FOLDER] = "folder", [RUNS_ALL] = "all",
};

const char *grouping_name(run_grouping grouping)
{
    return grouping_names[grouping];
}

run_grouping grouping_named(str name)
{
    for (size_t i = RUNS_AUTO; i < COUNT_OF(grouping_names); i++)
        if (str_is(name, grouping_names[i]))
            return (run_grouping)i;
    return RUNS_UNSAID;
}

static bool parse_runs(options *o, const char *value)
{
    o->runs = grouping_named(str_of(value));
    return o->runs != RUNS_UNSAID || refuse(o, "runs", value, "auto, file, folder or all");
}

#define FIELD(flag_kind, field) .kind = (flag_kind), .offset = offsetof(options, field)
#define ACTS_ON(feature, otherwise) .acts_on = (feature), .if_unused = (otherwise)
#define PARSED(function) .kind = FLAG_OTHER, .parse = (function)

const flag flags[] = {
    {"thread", 't', "THREAD", "auto (default), all, PID:TID or a name glob; repeatable",
     FIELD(FLAG_LIST, selectors.threads), .is_selector = true},
    {"process", 'p', "PROCESS", "a pid or a process-name glob; repeatable",
     FIELD(FLAG_LIST, selectors.processes), .is_selector = true},
    {"track", 0, "GLOB", "take these tracks (see: list tracks) as the threads; repeatable",
     FIELD(FLAG_LIST, selectors.tracks), .is_selector = true},
    {"cat", 0, "LIST", "category globs, comma-separated; a leading - excludes",
     PARSED(parse_categories), .may_repeat = true, .is_selector = true},
    {"where", 0, "TEST", "keep slices and spans: name=GLOB, dur>5ms, arg:PATH~REGEX",
     PARSED(parse_where),
     ACTS_ON(HAS_EVENTS, "these rows are no slices or spans; --name chooses among them"),
     .may_repeat = true, .is_selector = true},
    {"range", 'r', "RANGE", "1s..2.5s, markA..markB, a span's name, task@3, fn:A..fn:B",
     PARSED(parse_range), .may_repeat = true, .is_selector = true},
    {"focus", 0, "REGEX", "keep the stacks that have a matching function or URL",
     FIELD(FLAG_PATTERN, selectors.focus),
     ACTS_ON(HAS_STACKS, "these rows have no stacks; --name chooses among them"),
     .is_selector = true},
    {"ignore", 0, "REGEX", "drop the stacks that have one", FIELD(FLAG_PATTERN, selectors.ignore),
     ACTS_ON(HAS_STACKS, "these rows have no stacks; --hide drops them by name"),
     .is_selector = true},
    {"hide", 0, "REGEX", "remove matching frames; their time goes to their callers",
     FIELD(FLAG_PATTERN, selectors.hide), .is_selector = true},
    {"maps", 0, "DIR", "where source maps, scripts and their sources are", PARSED(parse_maps),
     ACTS_ON(HAS_FUNCTIONS, "this output has no functions to map"), .is_selector = true},
    {"name", 0, "REGEX", "show only the rows with a matching name", FIELD(FLAG_PATTERN, name)},
    {"min", 0, "TIME", "show only the rows this long, in place of a list's own threshold",
     PARSED(parse_min)},
    {"rows", 'n', "ROWS", "how many rows; 0 is all (text: 20, other formats: all)",
     FIELD(FLAG_COUNT, rows)},

    {"by", 0, "KEY", "what to group by; slices take several, such as event,arg:url",
     FIELD(FLAG_TEXT, by), .own = TAKES_BY},
    {"sort", 0, "COLUMN", "the column to sort by, as JSON names it; _us may be left out",
     FIELD(FLAG_TEXT, sort), .own = TAKES_SORT},
    {"fold", 0, NULL, "group names that differ only in detail, such as f<int> and f<char>",
     FIELD(FLAG_SWITCH, fold),
     ACTS_ON(HAS_EVENT_NAMES, "it groups slices and spans; try --by event"), .own = TAKES_FOLD},
    {"percentiles", 0, NULL, "add the mean, p50, p95 and p99 of slices or spans",
     FIELD(FLAG_SWITCH, percentiles),
     ACTS_ON(HAS_PERCENTILES, "only slices and spans have them; try --by event"),
     .own = TAKES_PERCENTILES},
    {"callers", 0, NULL, "start from the hot functions, and go down to their callers",
     FIELD(FLAG_SWITCH, callers), .own = TAKES_CALLERS},
    {"native", 0, NULL, "put the browser's own work, such as Layout, into the stacks",
     FIELD(FLAG_SWITCH, native), .own = TAKES_NATIVE},
    {"metric", 'm', "METRIC", "add " CUSTOM_METRIC_FORMS, PARSED(custom_metric_parse),
     .may_repeat = true, .own = TAKES_METRIC},
    {"bucket", 0, "TIME", "the size of the buckets of regions (500ms) and of a timeline",
     PARSED(parse_bucket), ACTS_ON(HAS_BUCKETS, "only regions and list timeline have buckets")},
    {"gap", 0, "COUNT", "how many empty buckets a region may span (1)",
     FIELD(FLAG_COUNT, analysis.gap), ACTS_ON(HAS_GAPS, "only regions have gaps")},
    {"runs", 0, "WHAT", "what one run is: auto (default), file, folder or all", PARSED(parse_runs),
     .own = TAKES_RUNS},
    {"base", 0, "PATH", "the runs that rules with 'base' compare with", FIELD(FLAG_TEXT, base),
     .own = TAKES_BASE},
    {"base-maps", 0, "DIR", "where the base's source maps are, in place of --maps",
     PARSED(parse_base_maps), .own = TAKES_BASE_MAPS},
    {"allow-fewer", 0, NULL, "accept new runs that have fewer files than the base's",
     FIELD(FLAG_SWITCH, allow_fewer), .own = TAKES_ALLOW_FEWER},
    {"fail-unsure", 0, NULL, "fail also when a change is past its limit but may be noise",
     FIELD(FLAG_SWITCH, fail_unsure), .own = TAKES_FAIL_UNSURE},
    {"budget", 0, "FILE", "also keep all that this budget needs", FIELD(FLAG_TEXT, budget),
     .own = TAKES_BUDGET},
    {"label", 0, "TEXT", "what trend calls this summary, such as a commit", FIELD(FLAG_TEXT, label),
     .own = TAKES_LABEL},

    {"order", 0, "ORDER", "name (default) or weight: how a flame graph sorts siblings",
     FIELD(FLAG_TEXT, order), .own = TAKES_ORDER},
    {"max-size", 0, "SIZE", "drop the shortest events until the text is this small",
     PARSED(parse_max_size), .own = TAKES_MAX_SIZE},
    {"pretty", 0, NULL, "indent the JSON for reading", FIELD(FLAG_SWITCH, pretty),
     .own = TAKES_PRETTY},
    {"interval", 0, "TIME", "the time between samples (1ms)", FIELD(FLAG_TIME, interval),
     .own = TAKES_INTERVAL},
    {"attach", 0, "HOST:PORT", "record a running Node or browser through its debugging port",
     FIELD(FLAG_TEXT, attach), .own = TAKES_ATTACH},
    {"for", 0, "TIME", "how long to record it (10s), or a URL at most (30s)",
     FIELD(FLAG_TIME, duration), .own = TAKES_FOR},
    {"repeat", 0, "COUNT", "record so many runs, each into a numbered folder",
     FIELD(FLAG_COUNT, repeats), .own = TAKES_REPEAT},
    {"categories", 0, "LIST", "have a browser trace these categories too, comma-separated",
     FIELD(FLAG_TEXT, more_categories), .own = TAKES_CATEGORIES},
    {"port", 0, "PORT", "the port of 127.0.0.1 to listen on (any that is free)",
     FIELD(FLAG_COUNT, port), .own = TAKES_SERVING, .command_line_only = true},
    {"no-open", 0, NULL, "only print the address, and open no browser", FIELD(FLAG_SWITCH, no_open),
     .own = TAKES_SERVING, .command_line_only = true},
    {"heap", 0, NULL, "take the heap profiles of a folder; record also records them",
     FIELD(FLAG_SWITCH, heap)},

    {"format", 'f', "FORMAT", "text, json, jsonl, csv, md, html; for check also junit",
     FIELD(FLAG_TEXT, format), .command_line_only = true},
    {"output", 'o', "FILE", "write to this file; its extension implies the format",
     FIELD(FLAG_TEXT, output), .command_line_only = true},
    {"force", 0, NULL, "let -o replace a trace or profile that is no input",
     FIELD(FLAG_SWITCH, force), .command_line_only = true},
    {"files-from", 0, "FILE", "read more paths from this file, one to a line or NUL-separated",
     FIELD(FLAG_TEXT, files_from)},
    {"jobs", 'j', "THREADS", "how many threads to use (all processors, at most 16)",
     FIELD(FLAG_COUNT, threads), .may_repeat = true},
    {"mem", 0, "SIZE", "the memory limit (256M)", PARSED(parse_memory), .may_repeat = true},
    {"temp-dir", 0, "DIR", "where the spool goes (TMPDIR, else /var/tmp)", PARSED(parse_temp_dir),
     .may_repeat = true},
    {"index-dir", 0, "DIR", "where indexes are (HOTSPAN_INDEX_DIR, else beside each file)",
     PARSED(parse_index_dir), .may_repeat = true},
    {"no-index", 0, NULL, "read the text, even if there is an index", FIELD(FLAG_SWITCH, no_index)},
    {"strict", 0, NULL, "refuse input that needs any repair or guess", FIELD(FLAG_SWITCH, strict)},
    {"color", 0, "WHEN", "auto (default), always or never", FIELD(FLAG_TEXT, color),
     .may_repeat = true, .command_line_only = true},
    {"quiet", 'q', NULL, "show no progress, and no warnings but losses", FIELD(FLAG_SWITCH, quiet),
     .command_line_only = true},
    {"verbose", 'v', NULL, "show notes too, and what the run used", FIELD(FLAG_SWITCH, verbose),
     .command_line_only = true},
    {"help", 'h', NULL, "show help, for a command if one is named", FIELD(FLAG_SWITCH, help),
     .command_line_only = true},
    {"version", 0, NULL, "show the version, the inflater and the scanning path",
     FIELD(FLAG_SWITCH, version), .command_line_only = true},
    {NULL},
};

_Static_assert(COUNT_OF(flags) <= 64, "options.given has a bit for each flag");

const flag *flag_named(str name)
{
    for (const flag *f = flags; f->name; f++)
        if (str_is(name, f->name))
            return f;
    return NULL;
}

const flag *flag_for_library(str name)
{
    static const flag mmap_flag = {.name = "mmap", FIELD(FLAG_SWITCH, map_files)};
    const flag *f = str_is(name, mmap_flag.name) ? &mmap_flag : flag_named(name);
    return f && !f->command_line_only ? f : NULL;
}

bool options_has(const options *o, const char *flag_name)
{
    return o->given & flag_bit(flag_named(str_of(flag_name)));
}

static bool set_count(options *o, const flag *f, const char *value, int64_t *field)
{
    return (strspn(value, "0123456789") == strlen(value) &&
            parse_scaled(str_of(value), 0, field)) ||
           refuse(o, f->name, value, "a whole number");
}

/* A repeated expression means either. */
static bool set_pattern(options *o, const flag *f, const char *value, const pattern **field)
{
    const char *flag_name = pool_printf(o->pool, "--%s", f->name);
    const pattern *own = flag_name ? pattern_compile(o->pool, str_of(value), flag_name) : NULL;
    if (!own || !*field)
        return (*field = own) != NULL;
    const char *either = pool_printf(o->pool, "%s|%s", (*field)->source, own->source);
    return either && (*field = pattern_compile(o->pool, str_of(either), flag_name));
}

static bool note_selector(options *o, const flag *f, const char *value)
{
    if (!f->is_selector || f->parse == parse_range)
        return true;
    return (f->letter ? buffer_printf(&o->selector_words, " -%c", f->letter)
                      : buffer_printf(&o->selector_words, " --%s", f->name)) &&
           shell_add_word(&o->selector_words, str_of(value));
}

bool options_imply_maps(options *o, const char *folder)
{
    return (o->maps_dir = pool_copy(o->pool, str_of(folder))) &&
           note_selector(o, flag_named(STR("maps")), folder);
}

bool parse_switch(job *j, const char *flag_name, const char *value, bool *is_on)
{
    *is_on = !value || strcmp(value, "true") == 0;
    return *is_on || strcmp(value, "false") == 0 ||
           job_fail(j, FAIL_USAGE, "--%s: '%s' is not true or false", flag_name, value);
}

static bool set_switch(options *o, const flag *f, const char *value, bool *field)
{
    const bool ok = parse_switch(pool_job(o->pool), f->name, value, field);
    if (f->acts_on)
        o->given = *field ? o->given | flag_bit(f) : o->given & ~flag_bit(f);
    return ok;
}

bool options_set(options *o, const flag *f, const char *value)
{
    void *field = (char *)o + f->offset;
    if (f->kind == FLAG_SWITCH)
        return set_switch(o, f, value, field);
    if (!value)
        return job_fail(pool_job(o->pool), FAIL_USAGE, "--%s needs a value: %s", f->name,
                        f->argument);
    o->given |= flag_bit(f);
    if (!(value = pool_copy(o->pool, str_of(value))) || !note_selector(o, f, value))
        return false;
    switch (f->kind) {
    case FLAG_TEXT:
        *(const char **)field = value;
        return true;
    case FLAG_LIST:
        return VEC_PUSH(o->pool, *(string_list *)field, value);
    case FLAG_COUNT:
        return set_count(o, f, value, field);
    case FLAG_TIME:
        return (parse_time(str_of(value), field) && *(int64_t *)field >= 0) ||
               refuse(o, f->name, value, "a time with its unit, such as 50ms");
    case FLAG_PATTERN:
        return set_pattern(o, f, value, field);
    default:
        return f->parse(o, value);
    }
}

static const flag *flag_typed(str word)
{
    const flag *f = flags;
    while (f->name && !(word.len == 2 && word.ptr[1] == f->letter))
        f++;
    return f->name ? f : flag_named(str_from(word, min_size(word.len, strlen("--"))));
}

bool options_set_from_line(options *o, str line)
{
    for (buffer word = {.pool = o->pool}; shell_take_word(&line, &word);) {
        const flag *f = flag_typed(buffer_str(&word));
        if (!f)
            return job_fail(pool_job(o->pool), FAIL_USAGE, "there is no flag %s", word.bytes);
        if (!options_set(o, f, f->argument && shell_take_word(&line, &word) ? word.bytes : NULL))
            return false;
    }
    return !job_failed(pool_job(o->pool));
}
