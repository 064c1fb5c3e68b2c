#include "cli/cli.h"

#include <stdlib.h>

#include "base/system.h"
#include "cli/arguments.h"
#include "cli/destination.h"
#include "cli/failure_report.h"
#include "cli/help.h"
#include "command/output_choice.h"
#include "mcp/mcp.h"
#include "record/record.h"
#include "server/view.h"
#include "terminal/messages.h"
#include "terminal/progress.h"
#include "terminal/signals.h"

static bool run_and_write(query *q, const result_layout *layout, output *out)
{
    progress shown = {0};
    if (!q->options.quiet)
        progress_start(&shown, &q->resources);
    q->out = out;
    output_use_threads(out, query_thread_count(q));
    const bool ran = query_run(q);
    progress_stop(&shown);
    if (!ran)
        return false;
    print_warnings(q);
    return refuse_flawed_if_strict(q) && write_result(q, layout, out);
}

/* The log of a job that failed should say why, wherever the report went. */
static bool print_too(query *q)
{
    if (!q->command->prints_too)
        return true;
    options to_screen = q->options;
    to_screen.output = NULL;
    destination screen;
    if (!destination_open(&screen, q->pool, &to_screen))
        return false;
    command_layout(q->command, FORMAT_TEXT)->write(&screen.out, &q->result);
    return destination_close(&screen, true);
}

static int run_command(query *q, destination *to)
{
    const bool records = q->command->takes_program;
    if (records && !record_prepare(q))
        return EXIT_UNUSABLE;
    const result_layout *layout = choose_layout(q);
    const char *tuned = getenv("HOTSPAN_TUNE");
    if (job_failed(&q->job) || (tuned && !tuning_parse(q, tuned)))
        return EXIT_UNUSABLE;
    q->options.map_files = true;
    q->options.may_replace_summary = q->command->writes_summary;
    system_tune_heap(q->resources.memory_limit);
    if (q->command == &view_command)
        return view_serve(q) ? EXIT_DONE : EXIT_UNUSABLE;
    if (q->command == &mcp_command)
        return mcp_serve(q, STANDARD_INPUT, STANDARD_OUTPUT) ? EXIT_DONE : EXIT_UNUSABLE;

    bool partial = false;
    if (!destination_open(to, q->pool, &q->options) || (records && !record_run(q, &partial)) ||
        !run_and_write(q, layout, &to->out))
        return EXIT_UNUSABLE;
    to->file.readers = q->readers;
    if ((to->file.path && !print_too(q)) || !destination_close(to, true))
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
    output_init(&out, q->pool, argc > 1 ? STANDARD_OUTPUT : STANDARD_ERROR, "the output");
    if (q->options.version)
        put_version(&out);
    else
        put_help(&out, named ? q->command : NULL);
    return output_finish(&out) && argc > 1 ? EXIT_DONE : EXIT_UNUSABLE;
}

static void report_failure(const query *q, destination *to)
{
    print_failure(&q->job);
    for (format_id format = 0; format < FORMAT_COUNT; format++)
        if (format_is_asked_for(q, format) && command_layout(q->command, format)->write_failure)
            failure_report_write(q, command_layout(q->command, format), to);
}

int cli_run(int argc, char **argv)
{
    query q;
    destination to = {0};
    const bool ready =
        query_init(&q) && (system_start_program(&argc, &argv) ||
                           job_fail_errno(&q.job, FAIL_READ, "cannot set up the standard streams"));
    q.command = command_at(0);
    signals_watch(&q.resources);
    const int status = ready ? run_arguments(&q, &to, argc, argv) : EXIT_UNUSABLE;
    if (job_failed(&q.job))
        report_failure(&q, &to);
    destination_close(&to, false);
    signals_watch(NULL);
    query_release(&q);
    return status;
}
