/* Opens the trace, and then hands it to the server. */
#include "server/view.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "command/commands.h"
#include "command/output_choice.h"
#include "server/http.h"
#include "terminal/messages.h"
#include "terminal/progress.h"

enum { LAST_PORT = 65535 };

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};
static atomic_bool is_interrupted;

static void note_interrupt(int number)
{
    (void)number;
    is_interrupted = true;
}

static bool index_into(served_trace *s, const char *folder)
{
    query indexing;
    progress shown = {0};
    bool ok = served_begin_query(s, &indexing, &index_command, &is_interrupted) ||
              job_fail_like(&s->command_line->job, &indexing.job);
    if (!s->command_line->options.quiet)
        progress_start(&shown, &indexing.resources);
    ok = ok && served_open_new_index(s, &indexing, folder);
    progress_stop(&shown);
    query_release(&indexing);
    return ok;
}

/* The index has a name only until it is open, in a folder of its own. Ctrl-C waits for that to be
 * removed. */
static bool open_with_temporary_index(served_trace *s)
{
    query *q = s->command_line;
    path_text room;
    const char *parent = q->resources.temp_dir ? q->resources.temp_dir : system_temp_folder(&room);
    char *folder = pool_printf(q->pool, "%s/hotspan-XXXXXX", parent);
    if (!folder)
        return false;
    if (!q->options.quiet)
        print_message("note",
                      "making a temporary index; for a trace, hotspan index makes one that stays");
    struct sigaction usual[COUNT_OF(ending_signals)];
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (sigaction(ending_signals[i], NULL, &usual[i]) == 0 && usual[i].sa_handler != SIG_IGN)
            sigaction(ending_signals[i],
                      &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
                      NULL);
    const bool has_folder = mkdtemp(folder) || temp_file_fail(&q->job);
    const bool ok = has_folder && index_into(s, folder);
    if (has_folder)
        rmdir(folder);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        sigaction(ending_signals[i], &usual[i], NULL);
    if (is_interrupted)
        raise(SIGINT);
    return ok && !is_interrupted;
}

static bool make_page(served_trace *s)
{
    query *q = s->command_line, report;
    progress shown = {0};
    bool ok = served_begin_query(s, &report, &report_command, NULL) ||
              job_fail_like(&q->job, &report.job);
    if (!q->options.quiet)
        progress_start(&shown, &report.resources);
    ok = ok && served_make_page(s, &report);
    progress_stop(&shown);
    if (ok)
        print_warnings(&report);
    report.options.strict = q->options.strict;
    ok = ok && (refuse_flawed_if_strict(&report) || job_fail_like(&q->job, &report.job));
    query_release(&report);
    return ok;
}

static bool check_flags(query *q)
{
    const options *o = &q->options;
    const range_spec *first;
    if (o->output || o->format)
        return job_fail(&q->job, FAIL_USAGE,
                        "view writes no file; for one, run: hotspan FILE -o report.html");
    if (o->name || o->rows != UNKNOWN || o->analysis.min != UNKNOWN)
        return job_fail(&q->job, FAIL_USAGE,
                        "view shows every row, so it takes no -n, --min or --name");
    return (o->port <= LAST_PORT ||
            job_fail(&q->job, FAIL_USAGE, "--port: the last port is %d", LAST_PORT)) &&
           query_single_range(q, &first);
}

bool view_serve(query *q)
{
    served_trace s;
    /* A port that is taken should be told before the file is read. */
    http_server *server = served_init(&s, q) && check_flags(q) ? http_listen(&s) : NULL;
    const bool ok = server && (served_open_index(&s) || open_with_temporary_index(&s)) &&
                    make_page(&s) && http_serve(server);
    http_close(server);
    served_close(&s);
    return ok;
}
