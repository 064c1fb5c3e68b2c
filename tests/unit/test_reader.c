/* The public reader: where its input is split, or cut off, must not change what it reports. */
#include <glob.h>
#include <inttypes.h>
#include <zlib.h>

#include "hotspan.h"
#include "unit.h"

/* Up to `most` bytes of a file, inflated if need be. */
static str text_of(const char *path, unsigned most)
{
    gzFile file = gzopen(path, "rb");
    char *text = pool_alloc(memory, most);
    const int len = gzread(file, text, most);
    EXPECT(len >= 0, "%s", path);
    gzclose(file);
    return (str){text, (size_t)len};
}

typedef struct {
    buffer trail;
    size_t events;
    hotspan_status status;
} outcome;

static int note_event(hotspan_event *event, void *context)
{
    outcome *o = context;
    o->events++;
    for (hotspan_field field = HOTSPAN_FIELD_NAME; field <= HOTSPAN_FIELD_JSON; field++) {
        str text;
        if ((text.ptr = hotspan_event_text(event, field, &text.len)))
            buffer_add_str(&o->trail, text);
        buffer_add_char(&o->trail, '|');
    }
    return !buffer_printf(&o->trail, "%" PRIu64 " %" PRId64 " %" PRId64 "\n",
                          hotspan_event_offset(event), hotspan_event_ts_ns(event),
                          hotspan_event_dur_ns(event));
}

static int count_event(hotspan_event *event, void *context)
{
    (void)event;
    ((outcome *)context)->events++;
    return 0;
}

static outcome read_in_chunks(str text, size_t chunk, hotspan_event_callback *callback)
{
    outcome o = {.trail.pool = memory};
    hotspan_reader *reader;
    EXPECT(hotspan_reader_create(callback, &o, &reader) == HOTSPAN_OK, "no reader");
    for (size_t at = 0; at < text.len; at += chunk)
        hotspan_reader_feed(reader, text.ptr + at, min_size(chunk, text.len - at));
    o.status = hotspan_reader_finish(reader);
    buffer_add_str(&o.trail, str_of(hotspan_reader_error(reader)));
    hotspan_reader_destroy(reader);
    return o;
}

START_TEST(chunk_size_never_changes_the_result)
{
    glob_t found;
    ck_assert_int_eq(glob("testdata/awkward/*", 0, NULL, &found), 0);
    size_t events = 0;
    for (char **path = found.gl_pathv; *path; path++) {
        const str text = text_of(*path, 16 * KIB);
        const outcome whole = read_in_chunks(text, text.len, note_event);
        events += whole.events;
        for (size_t chunk = 1; chunk <= 31; chunk++) {
            const outcome got = read_in_chunks(text, chunk, note_event);
            EXPECT(got.status == whole.status &&
                       str_equal(buffer_str(&got.trail), buffer_str(&whole.trail)),
                   "%s in chunks of %zu", *path, chunk);
        }
    }
    ck_assert_uint_gt(events, found.gl_pathc);
    globfree(&found);
}

START_TEST(a_binary_trace_may_be_split_anywhere)
{
    glob_t found;
    ck_assert_int_eq(glob("tests/fuzz/corpus/perfetto/*", 0, NULL, &found), 0);
    ck_assert_int_eq(glob("testdata/perfetto/*.pftrace", GLOB_APPEND, NULL, &found), 0);
    size_t events = 0;
    for (char **path = found.gl_pathv; *path; path++) {
        const str text = text_of(*path, 16 * KIB);
        const outcome whole = read_in_chunks(text, text.len, note_event);
        events += whole.events;
        for (size_t chunk = 1; chunk < text.len; chunk++) {
            const outcome got = read_in_chunks(text, chunk, note_event);
            EXPECT(got.status == whole.status &&
                       str_equal(buffer_str(&got.trail), buffer_str(&whole.trail)),
                   "%s in chunks of %zu", *path, chunk);
            pool_free(memory, got.trail.bytes);
        }
    }
    ck_assert_uint_gt(events, found.gl_pathc);
    globfree(&found);
}

/* By counting braces, which is all that a valid file needs. */
static size_t whole_events_in(str text)
{
    const char *p = str_find(text, "\"traceEvents\"");
    size_t count = 0;
    int depth = 0;
    for (bool quoted = false; p && p < str_end(text); p++) {
        if (*p == '\\')
            p++;
        else if (*p == '"')
            quoted = !quoted;
        else if (!quoted && *p == '{')
            depth++;
        else if (!quoted && *p == '}')
            count += --depth == 0;
    }
    return count;
}

static const char *const recordings[] = {"testdata/recorded/chrome-planted.json.gz",
                                         "testdata/recorded/node-trace-events.json.gz",
                                         "testdata/recorded/clang-time-trace.json.gz"};

START_TEST(a_cut_keeps_exactly_the_whole_events)
{
    const str text = text_of(recordings[_i], 64 * KIB);
    ck_assert_uint_gt(whole_events_in(text), 100);
    /* Every offset at the start, which passes through each part of an event, and then at random. */
    for (size_t i = 1; i < 1000; i++) {
        const str cut = str_first(text, i < 700 ? i : 1 + random_below(text.len));
        const size_t wanted = whole_events_in(cut);
        const outcome got = read_in_chunks(cut, i % 2 ? cut.len : 1000, count_event);
        EXPECT(got.events == wanted, "%zu, not %zu, at byte %zu", got.events, wanted, cut.len);
        EXPECT(got.status == (wanted ? HOTSPAN_PARTIAL : HOTSPAN_ERR_INPUT), "%d at byte %zu",
               got.status, cut.len);
    }
}

static int cancel_at_once(hotspan_event *event, void *context)
{
    return !count_event(event, context);
}

START_TEST(a_callback_can_cancel)
{
    const outcome got = read_in_chunks(text_of(recordings[0], 4 * KIB), 100, cancel_at_once);
    ck_assert_uint_eq(got.events, 1);
    ck_assert_int_eq(got.status, HOTSPAN_CANCELLED);
}

static int note_member(const char *key, const char *json, size_t length, void *trail)
{
    EXPECT(length == (json ? strlen(json) : 0), "%s", key);
    return !buffer_printf(trail, "%s=%s;", key, json ? json : "NULL") || !strcmp(key, "stop");
}

static const char *members_of(str text, size_t chunk, hotspan_status wanted)
{
    buffer trail = {.pool = memory};
    hotspan_reader *reader;
    EXPECT(hotspan_reader_create(NULL, NULL, &reader) == HOTSPAN_OK, "no reader");
    hotspan_reader_on_member(reader, note_member, &trail);
    for (size_t at = 0; at < text.len; at += chunk)
        hotspan_reader_feed(reader, text.ptr + at, min_size(chunk, text.len - at));
    EXPECT(hotspan_reader_finish(reader) == wanted, "%s", hotspan_reader_error(reader));
    hotspan_reader_destroy(reader);
    return buffer_str(&trail).ptr;
}

#define EVENT "{\"ph\":\"i\",\"ts\":1}"

static const struct {
    const char *text, *members;
    hotspan_status status;
} with_members[] = {
    {"{\"\\u0061\": 1, \"traceEvents\": [" EVENT "], \"distributedInfo\": {\"rank\": [2, \"x\"]}}",
     "a=1;distributedInfo={\"rank\":[2,\"x\"]};"},
    {"{\"nodes\":[{\"id\":1,\"callFrame\":{}}],\"samples\":[1],\"timeDeltas\":[1],\"startTime\":5}",
     "startTime=5;"},
    {EVENT "\n" EVENT "\n", ""},
    {"{\"stop\":null,\"b\":2,\"traceEvents\":[" EVENT "]}", "stop=null;", HOTSPAN_CANCELLED},
};

START_TEST(members_come_whole_and_in_order)
{
    const str text = str_of(with_members[_i].text);
    ck_assert_str_eq(members_of(text, text.len, with_members[_i].status), with_members[_i].members);
    ck_assert_str_eq(members_of(text, 1, with_members[_i].status), with_members[_i].members);
}

START_TEST(a_member_that_is_too_large_has_only_its_key)
{
    buffer text = {.pool = memory};
    buffer_printf(&text, "{\"traceEvents\":[" EVENT "],\"a\":\"%*s\",\"b\":2}", 17 << 20, "");
    ck_assert_str_eq(members_of(buffer_str(&text), MIB, HOTSPAN_OK), "a=NULL;b=2;");
}

UNIT_MAIN("reader", {chunk_size_never_changes_the_result}, {a_binary_trace_may_be_split_anywhere},
          {a_cut_keeps_exactly_the_whole_events, COUNT_OF(recordings)}, {a_callback_can_cancel},
          {members_come_whole_and_in_order, COUNT_OF(with_members)},
          {a_member_that_is_too_large_has_only_its_key})
