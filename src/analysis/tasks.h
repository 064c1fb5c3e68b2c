/* The columns of the analyses of tasks. */
#ifndef ANALYSIS_TASKS_H
#define ANALYSIS_TASKS_H

/* list_tasks */
enum {
    TASK_PATH,
    TASK_ID,
    TASK_START,
    TASK_DUR,
    TASK_CPU,
    TASK_TRIGGER,
    TASK_FUNCTION,
    TASK_URL,
    TASK_LINE,
    TASK_FUNCTION_TIME,
    TASK_GC,
    TASK_COLUMNS
};

/* explained_tasks has one more: whether the start of the profiler took most of the task. */
enum { TASK_IS_PROFILER_START = TASK_COLUMNS };

#endif
