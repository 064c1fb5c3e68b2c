#include "command/check/evidence.h"

#include "base/shell.h"

/* The first word of check's command line is the budget. */
enum { FIRST_RUN_WORD = 1, MOST_PATHS_OF_A_RUN = 8 };

static void add_path(buffer *out, const char *path)
{
    shell_add_word(out, strcmp(path, "-") == 0 ? STR("FILE") : str_of(path));
}

static void add_all_inputs(buffer *out, const options *o)
{
    if (o->inputs.count > FIRST_RUN_WORD + MOST_PATHS_OF_A_RUN)
        buffer_add_str(out, STR(" FILE..."));
    else
        for (size_t i = FIRST_RUN_WORD; i < o->inputs.count; i++)
            add_path(out, o->inputs.items[i]);
    if (o->files_from && buffer_add_str(out, STR(" --files-from")))
        shell_add_word(out, str_of(o->files_from));
}

bool run_source_init(run_source *out, query *q, const whole_run *run)
{
    buffer words = {.pool = q->pool};
    *out = (run_source){.is_one_path = true, .is_summary = run->summary_path != NULL};
    if (run->summary_path) {
        add_path(&words, run->summary_path);
    } else if (run->file_count == 1 || !run->fills_folder) {
        for (size_t i = 0; i < run->file_count; i++)
            add_path(&words, run->paths[i]);
        out->is_one_path = run->file_count == 1;
    } else if (run->unit == RUN_IS_ALL) {
        add_all_inputs(&words, &q->options);
        out->is_one_path = false;
    } else {
        add_path(&words, run->name);
    }
    out->words = pool_copy(q->pool, buffer_str(&words));
    pool_free(q->pool, words.bytes);
    return out->words != NULL;
}

str evidence_command(query *q, const rule *r, topic cause, const run_source *typical,
                     bool base_has_summary)
{
    const options *o = &q->options;
    const char *list = typical->is_summary ? NULL : list_behind(r);
    /* A diff takes one path a side, and `top` and `list` would add the runs up. */
    const bool side_is_one_path = o->inputs.count == FIRST_RUN_WORD + 1 && !o->files_from;
    /* A summary answers for a section's selectors only in `check`. */
    const bool needs_traces = r->section && typical->is_summary;
    const bool can_diff =
        !rule_is_of_percentile(r) && !needs_traces && !(r->section && base_has_summary);
    const bool by_diff =
        !list && r->relative && can_diff && (side_is_one_path || typical->is_one_path);
    const bool by_stat = !list && !by_diff && cause == ABOUT_METRICS;
    buffer out = {.pool = q->pool};
    if (list)
        buffer_printf(&out, "hotspan list %s", list);
    else
        buffer_printf(&out, "hotspan %s%s",
                      by_diff   ? "diff"
                      : by_stat ? "stat"
                                : "top",
                      cause == ABOUT_EVENTS                              ? " --by event"
                      : cause == ABOUT_LOGGED_STEPS                      ? " --by step"
                      : cause == ABOUT_ROUTES || cause == ABOUT_REQUESTS ? " --by route"
                      : cause == ABOUT_SPANS                             ? " --by span"
                                                                         : "");
    if (rule_is_of_percentile(r) && cause != ABOUT_LOGGED_STEPS)
        buffer_add_str(&out, STR(" --percentiles"));
    if ((by_diff || by_stat) && o->runs != RUNS_UNSAID)
        buffer_printf(&out, " --runs %s", grouping_name(o->runs));
    if (by_diff && o->base_maps && buffer_add_str(&out, STR(" --base-maps")))
        shell_add_word(&out, str_of(o->base_maps));
    if (by_diff)
        add_path(&out, o->base);
    if (by_diff && side_is_one_path)
        add_path(&out, o->inputs.items[FIRST_RUN_WORD]);
    else
        buffer_add_str(&out, needs_traces || (typical->is_summary && rule_is_of_percentile(r))
                                 ? STR(" FILE...")
                                 : str_of(typical->words));
    buffer_add_str(&out, o->heap ? STR(" --heap") : STR(""));
    buffer_add_str(&out, buffer_str(&o->selector_words));
    if (r->section)
        buffer_add_str(&out, buffer_str(&r->section->own.selector_words));
    if (r->range && buffer_add_str(&out, STR(" -r")))
        shell_add_word(&out, str_of(r->range->text));
    if (rule_is_of_counters(r) && !list && buffer_add_str(&out, STR(" -m")))
        shell_add_word(&out, str_of(r->metric.name));
    else if (r->pattern && cause != ABOUT_REQUESTS && buffer_add_str(&out, STR(" --name")))
        shell_add_word(&out, str_of(r->pattern->source));
    return buffer_str(&out);
}
