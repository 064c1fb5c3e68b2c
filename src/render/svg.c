#include "render/svg.h"

#include "render/cells.h"
#include "render/heading.h"
#include "render/labels.h"
#include "render/scripts.h"

/* The heading leaves a line free for the controls that the script adds. */
enum { ROW_HEIGHT = 18, HEADING_HEIGHT = 100, MARGIN = 12 };

/* A narrower frame would show a part of one letter. */
enum { NARROWEST_LABEL_PERMILLE = 15, LONGEST_FOLDER = 24 };

#define FONT "font-family=\"system-ui,Helvetica,Arial,sans-serif\" font-size=\"12\""

static short_text percent_of(int64_t part, int64_t whole)
{
    return format_micros(scale_by(part, 100000, whole));
}

static void describe_node(buffer *out, const flame *f, const flame_node *node)
{
    const call_frame frame = flame_node_frame(f, node);
    const flame_times *now = &node->on[FLAME_NEW], *base = &node->on[FLAME_BASE];
    const char *change = flame_change(f, node);
    if (f->compares)
        buffer_printf(out, "%s to %s%s%s", flame_amount(f, base->total).text,
                      flame_amount(f, now->total).text, change ? ", " : "", change ? change : "");
    else
        buffer_printf(out, "%s, %s", flame_amount(f, now->total).text,
                      format_percent(now->total, f->nodes.items[FLAME_ROOT].width).text);
    if (!f->compares && now->self)
        buffer_printf(out, ", self %s", flame_amount(f, now->self).text);
    if (!frame.url.len || !buffer_add_str(out, STR(", ")))
        return;
    if (node->kind == FLAME_SLICE)
        buffer_add_str(out, frame.url);
    else
        add_frame_location(out, frame);
}

static bool names_target(str context)
{
    return str_starts(context, "//") || str_starts(context, "@");
}

/* A file's name comes before its folder, so that a frame of any width shows the end of the path. */
static void put_label(output *out, const flame *f, const flame_node *node, buffer *scratch)
{
    const str name = dict_str(&f->frames, node->frame),
              folder = node->kind == FLAME_SLICE ? folder_in_name(name) : STR("");
    const char *change = flame_change(f, node);
    const bool fits =
        scale_by(node->width, 1000, f->nodes.items[FLAME_ROOT].width) >= NARROWEST_LABEL_PERMILLE;
    /* The script makes a missing label from the title. */
    if (!fits && !folder.len)
        return;
    put(out, fits ? "<text x=\"4\" y=\"13\">" : "<text x=\"4\" y=\"13\" display=\"none\">");
    scratch->len = 0;
    add_markup_text(&out->text,
                    folder.len && add_without_folder(scratch, name) ? buffer_str(scratch) : name);
    if (change)
        putf(out, " (%s)", change);
    const str target = flame_node_frame(f, node).url;
    const bool has_target = node->kind == FLAME_SLICE && names_target(target);
    if (has_target || folder.len) {
        putf(out, "<tspan opacity=\".6\"> %s ", has_target ? "of" : "in");
        add_markup_text(&out->text,
                        has_target ? target : end_of_path(scratch, folder, LONGEST_FOLDER));
        put(out, "</tspan>");
    }
    put(out, "</text>");
}

/* An inner <svg> clips its label, whatever the width of the window. The title's first line is the
 * name, in which add_markup_text() leaves no line break. */
static void put_frame(output *out, const flame *f, const flame_node *node, buffer *scratch)
{
    const int64_t whole = f->nodes.items[FLAME_ROOT].width;
    const str name = dict_str(&f->frames, node->frame);
    putf(out, "<svg x=\"%s%%\" y=\"%u\" width=\"%s%%\" height=\"%d\" data-ns=\"%lld %lld\"><title>",
         percent_of(node->x, whole).text, node->depth * ROW_HEIGHT,
         percent_of(node->width, whole).text, ROW_HEIGHT - 1, (long long)node->x,
         (long long)node->width);
    add_markup_text(&out->text, name);
    put(out, "\n");
    scratch->len = 0;
    describe_node(scratch, f, node);
    add_markup_text(&out->text, buffer_str(scratch));
    putf(out, "</title><rect width=\"100%%\" height=\"100%%\" rx=\"2\" fill=\"#%06x\"/>",
         flame_node_color(f, node));
    put_label(out, f, node, scratch);
    put(out, "</svg>\n");
}

static unsigned height_of(const flame *f)
{
    return (f->depth + 1) * ROW_HEIGHT;
}

static void put_frames(output *out, const flame *f)
{
    buffer scratch = {.pool = f->pool};
    for (size_t i = 0; i < f->shown.count; i++)
        put_frame(out, f, &f->nodes.items[f->shown.items[i]], &scratch);
}

void put_flame(output *out, const flame *f)
{
    putf(out, "<svg width=\"100%%\" height=\"%u\" fill=\"#1b1b1f\" " FONT ">\n", height_of(f));
    put_frames(out, f);
    put(out, "</svg>\n");
}

void describe_flame_omissions(buffer *out, const flame *f)
{
    const bool has_idle = f->idle && !f->compares;
    if (f->nodes.items[FLAME_ROOT].width == 0)
        buffer_add_str(out, f->unit == &time_unit ? STR("There is no busy time to draw. ")
                                                  : STR("There is nothing to draw. "));
    if (has_idle)
        buffer_printf(out, "%s of idle time is not drawn. ", flame_amount(f, f->idle).text);
    if (f->pruned_is_unknown)
        buffer_add_str(out, STR("Pruned: narrow frames, which the parent still counts."));
    else if (f->pruned)
        buffer_printf(out, "Pruned: %s narrow frame%s, which the parent still counts.",
                      format_count((int64_t)f->pruned).text, f->pruned == 1 ? "" : "s");
}

static void put_heading_line(output *out, int y, const char *attributes, buffer *text)
{
    buffer scratch = {.pool = text->pool};
    putf(out, "<text x=\"1%%\" y=\"%d\" %s>", y, attributes);
    add_markup_text(&out->text, abridged(&scratch, buffer_str(text), 2 * (size_t)LONGEST_NAME));
    put(out, "</text>\n");
    text->len = 0;
}

void render_svg(output *out, const result *r, bool by_weight, bool callers)
{
    pool *p = pool_create(pool_job(out->text.pool), "frames of the graph");
    buffer line = {.pool = p};
    flame f;
    if (!flame_init(&f, p, false) || !flame_read_table(&f, FLAME_NEW, r->rows, 1) ||
        !flame_arrange(&f, by_weight, SIZE_MAX))
        return;
    putf(out,
         "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
         "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"100%%\" height=\"%u\" "
         "fill=\"#1b1b1f\" " FONT ">\n"
         "<style>#frames rect{stroke:#fff;stroke-width:.5}#frames svg:hover rect{stroke:#000;"
         "stroke-width:2}#frames .match rect{fill:#e879f9}#frames .above{opacity:.55}</style>\n"
         "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
         HEADING_HEIGHT + height_of(&f) + MARGIN);
    describe_inputs(&line, r);
    put_heading_line(out, 22, "xml:space=\"preserve\" font-size=\"15\" font-weight=\"600\"", &line);
    describe_threads_and_range(&line, r);
    buffer_printf(&line, ". %s, %s.",
                  callers                ? "Callers stand below what they call"
                  : f.of_slices          ? "Slices, outermost first"
                  : f.unit != &time_unit ? "Allocated bytes by stack, outermost first"
                                         : "Sampled stacks, outermost first",
                  by_weight ? "heaviest on the left" : "siblings by name");
    put_heading_line(out, 42, "fill=\"#5c6370\"", &line);
    describe_flame_omissions(&line, &f);
    put_heading_line(out, 60, "id=\"status\" fill=\"#5c6370\"", &line);
    putf(out, "<svg id=\"frames\" x=\"1%%\" y=\"%d\" width=\"98%%\" height=\"%u\"%s>\n",
         HEADING_HEIGHT, height_of(&f), f.unit == &time_unit ? "" : " data-bytes=\"\"");
    put_frames(out, &f);
    put(out, "</svg>\n<script><![CDATA[\n");
    put_svg_script(out);
    put(out, "]]></script>\n</svg>\n");
    pool_destroy(p);
}
