/* annotate: the source of some functions, with the time beside each line. The files' rows wait in a
 * lane for each function, since the order of the functions is known only after the last file. */
#include "command/annotate/annotate.h"

#include "analysis/registry.h"
#include "analysis/samples/source_lines.h"
#include "base/nearest.h"
#include "base/sort.h"
#include "command/commands.h"
#include "query/answer_file.h"

enum { NAMES_TO_SUGGEST_FROM = 1000 };

const column annotate_columns[ANNOTATE_COLUMNS] = {
    [ANNOTATE_NAME] = {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    [ANNOTATE_URL] = {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    [ANNOTATE_FUNCTION_LINE] = {"function_line", COLUMN_INTEGER, MERGE_KEY, ROLE_LINE},
    [ANNOTATE_LINE] = {"line", COLUMN_INTEGER, MERGE_KEY},
    [ANNOTATE_SELF] = {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    [ANNOTATE_TEXT] = {"text", COLUMN_TEXT},
};

typedef struct {
    query *query;
    dict frames;
    VEC(annotated_function) functions; /* by the ids of the frames */
    spool_cursor cursor;
    uint64_t records;
    bool had_samples;
    int64_t whole;
    nearest names; /* of the functions that there are */

    /* time: the line, or 0; dur: 1 for a line of source, so that it comes before its times; value:
     * the time; label: whether the blob is a text. */
    spool lines;
} annotating;

static bool keep_row(annotating *s, const table *t, const cell *row)
{
    const uint32_t id = dict_add(&s->frames, frame_to_key(table_frame(t, row)));
    if (id == NO_ID || !VEC_COVER(s->frames.pool, s->functions, id))
        return false;
    annotated_function *function = &s->functions.items[id];
    const bool is_source = cell_is_null(row[SOURCE_LINE_SELF]);
    const int64_t self = is_source ? 0 : row[SOURCE_LINE_SELF].number;
    const str text = row[SOURCE_LINE_TEXT].text;
    function->frame = frame_from_key(dict_get(&s->frames, id));
    function->has_source |= is_source;
    if (!function->file && row[SOURCE_LINE_FILE].text.ptr)
        function->file = pool_copy(s->frames.pool, row[SOURCE_LINE_FILE].text);
    function->is_newer |= row[SOURCE_LINE_DOUBT].number == TEXT_OF_NEWER_FILE;
    function->does_not_fit |= row[SOURCE_LINE_DOUBT].number == TEXT_OF_OTHER_VERSION;
    function->self = sum_capped(function->self, self);
    if (row[SOURCE_LINE_NUMBER].number == ON_MIXED_LINE)
        function->on_mixed_lines = sum_capped(function->on_mixed_lines, self);
    return spool_add(&s->lines, id,
                     &(record){.time = max64(row[SOURCE_LINE_NUMBER].number, 0),
                               .dur = is_source,
                               .order = s->records++,
                               .value = self,
                               .label = text.ptr != NULL,
                               .blob = text.ptr,
                               .blob_len = (uint32_t)text.len});
}

static bool gather(const plan *asked, const file_answers *answered)
{
    annotating *s = asked->state;
    table *rows = answered->answers[0];
    s->had_samples |= answered->has_samples;
    s->whole = sum_capped(s->whole, rows->whole);
    bool ok = true;
    table_cursor c = table_open(rows);
    for (const cell *row; ok && (row = table_next(&c));)
        ok = keep_row(s, rows, row);
    table_close(&c);
    table *heaviest = answered->answers[1];
    c = s->functions.count ? (table_cursor){0} : table_open(heaviest);
    for (const cell *row; (row = table_next(&c));)
        if (role_text(heaviest, row, ROLE_URL).len && role_number(heaviest, row, ROLE_SELF) > 0)
            nearest_offer(&s->names, role_text(heaviest, row, ROLE_NAME));
    return ok;
}

/* With a NULL table the row is only counted. */
static void add_row(table *t, annotated_function *function, int64_t line, int64_t self, str text)
{
    const call_frame *frame = &function->frame;
    function->rows++;
    if (t)
        table_add(t, (cell[]){cell_text(frame->name), cell_text(frame->url),
                              cell_position(frame->line), cell_position((uint32_t)line),
                              cell_number(self), cell_text(text)});
}

/* Whether the line has `function other(`, and no further function that could be the one named. */
static bool declares_another(str line, str name)
{
    const char *keyword = str_find(line, "function "), *open = str_find(line, "(");
    if (!keyword || !open || open < keyword || str_is(name, ANONYMOUS_NAME) ||
        str_find(str_between(open, str_end(line)), "{") != str_end(str_trim(line)) - 1)
        return false;
    const str declared = str_trim(str_between(keyword + strlen("function "), open));
    return declared.len && !str_find(declared, "<") && !str_find(declared, "*") &&
           !str_equal(declared, name);
}

static bool holds_no_code(str line)
{
    line = str_trim(line);
    return line.len == 0 || str_starts(line, "//");
}

/* Where files have different texts for a line, that of the first stays. */
static void add_rows_of(annotating *s, uint32_t id, table *t)
{
    annotated_function *function = &s->functions.items[id];
    pool *p = s->frames.pool;
    buffer text = {.pool = p};
    uint32_t last_line = 0;
    spool_cursor_open(&s->cursor, &s->lines, id);
    for (const record *r = spool_cursor_next(&s->cursor); r;) {
        const record first = *r;
        int64_t self = 0;
        buffer_set(&text, record_blob(r));
        for (; r && r->time == first.time; r = spool_cursor_next(&s->cursor))
            self = sum_capped(self, r->value);
        if (first.time == 0 || (function->has_source && !first.dur)) {
            function->unplaced = sum_capped(function->unplaced, self);
            continue;
        }
        if (function->file && first.label)
            function->does_not_fit |=
                function->rows ? self && holds_no_code(buffer_str(&text))
                               : declares_another(buffer_str(&text), function->frame.name);
        last_line = (uint32_t)first.time;
        if (self || function->rows == 0)
            (void)VEC_PUSH(p, function->landmarks, last_line);
        add_row(t, function, last_line, self, first.label ? buffer_str(&text) : (str){0});
    }
    (void)VEC_PUSH(p, function->landmarks, last_line);
    if (function->unplaced)
        add_row(t, function, 0, function->unplaced, (str){0});
    pool_free(p, text.bytes);
}

static int heaviest_first(uint32_t a, uint32_t b, const void *context)
{
    const annotating *s = context;
    const int by_time = ORDER_OF(s->functions.items[b].self, s->functions.items[a].self);
    return by_time ? by_time : frame_compare(dict_get(&s->frames, a), dict_get(&s->frames, b));
}

/* --name, --min and -n choose whole functions. */
static bool add_rows(annotating *s, table *t, annotation *shown)
{
    query *q = s->query;
    const options *o = &q->options;
    const uint32_t *order = sorted_ids(s->frames.pool, s->functions.count, heaviest_first, s);
    for (size_t i = 0; order && i < s->functions.count && !job_failed(&q->job); i++) {
        const annotated_function *function = &s->functions.items[order[i]];
        if (function->self < o->analysis.min ||
            (o->name && !pattern_matches(o->name, function->frame.name)))
            continue;
        if (o->rows <= 0 || shown->functions.count < (uint64_t)o->rows) {
            add_rows_of(s, order[i], t);
            (void)VEC_PUSH(q->pool, shown->functions, *function);
            continue;
        }
        if (shown->functions_left_out++ == 0)
            t->choice.limit = t->offered;
        add_rows_of(s, order[i], NULL);
        table_skip(t, function->rows);
    }
    return !job_failed(&q->job);
}

static bool fail_without_match(annotating *s, const char *regex)
{
    job *j = &s->query->job;
    if (!s->had_samples)
        return job_fail(j, FAIL_NO_MATCH, "annotate: there are no samples; they need %s",
                        source_lines.recorded_by);
    const char *elsewhere = s->query->result.rows_elsewhere;
    return job_fail(j, FAIL_NO_MATCH,
                    "annotate: no function with self time and a URL matches '%.200s'%s%s", regex,
                    elsewhere ? ". " : nearest_phrase(&s->names),
                    elsewhere ? elsewhere : " (top lists the functions)");
}

static str without_anchors(str regex)
{
    regex = str_from(regex, str_starts(regex, "^"));
    return str_first(regex, regex.len - str_ends(regex, "$"));
}

static bool run_annotate(query *q)
{
    const options *o = &q->options;
    if (!o->by || (o->inputs.count == 0 && !o->files_from))
        return job_fail(&q->job, FAIL_USAGE,
                        "annotate takes a regular expression and then files (see: hotspan annotate "
                        "--help)");
    pool *p = pool_create(&q->job, "functions");
    annotating *s = POOL_NEW(p, annotating);
    annotation *shown = POOL_NEW(q->pool, annotation);
    question asked[] = {{&source_lines, &o->analysis,
                         .argument = pattern_compile(q->pool, str_of(o->by), "annotate")},
                        {&top_functions, &o->analysis, .choice = analysis_order(&top_functions)}};
    if (job_failed(&q->job) || !s || !shown || !query_single_range(q, &asked[0].range))
        return false;
    asked[1].range = asked[0].range;
    asked[1].choice.limit = NAMES_TO_SUGGEST_FROM;
    *s = (annotating){q, .frames.pool = p, .cursor.pool = p,
                      .names.wanted = without_anchors(str_of(o->by))};
    spool_init(&s->lines, p, q->resources.tuning.table_bytes);
    if (!plan_run_on_inputs(&(plan){q, asked, COUNT_OF(asked), .adds_files_up = true,
                                    .explains_no_rows = true, .gather = gather, .state = s}))
        return false;
    if (s->functions.count == 0)
        return fail_without_match(s, o->by);
    table *rows = table_create(&q->job, annotate_columns, ANNOTATE_COLUMNS, NULL);
    if (!rows)
        return false;
    rows->whole = s->whole;
    shown->has_maps_folder = o->maps_dir != NULL;
    q->result.rows = rows;
    q->result.title = "function";
    q->result.for_layouts = shown;
    return add_rows(s, rows, shown);
}

const command annotate_command = {
    .name = "annotate",
    .usage = "REGEX FILE...",
    .summary = "the source of the functions that match, with the time beside each line",
    .examples = "hotspan annotate '^parse$' trace.json.gz\n"
                "hotspan annotate 'cart\\.ts' --maps . app.cpuprofile\n"
                "hotspan annotate . -n 3 -r task@max trace.json.gz\n",
    .more_help = "REGEX matches a function's name or URL. The source comes from the trace, from a\n"
                 "source map, or from the folder of --maps. -n, --min and --name choose whole\n"
                 "functions.\n",
    .takes_pattern = true,
    .run = run_annotate,
    .in_library = true,
    .layouts =
        {[FORMAT_TEXT] = {put_annotation_text}, [FORMAT_MARKDOWN] = {put_annotation_markdown}},
};
