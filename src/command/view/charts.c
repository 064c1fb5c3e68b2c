/* The bars of some charts for a stretch of time. */
#include <inttypes.h>

#include "analysis/zoomed_chart.h"
#include "base/id_map.h"
#include "command/view/answers.h"
#include "json/number.h"

enum { MOST_CHARTS = 64, MOST_PIXELS = 16384 };

typedef struct {
    zoom_request zoom;
    uint64_t most_rows;
    json_answer *answer;
    buffer depths;

    /* Of the chart that is being written. */
    id_map numbers; /* by the frame of a bar */
    uint64_t rows;
    bool has_bars;
} bars_writer;

static flame_kind flame_kind_of_bar(bar_kind kind)
{
    return kind == BAR_OF_SLICE ? FLAME_SLICE : kind == BAR_OF_EVENT ? FLAME_EVENT : FLAME_FUNCTION;
}

static void add_count(buffer *out, uint64_t count)
{
    buffer_add_char(out, ',');
    json_add_unsigned(out, count);
}

static void add_time(buffer *out, int64_t time)
{
    buffer_add_char(out, ',');
    time_unit.for_programs(out, time);
}

static void put_bar(void *state, const merged_bar *bar, call_frame frame, bar_kind kind)
{
    bars_writer *b = state;
    data_writer *w = &b->answer->writer;
    b->rows = max_size(b->rows, (size_t)bar->depth + 1);
    if (bar->depth >= b->most_rows)
        return;
    uint32_t number = id_map_get(&b->numbers, bar->frame);
    if (number == NO_ID)
        number = id_map_set(&b->numbers, w->draft->pool, bar->frame,
                            writer_frame_number(w, flame_abridged(frame, &w->name, &w->url),
                                                flame_kind_of_bar(kind)));
    buffer *out = &w->json.text;
    buffer_add_str(out, b->has_bars ? STR(",") : STR(""));
    b->has_bars = true;
    json_add_unsigned(out, bar->depth);
    add_count(out, number);
    add_time(out, bar->start);
    add_time(out, bar->end - bar->start);
    add_count(out, bar->count);
    add_time(out, bar->busy);
}

static bool put_chart(const view_visit *own, const query *q, view *v, const file_answers *answered)
{
    bars_writer *b = own->state;
    buffer *out = &b->answer->writer.json.text;
    const size_t start = out->len;
    (void)q, (void)answered;
    b->numbers.count = b->rows = b->has_bars = 0;
    const bool ok = v->selection->chosen_count != 1 || zoomed_chart_run(v, &b->zoom);
    out->len = ok ? out->len : start;
    return ok;
}

static bool read_zoom(page_request *r, bars_writer *b)
{
    time_window *window = &b->zoom.window;
    uint64_t pixels;
    if (!request_time(r, PARAMETER_START, &window->from) ||
        !request_time(r, PARAMETER_END, &window->until) ||
        !request_number(r, PARAMETER_PIXELS, 1, MOST_PIXELS, &pixels) ||
        (r->values[PARAMETER_ROWS] &&
         !request_number(r, PARAMETER_ROWS, 0, UINT32_MAX, &b->most_rows)))
        return false;
    b->zoom.grain = max64(1, (window->until - window->from) / (int64_t)pixels);
    return window->until > window->from ||
           job_fail(r->job, FAIL_USAGE, "the stretch ends before it starts");
}

bool answer_bars(page_request *r)
{
    bars_writer b = {{.by_subject = r->served->by_subject, .give = put_bar, .state = &b},
                     UINT32_MAX,
                     answer_begin(r->pool),
                     {.pool = r->pool}};
    if (!b.answer || !read_zoom(r, &b))
        return false;
    output *out = &b.answer->writer.json;
    view_visit visit = {NEED_SLICES | NEED_NAMES | NEED_SAMPLES, put_chart, r, &b, true};
    put(out, ",\"bars\":[");
    size_t count = 0;
    for (str numbers = str_of(r->values[PARAMETER_CHARTS] ? r->values[PARAMETER_CHARTS] : "");
         numbers.len; count++) {
        const served_lane *lane = request_chart(r, str_split(&numbers, ','));
        if (count == MOST_CHARTS)
            return job_fail(r->job, FAIL_USAGE, "more than %d charts were asked for", MOST_CHARTS);
        put(out, count ? ",[" : "[");
        b.rows = 0;
        if (!lane || !request_visit(lane, NULL, &visit))
            return false;
        put(out, "]");
        buffer_printf(&b.depths, "%s%" PRIu64, count ? "," : "", b.rows);
    }
    putf(out, "],\"depths\":[%s]", buffer_str(&b.depths).ptr);
    return answer_end(b.answer, r);
}
