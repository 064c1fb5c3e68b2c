/* What the report makes of a row of list_threads. */
#ifndef COMMAND_REPORT_THREAD_KINDS_H
#define COMMAND_REPORT_THREAD_KINDS_H

#include "analysis/columns.h"
#include "table/table.h"

static inline bool thread_row_is_frame(const cell *row)
{
    return str_is(text_of(row[THREAD_NAME]), "CrRendererMain");
}

/* The browser's own pools of threads are called workers too. */
static inline bool thread_row_is_worker(const cell *row)
{
    const str name = text_of(row[THREAD_NAME]);
    return str_find(name, "Worker") && !str_find(name, "ThreadPool") && !str_find(name, "Tile") &&
           !str_find(name, "Platform");
}

static inline bool thread_row_runs_scripts(const cell *row)
{
    return thread_row_is_frame(row) || thread_row_is_worker(row) || row[THREAD_SAMPLES].number;
}

#endif
