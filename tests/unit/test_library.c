/* The library through its public header: queries, and handles in several threads. */
#include <math.h>
#include <sched.h>

#include "library.h"

#define TWO_SLICES                                                                                 \
    "[{\"name\":\"outer\",\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":0,\"dur\":100.5},"               \
    "{\"name\":\"in\\u00e9\",\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":10,\"dur\":30.25}"

enum { THREADS = 4, EVENTS = 20000 };

START_TEST(rows_come_as_text_integers_and_numbers)
{
    hotspan_query *query = query_on("top", TWO_SLICES "]");
    size_t length;
    ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_OK);
    ck_assert_str_eq(hotspan_query_column(query, 0), "name");
    ck_assert_ptr_null(hotspan_query_column(query, 99));
    ck_assert_ptr_null(hotspan_query_text(query, "name", NULL));

    ck_assert_int_eq(hotspan_query_next(query), 1);
    const char *name = hotspan_query_text(query, "name", NULL);
    ck_assert_str_eq(hotspan_query_text(query, "self_us", NULL), "70.25");
    ck_assert_str_eq(name, "outer");
    ck_assert_int_eq(hotspan_query_integer(query, "self_us"), 100500 - 30250);
    ck_assert_int_eq(hotspan_query_integer(query, "count"), 1);
    ck_assert_double_eq(hotspan_query_number(query, "total_us"), 100.5);

    ck_assert_int_eq(hotspan_query_next(query), 1);
    ck_assert_str_eq(hotspan_query_text(query, "name", &length), "in\xc3\xa9");
    ck_assert_uint_eq(length, 4);
    ck_assert_int_eq(hotspan_query_next(query), 0);
    ck_assert_int_eq(hotspan_query_next(query), 0);
    ck_assert_str_eq(hotspan_query_error(query), "");
}

START_TEST(what_is_absent_is_never_zero)
{
    hotspan_query *query = query_on("top", TWO_SLICES "]");
    hotspan_query_run(query);
    ck_assert_int_eq(hotspan_query_next(query), 1);
    for (const char *const *name = (const char *[]){"cpu_us", "no_such", NULL}; *name; name++) {
        ck_assert_ptr_null(hotspan_query_text(query, *name, NULL));
        ck_assert(hotspan_query_integer(query, *name) == HOTSPAN_UNKNOWN);
        ck_assert(isnan(hotspan_query_number(query, *name)));
    }
    ck_assert(hotspan_query_integer(query, "name") == HOTSPAN_UNKNOWN);
    ck_assert(isnan(hotspan_query_number(query, "name")));
}

START_TEST(every_analysis_answers)
{
    static const struct {
        const char *analysis, *key, *value, *column;
        int64_t ns;
    } cases[] = {
        {"top", "range", "20us..50us", "self_us", 20250},
        {"tree", "callers", "false", "total_us", 100500},
        {"stat", "mmap", "true", "busy_us", 100500},
        {"list events", "name", "^in", "dur_us", 30250},
    };
    hotspan_query *query = query_on(cases[_i].analysis, TWO_SLICES "]");
    char *value = pool_copy(memory, str_of(cases[_i].value));
    ck_assert_int_eq(hotspan_query_set(query, cases[_i].key, value), HOTSPAN_OK);
    value[0] = '?';
    ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_OK);
    ck_assert_int_eq(hotspan_query_next(query), 1);
    ck_assert_int_eq(hotspan_query_integer(query, cases[_i].column), cases[_i].ns);
}

START_TEST(diff_and_check_take_inputs_in_the_command_line_s_order)
{
    hotspan_query *diff = query_on("diff", TWO_SLICES "]");
    hotspan_query_add_input(diff, file_with(TWO_SLICES
                                            ",{\"name\":\"new\",\"ph\":\"X\",\"pid\":1,\"tid\":2,"
                                            "\"ts\":200,\"dur\":7}]"));
    ck_assert_int_eq(hotspan_query_run(diff), HOTSPAN_OK);
    ck_assert_int_eq(hotspan_query_next(diff), 1);
    ck_assert_int_eq(hotspan_query_integer(diff, "delta_self_us"), 7000);

    hotspan_query *check = query_on("check", "busy <= 100us\nbusy <= 101us\n");
    hotspan_query_add_input(check, file_with(TWO_SLICES "]"));
    ck_assert_int_eq(hotspan_query_run(check), HOTSPAN_OK);
    for (size_t i = 0; i < 2; i++) {
        ck_assert_int_eq(hotspan_query_next(check), 1);
        ck_assert_str_eq(hotspan_query_text(check, "verdict", NULL), i ? "pass" : "fail");
    }
}

START_TEST(a_cut_file_is_partial_unless_strict)
{
    hotspan_query *query = query_on("top", TWO_SLICES ",{\"name\":");
    expect_error(query, HOTSPAN_PARTIAL, ": byte ");
    ck_assert_int_eq(hotspan_query_next(query), 1);

    query = query_on("top", TWO_SLICES ",{\"name\":");
    hotspan_query_set(query, "strict", "true");
    expect_error(query, HOTSPAN_ERR_INPUT, ": byte ");
    ck_assert_int_eq(hotspan_query_next(query), HOTSPAN_ERR_INPUT);
}

START_TEST(the_first_error_sticks)
{
    static const struct {
        const char *analysis, *key, *value, *text;
        hotspan_status status;
        const char *words;
    } cases[] = {
        {"record", "rows", "x", "[]", HOTSPAN_ERR_USAGE, "'record' is no analysis"},
        {"sql", "rows", "1", "[]", HOTSPAN_ERR_USAGE, "'sql' is no analysis"},
        {"list task", "rows", "1", "[]", HOTSPAN_ERR_USAGE, "did you mean 'tasks'"},
        {"top", "output", "x", "[]", HOTSPAN_ERR_USAGE, "no option 'output'"},
        {"top", "callers", "true", "[]", HOTSPAN_ERR_USAGE, "no option 'callers'"},
        {"top", "rows", NULL, "[]", HOTSPAN_ERR_USAGE, "needs a value"},
        {"top", "thread", "nobody", TWO_SLICES "]", HOTSPAN_ERR_NO_MATCH,
         "no thread matches 'nobody'"},
        {"top", "rows", "1", "plain words", HOTSPAN_ERR_INPUT, "not JSON, so not a trace"},
        {"top", "files-from", "/dev/null/list", NULL, HOTSPAN_ERR_IO,
         "/dev/null/list: cannot read"},
    };
    hotspan_query *query = query_on(cases[_i].analysis, cases[_i].text);
    hotspan_query_set(query, cases[_i].key, cases[_i].value);
    expect_error(query, cases[_i].status, cases[_i].words);
    ck_assert_int_eq(hotspan_query_next(query), cases[_i].status);
    ck_assert_int_eq(hotspan_query_set(query, "rows", "1"), cases[_i].status);
    expect_error(query, cases[_i].status, cases[_i].words);
}

START_TEST(calls_out_of_order_are_refused)
{
    ck_assert_int_eq(hotspan_query_next(query_on("top", "[]")), HOTSPAN_ERR_USAGE);
    hotspan_query *query = query_on("top", TWO_SLICES "]");
    ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_OK);
    expect_error(query, HOTSPAN_ERR_USAGE, "already run");
    hotspan_query_destroy(NULL);
    hotspan_reader_destroy(NULL);
    ck_assert_str_eq(hotspan_version(), HOTSPAN_VERSION);
}

/* One thread's work, on a file of its own: event i lasts i * scale microseconds. */
typedef struct {
    const char *path;
    atomic_int *meeting;
    int64_t scale, events, read_ns, queried_ns, strangers;
    hotspan_status status;
} share;

/* Waits until every thread has come as often. macOS has no pthread_barrier_t. */
static void meet(atomic_int *arrivals)
{
    const int all = ((*arrivals)++ / THREADS + 1) * THREADS;
    while (*arrivals < all)
        sched_yield();
}

static int add_event(hotspan_event *event, void *context)
{
    share *own = context;
    const char *scale = hotspan_event_arg(event, "data.scale", NULL);
    /* All the readers are inside a callback at once, each holding text of its own. */
    if (own->events++ % 1000 == 0)
        meet(own->meeting);
    own->strangers += strtol(scale, NULL, 10) != own->scale;
    own->read_ns += hotspan_event_dur_ns(event);
    return 0;
}

static void *read_and_query(void *context)
{
    share *own = context;
    hotspan_reader *reader;
    hotspan_reader_create(add_event, own, &reader);
    own->status = hotspan_reader_read_file(reader, own->path);
    hotspan_reader_destroy(reader);

    hotspan_query *query;
    hotspan_query_create("top", &query);
    hotspan_query_add_input(query, own->path);
    hotspan_query_run(query);
    while (hotspan_query_next(query) == 1)
        own->queried_ns += hotspan_query_integer(query, "self_us");
    hotspan_query_destroy(query);
    return NULL;
}

START_TEST(readers_and_queries_work_at_once_in_different_threads)
{
    atomic_int meeting = 0;
    pthread_t threads[THREADS];
    share shares[THREADS];
    for (int t = 0; t < THREADS; t++) {
        buffer text = {.pool = memory};
        for (long i = 1; i <= EVENTS; i++)
            buffer_printf(&text,
                          "%c{\"name\":\"n%ld\",\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%ld00000,"
                          "\"dur\":%ld,\"args\":{\"data\":{\"scale\":%d}}}%s",
                          i == 1 ? '[' : ',', i % 7, i, i * (t + 1), t + 1, i == EVENTS ? "]" : "");
        shares[t] = (share){file_with(text.bytes), &meeting, t + 1};
        ck_assert_int_eq(pthread_create(&threads[t], NULL, read_and_query, &shares[t]), 0);
    }
    for (int t = 0; t < THREADS; t++) {
        const int64_t sum_ns = INT64_C(1000) * (t + 1) * EVENTS * (EVENTS + 1) / 2;
        pthread_join(threads[t], NULL);
        ck_assert_int_eq(shares[t].status, HOTSPAN_OK);
        ck_assert_int_eq(shares[t].strangers, 0);
        ck_assert_int_eq(shares[t].read_ns, sum_ns);
        ck_assert_int_eq(shares[t].queried_ns, sum_ns);
    }
}

START_TEST(flags_work_as_on_the_command_line)
{
    const char *trace =
        "[{\"name\":\"Layout\",\"cat\":\"devtools.timeline\",\"ph\":\"X\",\"ts\":1,\"dur\":8},"
        "{\"name\":\"q\",\"ph\":\"C\",\"ts\":2,\"args\":{\"n\":1.5}},"
        "{\"name\":\"q\",\"ph\":\"C\",\"ts\":3,\"args\":{\"n\":4}}]";
    const struct {
        const char *command, *flag, *value, *column;
        double wanted;
    } asked[] = {{"stat", "metric", "growth(q.n)", "growth(q.n)", 2.5},
                 {"top", "native", "true", "self_us", 8},
                 {"top", "where", "dur>5us", "self_us", 8},
                 {"top", "percentiles", "true", "p95_us", 8},
                 {"trend", "metric", "max(q.n)", "value", 4}};
    hotspan_query *query = query_on(asked[_i].command, trace);
    hotspan_query_set(query, asked[_i].flag, asked[_i].value);
    ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_OK);
    ck_assert(hotspan_query_next(query));
    ck_assert_double_eq(hotspan_query_number(query, asked[_i].column), asked[_i].wanted);
}
END_TEST

START_TEST(annotate_takes_its_expression_as_list_takes_its_kind)
{
    const char *profile =
        "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"get size\",\"url\":"
        "\"a.js\",\"lineNumber\":2},\"positionTicks\":[{\"line\":5,\"ticks\":2}]}],"
        "\"startTime\":0,\"endTime\":20,\"samples\":[1,1],\"timeDeltas\":[0,10]}";
    hotspan_query *query = query_on("annotate ^get size$", profile);
    ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_OK);
    ck_assert(hotspan_query_next(query));
    ck_assert_int_eq(hotspan_query_integer(query, "line"), 5);
    ck_assert_double_eq(hotspan_query_number(query, "self_us"), 20);
}
END_TEST

UNIT_MAIN("library", {annotate_takes_its_expression_as_list_takes_its_kind},
          {flags_work_as_on_the_command_line, 5}, {rows_come_as_text_integers_and_numbers},
          {what_is_absent_is_never_zero}, {every_analysis_answers, 4},
          {diff_and_check_take_inputs_in_the_command_line_s_order},
          {a_cut_file_is_partial_unless_strict}, {the_first_error_sticks, 9},
          {calls_out_of_order_are_refused}, {readers_and_queries_work_at_once_in_different_threads})
