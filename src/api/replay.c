/* The query "replay": two analyses that hand slices and samples to the caller's callbacks. */
#include "api/handles.h"
#include "api/texts.h"
#include "query/answer_file.h"
#include "replay/nested_slices.h"
#include "trace/args.h"

static hotspan_thread thread_of(const aggregator *agg)
{
    const trace *t = agg->trace;
    const str name = t->threads.items[agg->thread].name,
              process = trace_process_of(t, agg->thread)->name;
    return (hotspan_thread){t->path, trace_pid(t, agg->thread).ptr, trace_tid(t, agg->thread).ptr,
                            name.len ? name.ptr : "", process.len ? process.ptr : ""};
}

static void stop_unless_zero(aggregator *agg, int wish)
{
    if (wish != 0)
        job_fail(agg->job, FAIL_CANCELLED, "cancelled");
}

/* Slices */

typedef struct {
    hotspan_slice shown; /* stands first, so that hotspan_slice_arg() finds the rest */
    const aggregator *agg;
    text_ref args;
    hotspan_thread thread;
    nested_slices *nesting;
    buffer name;
    arg_finder finder;
} slice_state;

static void begin_slices(aggregator *agg)
{
    slice_state *state = agg->state;
    *state = (slice_state){.agg = agg,
                           .name.pool = agg->pool,
                           .finder = arg_finder_in(agg->pool),
                           .nesting = nested_slices_create(agg, SELF_TIMES_IN_RANGE)};
}

static void begin_thread_of_slices(aggregator *agg)
{
    ((slice_state *)agg->state)->thread = thread_of(agg);
}

static void pass_slice(aggregator *agg, const slice *s)
{
    const replay_request *request = agg->question->argument;
    slice_state *state = agg->state;
    const slice_record stored = slice_of(s);
    slice_nesting place;
    const str name = trace_label_name(agg->trace, stored.label),
              category = trace_label_category(agg->trace, stored.label.id);
    if (!nested_slices_add(state->nesting, s, &place) || !buffer_set(&state->name, name))
        return;
    state->args = stored.arg;
    state->shown = (hotspan_slice){&state->thread,
                                   state->name.bytes,
                                   category.len ? category.ptr : "",
                                   s->start - agg->trace->zero,
                                   stored.dur,
                                   stored.cpu,
                                   s->to - s->from,
                                   place.self,
                                   (size_t)place.depth};
    stop_unless_zero(agg, request->on_slice(&state->shown, request->slice_context));
}

static void end_thread_of_slices(aggregator *agg)
{
    nested_slices_end_thread(((slice_state *)agg->state)->nesting);
}

const char *hotspan_slice_arg(const hotspan_slice *shown, const char *path, size_t *length)
{
    slice_state *state = (slice_state *)shown;
    const trace *t = state->agg->trace;
    str args = {0};
    if (((const replay_request *)state->agg->question->argument)->keeps_args)
        args = trace_arg(t, state->args, trace_arg_place(t, WHOLE_ARGS));
    else
        job_fail(state->agg->job, FAIL_USAGE,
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

static const hotspan_frame *frame_for_caller(aggregator *agg, uint32_t id)
{
    sample_state *state = agg->state;
    if (!VEC_COVER(agg->pool, state->by_id, id))
        return NULL;
    hotspan_frame *made = state->by_id.items[id] ? NULL : POOL_NEW(agg->pool, hotspan_frame);
    if (made) {
        const call_frame f = shown_frame(agg, id);
        *made = (hotspan_frame){pool_copy(agg->pool, f.name), pool_copy(agg->pool, f.url), f.line,
                                f.column};
        state->by_id.items[id] = made;
    }
    return state->by_id.items[id];
}

static void find_path(aggregator *agg, uint32_t stack)
{
    sample_state *state = agg->state;
    state->stack = stack + 1;
    state->path.count = 0;
    for (; stack != ROOT_STACK; stack = stack_in(agg, stack)->parent)
        if (!selection_hides_frame(agg->view->selection, stack_in(agg, stack)->frame))
            (void)VEC_PUSH(agg->pool, state->path,
                           frame_for_caller(agg, stack_in(agg, stack)->frame));
    for (size_t i = 0, last = state->path.count - 1; i < state->path.count / 2; i++) {
        const hotspan_frame *inner = state->path.items[i];
        state->path.items[i] = state->path.items[last - i];
        state->path.items[last - i] = inner;
    }
}

static void pass_samples(aggregator *agg, const seen_sample *samples, size_t count)
{
    const replay_request *request = agg->question->argument;
    sample_state *state = agg->state;
    const hotspan_thread thread = thread_of(agg);
    for (const seen_sample *s = samples; s < samples + count; s++) {
        if (!sample_counts(s))
            continue;
        if (s->stack + 1 != state->stack)
            find_path(agg, s->stack);
        if (job_failed(agg->job))
            return;
        const hotspan_sample shown = {&thread,           s->sample->time - agg->trace->zero,
                                      s->sample->dur,    s->to - s->from,
                                      state->path.items, state->path.count};
        stop_unless_zero(agg, request->on_sample(&shown, request->sample_context));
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
