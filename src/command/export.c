/* export: the same selection, in the formats of other tools. */
#include "command/export.h"

#include "analysis/registry.h"
#include "base/system.h"
#include "command/commands.h"
#include "command/cut/profile_metadata.h"
#include "command/sql/sql.h"
#include "export/cpuprofile.h"
#include "export/stack_list.h"
#include "query/picture_questions.h"
#include "query/rankings.h"
#include "query/summing.h"
#include "query/unused_flags.h"
#include "render/svg.h"

typedef struct export_format export_format;

typedef struct {
    const export_format *format;
    profile_builder *profile_builder;
} export_state;

struct export_format {
    const char *name;
    const char *extensions; /* between spaces */
    const char *takes;      /* of the flags that not every format has a use for */
    bool (*run)(query *q);
    bool (*write)(query *q, output *out);
};

static bool run_tree_of(query *q, row_choice choice, bool is_picture)
{
    summed_question tree = {.callers = q->options.callers};
    if (!tree_asked(q, &q->options, &tree.question) || !query_single_range(q, &tree.question.range))
        return false;
    tree.question.choice = choice;
    if (!(is_picture ? sum_tree_for_picture(q, &tree)
                     : sum_over_files((plan){.query = q}, NULL, &tree, 1)))
        return false;
    q->result.rows = tree.rows;
    q->result.title = question_title(&tree.used);
    q->result.nothing_found = question_recorded_by(&tree.used);
    if (tree.rows->offered == 0)
        q->result.remark = "no sample or slice is left to export";
    return warn_of_unused_grouping(q, &tree.used);
}

static bool run_svg(query *q)
{
    const options *o = &q->options;
    if (o->order && strcmp(o->order, "name") != 0 && strcmp(o->order, "weight") != 0)
        return job_fail(&q->job, FAIL_USAGE, "--order: '%s' is not name or weight", o->order);
    return run_tree_of(
        q,
        (row_choice){.weight = analysis_order(&sample_tree).weight,
                     .min = max64(o->analysis.min, 0),
                     .limit = o->rows == UNKNOWN ? FLAME_MOST_FRAMES : (size_t)o->rows,
                     .keep_heaviest = true,
                     .needs_no_count = true},
        true);
}

static bool write_svg(query *q, output *out)
{
    const options *o = &q->options;
    render_svg(out, &q->result, o->order && strcmp(o->order, "weight") == 0, o->callers);
    return true;
}

static bool run_stacks(query *q)
{
    return run_tree_of(q, (row_choice){0}, false);
}

static stack_list stacks_of(const query *q)
{
    return (stack_list){.min = q->options.analysis.min, .name = q->options.name};
}

static bool write_folded(query *q, output *out)
{
    stack_list stacks = stacks_of(q);
    stack_list_open(&stacks, q->result.rows);
    render_folded(out, &stacks);
    return true;
}

static bool run_pprof(query *q)
{
    if (!q->options.output && system_terminal(STANDARD_OUTPUT).is_terminal)
        return job_fail(&q->job, FAIL_USAGE, "pprof is a binary format; name a file with -o");
    return run_stacks(q);
}

static bool write_pprof(query *q, output *out)
{
    stack_list stacks = stacks_of(q);
    if (!output_compress(out, COMPRESSION_GZIP))
        return false;
    stack_list_open(&stacks, q->result.rows);
    render_pprof(out, &stacks, &q->result);
    return true;
}

/* The ends of the range count too, since it may be named after a request. */
static bool is_in_range(void *state, const event *e)
{
    const view *v = state;
    return range_overlaps(v->range, e->ts - 1, e->ts + 1);
}

/* Further profiles follow on another clock than their events have, so only one can keep them. */
static bool keep_metadata(const plan *asked, view *v)
{
    profile_builder *x = asked->state;
    return !(asked->needs & NEED_TEXT) || v->trace->facts.format != FORMAT_CPUPROFILE ||
           profile_metadata_write(&(metadata_choice){v, is_in_range, v, v->range}, &x->metadata);
}

/* A profile's own metadata already says so, where it is kept. */
static bool keep_loss(const plan *asked, view *v)
{
    profile_builder *x = asked->state;
    const warning_set *seen = &v->job->warnings;
    const bool is_incomplete =
        seen->count[WARN_EVENTS_DROPPED] || warning_tells_of_lost_packets(seen);
    return !is_incomplete || store_size(&x->metadata) ||
           store_append(&x->metadata, INCOMPLETE_METADATA, strlen(INCOMPLETE_METADATA)) ||
           job_fail_like(v->job, &asked->query->job);
}

static bool take_profiles(const plan *asked, view *v, file_answers *answered)
{
    const trace *t = v->trace;
    const bool native = asked->query->options.native;
    if (!answered->has_samples && !native)
        return job_fail(v->job, FAIL_NO_MATCH,
                        "the chosen threads have only slices, which the other formats export; "
                        "-f cpuprofile needs %s",
                        sample_tree.recorded_by);
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t thread = t->thread_order.items[i];
        if (v->selection->chosen[thread] &&
            (native || selection_has_samples(v->selection, thread)) &&
            !profile_builder_add_thread(asked->state, v, thread))
            return job_fail_like(v->job, &asked->query->job);
    }
    return keep_metadata(asked, v) && keep_loss(asked, v);
}

static bool run_cpuprofile(query *q)
{
    export_state *state = q->state;
    const range_spec *only;
    input_list files = {0};
    if (!query_single_range(q, &only) || !query_list_inputs(q, 0, &files) ||
        !(state->profile_builder = profile_builder_create(&q->job)))
        return false;
    state->profile_builder->native = q->options.native;
    if (!plan_run(
            &(plan){.query = q,
                    .needs = question_needs(&(question){
                                 &sample_tree, .native = q->options.native ? NATIVE_EVERYWHERE
                                                                           : NATIVE_NOWHERE}) |
                             NEED_LINES | (files.count == 1 ? NEED_TEXT : 0),
                    .features = HAS_STACKS | HAS_FUNCTIONS | (q->options.native ? HAS_EVENTS : 0),
                    .visit = take_profiles,
                    .state = state->profile_builder},
            &files))
        return false;
    if (state->profile_builder->count == 0)
        return job_fail(&q->job, FAIL_NO_MATCH, "the selectors leave no sample to export");
    return profile_builder_finish(state->profile_builder);
}

static bool write_cpuprofile(query *q, output *out)
{
    return render_cpuprofile(&(json_printer){.out = out},
                             ((export_state *)q->state)->profile_builder, STR(""));
}

static const export_format formats[] = {
    {"svg", ".svg", "--by --fold --callers --order --min -n", run_svg, write_svg},
    {"folded", ".folded .collapsed .txt", "--by --fold --callers --min --name", run_stacks,
     write_folded},
    {"pprof", ".pprof .pb", "--by --fold --min --name", run_pprof, write_pprof},
    {"cpuprofile", ".cpuprofile", "", run_cpuprofile, write_cpuprofile},
    {"sqlite", ".sqlite .sqlite3 .db", "", sql_export_run, sql_export_write},
};

static bool has_word(const char *words, str word)
{
    for (str rest = str_of(words); rest.len;)
        if (str_equal(str_split(&rest, ' '), word))
            return true;
    return false;
}

const char *export_format_name(size_t index)
{
    return index < COUNT_OF(formats) ? formats[index].name : NULL;
}

static const export_format *find_format(const options *o)
{
    const str path = name_without_compression(o->output);
    const char *dot = str_find_last(path, ".");
    for (const export_format *f = formats; f < formats + COUNT_OF(formats); f++)
        if (o->format ? strcmp(o->format, f->name) == 0
                      : dot && has_word(f->extensions, str_between(dot, str_end(path))))
            return f;
    return NULL;
}

bool export_is_asked_for(const options *o)
{
    return find_format(o) && (o->format || !str_ends(name_without_compression(o->output), ".txt"));
}

static const export_format *choose_format(query *q)
{
    const options *o = &q->options;
    if (find_format(o))
        return find_format(o);
    const char *names = "svg, folded, pprof, cpuprofile, sqlite";
    if (o->format)
        job_fail(&q->job, FAIL_USAGE, "-f: '%s' is no format of export; there are: %s", o->format,
                 names);
    else
        job_fail(&q->job, FAIL_USAGE, "say what to export, with -f or the extension of -o: %s",
                 names);
    return NULL;
}

static bool refuse_unused_flags(query *q, const export_format *format)
{
    const options *o = &q->options;
    const struct {
        const char *name;
        bool given;
    } flags_used[] = {{"--by", o->by != NULL},
                      {"--fold", o->fold},
                      {"--callers", o->callers},
                      {"--order", o->order != NULL},
                      {"--min", o->analysis.min != UNKNOWN},
                      {"--name", o->name != NULL},
                      {"-n", o->rows > 0}};
    for (size_t i = 0; i < COUNT_OF(flags_used); i++)
        if (flags_used[i].given && !has_word(format->takes, str_of(flags_used[i].name)))
            return job_fail(&q->job, FAIL_USAGE,
                            "%s does not apply to -f %s; --focus, --ignore, --hide and -r narrow "
                            "every format",
                            flags_used[i].name, format->name);
    return true;
}

static bool run_export(query *q)
{
    export_state *state = q->state = POOL_NEW(q->pool, export_state);
    return state && (state->format = choose_format(q)) && refuse_unused_flags(q, state->format) &&
           state->format->run(q);
}

static bool write_export(query *q, output *out)
{
    return ((export_state *)q->state)->format->write(q, out) && !job_failed(&q->job);
}

const command export_command = {
    .name = "export",
    .usage = "-f svg|folded|pprof|cpuprofile|sqlite [-o OUT] FILE...",
    .summary = "a flame graph, a profile for another tool, or a database",
    .examples = "hotspan export -o flame.svg app.cpuprofile\n"
                "hotspan export -f folded --hide '^node:' app.cpuprofile\n"
                "hotspan export -o runs.pprof runs/\n"
                "hotspan export -o task.cpuprofile -r task@max trace.json.gz\n",
    .own_flags = TAKES_BY | TAKES_FOLD | TAKES_CALLERS | TAKES_ORDER | TAKES_NATIVE,
    .run = run_export,
    .in_library = true,
    .write = write_export,
    .product_format = export_format_name,
};
