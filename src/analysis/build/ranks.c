/* Streams and threads run side by side, so each kind of work counts as the time when any of it ran.
 * A trace without work on a GPU gives the compute and communication of the processor instead. */
#include "analysis/build/ranks.h"

static const column columns[] = {
    [RANK_PATH] = PATH_COLUMN,
    [RANK_STEPS] = {"steps", COLUMN_INTEGER, MERGE_FIRST, ROLE_COUNT},
    [RANK_STEP] = {"step_us", COLUMN_TIME, MERGE_FIRST},
    [RANK_GPU_BUSY] = {"gpu_busy_us", COLUMN_TIME, MERGE_FIRST},
    [RANK_GPU_IDLE] = {"gpu_idle_us", COLUMN_TIME, MERGE_FIRST},
    [RANK_COMPUTE] = {"compute_us", COLUMN_TIME, MERGE_FIRST, ROLE_BUSY},
    [RANK_COMMUNICATION] = {"communication_us", COLUMN_TIME, MERGE_FIRST},
    [RANK_OVERLAP] = {"overlap_us", COLUMN_TIME, MERGE_FIRST},
    [RANK_NUMBER] = {"rank", COLUMN_INTEGER, MERGE_FIRST},
};

typedef enum { COMPUTE, COMMUNICATION, MEMORY, NO_WORK } work;

enum { ON_GPU, ON_CPU }; /* the lanes */

typedef struct {
    spool work; /* on the range's clock, with a `work` as the value */
    int64_t steps, step_time;
    bool has_gpu; /* in the range or not */
    const pattern *collectives;
    VEC(uint8_t) kernel_work; /* by label: its `work` plus one, or 0 until it is needed */
    buffer name;
} rank_state;

/* NCCL and its twins of AMD, Microsoft and Habana, and the collectives of vLLM and DeepEP. */
#define COLLECTIVES                                                                                \
    "(?i)(n|r|ms|h)ccl|all_?(reduce|gather|to_?all)|reduce_?scatter|cross_device_reduce|int(er|"   \
    "ra)node"

/* Template arguments may name anything, and Triton names a kernel after its neighbours. */
static work work_of_kernel_named(rank_state *state, str name)
{
    return !str_starts(name, "triton_") && buffer_set(&state->name, str_split(&name, '<')) &&
                   pattern_matches(state->collectives, buffer_str(&state->name))
               ? COMMUNICATION
               : COMPUTE;
}

static work kernel_work(aggregator *agg, text_ref label, str name)
{
    rank_state *state = agg->state;
    if (label.text.len || !VEC_COVER(agg->pool, state->kernel_work, label.id))
        return work_of_kernel_named(state, name);
    uint8_t *known = &state->kernel_work.items[label.id];
    if (!*known)
        *known = (uint8_t)(work_of_kernel_named(state, name) + 1);
    return (work)(*known - 1);
}

/* The categories with capitals are those of PyTorch before 1.13. */
static work gpu_work(aggregator *agg, text_ref label, str name, str category)
{
    if (str_is(category, "kernel") || str_is(category, "Kernel"))
        return kernel_work(agg, label, name);
    if (str_starts(category, "gpu_mem") || str_is(category, "Memcpy") || str_is(category, "Memset"))
        return MEMORY;
    if (str_is(category, "mtia_ccp_events") && !str_starts(name, "event_"))
        return str_starts(name, "dma") ? MEMORY : COMPUTE;
    return NO_WORK;
}

static work cpu_work(str name, str category)
{
    if (str_starts(name, "gloo:") || str_starts(name, "mpi:"))
        return COMMUNICATION;
    return str_is(category, "cpu_op") || str_is(category, "Operator") ? COMPUTE : NO_WORK;
}

static void begin(aggregator *agg)
{
    rank_state *state = agg->state;
    spool_init(&state->work, agg->pool, agg->job->resources->tuning.table_bytes);
    state->collectives = pattern_compile(agg->pool, STR(COLLECTIVES), "list ranks");
    state->name.pool = agg->pool;
}

static void add_slice(aggregator *agg, const slice *s)
{
    rank_state *state = agg->state;
    const text_ref label = slice_of(s).label;
    const str name = trace_label_name(agg->trace, label);
    const str category = trace_label_category(agg->trace, label.id);
    if (str_starts(name, "ProfilerStep#")) {
        /* Each step is drawn a second time on the GPU's streams. */
        if (s->in_range && !str_is(category, "gpu_user_annotation")) {
            state->steps++;
            state->step_time = sum_capped(state->step_time, s->end - s->start);
        }
        return;
    }
    const work on_gpu = gpu_work(agg, label, name, category);
    const work kind = on_gpu != NO_WORK ? on_gpu : cpu_work(name, category);
    state->has_gpu |= on_gpu != NO_WORK;
    if (kind != NO_WORK && s->in_range && (on_gpu != NO_WORK || !state->has_gpu))
        spool_add(&state->work, on_gpu != NO_WORK ? ON_GPU : ON_CPU,
                  &(record){.time = s->from, .dur = s->to - s->from, .value = kind});
}

/* The length of a union of stretches that come in order of start. */
typedef struct {
    int64_t length, until;
} united;

static void unite(united *u, const record *r)
{
    const int64_t end = r->time + r->dur;
    u->length += max64(end - max64(r->time, u->until), 0);
    u->until = max64(u->until, end);
}

static void finish(aggregator *agg)
{
    rank_state *state = agg->state;
    united any = {0}, either = {0}, by_kind[NO_WORK] = {0};
    int64_t first = UNKNOWN;
    spool_cursor c = {.pool = agg->pool};
    spool_cursor_open(&c, &state->work, state->has_gpu ? ON_GPU : ON_CPU);
    for (const record *r; (r = spool_cursor_next(&c));) {
        first = first == UNKNOWN ? r->time : first;
        unite(&any, r);
        unite(&by_kind[r->value], r);
        if (r->value != MEMORY)
            unite(&either, r);
    }
    if (first == UNKNOWN && !state->steps)
        return;
    const int64_t compute = by_kind[COMPUTE].length, communication = by_kind[COMMUNICATION].length;
    const int64_t idle = first == UNKNOWN ? 0 : any.until - first - any.length;
    table_add(agg->out,
              (cell[]){path_cell(agg), cell_number(state->steps),
                       state->steps ? cell_number(state->step_time / state->steps) : NULL_CELL,
                       state->has_gpu ? cell_number(any.length) : NULL_CELL,
                       state->has_gpu ? cell_number(idle) : NULL_CELL, cell_number(compute),
                       cell_number(communication),
                       cell_number(compute - either.length + communication),
                       cell_number(agg->trace->facts.rank)});
}

const analysis list_ranks = {
    .command = "list",
    .name = "ranks",
    .summary = "for each PyTorch trace: step time, GPU time, compute and communication",
    .recorded_by = "torch.profiler",
    COLUMNS(columns),
    .sort_by = ROLE_BUSY,
    .weigh_by = ROLE_BUSY,
    .needs = NEED_SLICES | NEED_NAMES,
    .all_threads = true,
    .state_size = sizeof(rank_state),
    .slice_classes = IS_ANY,
    .on_begin = begin,
    .on_slice = add_slice,
    .on_end = finish,
};
