/* An open trace: the file is read once, and then asked ten questions.
 *
 *     cc ten_questions.c $(pkg-config --cflags --libs hotspan) -o ten_questions
 *     ./ten_questions trace.json.gz */
#include <hotspan.h>
#include <stdio.h>

static const struct {
    const char *analysis, *key, *value;
} questions[] = {
    {"report", "thread", "auto"},   {"top", "by", "function"},    {"top", "by", "event"},
    {"top", "by", "activity"},      {"top", "range", "task@max"}, {"tree", "native", "true"},
    {"list tasks", "min", "100ms"}, {"list gc", "sort", "dur"},   {"list threads", "sort", "busy"},
    {"stat", "thread", "all"},
};

static int print(const void *bytes, size_t length, void *stream)
{
    return fwrite(bytes, 1, length, stream) != length;
}

static void ask(const hotspan_trace *trace, const char *analysis, const char *key,
                const char *value)
{
    hotspan_query *query;
    if (hotspan_query_create(analysis, &query) != HOTSPAN_ERR_MEMORY) {
        hotspan_query_set(query, key, value);
        hotspan_query_set(query, "rows", "3");
        hotspan_query_add_trace(query, trace);
        hotspan_query_on_output(query, "text", print, stdout);
        printf("\n== %s, %s %s\n", analysis, key, value);
        /* A trace may have no long task. That fails this query, and leaves the trace usable. */
        if (hotspan_query_run(query) != HOTSPAN_OK)
            printf("%s\n", hotspan_query_error(query));
    }
    hotspan_query_destroy(query);
}

int main(int argc, char **argv)
{
    hotspan_trace *trace;
    const hotspan_status status = hotspan_trace_open(argc > 1 ? argv[1] : "-", NULL, &trace);
    if (status != HOTSPAN_OK && trace)
        fprintf(stderr, "%s\n", hotspan_trace_error(trace));
    for (size_t i = 0; status >= 0 && i < sizeof questions / sizeof *questions; i++)
        ask(trace, questions[i].analysis, questions[i].key, questions[i].value);
    hotspan_trace_close(trace);
    return status != HOTSPAN_OK;
}
