#include "analysis/page/page_load.h"

#include "analysis/page/navigations.h"
#include "analysis/page/page.h"
#include "analysis/registry.h"

static const column columns[LOAD_COLUMNS] = {
    [LOAD_URL] = {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    [LOAD_SERVER_RESPONSE] = {"server_response_us", COLUMN_TIME, MERGE_FIRST},
    [LOAD_BLOCKERS] = {"blockers", COLUMN_INTEGER, MERGE_FIRST},
    [LOAD_BLOCKER_URL] = {"blocker_url", COLUMN_URL, MERGE_FIRST},
    [LOAD_BLOCKER_TIME] = {"blocker_us", COLUMN_TIME, MERGE_FIRST},
    [LOAD_BLOCKER_END] = {"blocker_end_us", COLUMN_TIME, MERGE_FIRST},
    [LOAD_FIRST_BYTE] = {"first_byte_us", COLUMN_TIME, MERGE_FIRST},
    [LOAD_IMAGE_DELAY] = {"image_delay_us", COLUMN_TIME, MERGE_FIRST},
    [LOAD_IMAGE_TIME] = {"image_us", COLUMN_TIME, MERGE_FIRST},
    [LOAD_RENDER_DELAY] = {"render_delay_us", COLUMN_TIME, MERGE_FIRST},
    [LOAD_IMAGE_URL] = {"image_url", COLUMN_URL, MERGE_FIRST},
    [LOAD_ELEMENT] = {"element", COLUMN_TEXT, MERGE_FIRST},
    [LOAD_NUMBER] = {"number", COLUMN_INTEGER, MERGE_FIRST},
    [LOAD_BLOCKER_INITIATOR] = {"blocker_initiator", COLUMN_URL, MERGE_FIRST},
    [LOAD_IMAGE_INITIATOR] = {"image_initiator", COLUMN_URL, MERGE_FIRST},
};

/* The times are on the trace's clock, and each may be UNKNOWN. */
typedef struct {
    page_load load;
    int64_t first_pixels;
    int64_t first_byte, server_response;
    int64_t blockers, blocker_start, blocker_end;
    int64_t image_start, image_end;
    buffer blocker_url, image_url, blocker_initiator, image_initiator;
} load_story;

/* A node can show one image after another, so the paint nearest in time is the one. */
void find_largest_image(const trace *t, const page_load *load, buffer *url)
{
    int64_t nearest = INT64_MAX;
    spool_cursor images = trace_read(t, url->pool, LANE_IMAGE_PAINTS);
    for (const record *r; (r = spool_cursor_next(&images));) {
        const image_paint image = image_paint_unpack(r);
        if (image.node != load->largest_node || image.time < load->start ||
            t->threads.items[image.thread].process != load->process)
            continue;
        const int64_t after = image.time - load->largest_paint.time;
        if (max64(after, -after) > nearest)
            break;
        nearest = max64(after, -after);
        buffer_set(url, str_starts(image.url, "data:") ? STR("data:") : image.url);
    }
}

bool request_is_for(const trace *t, const request *q, str url)
{
    return url.len && (str_equal(q->texts.url, url) || q->facts.first_url == trace_hash(t, url));
}

static void keep_initiator(const load_story *s, const request *q, buffer *into)
{
    buffer_set(into, str_equal(q->texts.initiator, s->load.url) ? STR("") : q->texts.initiator);
}

/* Without a finishTime, the event that reports the end is all there is to go by. */
static int64_t end_of(const request *q)
{
    return q->facts.network_end != UNKNOWN ? q->start + request_network_time(q)
           : q->dur != UNKNOWN             ? q->start + q->dur
                                           : UNKNOWN;
}

static void read_document(load_story *s, const request *q)
{
    s->first_byte = str_starts(q->texts.url, "file:") ? q->start : q->facts.first_byte;
    s->server_response = length_cell(q->facts.sent_to_server, q->facts.first_byte).number;
}

/* Chrome also calls a request in the body blocking when only the parser waits for it. DevTools
 * tells those that hold up the paint by their priority. */
static bool held_up_paint(const trace *t, const load_story *s, const request *q)
{
    const request_facts *facts = &q->facts;
    return (facts->blocking == BLOCKS_RENDERING ||
            (facts->blocking == BLOCKS_PARSER && facts->is_urgent)) &&
           facts->frame == t->page.main_frame && end_of(q) != UNKNOWN &&
           end_of(q) <= s->first_pixels;
}

static void add_blocker(load_story *s, const request *q)
{
    s->blockers++;
    if (end_of(q) <= s->blocker_end)
        return;
    s->blocker_start = q->start;
    s->blocker_end = end_of(q);
    buffer_set(&s->blocker_url, q->texts.url);
    keep_initiator(s, q, &s->blocker_initiator);
}

static void read_requests(aggregator *agg, load_story *s)
{
    spool_cursor requests = open_lane(agg, LANE_REQUESTS);
    for (const record *r; (r = spool_cursor_next(&requests));) {
        const request q = request_unpack(r);
        if (q.key == s->load.key)
            read_document(s, &q);
        if (q.start < s->load.start)
            continue;
        if (held_up_paint(agg->trace, s, &q))
            add_blocker(s, &q);
        if (s->image_start == UNKNOWN && q.start < s->load.largest_paint.time &&
            end_of(&q) != UNKNOWN && request_is_for(agg->trace, &q, buffer_str(&s->image_url))) {
            keep_initiator(s, &q, &s->image_initiator);
            s->image_start = q.start;
            s->image_end = end_of(&q);
        }
    }
}

/* An image may be asked for before the document's first byte, or be painted before its last. Each
 * moment is kept between its neighbours, so that no phase is negative. */
static void fill_phases(const load_story *s, cell *row)
{
    const int64_t painted = s->load.largest_paint.time;
    if (s->first_byte == UNKNOWN)
        return;
    int64_t reached = max64(s->first_byte, s->load.start);
    if (painted != UNKNOWN)
        reached = min64(reached, painted);
    row[LOAD_FIRST_BYTE] = length_cell(s->load.start, reached);
    if (s->image_start != UNKNOWN) {
        const int64_t asked = max64(s->image_start, reached),
                      loaded = min64(max64(s->image_end, asked), painted);
        row[LOAD_IMAGE_DELAY] = length_cell(reached, asked);
        row[LOAD_IMAGE_TIME] = length_cell(asked, loaded);
        reached = loaded;
    }
    row[LOAD_RENDER_DELAY] = length_cell(reached, painted);
}

static void explain_last_load(aggregator *agg)
{
    int64_t number = 0;
    load_story s = {.load = last_hard_load(agg, &number),
                    .first_byte = UNKNOWN,
                    .server_response = UNKNOWN,
                    .blocker_start = UNKNOWN,
                    .blocker_end = UNKNOWN,
                    .image_start = UNKNOWN,
                    .blocker_url.pool = agg->pool,
                    .image_url.pool = agg->pool,
                    .blocker_initiator.pool = agg->pool,
                    .image_initiator.pool = agg->pool};
    cell *row = table_copy_row(agg->pool, agg->out, NULL);
    if (!row || s.load.start == UNKNOWN || s.load.url.len == 0)
        return;
    s.first_pixels =
        s.load.first_pixels.time != UNKNOWN ? s.load.first_pixels.time : s.load.first_paint.time;
    find_largest_image(agg->trace, &s.load, &s.image_url);
    read_requests(agg, &s);
    row[LOAD_URL] = cell_text(s.load.url);
    row[LOAD_SERVER_RESPONSE] = cell_number(s.server_response);
    if (s.first_pixels != UNKNOWN && trace_saw(agg->trace, EVENT_REQUEST_SENT))
        row[LOAD_BLOCKERS] = cell_number(s.blockers);
    row[LOAD_BLOCKER_URL] = text_or_null(buffer_str(&s.blocker_url));
    row[LOAD_BLOCKER_TIME] = length_cell(s.blocker_start, s.blocker_end);
    row[LOAD_BLOCKER_END] = length_cell(s.load.start, s.blocker_end);
    fill_phases(&s, row);
    row[LOAD_IMAGE_URL] = text_or_null(buffer_str(&s.image_url));
    row[LOAD_ELEMENT] = text_or_null(s.load.element);
    row[LOAD_NUMBER] = cell_number(s.load.largest_paint.time == UNKNOWN ? UNKNOWN : number);
    row[LOAD_BLOCKER_INITIATOR] = text_or_null(buffer_str(&s.blocker_initiator));
    row[LOAD_IMAGE_INITIATOR] = text_or_null(buffer_str(&s.image_initiator));
    table_add(agg->out, row);
}

const analysis painted_page = {
    .id = "painted_page",
    COLUMNS(columns),
    .needs = NEED_PAGE_METRICS | NEED_REQUESTS | NEED_LOAD_PHASES,
    .on_end = explain_last_load,
};
