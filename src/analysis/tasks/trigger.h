/* Says what took a task's time, from the slices inside it. */
#ifndef ANALYSIS_TASKS_TRIGGER_H
#define ANALYSIS_TASKS_TRIGGER_H

#include "replay/analysis.h"

/* One of the outermost slices of a task that DevTools would draw. */
typedef struct {
    uint32_t label; /* of a known event, and so interned */
    uint32_t type;  /* of the event that it dispatched, or NO_ID */
    int64_t dur, end;
    uint32_t callee, callee_label; /* of its longest call */
    int64_t callee_dur;
} task_step;

/* The steps with one label and type. */
typedef struct {
    task_step longest;
    int64_t total;
} step_kind;

enum { MOST_STEP_KINDS = 32 };

typedef struct {
    int64_t task_dur;
    task_step current;
    step_kind kinds[MOST_STEP_KINDS];
    size_t kind_count;
    int64_t time_in_steps;
    bool navigates;

    /* The longest slice that lies in no step, and that DevTools has no group for. */
    buffer other_name;
    int64_t other_dur;
    uint32_t other_script; /* a frame, or NO_ID */

    buffer text;
} task_trigger;

void task_trigger_begin(task_trigger *t, pool *p, int64_t task_dur);

/* Takes each slice inside the task, other than tasks. */
void task_trigger_add(task_trigger *t, const aggregator *agg, const slice *s);

/* Null if no slice explains a tenth of the task. It lasts until the next task begins. */
cell task_trigger_end(task_trigger *t, const aggregator *agg, int64_t recorder_time);

/* The same for a task of Node's, from the outermost function and the outermost of the program's
 * own. It is empty if there are none, and lasts as long as `text`. */
cell entry_of_loop(buffer *text, call_frame outermost, call_frame own);

#endif
