#include "render/live_scripts.h"

#include <stddef.h>

static const char requests_js[] = {
#include "src/render/live/requests.js.inc"
};
static const char served_events_js[] = {
#include "src/render/live/served_events.js.inc"
};
static const char served_ranges_js[] = {
#include "src/render/live/served_ranges.js.inc"
};
static const char served_bars_js[] = {
#include "src/render/live/served_bars.js.inc"
};
static const char chosen_bar_js[] = {
#include "src/render/live/chosen_bar.js.inc"
};
static const char path_lane_js[] = {
#include "src/render/live/path_lane.js.inc"
};
static const char group_lane_js[] = {
#include "src/render/live/group_lane.js.inc"
};
static const char thread_lane_js[] = {
#include "src/render/live/thread_lane.js.inc"
};
static const char live_timeline_js[] = {
#include "src/render/live/live_timeline.js.inc"
};
static const char source_lines_js[] = {
#include "src/render/live/source_lines.js.inc"
};
static const char details_js[] = {
#include "src/render/live/details.js.inc"
};
static const char other_matches_js[] = {
#include "src/render/live/other_matches.js.inc"
};
static const char live_js[] = {
#include "src/render/live/live.js.inc"
};
const char live_css[] = {
#include "src/render/live/live.css.inc"
};

const char *const live_modules[] = {requests_js,      served_events_js,
                                    served_ranges_js, served_bars_js,
                                    chosen_bar_js,    path_lane_js,
                                    group_lane_js,    thread_lane_js,
                                    live_timeline_js, source_lines_js,
                                    details_js,       other_matches_js,
                                    live_js,          NULL};
