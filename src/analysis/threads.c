/* list threads, top --by thread and top --by process: how busy each was. */
#include "analysis/records/records.h"
#include "analysis/registry.h"

/* clang-format off */
#define BUSY_COLUMN {"busy_us", COLUMN_TIME, MERGE_SUM, ROLE_BUSY}
#define CPU_COLUMN {"cpu_us", COLUMN_TIME, MERGE_SUM}
/* clang-format on */
#define OF_EVERY_THREAD                                                                            \
    .recorded_by = "events", .sort_by = ROLE_BUSY, .weigh_by = ROLE_BUSY,                          \
    .needs = NEED_SLICES | NEED_TOP_LEVEL | NEED_SAMPLES | NEED_LOOP_TURNS, .all_threads = true,   \
    .reach = LOOKS_IN_RANGE

static const column list_columns[] = {
    [THREAD_PATH] = PATH_COLUMN,
    [THREAD_PID] = {"pid", COLUMN_TEXT, MERGE_FIRST, ROLE_PID},
    [THREAD_TID] = {"tid", COLUMN_TEXT, MERGE_FIRST, ROLE_TID},
    [THREAD_PROCESS] = {"process", COLUMN_TEXT, MERGE_FIRST},
    [THREAD_NAME] = {"name", COLUMN_TEXT, MERGE_FIRST, ROLE_NAME},
    [THREAD_URL] = {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    [THREAD_MAIN] = {"main", COLUMN_BOOL, MERGE_FIRST},
    [THREAD_EVENTS] = {"events", COLUMN_INTEGER, MERGE_SUM},
    [THREAD_SAMPLES] = {"samples", COLUMN_INTEGER, MERGE_SUM, ROLE_SAMPLES},
    [THREAD_BUSY] = BUSY_COLUMN,
    [THREAD_CPU] = CPU_COLUMN,
    [THREAD_INDEX] = {"index", COLUMN_INTEGER, MERGE_FIRST},
};

static void list_thread(aggregator *agg)
{
    const trace *t = agg->trace;
    const selection *chosen = agg->view->selection;
    const thread_info *thread = &t->threads.items[agg->thread];
    const bool is_main =
        chosen->main_thread != NO_ID
            ? agg->thread == chosen->main_thread
            : chosen->chosen_count == 1 && !chosen->by_user && chosen->chosen[agg->thread];
    table_add(agg->out, (cell[]){path_cell(agg), cell_text(trace_pid(t, agg->thread)),
                                 cell_text(trace_tid(t, agg->thread)),
                                 cell_text(trace_process_of(t, agg->thread)->name),
                                 cell_text(thread->name), cell_text(thread->url),
                                 cell_number(is_main && !(format_is_profile(t->facts.format) &&
                                                          thread_is_node_worker(thread->name))),
                                 cell_number((int64_t)thread->events),
                                 cell_number((int64_t)thread->samples), cell_number(agg->load.busy),
                                 cell_number(agg->load.cpu), cell_number(agg->thread)});
}

const analysis list_threads = {
    .id = "list_threads",
    .command = "list",
    .name = "threads",
    .summary = "every thread, busiest first",
    .columns = list_columns,
    .column_count = THREAD_COLUMNS,
    OF_EVERY_THREAD,
    .on_thread_end = list_thread,
};

const analysis indexed_threads = {
    COLUMNS(list_columns),
    OF_EVERY_THREAD,
    .on_thread_end = list_thread,
};

static void list_without_replay(aggregator *agg)
{
    for (size_t i = 0; i < agg->trace->thread_order.count; i++) {
        agg->thread = agg->trace->thread_order.items[i];
        if (selection_has_thread(agg->view->selection, agg->thread, true))
            list_thread(agg);
    }
}

/* It has only the columns that tell which thread it is. */
const analysis thread_rows = {
    .columns = list_columns,
    .column_count = THREAD_MAIN + 1,
    .all_threads = true,
    .on_end = list_without_replay,
};

static const column thread_columns[] = {
    {"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
    {"pid", COLUMN_TEXT, MERGE_KEY, ROLE_PID},
    {"tid", COLUMN_TEXT, MERGE_KEY, ROLE_TID},
    BUSY_COLUMN,
    CPU_COLUMN,
};

static void add_thread(aggregator *agg)
{
    const trace *t = agg->trace;
    table_add(agg->out,
              (cell[]){cell_text(t->threads.items[agg->thread].name),
                       cell_text(trace_pid(t, agg->thread)), cell_text(trace_tid(t, agg->thread)),
                       cell_number(agg->load.busy), cell_number(agg->load.cpu)});
}

const analysis top_threads = {
    .command = "top",
    .name = "thread",
    .summary = "busy time by thread",
    COLUMNS(thread_columns),
    OF_EVERY_THREAD,
    .combine = COMBINE_SUM,
    .skips_repeated_work = true,
    .on_thread_end = add_thread,
};

static const column process_columns[] = {{"name", COLUMN_TEXT, MERGE_KEY, ROLE_NAME},
                                         {"pid", COLUMN_TEXT, MERGE_KEY, ROLE_PID},
                                         BUSY_COLUMN,
                                         CPU_COLUMN};

/* A row for each thread; rows with one key are added up as those of several files are. */
static void add_to_process(aggregator *agg)
{
    table_add(agg->out, (cell[]){cell_text(trace_process_of(agg->trace, agg->thread)->name),
                                 cell_text(trace_pid(agg->trace, agg->thread)),
                                 cell_number(agg->load.busy), cell_number(agg->load.cpu)});
}

const analysis top_processes = {
    .id = "top_processes",
    .command = "top",
    .name = "process",
    .summary = "busy time by process",
    COLUMNS(process_columns),
    OF_EVERY_THREAD,
    .combine = COMBINE_SUM,
    .skips_repeated_work = true,
    .on_thread_end = add_to_process,
};
