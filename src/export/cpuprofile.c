#include "export/cpuprofile.h"

#include <inttypes.h>

#include "json/number.h"
#include "json/string.h"

enum { NODES_AT_ONCE = 256, SAMPLES_AT_ONCE = 1024 };

/* Leaves the object open. V8's ids count from 1, and its lines and columns from 0. */
static void open_node(buffer *text, const profile_builder *x, size_t node)
{
    const uint32_t frame = x->paths.nodes.items[node].frame;
    const call_frame f = frame_from_key(dict_get(&x->paths.frames, frame));
    buffer_printf(text, "{\"id\":%zu,\"callFrame\":{\"functionName\":", node + 1);
    json_add_string(text, str_is(f.name, ANONYMOUS_NAME) ? STR("") : f.name);
    buffer_printf(text, ",\"scriptId\":\"%" PRIu32 "\",\"url\":", x->scripts.items[frame]);
    json_add_string(text, f.url);
    buffer_printf(text, ",\"lineNumber\":%" PRId64 ",\"columnNumber\":%" PRId64 "}",
                  (int64_t)f.line - 1, (int64_t)f.column - 1);
}

/* *clock is the time of the sample before these. */
static void add_series(buffer *text, series kind, const built_sample *samples, size_t count,
                       int64_t *clock)
{
    for (const built_sample *s = samples; s < samples + count; s++) {
        if (s > samples)
            buffer_add_char(text, ',');
        if (kind == SERIES_DELTAS) {
            json_add_micros(text, s->time - *clock);
            *clock = s->time;
        } else {
            json_add_unsigned(text, kind == SERIES_NODES   ? s->node + 1
                                    : kind == SERIES_LINES ? s->line
                                                           : s->column);
        }
    }
}

/* Returns where the ticks of the next node start. */
static size_t add_position_ticks(buffer *text, const profile_builder *x, size_t node, size_t first)
{
    size_t at = first;
    for (; at < x->ticks.count && x->ticks.items[at].node == node; at++)
        buffer_printf(text, "%s{\"line\":%" PRIu32 ",\"ticks\":%" PRIu32 "}",
                      at == first ? ",\"positionTicks\":[" : ",", x->ticks.items[at].line,
                      x->ticks.items[at].ticks);
    buffer_add_str(text, at > first ? STR("]") : STR(""));
    return at;
}

size_t add_chunk_of_nodes(buffer *text, const profile_builder *x, size_t first, size_t *ticks)
{
    const size_t count = min_size(NODES_AT_ONCE, x->paths.nodes.count - first);
    buffer_add_str(text, STR("\"cpuProfile\":{\"nodes\":["));
    for (size_t node = first; node < first + count; node++) {
        open_node(text, x, node);
        if (node != BUILT_ROOT)
            buffer_printf(text, ",\"parent\":%" PRIu32, x->paths.nodes.items[node].parent + 1);
        if (!x->has_lines)
            *ticks = add_position_ticks(text, x, node, *ticks);
        buffer_add_str(text, node + 1 < first + count ? STR("},") : STR("}"));
    }
    buffer_add_str(text, STR("]}"));
    return count;
}

size_t add_chunk_of_samples(buffer *text, const profile_builder *x, uint64_t first, int64_t *clock)
{
    static const char *const openings[] = {[SERIES_NODES] = "\"cpuProfile\":{\"samples\":[",
                                           [SERIES_DELTAS] = "]},\"timeDeltas\":[",
                                           [SERIES_LINES] = "],\"lines\":[",
                                           [SERIES_COLUMNS] = "],\"columns\":["};
    built_sample samples[SAMPLES_AT_ONCE];
    const size_t count = profile_builder_read(x, first, samples, SAMPLES_AT_ONCE);
    for (series kind = SERIES_NODES; kind <= (x->has_lines ? SERIES_COLUMNS : SERIES_DELTAS);
         kind++) {
        buffer_add_str(text, str_of(openings[kind]));
        add_series(text, kind, samples, count, clock);
    }
    buffer_add_char(text, ']');
    return count;
}

/* The root is nobody's child or sibling, so 0 is none. */
typedef struct {
    uint32_t first_child, next_sibling;
} node_links;

static void put_nodes(json_printer *to, const profile_builder *x, buffer *text)
{
    const path_node *nodes = x->paths.nodes.items;
    const size_t count = x->paths.nodes.count;
    node_links *links = POOL_ARRAY(x->pool, node_links, count);
    for (size_t node = count; links && node-- > 1;) {
        links[node].next_sibling = links[nodes[node].parent].first_child;
        links[nodes[node].parent].first_child = (uint32_t)node;
    }
    for (size_t node = 0, ticks = 0; links && node < count; node++) {
        const uint32_t first = links[node].first_child;
        open_node(text, x, node);
        /* The first bytes are taken, and readers pass over a member of a node that they do not
         * know. */
        buffer_add_str(text, node == BUILT_ROOT ? STR(",\"" DERIVED_KEY "\":true") : STR(""));
        buffer_printf(text, ",\"hitCount\":%" PRIu64, nodes[node].samples);
        for (uint32_t child = first; child; child = links[child].next_sibling)
            buffer_printf(text, "%s%" PRIu32, child == first ? ",\"children\":[" : ",", child + 1);
        buffer_add_str(text, first ? STR("]") : STR(""));
        ticks = add_position_ticks(text, x, node, ticks);
        buffer_add_str(text, node + 1 < count ? STR("},") : STR("}"));
        json_printer_take(to, text);
    }
    pool_free(x->pool, links);
}

static void put_series(json_printer *to, const profile_builder *x, series kind, buffer *text)
{
    built_sample samples[SAMPLES_AT_ONCE];
    int64_t clock = x->start;
    uint64_t done = 0;
    for (size_t count; (count = profile_builder_read(x, done, samples, SAMPLES_AT_ONCE));
         done += count) {
        buffer_add_str(text, done ? STR(",") : STR(""));
        add_series(text, kind, samples, count, &clock);
        json_printer_add_compact(to, buffer_str(text));
        text->len = 0;
    }
}

bool render_cpuprofile(json_printer *to, const profile_builder *x, str more_members)
{
    buffer text = {.pool = x->pool}; /* DevTools tells a profile by these first bytes. */
    json_printer_put(to, "{\"nodes\":[");
    put_nodes(to, x, &text);
    buffer_printf(&text, "],\"startTime\":%s,\"endTime\":%s,\"samples\":[",
                  format_micros(x->start).text, format_micros(x->end).text);
    json_printer_take(to, &text);
    put_series(to, x, SERIES_NODES, &text);
    json_printer_put(to, "],\"timeDeltas\":[");
    put_series(to, x, SERIES_DELTAS, &text);
    json_printer_put(to, "]");
    json_printer_add_stored(to, &x->metadata, 0, store_size(&x->metadata));
    json_printer_add(to, more_members);
    json_printer_put(to, "}");
    put(to->out, "\n");
    return !job_failed(pool_job(x->pool));
}
