/* Says what moved the layout, from what happened on the thread since its previous frame. */
#ifndef ANALYSIS_PAGE_SHIFT_CAUSES_H
#define ANALYSIS_PAGE_SHIFT_CAUSES_H

#include "analysis/path/thread_tasks.h"
#include "trace/page_lanes.h"

#define NEEDS_OF_SHIFT_CAUSES (NEED_SLICES | NEED_WAIT_EVENTS | NEED_SHIFT_CAUSES)

typedef struct {
    const char *kind;     /* image, font or script; or NULL */
    str detail;           /* lasts until the next shift */
    int64_t others_since; /* the time of the script's change, if other scripts ran after it; or
                             UNKNOWN */
} shift_cause;

/* All zero is ready. Frames are frequent, so the tasks far before the range are seldom read. */
typedef struct {
    thread_tasks *near, *all;
} frame_finder;

/* All zero is ready for the first shift. */
typedef struct {
    frame_finder frames;
    range *unsized_images; /* the hashes of their URLs */
    uint32_t thread;
    wake_up_reader wake_ups;
    spool_cursor marks;
    const record *next_mark;
    int64_t since; /* the end of the frame before the last shift's */
    buffer image, font;
    uint32_t script;
    int64_t changed_at;
} shift_causes;

/* The shifts of a thread must come together, and in time order. */
shift_cause cause_of_shift(shift_causes *c, aggregator *agg, const layout_shift *shift);

/* The thread's last task with a frame before the one at that time, which is in the range. */
path_task previous_frame(frame_finder *f, aggregator *agg, uint32_t thread, int64_t time);

#endif
