/* The files in render/html, which are built into the binary. */
#ifndef RENDER_SCRIPTS_H
#define RENDER_SCRIPTS_H

#include "render/output.h"

void put_svg_script(output *out);
void put_html_script(output *out, bool is_live);
void put_html_style(output *out, bool is_live);

#endif
