#include "record/record.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "command/commands.h"
#include "command/export.h"
#include "record/child.h"
#include "record/folder.h"
#include "terminal/messages.h"

#define SHORTEST_INTERVAL (10 * US)
#define LONGEST_INTERVAL (10 * SECOND)

enum { NODE_BAD_OPTION = 9, POLL_US = 20000, POLLS_AFTER_INTERRUPT = 250, POLLS_AFTER_EXIT = 50 };

static const char attach_script[] = {
#include "src/record/record_attach.mjs.inc"
};

typedef struct {
    query *query;
    record_folder folder;
    const char *interval_us;
    child_end end;
} record_session;

static bool is_address(const char *text)
{
    const char *colon = strrchr(text, ':');
    int64_t port;
    return colon && colon > text && !strpbrk(text, "/@?#\\ ") &&
           strspn(colon + 1, "0123456789") == strlen(colon + 1) &&
           parse_scaled(str_of(colon + 1), 0, &port) && port > 0 && port <= UINT16_MAX;
}

static const char *mistake_in(const options *o)
{
    if (!o->attach && o->inputs.count == 0)
        return "say what to record, as in: hotspan record -- node app.js";
    if (o->attach && o->inputs.count)
        return "record takes a program or --attach, not both";
    if (o->attach && !is_address(o->attach))
        return "--attach takes HOST:PORT, such as 127.0.0.1:9229";
    if (!o->attach && o->duration != UNKNOWN)
        return "--for goes with --attach; a program is recorded until it ends, or until Ctrl-C";
    if (o->interval != UNKNOWN &&
        (o->interval < SHORTEST_INTERVAL || o->interval > LONGEST_INTERVAL))
        return "--interval must be from 10us to 10s";
    if (o->files_from)
        return "record reads no files, so it does not take --files-from";
    return NULL;
}

bool record_prepare(query *q)
{
    const options *o = &q->options;
    if (mistake_in(o))
        return job_fail(&q->job, FAIL_USAGE, "%s", mistake_in(o));
    const bool exports = export_is_asked_for(o);
    q->command = exports ? &export_command : &report_command;
    return exports || (!o->callers && !o->order) ||
           job_fail(&q->job, FAIL_USAGE, "--callers and --order go with -o flame.svg");
}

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
static bool is_restricted(const char *const *argv)
{
    while (*argv && !has_permission_flag(*argv))
        argv++;
    return *argv || has_permission_flag(getenv("NODE_OPTIONS"));
}

/* NODE_OPTIONS reaches Node behind npm or a shell script too, and the processes that it starts. */
static bool arrange_preload(const record_session *r)
{
    query *q = r->query;
    const char *path = record_folder_add_scripts(&r->folder), *others = getenv("NODE_OPTIONS");
    if (!path)
        return false;
    buffer value = {.pool = q->pool};
    buffer_add_str(&value, STR("--require \""));
    for (const char *c = path; *c; c++)
        buffer_printf(&value, "%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
    return buffer_printf(&value, "\" %s", others ? others : "") &&
           ((setenv("NODE_OPTIONS", value.bytes, true) == 0 &&
             setenv("HOTSPAN_INTERVAL_US", r->interval_us, true) == 0) ||
            job_fail_errno(&q->job, FAIL_MEMORY, "cannot set NODE_OPTIONS"));
}

static bool start(record_session *r, const char *const *argv)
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
    return job_fail_errno(j, FAIL_USAGE, "cannot run %s", name.ptr);
}

static const char *describe_end(const record_session *r, const char *program)
{
    const int status = r->end.status;
    const char *text =
        WIFSIGNALED(status)
            ? pool_printf(r->query->pool, "%s died of signal %d (%s)", program, WTERMSIG(status),
                          strsignal(WTERMSIG(status)))
            : pool_printf(r->query->pool, "%s exited with status %d", program, WEXITSTATUS(status));
    return text ? text : program;
}

static const char *why_no_profile(const record_session *r, bool restricted)
{
    if (restricted || record_folder_saw_restricted(&r->folder))
        return "and left no profile: --permission turns Node's profiler off; record without it";
    if (record_folder_unsaved(&r->folder))
        return "before it could write its profile";
    return "and left no profile; record works for Node, and for programs that start Node and pass "
           "NODE_OPTIONS on";
}

static bool run_program(record_session *r, bool *partial)
{
    query *q = r->query;
    string_list *words = &q->options.inputs;
    if (!VEC_PUSH(q->pool, *words, NULL))
        return false;
    const bool restricted = is_restricted(words->items);
    if ((!restricted && !arrange_preload(r)) || !start(r, words->items))
        return false;
    /* A program may end before the processes that it has just signalled have saved. */
    const int polls = r->end.interrupted ? POLLS_AFTER_INTERRUPT : POLLS_AFTER_EXIT;
    for (int i = 0; i < polls && record_folder_unsaved(&r->folder); i++)
        usleep(POLL_US);
    const char *end = describe_end(r, words->items[0]);
    if (record_folder_profiles(&r->folder) == 0)
        return job_fail(&q->job, FAIL_DAMAGED, "%s %s", end, why_no_profile(r, restricted));
    if ((*partial = r->end.status != 0 && !r->end.interrupted))
        print_message("warning", end);
    return true;
}

static bool attach(record_session *r)
{
    query *q = r->query;
    const options *o = &q->options;
    const int64_t duration = o->duration == UNKNOWN ? 10 * SECOND : o->duration;
    const char *duration_ms = pool_printf(q->pool, "%lld", (long long)(duration / MS));
    /* These were meant for the program; --inspect among them would clash with its port. */
    unsetenv("NODE_OPTIONS");
    if (!start(r, (const char *[]){"node", "--no-warnings", "--experimental-websocket",
                                   "--input-type=module", "--eval", attach_script, "--", o->attach,
                                   r->folder.name, r->interval_us, duration_ms,
                                   o->quiet ? "quiet" : "", NULL}))
        return false;
    if (r->end.status == 0)
        return true;
    buffer cause = {.pool = q->pool};
    const char *cause_path = record_folder_path(&r->folder, ".error");
    if (access(cause_path, F_OK) == 0 && file_read_whole(cause_path, &cause))
        return job_fail(&q->job, FAIL_READ, "%s", buffer_str(&cause).ptr);
    if (WIFEXITED(r->end.status) && WEXITSTATUS(r->end.status) == NODE_BAD_OPTION)
        return job_fail(&q->job, FAIL_USAGE, "--attach needs Node 20.10 or later on the PATH");
    return job_fail(&q->job, FAIL_READ, "cannot attach to %s: %s", o->attach,
                    describe_end(r, "node"));
}

bool record_run(query *q, bool *partial)
{
    options *o = &q->options;
    const int64_t interval = o->interval == UNKNOWN ? MS : o->interval;
    record_session r = {q, .interval_us = pool_printf(q->pool, "%lld", (long long)(interval / US))};
    if (!r.interval_us || !record_folder_create(&r.folder, q))
        return false;
    const bool ok = o->attach ? attach(&r) : run_program(&r, partial);
    *partial |= !record_folder_close(&r.folder);
    o->inputs.count = 0;
    return ok && VEC_PUSH(q->pool, o->inputs, r.folder.name);
}
