/* The figures behind the report's lines on a page load. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "analysis/page/page_load.h"
#include "analysis/registry.h"
#include "query/query.h"
#include "query/summing.h"
#include "unit.h"

#define NONE (-1)

/* In microseconds, but for the first. */
typedef struct {
    int64_t server_ms, blockers, blocker_time, first_byte, image_delay, image_time, render_delay;
    const char *blocker, *image;
} figures;

static bool ask(query *q)
{
    summed_question load = summed_of((question){&painted_page, &q->options.analysis}, 0);
    if (!sum_over_files((plan){.query = q}, NULL, &load, 1))
        return false;
    q->result.rows = load.rows;
    return true;
}

static int64_t rounded(cell time, int64_t unit)
{
    return cell_is_null(time) ? NONE : (time.number + unit / 2) / unit;
}

static void expect_figures(const char *path, const figures *wanted)
{
    static const command asking = {.name = "load", .run = ask};
    static query q;
    ck_assert(query_init(&q) && VEC_PUSH(q.pool, q.options.inputs, path));
    q.command = &asking;
    ck_assert(query_run(&q));
    const cell *row = table_first_row(q.result.rows);
    ck_assert_int_eq(rounded(row[LOAD_SERVER_RESPONSE], MS), wanted->server_ms);
    ck_assert_int_eq(row[LOAD_BLOCKERS].number, wanted->blockers);
    EXPECT_TEXT(text_of(row[LOAD_BLOCKER_URL]), wanted->blocker);
    ck_assert_int_eq(rounded(row[LOAD_BLOCKER_TIME], US), wanted->blocker_time);
    ck_assert_int_eq(rounded(row[LOAD_FIRST_BYTE], US), wanted->first_byte);
    ck_assert_int_eq(rounded(row[LOAD_IMAGE_DELAY], US), wanted->image_delay);
    ck_assert_int_eq(rounded(row[LOAD_IMAGE_TIME], US), wanted->image_time);
    ck_assert_int_eq(rounded(row[LOAD_RENDER_DELAY], US), wanted->render_delay);
    EXPECT_TEXT(text_of(row[LOAD_IMAGE_URL]), wanted->image);
    query_release(&q);
}

/* From the insights DocumentLatency, RenderBlocking and LCPBreakdown of DevTools' engine,
 * @paulirish/trace_engine. */
static const struct {
    const char *path;
    figures wanted;
} recorded[] = {
    {"testdata/recorded/chrome-planted.json.gz",
     {22, 2, 56778, 40919, NONE, NONE, 440531, "http://127.0.0.1:35945/planted-a.js", ""}},
    {"testdata/recorded/devtools-panel.json.gz",
     {60, 2, 40613, 69807, NONE, NONE, 441134, "http://127.0.0.1:38727/planted-a.js", ""}},
};

START_TEST(recorded_loads_agree_with_devtools)
{
    expect_figures(recorded[_i].path, &recorded[_i].wanted);
}

/* The load starts at 1 s. Single quotes in `data` stand for double ones. */
static void put_event(FILE *file, const char *name, int ms, const char *data)
{
    fprintf(file, "{\"name\":\"%s\",\"ph\":\"I\",\"pid\":1,\"tid\":1,\"ts\":%d,", name,
            (1000 + ms) * 1000);
    fputs("\"args\":{\"frame\":\"F\",\"data\":{", file);
    for (; *data; data++)
        fputc(*data == '\'' ? '"' : *data, file);
    fputs("}}},\n", file);
}

static void put_request(FILE *file, const char *url, int start_ms, int end_ms, const char *more)
{
    put_event(file, "ResourceSendRequest", start_ms,
              pool_printf(memory, "'requestId':'%s','url':'%s',%s", url, url, more));
    put_event(file, "ResourceFinish", 900,
              pool_printf(memory, "'requestId':'%s','finishTime':1.%03d", url, end_ms));
}

/* The document's first byte is at 50 ms, the first paint at 200 ms and the largest at 500 ms. */
static const struct {
    int start_ms, end_ms;
    int64_t delay, time, render_delay;
} images[] = {
    {120, 320, 70000, 200000, 180000},
    {30, 600, 0, 450000, 0}, /* asked for before the first byte, and painted before its last */
};

START_TEST(an_image_has_four_phases)
{
    char path[] = "/tmp/hotspan-load-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    ck_assert(file);
    fputs("[\n", file);
    put_event(file, "TracingStartedInBrowser", 0, "'frames':[{'frame':'F','url':'a'}]");
    put_event(file, "navigationStart", 0, "'navigationId':'page','documentLoaderURL':'page'");
    put_request(file, "page", 1, 60, "'frame':'F'");
    put_event(file, "ResourceReceiveResponse", 55,
              "'requestId':'page','timing':{'requestTime':1.01,'sendEnd':5,"
              "'receiveHeadersStart':40,'receiveHeadersEnd':41}");
    put_request(file, "long.css", 60, 150, "'frame':'F','renderBlocking':'blocking'");
    put_request(file, "last.js", 140, 160,
                "'frame':'F','renderBlocking':'in_body_parser_blocking','priority':'High',"
                "'resourceType':'Script'");
    put_request(file, "low.js", 60, 170,
                "'frame':'F','renderBlocking':'in_body_parser_blocking','priority':'Medium'");
    put_request(file, "inner.css", 60, 180, "'frame':'G','renderBlocking':'blocking'");
    put_request(file, "late.css", 60, 210, "'frame':'F','renderBlocking':'blocking'");
    put_request(file, "hero.png", images[_i].start_ms, images[_i].end_ms, "'frame':'F'");
    put_event(file, "firstPaint", 200, "'navigationId':'page'");
    put_event(file, "LargestImagePaint::Candidate", 250, "'DOMNodeId':7,'imageUrl':'blur.png'");
    put_event(file, "LargestImagePaint::Candidate", 500, "'DOMNodeId':7,'imageUrl':'hero.png'");
    put_event(file, "largestContentfulPaint::Candidate", 500, "'navigationId':'page','nodeId':7");
    fclose(file);
    expect_figures(path, &(figures){35, 2, 20000, 50000, images[_i].delay, images[_i].time,
                                    images[_i].render_delay, "last.js", "hero.png"});
    unlink(path);
}

UNIT_MAIN("page load", {recorded_loads_agree_with_devtools, COUNT_OF(recorded)},
          {an_image_has_four_phases, COUNT_OF(images)})
