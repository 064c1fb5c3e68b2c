/* list tasks: the long ones, with what started each and what filled it; and their totals. */
#include <inttypes.h>

#include "analysis/registry.h"
#include "base/url.h"
#include "filter/range_spec.h"
#include "replay/hottest.h"
#include "replay/self_time.h"

#define LONG_TASK (50 * MS)

static const column columns[] = {
    [TASK_PATH] = PATH_COLUMN,
    [TASK_ID] = {"id", COLUMN_TEXT, MERGE_FIRST, ROLE_ID},
    [TASK_START] = START_COLUMN,
    [TASK_DUR] = DUR_COLUMN,
    [TASK_CPU] = {"cpu_us", COLUMN_TIME, MERGE_FIRST},
    [TASK_TRIGGER] = {"trigger", COLUMN_TEXT, MERGE_FIRST, ROLE_TRIGGER},
    [TASK_FUNCTION] = {"function", COLUMN_TEXT, MERGE_FIRST, ROLE_FUNCTION},
    [TASK_URL] = {"url", COLUMN_URL, MERGE_FIRST, ROLE_URL},
    [TASK_LINE] = {"line", COLUMN_INTEGER, MERGE_FIRST, ROLE_LINE},
    [TASK_FUNCTION_TIME] = {"function_us", COLUMN_TIME, MERGE_FIRST, ROLE_FUNCTION_TIME},
    [TASK_GC] = {"gc_us", COLUMN_TIME, MERGE_FIRST},
    [TASK_IS_PROFILER_START] = {"is_profiler_start", COLUMN_BOOL, MERGE_FIRST},
};

/* One of the outermost slices of a task that DevTools would draw. */
typedef struct {
    uint32_t label; /* of a known event, and so interned */
    event_class classes;
    slice_detail detail;
    int64_t dur, end;
    uint32_t callee, callee_label; /* of its longest call */
    int64_t callee_dur;
} step;

typedef struct {
    table *staged; /* the tasks of all threads, to be numbered in time order */
    outermost tasks;
    bool open, in_range;
    int64_t start, end, cpu, gc;
    step current, longest;
    hottest functions;
    struct {
        int64_t start, end;
        uint32_t function;
    } last_sample; /* it may reach into the next task */
    buffer trigger;
} task_state;

static void begin(analysis_run *run)
{
    task_state *state = run->state;
    state->trigger.pool = run->pool;
    state->staged = table_create(run->trace->job, columns, COUNT_OF(columns),
                                 &(row_choice){.sort = columns[TASK_START].name});
    table_give(state->staged, run->pool);
}

static void begin_thread(analysis_run *run)
{
    task_state *state = run->state;
    state->tasks = NOTHING_OPEN;
    state->last_sample.function = NO_ID;
}

static void credit_last_sample(analysis_run *run, task_state *state)
{
    const int64_t inside =
        min64(state->last_sample.end, state->end) - max64(state->last_sample.start, state->start);
    if (inside > 0)
        hottest_add(&state->functions, run->pool, state->last_sample.function, inside);
}

static void add_samples(analysis_run *run, const seen_sample *samples, size_t count)
{
    task_state *state = run->state;
    for (const seen_sample *s = state->open ? samples : samples + count - 1; s < samples + count;
         s++) {
        state->last_sample.start = s->sample->time;
        state->last_sample.end = s->sample->time + s->sample->dur;
        state->last_sample.function = sample_function(run->view, s);
        if (state->open)
            credit_last_sample(run, state);
    }
}

static str cause_of(const analysis_run *run, const step *s)
{
    static const char *const words[][2] = {
        {"TimerFire", "timer"},
        {"FireAnimationFrame", "animation frame"},
        {"FireIdleCallback", "idle callback"},
        {"RunMicrotasks", "microtasks"},
        {"EvaluateScript", "script"},
        {"v8.evaluateModule", "module"},
        {"HandlePostMessage", "message"},
        {"FunctionCall", "call"},
        {"CpuProfiler::StartProfiling", "profiler start-up"},
    };
    const str name = trace_label_name(run->trace, interned(s->label));
    if (s->detail.text != NO_ID)
        return dict_str(&run->trace->texts, s->detail.text);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_is(name, words[i][0]))
            return str_of(words[i][1]);
    return name;
}

static cell trigger_cell(analysis_run *run, task_state *state)
{
    const step *s = &state->longest;
    if (s->dur < 0)
        return NULL_CELL;
    const call_frame callee = called_frame(run, interned(s->callee_label), s->callee);
    const str target = str_is(callee.name, ANONYMOUS_NAME) ? url_short(callee.url) : callee.name;
    buffer_set(&state->trigger, cause_of(run, s));
    if (target.len)
        buffer_printf(&state->trigger, " > %.*s", STR_ARG(target));
    return cell_text(buffer_str(&state->trigger));
}

static void end_step(task_state *state)
{
    if (state->current.dur > state->longest.dur)
        state->longest = state->current;
}

static void close_task(analysis_run *run)
{
    task_state *state = run->state;
    if (!state->open)
        return;
    state->open = false;
    end_step(state);
    int64_t time;
    const uint32_t frame = hottest_take(&state->functions, run->trace, &time);
    const call_frame f = frame == NO_ID ? (call_frame){0} : trace_frame(run->trace, frame);
    /* Tasks outside the range keep their numbers, so they are staged too, without a path. */
    table_add(state->staged,
              (cell[]){state->in_range ? path_cell(run) : NULL_CELL, NULL_CELL,
                       start_cell(run, state->start), cell_number(state->end - state->start),
                       cell_number(state->cpu), trigger_cell(run, state), cell_text(f.name),
                       cell_text(f.url), cell_position(f.line), cell_number(time),
                       cell_number(state->gc),
                       cell_number((state->longest.classes & IS_PROFILER_START) != 0)});
}

static void open_task(analysis_run *run, const slice *s)
{
    task_state *state = run->state;
    close_task(run);
    if (s->end - s->start <= LONG_TASK && !passes_threshold(run, s->end - s->start, LONG_TASK))
        return;
    state->open = true;
    state->in_range = s->in_range;
    state->start = s->start;
    state->end = s->end;
    state->cpu = slice_of(s).cpu;
    state->gc = 0;
    state->current = state->longest = (step){.dur = -1, .end = INT64_MIN};
    credit_last_sample(run, state);
}

static void add_slice(analysis_run *run, const slice *s)
{
    task_state *state = run->state;
    if ((s->classes & IS_TASK) && outermost_add(&state->tasks, s))
        open_task(run, s);
    if (!state->open || (s->classes & IS_TASK) || s->start >= state->end)
        return;
    const int64_t dur = s->end - s->start;
    const slice_detail detail = detail_of(s);
    if (s->classes & IS_GC_PAUSE)
        state->gc = sum_capped(state->gc, dur);
    if (s->start >= state->current.end) {
        end_step(state);
        state->current =
            (step){slice_of(s).label.id, s->classes, detail, dur, s->end, NO_ID, NAMELESS, -1};
    }
    if ((s->classes & IS_CALL) && dur > state->current.callee_dur) {
        state->current.callee = detail.frame;
        state->current.callee_label = slice_of(s).label.id;
        state->current.callee_dur = dur;
    }
    /* The profiler's start hides inside whatever ran first. */
    if ((s->classes & IS_PROFILER_START) && dur > (state->end - state->start) / 2)
        state->longest = (step){
            slice_of(s).label.id, s->classes, NO_DETAIL, INT64_MAX, s->end, NO_ID, NAMELESS, -1};
}

static void finish(analysis_run *run)
{
    task_state *state = run->state;
    buffer id = {.pool = run->pool};
    uint64_t number = 0;
    table_cursor c = table_open(state->staged);
    for (const cell *staged; (staged = table_next(&c));) {
        cell row[COUNT_OF(columns)];
        memcpy(row, staged, sizeof row);
        id.len = 0;
        if (row[TASK_DUR].number > LONG_TASK)
            buffer_printf(&id, "task@%" PRIu64, ++number);
        else
            range_spec_write_times(&id, row[TASK_START].number,
                                   row[TASK_START].number + row[TASK_DUR].number);
        row[TASK_ID] = cell_text(buffer_str(&id));
        if (row[TASK_PATH].text.ptr && passes_threshold(run, row[TASK_DUR].number, LONG_TASK))
            table_add(run->out, row);
    }
}

#define OF_TASKS                                                                                   \
    IN_TIME_ORDER, .name = "tasks", .columns = columns,                                            \
                   .needs = NEED_SLICES | NEED_SAMPLES | NEED_CALLS | NEED_HANDLERS,               \
                   .heeds = HEEDS_MAPS, .state_size = sizeof(task_state),                          \
                   .slice_classes = IS_TASK | HAS_ACTIVITY, .on_begin = begin,                     \
                   .on_thread = begin_thread, .on_slice = add_slice, .on_samples = add_samples,    \
                   .on_thread_end = close_task, .on_end = finish

const analysis list_tasks = {
    OF_TASKS,
    .summary = "tasks over 50 ms, with what started each and the function that filled it",
    .recorded_by = "the category disabled-by-default-devtools.timeline or toplevel",
    .column_count = TASK_COLUMNS,
};

const analysis explained_tasks = {OF_TASKS, .column_count = COUNT_OF(columns)};

typedef struct {
    outermost tasks;

    int64_t long_tasks, longest, blocking;
} total_state;

static void begin_total_thread(analysis_run *run)
{
    ((total_state *)run->state)->tasks = NOTHING_OPEN;
}

static void add_to_totals(analysis_run *run, const slice *s)
{
    total_state *state = run->state;
    run->recorded = true;
    if (!outermost_add(&state->tasks, s) || !s->in_range)
        return;
    state->long_tasks += s->end - s->start > LONG_TASK;
    state->longest = max64(state->longest, s->end - s->start);
    state->blocking = sum_capped(state->blocking, max64(0, s->to - s->from - LONG_TASK));
}

static void finish_totals(analysis_run *run)
{
    const total_state *state = run->state;
    if (run->recorded)
        table_add(run->out, (cell[]){cell_number(state->long_tasks), cell_number(state->longest),
                                     cell_number(state->blocking)});
}

const analysis task_totals = {
    STAT_PART(STAT_LONG_TASKS, STAT_BLOCKING),
    .needs = NEED_SLICES,
    .from_zero = true,
    .state_size = sizeof(total_state),
    .slice_classes = IS_TASK,
    .on_thread = begin_total_thread,
    .on_slice = add_to_totals,
    .on_end = finish_totals,
};
