/* The library's replay, for an aggregator of one's own. */
#include "library.h"

/* Out of order, and one slice in halves: outer is 0..100, with first at 10..40 and second
 * at 50..90. */
#define SLICES                                                                                     \
    "[{\"name\":\"second\",\"cat\":\"c\",\"ph\":\"E\",\"pid\":1,\"tid\":2,\"ts\":1090,\"args\":{"  \
    "\"b\":[1, 2]}},"                                                                              \
    "{\"name\":\"first\",\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":1010,\"dur\":30},"                \
    "{\"name\":\"second\",\"cat\":\"c\",\"ph\":\"B\",\"pid\":1,\"tid\":2,\"ts\":1050,\"args\":{"   \
    "\"a\":{\"x\":\"y\"}}},"                                                                       \
    "{\"name\":\"outer\",\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":1000,\"dur\":100}]"

#define NODE(id, name, children)                                                                   \
    "{\"id\":" #id ",\"children\":[" children "],\"callFrame\":{\"functionName\":\"" name          \
    "\",\"url\":\"a.js\",\"lineNumber\":" #id "}}"

/* main calls parse. They are sampled at 0, 10 and 30 of 60 us. */
#define PROFILE                                                                                    \
    "{\"nodes\":[" NODE(1, "(root)", "2") "," NODE(2, "main", "3") "," NODE(                       \
        3, "parse",                                                                                \
        "") "],"                                                                                   \
            "\"startTime\":0,\"endTime\":60,\"samples\":[2,3,2],\"timeDeltas\":[0,10,20]}"

static int describe_slice(const hotspan_slice *s, void *text)
{
    return !buffer_printf(text, "%s %zu %d+%d %d %d;", s->name, s->depth, (int)(s->start_ns / 1000),
                          (int)(s->dur_ns / 1000), (int)(s->total_ns / 1000),
                          (int)(s->self_ns / 1000));
}

static int describe_sample(const hotspan_sample *s, void *text)
{
    for (size_t i = 0; i < s->frame_count; i++)
        buffer_printf(text, "%s:%u ", s->frames[i]->name, s->frames[i]->line);
    return !buffer_printf(text, "%d %d;", (int)(s->start_ns / 1000), (int)(s->self_ns / 1000));
}

static const struct {
    const char *input, *key, *value, *calls;
} replays[] = {
    {SLICES, "thread", "1:2", "outer 0 0+100 100 30;first 1 10+30 30 30;second 1 50+40 40 40;"},
    {SLICES, "range", "45us..60us", "outer 0 0+100 15 5;second 1 50+40 10 10;"},
    {SLICES, "hide", "^first$", "outer 0 0+100 100 60;second 1 50+40 40 40;"},
    {SLICES, "where", "arg:a.x=y", "second 0 50+40 40 40;"},
    {SLICES, "focus", "^first$", "outer 0 0+100 30 0;first 1 10+30 30 30;"},
    {PROFILE, "range", "..25us", "main:3 0 10;main:3 parse:4 10 15;"},
    {PROFILE, "focus", "^parse$", "main:3 parse:4 10 20;"},
    {PROFILE, "hide", "^main$", "parse:4 10 20;"},
};

START_TEST(selectors_and_ranges_act)
{
    buffer text = {.pool = memory};
    hotspan_query *query = query_on("replay", replays[_i].input);
    hotspan_query_set(query, replays[_i].key, replays[_i].value);
    hotspan_query_on_slice(query, describe_slice, &text);
    hotspan_query_on_sample(query, describe_sample, &text);
    ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_OK);
    EXPECT_TEXT(buffer_str(&text), replays[_i].calls);
}
END_TEST

static int describe_args(const hotspan_slice *s, void *text)
{
    static const char *const paths[] = {"a.x", "b", ""};
    buffer_printf(text, "%s:%s/%s", s->thread->pid, s->thread->tid, s->category);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *value = hotspan_slice_arg(s, paths[i], NULL);
        buffer_printf(text, " %s", value ? value : "-");
    }
    return !buffer_add_char(text, ';');
}

START_TEST(args_are_those_of_both_halves_and_must_be_asked_for)
{
    buffer text = {.pool = memory};
    hotspan_query *query = query_on("replay", SLICES);
    hotspan_query_set(query, "args", "true");
    hotspan_query_on_slice(query, describe_args, &text);
    ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_OK);
    EXPECT_TEXT(buffer_str(&text),
                "1:2/ - - -;1:2/ - - -;1:2/c y [1,2] {\"a\":{\"x\":\"y\"},\"b\":[1,2]};");
    query = query_on("replay", SLICES);
    hotspan_query_on_slice(query, describe_args, &text);
    expect_error(query, HOTSPAN_ERR_USAGE, "\"args\"");
}
END_TEST

static int stop_at_once(const hotspan_slice *s, void *calls)
{
    (void)s;
    return ++*(int *)calls;
}

START_TEST(cancelling_stops_all_files)
{
    int calls = 0;
    hotspan_query *query = query_on("replay", SLICES);
    hotspan_query_add_input(query, file_with(SLICES));
    hotspan_query_on_slice(query, stop_at_once, &calls);
    ck_assert_int_eq(hotspan_query_run(query), HOTSPAN_CANCELLED);
    ck_assert_int_eq(calls, 1);
}
END_TEST

START_TEST(misuse_is_refused)
{
    expect_error(query_on("replay", SLICES), HOTSPAN_ERR_USAGE, "needs a callback");
    ck_assert_int_eq(hotspan_query_on_slice(query_on("top", SLICES), stop_at_once, NULL),
                     HOTSPAN_ERR_USAGE);
}
END_TEST

UNIT_MAIN("replay", {selectors_and_ranges_act, COUNT_OF(replays)},
          {args_are_those_of_both_halves_and_must_be_asked_for}, {cancelling_stops_all_files},
          {misuse_is_refused})
