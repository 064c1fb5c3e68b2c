#include "record/run.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "names/credentials.h"
#include "terminal/messages.h"

#define PRELOADED "record_preload.js"

enum { NODE_BAD_OPTION = 9, POLL_US = 20000, POLLS_AFTER_INTERRUPT = 250, POLLS_AFTER_EXIT = 50 };

static bool has_word(const char *text, const char *word)
{
    static const char separators[] = " \t\n\"'=";
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || strchr(separators, at[-1])) && strchr(separators, at[strlen(word)]))
            return true;
    return false;
}

static bool has_permission_flag(const char *text)
{
    return text && (has_word(text, "--permission") || has_word(text, "--experimental-permission"));
}

/* Under --permission, Node would die of a preloaded script that it may not read. */
static bool is_restricted(const char *const *argv, const char *node_options)
{
    while (*argv && !has_permission_flag(*argv))
        argv++;
    return *argv || has_permission_flag(node_options);
}

/* NODE_OPTIONS reaches Node behind npm or a shell script too, and the processes that it starts. */
static bool arrange_preload(const single_run *r, const char *others)
{
    query *q = r->query;
    const char *path = record_folder_add_scripts(&r->folder, PRELOADED);
    if (!path)
        return false;
    buffer value = {.pool = q->pool};
    buffer_add_str(&value, STR("--require \""));
    for (const char *c = path; *c; c++)
        buffer_printf(&value, "%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
    return buffer_printf(&value, "\" %s", others ? others : "") &&
           (setenv("NODE_OPTIONS", value.bytes, true) == 0 ||
            job_fail_errno(&q->job, FAIL_MEMORY, "cannot set NODE_OPTIONS"));
}

static bool start(single_run *r, const char *const *argv)
{
    job *j = &r->query->job;
    const str name = str_of(argv[0]);
    if (job_failed(j) || child_run((char *const *)argv, &r->end))
        return !job_failed(j);
    if (errno == ENOENT && str_is(name, "node"))
        return job_fail(j, FAIL_USAGE, "record needs Node, and there is no 'node' on the PATH");
    if (str_ends(name, ".js") || str_ends(name, ".mjs") || str_ends(name, ".cjs"))
        return job_fail(j, FAIL_USAGE, "cannot run %s; try: hotspan record -- node %s", name.ptr,
                        name.ptr);
    if (errno == ENOENT && str_find(name, ":"))
        return job_fail(j, FAIL_USAGE, "cannot run %s; for a page, try: hotspan record http://%s",
                        name.ptr, name.ptr);
    if (str_ends(name, ".html"))
        return job_fail(j, FAIL_USAGE, "cannot run %s; give a page as an http:// or file:// URL",
                        name.ptr);
    return job_fail_errno(j, FAIL_USAGE, "cannot run %s", name.ptr);
}

static const char *describe_end(const single_run *r, const char *program)
{
    const int status = r->end.status;
    const char *text =
        WIFSIGNALED(status)
            ? pool_printf(r->query->pool, "%s died of signal %d (%s)", program, WTERMSIG(status),
                          strsignal(WTERMSIG(status)))
            : pool_printf(r->query->pool, "%s exited with status %d", program, WEXITSTATUS(status));
    return text ? text : program;
}

static const char *why_no_profile(const single_run *r, bool restricted)
{
    if (restricted || record_folder_saw_restricted(&r->folder))
        return "and left no profile: --permission turns Node's profiler off; record without it";
    if (record_folder_unsaved(&r->folder))
        return "before it could write its profile";
    return "and left no profile; record works for Node, and for programs that start Node and pass "
           "NODE_OPTIONS on";
}

bool run_program(single_run *r, const char *node_options)
{
    query *q = r->query;
    const char *const *words = q->options.inputs.items;
    const bool restricted = is_restricted(words, node_options);
    if ((!restricted && !arrange_preload(r, node_options)) || !start(r, words))
        return false;
    /* A program may end before the processes that it has just signalled have saved. */
    const int polls = r->end.interrupted ? POLLS_AFTER_INTERRUPT : POLLS_AFTER_EXIT;
    for (int i = 0; i < polls && record_folder_unsaved(&r->folder); i++)
        usleep(POLL_US);
    record_folder_retire_scripts(&r->folder, PRELOADED);
    const char *end = describe_end(r, words[0]);
    if (record_folder_recordings(&r->folder) == 0) {
        /* The earlier repeats are still worth having. */
        if (r->folder.run == 1)
            return job_fail(&q->job, FAIL_DAMAGED, "%s %s", end, why_no_profile(r, restricted));
        const char *text = pool_printf(q->pool, "%s %s", end, why_no_profile(r, restricted));
        print_message("loss", text ? text : end);
        r->partial = true;
    } else if (r->end.status != 0 && !r->end.interrupted) {
        print_message("warning", end);
        r->partial = true;
    }
    return true;
}

static bool explain_client_failure(const single_run *r)
{
    query *q = r->query;
    str lines = record_folder_lines(&r->folder, "error");
    buffer room = {.pool = q->pool};
    const str cause = without_credentials(str_split(&lines, '\n'), &room);
    if (cause.len)
        return job_fail(&q->job, FAIL_READ, "%.*s", STR_ARG(cause));
    if (r->end.interrupted)
        return job_fail(&q->job, FAIL_READ, "interrupted before anything was recorded");
    if (WIFEXITED(r->end.status) && WEXITSTATUS(r->end.status) == NODE_BAD_OPTION)
        return job_fail(&q->job, FAIL_USAGE, "--attach needs Node 20.10 or later on the PATH");
    return job_fail(&q->job, FAIL_READ, "cannot record: %s", describe_end(r, "node"));
}

bool run_client(single_run *r)
{
    query *q = r->query;
    const options *o = &q->options;
    const char *script = record_folder_add_scripts(&r->folder, "record_client.js");
    /* These were meant for a program; --inspect among them would clash with its port. */
    unsetenv("NODE_OPTIONS");
    if (!script ||
        !start(r, o->attach ? (const char *[]){"node", "--no-warnings", "--experimental-websocket",
                                               script, "attach", o->attach, NULL}
                            : (const char *[]){"node", script, "load", o->inputs.items[0],
                                               q->resources.temp_dir, NULL}))
        return false;
    record_folder_remove_scripts(&r->folder);
    if (run_is_given_up(r))
        return true;
    for (str lines = record_folder_lines(&r->folder, "warning"); lines.len;) {
        const char *line = pool_copy(q->pool, str_split(&lines, '\n'));
        if (line)
            print_message("warning", line);
    }
    return r->end.status == 0 || explain_client_failure(r);
}
