#include "cli/cli.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/destination.h"
#include "cli/help.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/record.h"
#include "cli/signals.h"
#include "query/export.h"
#include "render/formats.h"

static const output_format *choose_format(query *q)
{
    const options *o = &q->options;
    const str path = name_without_compression(o->output);
    buffer names = {.pool = q->pool};
    for (const output_format *f = output_formats; f->name; f++) {
        if (f->only_for && strcmp(f->only_for, q->command->name) != 0)
            continue;
        if (o->format ? strcmp(o->format, f->name) == 0 : str_ends(path, f->extension))
            return f;
        buffer_printf(&names, "%s%s", names.len ? ", " : "", f->name);
    }
    if (export_is_asked_for(o)) {
        job_fail(&q->job, FAIL_USAGE, "%s cannot write %s; use: hotspan export", q->command->name,
                 o->format ? o->format : o->output);
        return NULL;
    }
    if (!o->format)
        return output_formats;
    job_fail(&q->job, FAIL_USAGE, "-f: '%s' is no format of %s; there are: %s", o->format,
             q->command->name, buffer_str(&names).ptr);
    return NULL;
}

static bool refuse_if_strict(query *q)
{
    return !q->options.strict || q->result.worst == LEVEL_NOTE ||
           job_fail(&q->job, FAIL_DAMAGED, "--strict refuses input with a warning or a loss");
}

static bool run_and_write(query *q, const output_format *format, output *out)
{
    progress shown = {0};
    if (!q->options.quiet)
        progress_start(&shown, &q->resources);
    q->out = out;
    const bool ran = query_run(q);
    progress_stop(&shown);
    if (!ran)
        return false;
    print_warnings(q);
    if (!refuse_if_strict(q))
        return false;
    if (!format)
        return q->command->write(q, out);
    format->write(out, &q->result);
    return !job_failed(&q->job);
}

static int run_command(query *q)
{
    const bool records = q->command == &record_command;
    if (records && !record_prepare(q))
        return EXIT_UNUSABLE;
    /* A command with a product of its own reads -f itself. */
    const output_format *format = q->command->write ? NULL : choose_format(q);
    const char *tuned = getenv("HOTSPAN_TUNE");
    if (job_failed(&q->job) || (tuned && !tuning_parse(q, tuned)))
        return EXIT_UNUSABLE;
    q->options.for_people = format && format->for_people;
    q->options.for_page = format && format->write == render_html;
    q->options.map_files = true;

    destination to;
    bool partial = false;
    const bool written = destination_open(&to, q) && (!records || record_run(q, &partial)) &&
                         run_and_write(q, format, &to.out);
    if (!destination_close(&to, q, written))
        return EXIT_UNUSABLE;
    print_remark(q);
    if (q->options.verbose)
        print_usage_of_resources(q);
    return q->result.budget_exceeded                  ? EXIT_OVER_BUDGET
           : partial || q->result.worst == LEVEL_LOSS ? EXIT_PARTIAL
                                                      : EXIT_DONE;
}

static int run_arguments(query *q, int argc, char **argv)
{
    bool named;
    if (!arguments_parse(q, argc, argv, &named))
        return EXIT_UNUSABLE;
    if (argc > 1 && !q->options.help && !q->options.version)
        return run_command(q);
    output out;
    output_init(&out, q->pool, argc > 1 ? STDOUT_FILENO : STDERR_FILENO, "the output");
    if (q->options.version)
        put_version(&out);
    else
        put_help(&out, named ? q->command : NULL);
    return output_finish(&out) && argc > 1 ? EXIT_DONE : EXIT_UNUSABLE;
}

int cli_run(int argc, char **argv)
{
    query q;
    const bool ready = query_init(&q);
    signals_watch(&q.resources);
    const int status = ready ? run_arguments(&q, argc, argv) : EXIT_UNUSABLE;
    if (job_failed(&q.job))
        print_failure(&q.job);
    signals_watch(NULL);
    query_release(&q);
    return status;
}
