#include "render/scripts.h"

static const char common_js[] = {
#include "src/render/html/common.js.inc"
};
static const char svg_js[] = {
#include "src/render/html/svg.js.inc"
};
static const char model_js[] = {
#include "src/render/html/model.js.inc"
};
static const char graph_js[] = {
#include "src/render/html/graph.js.inc"
};
static const char timeline_js[] = {
#include "src/render/html/timeline.js.inc"
};
static const char tables_js[] = {
#include "src/render/html/tables.js.inc"
};
static const char controls_js[] = {
#include "src/render/html/controls.js.inc"
};
static const char style_css[] = {
#include "src/render/html/style.css.inc"
};

/* The sources are modules, so that they can be checked one by one. Without their one-line imports
 * and the word "export", they make one script. */
static void put_modules(output *out, const char *const *modules)
{
    put(out, "(() => {\n'use strict';\n");
    for (; *modules; modules++) {
        for (str rest = str_of(*modules); rest.len;) {
            const str line = str_split(&rest, '\n');
            if (!str_starts(line, "import "))
                putf(out, "%.*s\n",
                     STR_ARG(str_from(line, str_starts(line, "export ") ? strlen("export ") : 0)));
        }
    }
    put(out, "})();\n");
}

void put_svg_script(output *out)
{
    put_modules(out, (const char *const[]){common_js, svg_js, NULL});
}

void put_html_script(output *out)
{
    put_modules(out, (const char *const[]){common_js, model_js, graph_js, timeline_js, tables_js,
                                           controls_js, NULL});
}

void put_html_style(output *out)
{
    put(out, style_css);
}
