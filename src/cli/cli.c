#include "cli/cli.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/destination.h"
#include "cli/failure_report.h"
#include "cli/help.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/record.h"
#include "cli/signals.h"
#include "command/export.h"
#include "render/formats.h"

static bool is_asked_for(const query *q, const output_format *f)
{
    const options *o = &q->options;
    return format_suits(f, q->command->name) &&
           (o->format ? strcmp(o->format, f->name) == 0
                      : str_ends(name_without_compression(o->output), f->extension));
}

static const output_format *choose_format(query *q)
{
    const options *o = &q->options;
    buffer names = {.pool = q->pool};
    for (const output_format *f = output_formats; f->name; f++) {
        if (is_asked_for(q, f))
            return f;
        if (format_suits(f, q->command->name))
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

static int run_command(query *q, destination *to)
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

    bool partial = false;
    if (!destination_open(to, q->pool, &q->options) || (records && !record_run(q, &partial)) ||
        !run_and_write(q, format, &to->out) || !destination_close(to, true))
        return EXIT_UNUSABLE;
    print_remark(q);
    if (q->options.verbose)
        print_usage_of_resources(q);
    return q->result.budget_exceeded                  ? EXIT_OVER_BUDGET
           : partial || q->result.worst == LEVEL_LOSS ? EXIT_PARTIAL
                                                      : EXIT_DONE;
}

static int run_arguments(query *q, destination *to, int argc, char **argv)
{
    bool named;
    if (!arguments_parse(q, argc, argv, &named))
        return EXIT_UNUSABLE;
    if (argc > 1 && !q->options.help && !q->options.version)
        return run_command(q, to);
    output out;
    output_init(&out, q->pool, argc > 1 ? STDOUT_FILENO : STDERR_FILENO, "the output");
    if (q->options.version)
        put_version(&out);
    else
        put_help(&out, named ? q->command : NULL);
    return output_finish(&out) && argc > 1 ? EXIT_DONE : EXIT_UNUSABLE;
}

/* The next file to be opened would take the number of a closed descriptor, and get what is meant
 * for it. The stand-in is open the wrong way round, so that using it fails as it would have. */
static bool reserve_standard_descriptors(job *j)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC) < 0)
            return job_fail_errno(j, FAIL_READ, "cannot open /dev/null");
    return true;
}

static void report_failure(const query *q, destination *to)
{
    print_failure(&q->job);
    for (const output_format *f = output_formats; f->name; f++)
        if (f->write_failure && is_asked_for(q, f))
            failure_report_write(q, f, to);
}

int cli_run(int argc, char **argv)
{
    query q;
    destination to = {0};
    const bool ready = query_init(&q) && reserve_standard_descriptors(&q.job);
    signals_watch(&q.resources);
    const int status = ready ? run_arguments(&q, &to, argc, argv) : EXIT_UNUSABLE;
    if (job_failed(&q.job))
        report_failure(&q, &to);
    destination_close(&to, false);
    signals_watch(NULL);
    query_release(&q);
    return status;
}
