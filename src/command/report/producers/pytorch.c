/* The report on traces of PyTorch's profiler, one file for each rank. */
#include "analysis/build/ranks.h"
#include "combine/sum.h"
#include "command/report/producers/producer.h"
#include "render/grid.h"
#include "runs/sections.h"

enum { RANKS, STEPS, KERNELS, OPERATORS, PYTHON };

/* Among the columns of top by slices: the name, count, self time and longest. */
#define OWN_TIME (GRID_BIT(0) | GRID_BIT(1) | GRID_BIT(2) | GRID_BIT(5))

/* A kernel's parameters can take a thousand characters, and say nothing of what it does. */
static str without_parameters(str name)
{
    size_t depth = 0;
    for (size_t len = str_ends(name, ")") ? name.len : 0; len > 1; len--) {
        depth += name.ptr[len - 1] == ')';
        if (name.ptr[len - 1] == '(' && --depth == 0)
            return name.ptr[len - 2] == ' ' ? name : str_first(name, len - 1);
    }
    return name;
}

/* Kernels that differ only in their parameters become one row. */
static table *present_kernels(report *r, table *const *rows)
{
    table *all = rows[KERNELS];
    table *shown = producer_table(r, all->columns, all->column_count, all->choice.sort);
    table *renamed = table_create(&r->query->job, all->columns, all->column_count, NULL);
    cell *copy = renamed ? table_copy_row(renamed->pool, all, NULL) : NULL;
    combiner sum;
    if (!shown || !copy || !combiner_init(&sum, COMBINE_SUM, shown))
        return NULL;
    renamed->whole = all->whole;
    cell *name = &copy[role_column(all, ROLE_NAME)];
    table_cursor c = table_open(all);
    for (const cell *row; (row = table_next(&c));) {
        memcpy(copy, row, all->column_count * sizeof *copy);
        name->text = without_parameters(text_of(*name));
        table_add(renamed, copy);
    }
    const bool ok = combiner_add(&sum, renamed) && combiner_finish(&sum, false);
    table_destroy(renamed);
    return ok ? shown : NULL;
}

/* The categories with capitals are those of PyTorch before 1.13. A step is drawn a second time on
 * the GPU's streams, as a gpu_user_annotation. */
static const producer_section sections[] = {
    [RANKS] = {"Ranks", "list ranks", 4, .needs_all_rows = true},
    [STEPS] = {"Steps",
               "top --where 'name=ProfilerStep#*' --where 'cat!=gpu*' --fold --percentiles", 1,
               ~(GRID_BIT(2) | GRID_BIT(4))},
    [KERNELS] = {"Kernels", "top " KERNELS_FLAGS, 6, OWN_TIME, .present = present_kernels,
                 .names_may_be_cut = true, .sifts_rows = true},
    [OPERATORS] = {"Operators", "top --where 'cat~^(cpu_op|Operator)' --fold", 6, OWN_TIME,
                   .names_may_be_cut = true},
    [PYTHON] = {"Python", "top --where cat=python_function --fold", 4, OWN_TIME,
                .names_may_be_cut = true},
};

typedef struct {
    int64_t count, gpu_count;
    int64_t gpu_busy, gpu_idle, compute, communication, overlap;
    const cell *slowest, *fastest; /* by the mean step */
    const cell *most_compute, *least_compute;
} all_ranks;

/* Keeps a copy of the row if it goes further than `*kept` in the direction of `sign`. */
static void keep_extreme(table *t, const cell **kept, const cell *row, size_t by, int sign)
{
    if (!cell_is_null(row[by]) && (!*kept || ORDER_OF(row[by].number, (*kept)[by].number) == sign))
        *kept = table_copy_row(t->pool, t, row);
}

static all_ranks add_up(table *ranks)
{
    all_ranks all = {0};
    table_cursor c = table_open(ranks);
    for (const cell *row; (row = table_next(&c));) {
        all.count++;
        all.gpu_count += !cell_is_null(row[RANK_GPU_BUSY]);
        all.gpu_busy = sum_capped(all.gpu_busy, max64(row[RANK_GPU_BUSY].number, 0));
        all.gpu_idle = sum_capped(all.gpu_idle, max64(row[RANK_GPU_IDLE].number, 0));
        all.compute = sum_capped(all.compute, row[RANK_COMPUTE].number);
        all.communication = sum_capped(all.communication, row[RANK_COMMUNICATION].number);
        all.overlap = sum_capped(all.overlap, row[RANK_OVERLAP].number);
        keep_extreme(ranks, &all.slowest, row, RANK_STEP, 1);
        keep_extreme(ranks, &all.fastest, row, RANK_STEP, -1);
        keep_extreme(ranks, &all.most_compute, row, RANK_COMPUTE, 1);
        keep_extreme(ranks, &all.least_compute, row, RANK_COMPUTE, -1);
    }
    return all;
}

static void say_steps(report *r, const all_ranks *all)
{
    if (!all->slowest) {
        buffer_printf(r->words, "None were recorded; give the profiler a schedule and call step()");
    } else if (all->slowest[RANK_STEP].number == all->fastest[RANK_STEP].number) {
        buffer_printf(r->words, "%s on average", time_in(all->slowest[RANK_STEP]).text);
    } else {
        buffer_printf(r->words, "On average from %s to %s, the longest in ",
                      time_in(all->fastest[RANK_STEP]).text, time_in(all->slowest[RANK_STEP]).text);
        findings_add_name(r->findings, all->slowest[RANK_PATH].text, 0);
    }
    producer_end_line(r, "Steps");
}

static const char *of_all(const all_ranks *all)
{
    return all->count > 1 ? ", over all ranks" : "";
}

static void say_gpu(report *r, const all_ranks *all)
{
    const int64_t whole = sum_capped(all->gpu_busy, all->gpu_idle);
    if (all->gpu_count)
        buffer_printf(r->words,
                      "Busy for %s and idle for %s (%s) between its first work and last%s",
                      format_time(all->gpu_busy).text, format_time(all->gpu_idle).text,
                      format_percent(all->gpu_idle, whole).text, of_all(all));
    else
        buffer_printf(r->words, "No work was recorded, so compute is the time in CPU operators");
    producer_end_line(r, "GPU");
}

static void say_communication(report *r, const all_ranks *all)
{
    if (!all->communication)
        return;
    buffer_printf(r->words, "%s of communication against %s of compute, which hides %s of it%s",
                  format_time(all->communication).text, format_time(all->compute).text,
                  format_percent(all->overlap, all->communication).text, of_all(all));
    producer_end_line(r, "Comms");
}

/* Ranks wait for each other inside their collectives, so their steps are alike. The one that holds
 * up the rest is the one with the most to compute. */
static void say_slowest_rank(report *r, const all_ranks *all)
{
    const cell most = all->most_compute[RANK_COMPUTE], least = all->least_compute[RANK_COMPUTE];
    if (most.number == least.number)
        return;
    findings_add_name(r->findings, all->most_compute[RANK_PATH].text, 0);
    buffer_printf(r->words, " computes for %s, and the fastest rank for %s", time_in(most).text,
                  time_in(least).text);
    producer_end_line(r, "Slowest");
}

static void say(report *r, table *const *rows)
{
    const all_ranks all = add_up(rows[RANKS]);
    if (!all.most_compute || !all.least_compute || (all.slowest && !all.fastest))
        return;
    say_slowest_rank(r, &all);
    say_steps(r, &all);
    say_gpu(r, &all);
    say_communication(r, &all);
}

const producer pytorch_producer = {PRODUCER_PYTORCH, SECTIONS(sections), .say = say};
