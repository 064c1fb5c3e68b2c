/* The bars of the flame charts, as the script reads them. */
#ifndef RENDER_HTML_BARS_H
#define RENDER_HTML_BARS_H

#include "render/html_timeline.h"
#include "render/html_writer.h"

/* An array with an array of numbers for each chart, thinned to the draft's level of detail.
 * render/html/bars.js says what the numbers are. */
void put_bars_of_charts(data_writer *w, const html_timeline *timeline);

#endif
