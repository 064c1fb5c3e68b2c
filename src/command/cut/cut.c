/* cut: a smaller valid trace. It may be far larger than memory, so it is written while the input is
 * read for the second time. */
#include "command/cut/rewrite.h"
#include "query/answer_file.h"

static bool has_more_than_notes(const warning_set *warnings)
{
    for (warning_kind kind = 0; kind < WARNING_KINDS; kind++)
        if (warnings->count[kind] && warning_describe(kind)->level != LEVEL_NOTE)
            return true;
    return false;
}

/* Slices are read again only for --focus and the like, which have read all of them before. */
static bool is_read_while_writing(uint32_t lane)
{
    return lane < SHARED_LANES ? lane == LANE_UNFINISHED || lane == LANE_TEXT_BLOCKS
                               : kind_of_thread_lane(lane) == LANE_SAMPLES;
}

static bool cut_trace(const plan *asked, view *v, file_answers *answered)
{
    query *q = asked->query;
    const options *o = &q->options;
    job *j = v->job;
    *(bool *)asked->state = true;
    /* The refusal comes once the warnings are shown, and nothing may be in a pipe by then. */
    if (o->strict && has_more_than_notes(&j->warnings))
        return true;
    if (v->trace->facts.format == FORMAT_CPUPROFILE && v->trace->facts.events == 0 &&
        (o->name || o->analysis.min > 0))
        return job_fail(j, FAIL_USAGE,
                        "--min and --name choose events, and this CPU profile has none; "
                        "try -r, --focus, --ignore, --hide or --max-size");
    pool *p = pool_create(j, "events to keep");
    buffer told = {.pool = q->pool};
    cutter c;
    const bool ok = p && cutter_init(&c, p, v, o) && (!o->max_size || cutter_fit(&c, &told)) &&
                    begin_writing(v, answered, is_read_while_writing) && cutter_write(&c, q->out);
    if (ok && told.len)
        q->result.remark = pool_printf(q->pool, "to fit in %s, %s",
                                       format_bytes((int64_t)o->max_size).text, told.bytes);
    pool_destroy(p);
    return ok && !job_failed(j);
}

static bool run_cut(query *q)
{
    const options *o = &q->options;
    const range_spec *only;
    input_list files = {0};
    if (!q->out)
        return job_fail(&q->job, FAIL_USAGE, "cut needs an output to write to");
    if (o->format && strcmp(o->format, "json") != 0)
        return job_fail(&q->job, FAIL_USAGE,
                        "-f: cut writes the format that it reads; export writes others");
    if (o->selectors.tracks.count)
        return job_fail(&q->job, FAIL_USAGE,
                        "--track does not apply to cut, which keeps all tracks; try -r or --name");
    if (o->rows > 0)
        return job_fail(&q->job, FAIL_USAGE, "-n does not apply to cut; try --max-size or --min");
    for (size_t i = 0; i < o->inputs.count; i++)
        inputs_add(q->pool, &files, o->inputs.items[i]);
    if (o->files_from)
        inputs_add_from(q->pool, &files, o->files_from);
    if (files.count != 1)
        return job_fail(&q->job, FAIL_USAGE,
                        "cut takes one file, or - for standard input (see: hotspan cut --help)");
    bool was_trace = false;
    const plan asked = {.query = q,
                        .needs = NEED_TEXT | NEED_HALVES | NEED_SAMPLES | NEED_LINES | NEED_TRACKS |
                                 NEED_TRACK_SCOPES | (cut_selects(o) ? EVENT_CHOICE_NEEDS : 0) |
                                 (o->ranges.count ? RANGE_CHOICE_NEEDS | NEED_TEXT_BLOCKS : 0),
                        .features = HAS_STACKS | HAS_EVENTS,
                        .visit = cut_trace,
                        .visit_begins_writing = true,
                        .state = &was_trace};
    return query_single_range(q, &only) && plan_run(&asked, &files) &&
           (was_trace || job_fail(&q->job, FAIL_USAGE, "%s: a summary holds no events to cut",
                                  files.items[0].path));
}

static bool write_nothing_more(query *q, output *out)
{
    (void)out;
    return !job_failed(&q->job);
}

const command cut_command = {
    .name = "cut",
    .usage = "[--max-size SIZE] [--pretty] -o OUT FILE",
    .summary = "a smaller valid trace, or a damaged one repaired",
    .examples = "hotspan cut -r task@max -o task.json.gz huge.json\n"
                "hotspan cut -t CrRendererMain --min 100us -o main.json huge.json\n"
                "hotspan cut --max-size 200M -o fits.json.gz huge.json\n"
                "hotspan cut -o repaired.json crashed.json\n",
    .own_flags = TAKES_MAX_SIZE | TAKES_PRETTY,
    .run = run_cut,
    .in_library = true,
    .write = write_nothing_more,
};
