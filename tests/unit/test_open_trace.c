/* An open trace answers as its file does, in any order of questions and from several threads. */
#include "library.h"

#define RECORDED "testdata/recorded/"

static const char *const recordings[] = {
    RECORDED "chrome-planted.json.gz",   RECORDED "node-hot.cpuprofile",
    RECORDED "clang-time-trace.json.gz", RECORDED "node-trace-events.json.gz",
    RECORDED "devtools-panel.json.gz",   RECORDED "vite-click.json.gz"};

typedef struct {
    const char *analysis, *format, *key, *value;
} asking;

static const asking askings[] = {
    {"report", "text"},
    {"report", "json"},
    {"report", "html"},
    {"report", "md", "range", "task@max"},
    {"top", "json"},
    {"top", "csv", "by", "line"},
    {"top", "json", "by", "size"},
    {"top", "json", "by", "arg:detail"},
    {"top", "json", "by", "span"},
    {"top", "json", "by", "timing"},
    {"top", "json", "focus", "e"},
    {"top", "json", "percentiles", "true"},
    {"top", "json", "thread", "nowhere"},
    {"annotate .", "text", "rows", "3"},
    {"tree", "json", "native", "true"},
    {"stat", "json", "range", "50ms..300ms"},
    {"list tasks", "jsonl"},
    {"list waits", "json"},
    {"list spans", "json"},
    {"list events", "jsonl", "range", "..200ms"},
    {"list counters", "json"},
    {"list requests", "text"},
    {"list threads", "json"},
    {"cut", "json", "range", "50ms..300ms"},
    {"export", "folded"},
    {"save", "json"},
};

static int keep_bytes(const void *bytes, size_t length, void *text)
{
    return !buffer_add(text, bytes, length);
}

/* The output, and then the status and the error. Of the path, if there is no open trace. */
static str answer(asking asked, const char *path, const hotspan_trace *open)
{
    buffer text = {.pool = memory};
    hotspan_query *query;
    hotspan_query_create(asked.analysis, &query);
    if (asked.key)
        hotspan_query_set(query, asked.key, asked.value);
    if (open)
        hotspan_query_add_trace(query, open);
    else
        hotspan_query_add_input(query, path);
    hotspan_query_on_output(query, asked.format, keep_bytes, &text);
    const hotspan_status status = hotspan_query_run(query);
    buffer_printf(&text, "\n%d %s", status, hotspan_query_error(query));
    hotspan_query_destroy(query);
    return buffer_str(&text);
}

static void close_trace(void *open)
{
    hotspan_trace_close(open);
}

static hotspan_trace *opened(const char *path, const char *const *pairs, hotspan_status expected)
{
    hotspan_trace *open;
    ck_assert_int_eq(hotspan_trace_open(path, pairs, &open), expected);
    pool_defer(memory, close_trace, open);
    return open;
}

typedef struct {
    const hotspan_trace *open;
    size_t first; /* the question that it starts with */
    str answers[COUNT_OF(askings)];
} asker;

static void *ask_all(void *state)
{
    asker *own = state;
    for (size_t i = 0; i < COUNT_OF(askings); i++) {
        const size_t next = (own->first + i) % COUNT_OF(askings);
        own->answers[next] = answer(askings[next], NULL, own->open);
    }
    return NULL;
}

START_TEST(two_threads_get_the_answers_of_the_file)
{
    const char *path = recordings[_i];
    const hotspan_trace *open = opened(path, (const char *[]){"mem", "16M", NULL}, HOTSPAN_OK);
    asker one = {open, 0}, other = {open, _i % 2 ? COUNT_OF(askings) / 2 : 0};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, ask_all, &other), 0);
    ask_all(&one);
    pthread_join(thread, NULL);
    size_t succeeded = 0;
    for (size_t i = 0; i < COUNT_OF(askings); i++) {
        const str wanted = answer(askings[i], path, NULL);
        succeeded += str_ends(wanted, "\n0 ");
        EXPECT(str_equal(one.answers[i], wanted) && str_equal(other.answers[i], wanted),
               "%s: question %zu", path, i);
    }
    ck_assert_uint_gt(succeeded, COUNT_OF(askings) - 4);
    ck_assert_uint_lt(succeeded, COUNT_OF(askings));
}
END_TEST

#define ONE_SLICE                                                                                  \
    "[{\"name\":\"a\",\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":5,\"dur\":7,\"args\":{\"k\":"        \
    "\"old\"}}"

static void overwrite(const char *path, const char *text)
{
    FILE *file = fopen(path, "r+");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

START_TEST(what_was_kept_is_not_read_again)
{
    const char *path = file_with(ONE_SLICE "]");
    const hotspan_trace *open = opened(path, (const char *[]){"arg", "k", NULL}, HOTSPAN_OK);
    overwrite(path, "no trace");
    ck_assert(str_find(answer((asking){"top", "csv"}, NULL, open), "a,1,7,7"));
    ck_assert(str_find(answer((asking){"top", "csv", "by", "arg:k"}, NULL, open), "old,1,7,7"));
}
END_TEST

START_TEST(other_args_come_from_the_same_file_even_if_it_is_gone)
{
    const char *path = file_with(ONE_SLICE "]");
    const hotspan_trace *open = opened(path, NULL, HOTSPAN_OK);
    ck_assert_int_eq(unlink(path), 0);
    ck_assert(str_find(answer((asking){"top", "csv", "by", "arg:k"}, NULL, open), "old,1,7,7"));
    ck_assert(str_find(answer((asking){"list events", "jsonl"}, NULL, open), "\"old\""));
}
END_TEST

START_TEST(a_loss_is_told_on_opening_and_by_each_query)
{
    const hotspan_trace *open = opened(file_with(ONE_SLICE ",{\"name\":"), NULL, HOTSPAN_PARTIAL);
    ck_assert(strstr(hotspan_trace_error(open), "byte "));
    for (int i = 0; i < 2; i++) {
        hotspan_query *query = query_on("stat", NULL);
        hotspan_query_add_trace(query, open);
        ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_PARTIAL);
        ck_assert_int_eq(hotspan_query_open_section(query, "warnings"), 1);
        ck_assert_int_eq(hotspan_query_next(query), 1);
        ck_assert_str_eq(hotspan_query_text(query, "code", NULL), "cut_file");
        ck_assert_int_eq(hotspan_query_integer(query, "count"), 1);
    }
}
END_TEST

START_TEST(what_cannot_be_opened_says_why)
{
    hotspan_query *query = query_on("top", NULL);
    hotspan_query_add_trace(query, opened("nowhere.json", NULL, HOTSPAN_ERR_IO));
    expect_error(query, HOTSPAN_ERR_IO, "nowhere.json");
    const char *path = file_with(ONE_SLICE "]");
    ck_assert(strstr(
        hotspan_trace_error(opened(path, (const char *[]){"by", "event", NULL}, HOTSPAN_ERR_USAGE)),
        "no option 'by'"));
    opened(path, (const char *[]){"mem", NULL}, HOTSPAN_ERR_USAGE);
    query = query_on("diff", NULL);
    for (int i = 0; i < 2; i++)
        hotspan_query_add_trace(query, opened(path, NULL, HOTSPAN_OK));
    expect_error(query, HOTSPAN_ERR_USAGE, "the same path");
}
END_TEST

START_TEST(its_maps_are_those_of_a_query_wherever_the_program_has_gone)
{
    const char *path = RECORDED "node-minified.cpuprofile";
    const hotspan_trace *open = opened(path, (const char *[]){"maps", RECORDED, NULL}, HOTSPAN_OK);
    const str saved = answer((asking){"save", "json", "maps", RECORDED}, path, NULL),
              lines = answer((asking){"top", "json", "by", "line"}, NULL, open);
    ck_assert(str_find(saved, "--maps") && !str_find(lines, "app.min.js"));
    ck_assert(str_equal(answer((asking){"save", "json"}, NULL, open), saved));
    ck_assert(!str_find(answer((asking){"list marks", "json"}, NULL, open), "--maps"));
    path_text folder;
    ck_assert(system_real_path(".", &folder) && chdir("/") == 0);
    ck_assert(str_equal(answer((asking){"top", "json", "by", "line"}, NULL, open), lines));
    ck_assert_int_eq(chdir(folder.text), 0);
}
END_TEST

START_TEST(a_report_has_sections)
{
    hotspan_query *query = query_on("report", ONE_SLICE "]");
    ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_OK);
    ck_assert_int_eq(hotspan_query_next(query), 0);
    ck_assert_str_eq(hotspan_query_section(query, 0), "stat");
    ck_assert_ptr_null(hotspan_query_section(query, 99));
    for (int again = 0; again < 2; again++) {
        ck_assert_int_eq(hotspan_query_open_section(query, "top --by event"), 1);
        ck_assert_int_eq(hotspan_query_next(query), 1);
        ck_assert_int_eq(hotspan_query_integer(query, "self_us"), 7000);
    }
    ck_assert_int_eq(hotspan_query_open_section(query, "list tasks"), 0);
    ck_assert_int_eq(hotspan_query_next(query), 0);
}
END_TEST

static int refuse_bytes(const void *bytes, size_t length, void *calls)
{
    (void)bytes;
    (void)length;
    return ++*(int *)calls;
}

START_TEST(output_can_be_cancelled_and_is_needed_for_a_product)
{
    int calls = 0;
    hotspan_query *query = query_on("list events", NULL);
    hotspan_query_add_input(query, recordings[0]);
    hotspan_query_on_output(query, "jsonl", refuse_bytes, &calls);
    ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_CANCELLED);
    ck_assert_int_eq(calls, 1);
    expect_error(query_on("cut", ONE_SLICE "]"), HOTSPAN_ERR_USAGE, "hotspan_query_on_output");
    ck_assert(str_find(answer((asking){"top", "xml"}, recordings[1], NULL), "is no format of top"));
    ck_assert(str_find(answer((asking){"export", "sqlite"}, recordings[1], NULL),
                       "only the command line"));
}
END_TEST

START_TEST(only_a_query_that_reads_scripts_is_told_of_their_broken_maps)
{
    const char *path =
        file_with("[{\"name\":\"FunctionCall\",\"ph\":\"X\",\"ts\":1,\"dur\":9,\"args\":{\"data\":"
                  "{\"url\":\"a.js\"}}},{\"name\":\"ScriptCatchup\",\"ph\":\"X\",\"ts\":20,\"dur\":"
                  "1,\"args\":"
                  "{\"data\":{\"scriptId\":1,\"url\":\"a.js\",\"sourceMapUrl\":\"data:,\"}}}]");
    const hotspan_trace *open = opened(path, NULL, HOTSPAN_OK);
    ck_assert(str_find(answer((asking){"list calls", "json"}, path, open), "source_map_broken"));
    ck_assert(!str_find(answer((asking){"stat", "json"}, path, open), "source_map_broken"));
}
END_TEST

UNIT_MAIN("open_trace", {only_a_query_that_reads_scripts_is_told_of_their_broken_maps},
          {two_threads_get_the_answers_of_the_file, COUNT_OF(recordings)},
          {what_was_kept_is_not_read_again},
          {other_args_come_from_the_same_file_even_if_it_is_gone},
          {a_loss_is_told_on_opening_and_by_each_query}, {what_cannot_be_opened_says_why},
          {a_report_has_sections}, {its_maps_are_those_of_a_query_wherever_the_program_has_gone},
          {output_can_be_cancelled_and_is_needed_for_a_product})
