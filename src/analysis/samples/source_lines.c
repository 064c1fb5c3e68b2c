#include "analysis/samples/source_lines.h"

#include <stdlib.h>

#include "analysis/samples/line_times.h"
#include "base/file.h"
#include "base/sort.h"
#include "source/function_lines.h"
#include "trace/source_maps.h"

static const column columns[] = {
    [SOURCE_LINE_NAME] = {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    [SOURCE_LINE_URL] = {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    [SOURCE_LINE_FUNCTION_LINE] = {"function_line", COLUMN_INTEGER, MERGE_KEY, ROLE_LINE},
    [SOURCE_LINE_FUNCTION_COLUMN] = {"function_column", COLUMN_INTEGER, MERGE_KEY, ROLE_COLUMN},
    [SOURCE_LINE_NUMBER] = {"line", COLUMN_INTEGER, MERGE_KEY},
    [SOURCE_LINE_SELF] = {"self_us", COLUMN_TIME, MERGE_SUM, ROLE_SELF},
    [SOURCE_LINE_TEXT] = {"text", COLUMN_TEXT},
    [SOURCE_LINE_DOUBT] = {"doubt", COLUMN_INTEGER},
    [SOURCE_LINE_FILE] = {"file", COLUMN_TEXT},
};

/* What a position stands for. */
typedef struct {
    uint32_t frame;
    uint32_t function; /* the position where its function starts, which may be itself */
    int64_t time;
} position_use;

typedef struct {
    aggregator *agg;
    source_finder *finder;
    VEC(script_position) positions;
    VEC(position_use) uses;  /* by position */
    VEC(uint32_t) functions; /* their positions */
    id_map function_of_frame;

    /* Of the text that is being read. */
    text_doubt doubt;
    str file;
} annotator;

enum { NOT_WANTED = NO_ID - 1 };

static uint32_t add_position(annotator *a, script_position position, position_use use)
{
    return VEC_PUSH(a->agg->pool, a->positions, position) && VEC_PUSH(a->agg->pool, a->uses, use)
               ? (uint32_t)a->positions.count - 1
               : NO_ID;
}

static uint32_t add_function_if_wanted(annotator *a, uint32_t frame)
{
    const aggregator *agg = a->agg;
    const call_frame shown = shown_frame(agg, frame);
    if (shown.url.len == 0 || !call_frame_matches(shown, agg->question->argument))
        return NOT_WANTED;
    const uint32_t at = (uint32_t)a->positions.count;
    const script_position start = {trace_frame(agg->trace, frame), .wants_source = true};
    return VEC_PUSH(agg->pool, a->functions, at) ? add_position(a, start, (position_use){frame, at})
                                                 : NO_ID;
}

static bool add_places(annotator *a)
{
    const line_times *state = a->agg->state;
    for (uint32_t id = 0; id < state->times.count && !job_failed(a->agg->job); id++) {
        const timed_place place = line_times_place(state, id);
        if (state->times.items[id] == 0)
            continue;
        uint32_t function = id_map_get(&a->function_of_frame, place.frame);
        if (function == NO_ID)
            function = id_map_set(&a->function_of_frame, a->agg->pool, place.frame,
                                  add_function_if_wanted(a, place.frame));
        if (function >= NOT_WANTED)
            continue;
        const call_frame own = a->positions.items[function].generated;
        add_position(a, (script_position){{own.name, own.url, place.line, place.column}},
                     (position_use){place.frame, function, state->times.items[id]});
    }
    return !job_failed(a->agg->job);
}

static bool is_top_level(const script_position *function)
{
    return function->generated.line == 1 && function->generated.column == 1;
}

/* V8 gives inlined code the lines of the function that it came from. */
static int64_t line_of(const script_position *place, const script_position *function)
{
    if (place->generated.column == 0 && place->line_is_mixed)
        return ON_MIXED_LINE;
    if (function->mapped &&
        (!place->mapped || !str_equal(place->original.url, function->original.url)))
        return UNKNOWN;
    const uint32_t line = function->mapped ? place->original.line : place->generated.line;
    return line && (line >= position_shown(function)->line || is_top_level(function))
               ? (int64_t)line
               : UNKNOWN;
}

static void add_row(const annotator *a, uint32_t function, int64_t line, int64_t time, str text)
{
    const call_frame shown = shown_frame(a->agg, a->uses.items[function].frame);
    table_add(a->agg->out,
              (cell[]){cell_text(shown.name), cell_text(shown.url), cell_position(shown.line),
                       cell_position(shown.column), cell_number(line), cell_number(time),
                       cell_text(text), cell_number(a->doubt), cell_text(a->file)});
}

static void add_times(const annotator *a)
{
    for (size_t at = 0; at < a->positions.count; at++) {
        const position_use *use = &a->uses.items[at];
        if (use->time)
            add_row(a, use->function,
                    line_of(&a->positions.items[at], &a->positions.items[use->function]), use->time,
                    (str){0});
    }
}

static function_start start_of(const annotator *a, uint32_t function)
{
    const script_position *position = &a->positions.items[function];
    const call_frame *shown =
        is_top_level(position) ? &position->generated : position_shown(position);
    return (function_start){shown->line, shown->column, is_top_level(position), !position->mapped,
                            function};
}

/* Functions that compare as equal are in one text. */
static int compare_texts(const script_position *x, const script_position *y)
{
    const int by_url = str_compare(position_shown(x)->url, position_shown(y)->url);
    return by_url                           ? by_url
           : x->mapped != y->mapped         ? ORDER_OF(x->mapped, y->mapped)
           : x->has_source != y->has_source ? ORDER_OF(x->has_source, y->has_source)
                                            : ORDER_OF(x->source.start, y->source.start);
}

static int compare_functions(uint32_t x, uint32_t y, const void *context)
{
    const annotator *a = context;
    const int by_text = compare_texts(&a->positions.items[x], &a->positions.items[y]);
    const function_start first = start_of(a, x), second = start_of(a, y);
    return by_text                     ? by_text
           : first.line != second.line ? ORDER_OF(first.line, second.line)
                                       : ORDER_OF(first.column, second.column);
}

static void add_source_line(void *a, uint32_t function, uint32_t line, str text)
{
    add_row(a, function, line, UNKNOWN, text);
}

static int compare_starts(const void *left, const void *right)
{
    const function_start *x = left, *y = right;
    return x->line != y->line ? ORDER_OF(x->line, y->line) : ORDER_OF(x->column, y->column);
}

/* An edit moves the functions below it, so all that were sampled in the script are witnesses. Those
 * that V8 makes up, such as <static_initializer>, are not. */
static bool is_other_version(const trace *t, pool *p, str url, const stored_text *text)
{
    VEC(function_start) all = {0};
    for (uint32_t id = 0; id < t->frame_uses.count; id++) {
        const call_frame own = trace_frame(t, id);
        if (t->frame_uses.items[id] && own.line && own.column && (own.line > 1 || own.column > 1) &&
            str_equal(own.url, url) && !str_starts(own.name, "<") &&
            !VEC_PUSH(p, all, (function_start){own.line, own.column, .must_fit = true}))
            return false;
    }
    if (all.count == 0)
        return false;
    qsort(all.items, all.count, sizeof *all.items, compare_starts);
    return text_lacks_a_function(text, all.items, all.count);
}

/* A checkout or a copy writes the two in any order. */
#define COPIED_TOGETHER (2 * SECOND)

static text_doubt doubt_about(const trace *t, pool *p, const script_position *function,
                              const stored_text *text)
{
    file_status recording;
    if (!text->path)
        return TEXT_SEEMS_RIGHT;
    if (!function->mapped && is_other_version(t, p, function->generated.url, text))
        return TEXT_OF_OTHER_VERSION;
    return file_status_of(t->path, &recording) && recording.type == FILE_IS_REGULAR &&
                   text->modified_ns - COPIED_TOGETHER > recording.modified_ns
               ? TEXT_OF_NEWER_FILE
               : TEXT_SEEMS_RIGHT;
}

static void add_source_of(annotator *a, const uint32_t *functions, size_t count)
{
    pool *p = pool_create(a->agg->job, "functions");
    function_start *starts = POOL_ARRAY(p, function_start, count);
    stored_text text;
    if (starts && source_finder_text(a->finder, &a->positions.items[functions[0]], p, &text)) {
        for (size_t i = 0; i < count; i++)
            starts[i] = start_of(a, functions[i]);
        a->doubt = doubt_about(a->agg->trace, p, &a->positions.items[functions[0]], &text);
        a->file = text.path ? str_of(text.path) : (str){0};
        visit_function_lines(&text, starts, count, add_source_line, a);
    }
    pool_destroy(p);
}

static void add_sources(annotator *a)
{
    uint32_t *functions = a->functions.items;
    const size_t count = a->functions.count;
    sort_ids(a->agg->pool, functions, count, compare_functions, a);
    for (size_t first = 0, end = 0; first < count && !job_failed(a->agg->job); first = end) {
        while (end < count && compare_texts(&a->positions.items[functions[first]],
                                            &a->positions.items[functions[end]]) == 0)
            end++;
        add_source_of(a, functions + first, end - first);
    }
}

static void finish(aggregator *agg)
{
    annotator a = {agg};
    dict texts = {.pool = agg->pool};
    if (add_places(&a) && a.functions.count &&
        (a.finder = source_finder_create(agg->pool, agg->trace)) &&
        source_finder_map(a.finder, a.positions.items, a.positions.count, &texts, NULL)) {
        add_times(&a);
        add_sources(&a);
    }
    /* Here --maps may as well be a folder of scripts that need no map. */
    agg->job->warnings.count[WARN_SOURCE_MAP_MISSING] = 0;
}

const analysis source_lines = {
    .name = "line",
    COLUMNS(columns),
    FROM_LINE_TIMES,
    .on_end = finish,
};
