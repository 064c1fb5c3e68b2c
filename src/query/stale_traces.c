#include "query/stale_traces.h"

#include "grouping/numbering.h"

enum { MOST_NAMED = 3 };

static const column columns[] = {{"name", COLUMN_TEXT}};

/* clang names its trace as its object file, but for the extension. */
static str without_ending(str path, const char *ending)
{
    return str_ends(path, ending) ? str_first(path, path.len - strlen(ending)) : STR("");
}

typedef struct {
    dict stems;     /* of the traces beneath the log's folder, from there on */
    VEC(str) names; /* by stem */
    bool *is_fresh; /* by stem */
    bool made_objects, made_traces;
} trace_matcher;

/* CMake tries the compiler out while it configures, which is no step of any build. */
static void add_traces(aggregator *agg, trace_matcher *m)
{
    const string_list *traces = agg->question->argument;
    buffer log = {.pool = agg->pool};
    path_tidy(str_of(agg->job->path), &log);
    const str folder = path_folder(buffer_str(&log));
    for (size_t i = 0; i < traces->count; i++) {
        const str path = str_of(traces->items[i]);
        if (!str_equal(str_first(path, folder.len), folder) || str_find(path, "/CompilerId"))
            continue;
        const str name = str_from(path, folder.len),
                  stem = without_ending(name_uncompressed(name), ".json");
        if (stem.len && dict_add_str(&m->stems, stem) == m->names.count)
            (void)VEC_PUSH(agg->pool, m->names, name);
    }
}

static void match_step(trace_matcher *m, str output, buffer *scratch)
{
    const str stem = without_ending(output, str_ends(output, ".obj") ? ".obj" : ".o");
    if (stem.len == 0 || !buffer_set(scratch, stem))
        return;
    for (size_t i = 0; i < scratch->len; i++)
        if (scratch->bytes[i] == '\\')
            scratch->bytes[i] = '/';
    const uint32_t id = dict_find(&m->stems, (dict_key){.a = buffer_str(scratch)});
    m->made_objects = true;
    m->made_traces |= id != NO_ID;
    if (id != NO_ID)
        m->is_fresh[id] = true;
}

static void find_stale_traces(aggregator *agg)
{
    const trace *t = agg->trace;
    trace_matcher m = {.stems.pool = agg->pool};
    add_traces(agg, &m);
    if (m.names.count == 0 || !(m.is_fresh = POOL_ARRAY(agg->pool, bool, m.names.count)))
        return;
    buffer scratch = {.pool = agg->pool};
    spool_cursor steps = {.pool = agg->pool};
    for (uint32_t thread = 0; thread < t->threads.count; thread++) {
        spool_cursor_open_settled(&steps, &t->spool, lane_of(thread, LANE_SLICES));
        for (const record *r; (r = spool_cursor_next(&steps));)
            match_step(&m, trace_label_name(t, slice_unpack(r).label), &scratch);
    }
    /* Otherwise the traces were moved or named in another way, and their paths tell nothing. */
    const bool can_tell = m.made_objects ? m.made_traces : t->facts.events < t->facts.logged_steps;
    for (size_t i = 0; can_tell && i < m.names.count; i++)
        if (!m.is_fresh[i])
            table_add(agg->out, (cell[]){cell_text(m.names.items[i])});
}

question question_of_stale_traces(const string_list *traces)
{
    static const analysis stale_traces = {COLUMNS(columns), .needs = NEED_SLICES | NEED_NAMES,
                                          .on_end = find_stale_traces};
    static const analysis_options settings = {.min = UNKNOWN, .timeline_buckets = 1};
    return (question){&stale_traces, &settings, .argument = (void *)traces};
}

void warn_of_stale_traces(job *of_log, table *stale)
{
    const uint64_t count = table_row_count(stale);
    buffer names = {.pool = stale->pool};
    table_cursor c = table_open_first(stale, MOST_NAMED);
    for (const cell *row; (row = table_next(&c));)
        buffer_printf(&names, "%s%s", names.len ? ", " : "", row->text.ptr);
    if (count > MOST_NAMED)
        buffer_printf(&names, " and %s more", format_count((int64_t)count - MOST_NAMED).text);
    if (count)
        job_warn_detail(of_log, WARN_STALE_TRACE, NO_OFFSET,
                        "%s; delete the trace of a source that is no longer built",
                        buffer_str(&names).ptr);
}
