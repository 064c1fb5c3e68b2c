#include "render/scripts.h"

#include "render/live_scripts.h"

static const char svg_js[] = {
#include "src/render/html/svg.js.inc"
};
static const char common_js[] = {
#include "src/render/html/common.js.inc"
};
static const char dom_js[] = {
#include "src/render/html/dom.js.inc"
};
static const char report_js[] = {
#include "src/render/html/report.js.inc"
};
static const char settings_js[] = {
#include "src/render/html/settings.js.inc"
};
static const char wording_js[] = {
#include "src/render/html/wording.js.inc"
};
static const char bars_js[] = {
#include "src/render/html/bars.js.inc"
};
static const char panels_js[] = {
#include "src/render/html/panels.js.inc"
};
static const char ranges_js[] = {
#include "src/render/html/ranges.js.inc"
};
static const char highlight_js[] = {
#include "src/render/html/highlight.js.inc"
};
static const char surface_js[] = {
#include "src/render/html/surface.js.inc"
};
static const char scale_js[] = {
#include "src/render/html/scale.js.inc"
};
static const char event_lanes_js[] = {
#include "src/render/html/event_lanes.js.inc"
};
static const char counter_lanes_js[] = {
#include "src/render/html/counter_lanes.js.inc"
};
static const char chart_lane_js[] = {
#include "src/render/html/chart_lane.js.inc"
};
static const char overview_js[] = {
#include "src/render/html/overview.js.inc"
};
static const char lane_stack_js[] = {
#include "src/render/html/lane_stack.js.inc"
};
static const char gestures_js[] = {
#include "src/render/html/gestures.js.inc"
};
static const char timeline_js[] = {
#include "src/render/html/timeline.js.inc"
};
static const char verdicts_js[] = {
#include "src/render/html/verdicts.js.inc"
};
static const char graph_layout_js[] = {
#include "src/render/html/graph_layout.js.inc"
};
static const char graph_js[] = {
#include "src/render/html/graph.js.inc"
};
static const char sorting_js[] = {
#include "src/render/html/sorting.js.inc"
};
static const char ranking_js[] = {
#include "src/render/html/ranking.js.inc"
};
static const char changes_js[] = {
#include "src/render/html/changes.js.inc"
};
static const char notes_js[] = {
#include "src/render/html/notes.js.inc"
};
static const char links_js[] = {
#include "src/render/html/links.js.inc"
};
static const char focus_js[] = {
#include "src/render/html/focus.js.inc"
};
static const char lane_cursor_js[] = {
#include "src/render/html/lane_cursor.js.inc"
};
static const char neighbours_js[] = {
#include "src/render/html/neighbours.js.inc"
};
static const char lists_js[] = {
#include "src/render/html/lists.js.inc"
};
static const char toolbar_js[] = {
#include "src/render/html/toolbar.js.inc"
};
static const char data_source_js[] = {
#include "src/render/html/data_source.js.inc"
};
static const char page_js[] = {
#include "src/render/html/page.js.inc"
};
static const char style_css[] = {
#include "src/render/html/style.css.inc"
};

/* The sources are modules, so that they can be checked one by one. Without their one-line imports
 * and the word "export", they make one script, so no two may define the same name. */
static void put_modules(output *out, const char *const *modules)
{
    for (; *modules; modules++) {
        for (str rest = str_of(*modules); rest.len;) {
            const str line = str_split(&rest, '\n');
            if (!str_starts(line, "import "))
                putf(out, "%.*s\n",
                     STR_ARG(str_from(line, str_starts(line, "export ") ? strlen("export ") : 0)));
        }
    }
}

/* `more` may be NULL. */
static void put_script(output *out, const char *const *modules, const char *const *more,
                       const char *last)
{
    put(out, "(async () => {\n'use strict';\n");
    put_modules(out, modules);
    if (more)
        put_modules(out, more);
    put_modules(out, (const char *const[]){last, NULL});
    put(out, "})();\n");
}

void put_svg_script(output *out)
{
    put_script(out, (const char *const[]){common_js, NULL}, NULL, svg_js);
}

void put_html_script(output *out, bool is_live)
{
    /* Each comes after those whose values it needs at once. */
    static const char *const modules[] = {common_js,       dom_js,           focus_js,
                                          report_js,       settings_js,      wording_js,
                                          bars_js,         panels_js,        ranges_js,
                                          highlight_js,    surface_js,       scale_js,
                                          event_lanes_js,  counter_lanes_js, chart_lane_js,
                                          overview_js,     lane_stack_js,    lane_cursor_js,
                                          gestures_js,     timeline_js,      verdicts_js,
                                          graph_layout_js, graph_js,         sorting_js,
                                          neighbours_js,   ranking_js,       changes_js,
                                          notes_js,        links_js,         lists_js,
                                          toolbar_js,      data_source_js,   NULL};
    put_script(out, modules, is_live ? live_modules : NULL, page_js);
}

void put_html_style(output *out, bool is_live)
{
    put(out, style_css);
    put(out, is_live ? live_css : "");
}
