#include "render/html_timeline.h"

#include "table/chart_bars.h"
#include "table/path_tree.h"

static const column thread_columns[] = {
    {"name", COLUMN_TEXT},
    {"busy_us", COLUMN_TIME},
    {"words", COLUMN_TEXT},
    {"file", COLUMN_TEXT}, /* only of a track, which `cut` cannot choose */
};
static const column bucket_columns[] = {
    {"thread", COLUMN_INTEGER},    {"start_us", COLUMN_MOMENT},   {"dur_us", COLUMN_TIME},
    {"busy_us", COLUMN_TIME},      {"scripting_us", COLUMN_TIME}, {"gc_us", COLUMN_TIME},
    {"rendering_us", COLUMN_TIME}, {"painting_us", COLUMN_TIME}};
static const column event_columns[] = {
    {"thread", COLUMN_INTEGER},  {"kind", COLUMN_TEXT},          {"id", COLUMN_TEXT},
    {"start_us", COLUMN_MOMENT}, {"dur_us", COLUMN_TIME},        {"name", COLUMN_TEXT},
    {"subject", COLUMN_TEXT},    {"facts", COLUMN_TEXT},         {"flag", COLUMN_BOOL},
    {"delay_us", COLUMN_TIME},   {"processing_us", COLUMN_TIME}, {"recorder_us", COLUMN_TIME}};
static const column counter_columns[] = {{"thread", COLUMN_INTEGER},
                                         {"name", COLUMN_TEXT},
                                         {"key", COLUMN_TEXT},
                                         {"time_us", COLUMN_MOMENT},
                                         {"value", COLUMN_REAL}};
static const column stretch_columns[] = {{"start_us", COLUMN_MOMENT}, {"end_us", COLUMN_MOMENT}};
static const column omitted_columns[] = {
    {"thread", COLUMN_INTEGER}, {"kind", COLUMN_TEXT}, {"count", COLUMN_INTEGER}};
static const column chart_columns[CHART_COLUMNS] = {
    [CHART_THREAD] = {"thread", COLUMN_INTEGER},  [CHART_NAME] = {"name", COLUMN_TEXT},
    [CHART_WORDS] = {"words", COLUMN_TEXT},       [CHART_IS_CHOSEN] = {"chosen", COLUMN_BOOL},
    [CHART_IS_OF_TRACK] = {"track", COLUMN_BOOL}, [CHART_OF_SLICES] = {"slices", COLUMN_BOOL},
    [CHART_ROWS] = {"rows", COLUMN_INTEGER},      [CHART_IS_OF_STEPS] = {"steps", COLUMN_BOOL},
    [CHART_SHIFT] = {"shift_us", COLUMN_TIME},    [CHART_LEAST_WEIGHT] = {"weight", COLUMN_REAL},
    [CHART_GRAIN] = {"grain", COLUMN_REAL},
};
static const column lane_columns[LANE_COLUMNS] = {
    [LANE_PID] = {"pid", COLUMN_TEXT},
    [LANE_TID] = {"tid", COLUMN_TEXT},
    [LANE_PROCESS] = {"process", COLUMN_TEXT},
    [LANE_TRACK] = {"track", COLUMN_BOOL},
};
static const column panel_columns[PANEL_COLUMNS] = {
    [PANEL_THREAD] = {"thread", COLUMN_INTEGER},
    [PANEL_ID] = {"id", COLUMN_TEXT},
    [PANEL_WHOLE] = {"whole_us", COLUMN_TIME},
    [PANEL_FRAMES] = {"frames", COLUMN_INTEGER},
    [PANEL_FRAMES_OMITTED] = {"frames_omitted", COLUMN_INTEGER},
    [PANEL_FUNCTIONS] = {"functions", COLUMN_INTEGER},
    [PANEL_FUNCTIONS_OMITTED] = {"functions_omitted", COLUMN_INTEGER},
};

static const struct {
    const column *columns;
    size_t count;
} layouts[TIMELINE_TABLES] = {
    [TABLE_OF_THREADS] = {thread_columns, COUNT_OF(thread_columns)},
    [TABLE_OF_BUCKETS] = {bucket_columns, COUNT_OF(bucket_columns)},
    [TABLE_OF_EVENTS] = {event_columns, COUNT_OF(event_columns)},
    [TABLE_OF_COUNTERS] = {counter_columns, COUNT_OF(counter_columns)},
    [TABLE_OF_STRETCHES] = {stretch_columns, COUNT_OF(stretch_columns)},
    [TABLE_OF_OMITTED] = {omitted_columns, COUNT_OF(omitted_columns)},
    [TABLE_OF_CHARTS] = {chart_columns, CHART_COLUMNS},
    [TABLE_OF_LANES] = {lane_columns, LANE_COLUMNS},
    [TABLE_OF_BARS] = {chart_bar_columns, CHART_BAR_COLUMN_COUNT},
    [TABLE_OF_PANELS] = {panel_columns, PANEL_COLUMNS},
    [TABLE_OF_PANEL_ROWS] = {tree_columns, NATIVE_TREE_COLUMN_COUNT},
};

void html_timeline_init(html_timeline *t, job *j)
{
    *t = (html_timeline){.files = 1};
    for (size_t i = 0; i < TIMELINE_TABLES; i++)
        t->tables[i] = table_create(j, layouts[i].columns, layouts[i].count, NULL);
}
