/* The query "replay": two analyses that hand slices and samples to the caller's callbacks. */
#include "api/handles.h"
#include "api/texts.h"
#include "query/answer_file.h"
#include "replay/nested_slices.h"
#include "trace/args.h"

static hotspan_thread thread_of(const analysis_run *run)
{
    const trace *t = run->trace;
    const str name = t->threads.items[run->thread].name,
              process = trace_process_of(t, run->thread)->name;
    return (hotspan_thread){t->path, trace_pid(t, run->thread).ptr, trace_tid(t, run->thread).ptr,
                            name.len ? name.ptr : "", process.len ? process.ptr : ""};
}

static void stop_unless_zero(analysis_run *run, int wish)
{
    if (wish != 0)
        job_fail(run->job, FAIL_CANCELLED, "cancelled");
}

/* Slices */

typedef struct {
    hotspan_slice shown; /* stands first, so that hotspan_slice_arg() finds the rest */
    const analysis_run *run;
    text_ref args;
    hotspan_thread thread;
    nested_slices *nesting;
    buffer name;
    arg_finder finder;
} slice_state;

static void begin_slices(analysis_run *run)
{
    slice_state *state = run->state;
    *state = (slice_state){.run = run,
                           .name.pool = run->pool,
                           .finder = arg_finder_in(run->pool),
                           .nesting = nested_slices_create(run, SELF_TIMES_IN_RANGE)};
}

static void begin_thread_of_slices(analysis_run *run)
{
    ((slice_state *)run->state)->thread = thread_of(run);
}

static void pass_slice(analysis_run *run, const slice *s)
{
    const replay_request *request = run->question->argument;
    slice_state *state = run->state;
    const slice_record stored = slice_of(s);
    slice_nesting place;
    const str name = trace_label_name(run->trace, stored.label),
              category = trace_label_category(run->trace, stored.label.id);
    if (!nested_slices_add(state->nesting, s, &place) || !buffer_set(&state->name, name))
        return;
    state->args = stored.arg;
    state->shown = (hotspan_slice){&state->thread,
                                   state->name.bytes,
                                   category.len ? category.ptr : "",
                                   s->start - run->trace->zero,
                                   stored.dur,
                                   stored.cpu,
                                   s->to - s->from,
                                   place.self,
                                   (size_t)place.depth};
    stop_unless_zero(run, request->on_slice(&state->shown, request->slice_context));
}

static void end_thread_of_slices(analysis_run *run)
{
    nested_slices_end_thread(((slice_state *)run->state)->nesting);
}

const char *hotspan_slice_arg(const hotspan_slice *shown, const char *path, size_t *length)
{
    slice_state *state = (slice_state *)shown;
    const trace *t = state->run->trace;
    str args = {0};
    if (((const replay_request *)state->run->question->argument)->keeps_args)
        args = trace_arg(t, state->args, trace_arg_place(t, WHOLE_ARGS));
    else
        job_fail(state->run->job, FAIL_USAGE,
                 "hotspan_slice_arg() needs the query's option \"args\"");
    return hand_out_arg(&state->finder, args, path, length);
}

static const analysis slices_for_caller = {
    .needs = NEED_SLICES | NEED_NAMES,
    .state_size = sizeof(slice_state),
    .slice_classes = IS_ANY,
    .reach = LOOKS_AT_OVERLAPS,
    .on_begin = begin_slices,
    .on_thread = begin_thread_of_slices,
    .on_slice = pass_slice,
    .on_thread_end = end_thread_of_slices,
};

/* Samples */

typedef struct {
    VEC(const hotspan_frame *) by_id; /* NULL until it is met */
    VEC(const hotspan_frame *) path;
    uint32_t stack; /* that `path` is of, plus 1 */
} sample_state;

static const hotspan_frame *frame_for_caller(analysis_run *run, uint32_t id)
{
    sample_state *state = run->state;
    if (!VEC_COVER(run->pool, state->by_id, id))
        return NULL;
    hotspan_frame *made = state->by_id.items[id] ? NULL : POOL_NEW(run->pool, hotspan_frame);
    if (made) {
        const call_frame f = shown_frame(run, id);
        *made = (hotspan_frame){pool_copy(run->pool, f.name), pool_copy(run->pool, f.url), f.line,
                                f.column};
        state->by_id.items[id] = made;
    }
    return state->by_id.items[id];
}

static void find_path(analysis_run *run, uint32_t stack)
{
    sample_state *state = run->state;
    state->stack = stack + 1;
    state->path.count = 0;
    for (; stack != ROOT_STACK; stack = stack_in(run, stack)->parent)
        if (!selection_hides_frame(run->view->selection, stack_in(run, stack)->frame))
            (void)VEC_PUSH(run->pool, state->path,
                           frame_for_caller(run, stack_in(run, stack)->frame));
    for (size_t i = 0, last = state->path.count - 1; i < state->path.count / 2; i++) {
        const hotspan_frame *inner = state->path.items[i];
        state->path.items[i] = state->path.items[last - i];
        state->path.items[last - i] = inner;
    }
}

static void pass_samples(analysis_run *run, const seen_sample *samples, size_t count)
{
    const replay_request *request = run->question->argument;
    sample_state *state = run->state;
    const hotspan_thread thread = thread_of(run);
    for (const seen_sample *s = samples; s < samples + count; s++) {
        if (!sample_counts(s))
            continue;
        if (s->stack + 1 != state->stack)
            find_path(run, s->stack);
        if (job_failed(run->job))
            return;
        const hotspan_sample shown = {&thread,           s->sample->time - run->trace->zero,
                                      s->sample->dur,    s->to - s->from,
                                      state->path.items, state->path.count};
        stop_unless_zero(run, request->on_sample(&shown, request->sample_context));
    }
}

static const analysis samples_for_caller = {
    .needs = NEED_SAMPLES,
    .features = HAS_FUNCTIONS,
    .state_size = sizeof(sample_state),
    .reach = LOOKS_IN_RANGE,
    .on_samples = pass_samples,
};

/* The command */

typedef VEC(question) question_list;

static bool is_of_a_thread(uint32_t lane)
{
    return lane >= SHARED_LANES;
}

static bool replay_file(const plan *asked, view *v, file_answers *answered)
{
    const question_list *own = asked->state;
    table no_rows = {0};
    if (begin_writing(v, answered, is_of_a_thread) &&
        !replay_questions(v, own->items, (table *[]){&no_rows, &no_rows}, own->count))
        /* The caller has seen part of the file, so it cannot be left out. */
        job_fail_like(&asked->query->job, v->job);
    return !job_failed(v->job);
}

static bool run_replay(query *q)
{
    replay_request *request = q->state;
    const options *o = &q->options;
    const range_spec *only;
    question_list own = {0};
    if (request->on_slice)
        (void)VEC_PUSH(q->pool, own,
                       (question){&slices_for_caller, &o->analysis, .argument = request});
    if (request->on_sample)
        (void)VEC_PUSH(q->pool, own,
                       (question){&samples_for_caller, &o->analysis, .argument = request,
                                  .native = o->native ? NATIVE_EVERYWHERE : NATIVE_NOWHERE});
    plan asked = {.query = q,
                  .needs_whole_args = request->keeps_args,
                  .visit = replay_file,
                  .visit_begins_writing = true,
                  .state = &own};
    for (size_t i = 0; i < own.count; i++) {
        asked.needs |= question_needs(&own.items[i]);
        asked.features |= question_features(&own.items[i]);
    }
    if (own.count == 0)
        return job_fail(&q->job, FAIL_USAGE, "a replay needs a callback for slices or for samples");
    if (o->name || o->rows != UNKNOWN || o->analysis.min != UNKNOWN)
        return job_fail(
            &q->job, FAIL_USAGE,
            "a replay has no rows for name, min or rows to choose among; try where or focus");
    return query_single_range(q, &only) && plan_run_on_inputs(&asked);
}

const command replay_command = {
    .name = "replay", .own_flags = TAKES_NATIVE, .run = run_replay, .in_library = true};

static replay_request *request_to_change(hotspan_query *handle)
{
    const bool is_replay = handle->query.command == &replay_command;
    return query_can_change(handle) &&
                   (is_replay || job_fail(&handle->query.job, FAIL_USAGE,
                                          "only the query \"replay\" gives slices and samples"))
               ? &handle->replay
               : NULL;
}

hotspan_status hotspan_query_on_slice(hotspan_query *handle, hotspan_slice_callback *callback,
                                      void *context)
{
    replay_request *request = request_to_change(handle);
    if (request) {
        request->on_slice = callback;
        request->slice_context = context;
    }
    return status_of(&handle->query.job);
}

hotspan_status hotspan_query_on_sample(hotspan_query *handle, hotspan_sample_callback *callback,
                                       void *context)
{
    replay_request *request = request_to_change(handle);
    if (request) {
        request->on_sample = callback;
        request->sample_context = context;
    }
    return status_of(&handle->query.job);
}
