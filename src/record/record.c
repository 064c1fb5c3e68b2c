#include "record/record.h"

#include <stdlib.h>

#include "command/commands.h"
#include "command/export.h"
#include "record/run.h"
#include "terminal/messages.h"

#define SHORTEST_INTERVAL (10 * US)
#define LONGEST_INTERVAL (10 * SECOND)

enum { MOST_REPEATS = 1000 };

static bool is_address(const char *text)
{
    const char *colon = strrchr(text, ':');
    int64_t port;
    return colon && colon > text && !strpbrk(text, "/@?#\\ ") &&
           strspn(colon + 1, "0123456789") == strlen(colon + 1) &&
           parse_scaled(str_of(colon + 1), 0, &port) && port > 0 && port <= UINT16_MAX;
}

static bool loads_page(const options *o)
{
    return o->inputs.count && record_is_url(o->inputs.items[0]);
}

static const char *mistake_in(const options *o)
{
    if (!o->attach && o->inputs.count == 0)
        return "say what to record, as in: hotspan record -- node app.js";
    if (o->attach && o->inputs.count)
        return "record takes a program or URL, or else --attach, not both";
    if (o->attach && !is_address(o->attach))
        return "--attach takes HOST:PORT, such as 127.0.0.1:9229";
    if (o->attach && o->repeats != UNKNOWN)
        return "--repeat goes with a program or a URL, which can be run anew";
    if (loads_page(o) && o->inputs.count > 1)
        return "record takes one URL";
    if (loads_page(o) && o->heap)
        return "--heap is for Node, not for a page";
    if (loads_page(o) && o->interval != UNKNOWN)
        return "--interval is for Node; a browser chooses its own";
    if (!o->attach && !loads_page(o) && o->duration != UNKNOWN)
        return "--for goes with --attach or a URL; a program is recorded until it ends, or until "
               "Ctrl-C";
    if (o->interval != UNKNOWN &&
        (o->interval < SHORTEST_INTERVAL || o->interval > LONGEST_INTERVAL))
        return "--interval must be from 10us to 10s";
    if (o->repeats != UNKNOWN && (o->repeats < 1 || o->repeats > MOST_REPEATS))
        return "--repeat must be from 1 to 1000";
    if (!o->attach && !loads_page(o) && o->more_categories)
        return "--categories is for a browser, with a URL or --attach";
    if (o->heap && o->ranges.count)
        return "-r does not go with --heap, since a heap profile has no times";
    if (o->files_from)
        return "record reads no files, so it does not take --files-from";
    return NULL;
}

bool record_prepare(query *q)
{
    options *o = &q->options;
    if (o->output && str_ends(str_of(o->output), "/")) {
        q->state = (void *)o->output;
        o->output = NULL;
    }
    if (mistake_in(o))
        return job_fail(&q->job, FAIL_USAGE, "%s", mistake_in(o));
    const bool exports = export_is_asked_for(o);
    q->command = exports ? &export_command : &report_command;
    return exports || (!o->callers && !o->order) ||
           job_fail(&q->job, FAIL_USAGE, "--callers and --order go with -o flame.svg");
}

static bool run_once(single_run *r, const char *node_options)
{
    const options *o = &r->query->options;
    if (!(o->attach || loads_page(o) ? run_client(r) : run_program(r, node_options)))
        return false;
    if (run_is_given_up(r))
        record_folder_remove(&r->folder);
    else
        r->partial |= !record_folder_close(&r->folder);
    return true;
}

/* A repeat that left nothing keeps its empty folder, which later commands report as a loss. */
static bool run_repeats(const record_folder *all, const char *node_options, bool *partial)
{
    query *q = all->query;
    const int64_t asked = q->options.repeats;
    int64_t kept = 0;
    single_run r = {q};
    for (int64_t number = 1; number <= asked && !r.end.interrupted; number++) {
        if (!record_folder_create_repeat(&r.folder, all, number) || !run_once(&r, node_options))
            return false;
        kept += record_folder_recordings(&r.folder) > 0;
    }
    *partial = r.partial || kept < asked;
    const char *text = pool_printf(q->pool, "kept %lld of %lld runs in %s", (long long)kept,
                                   (long long)asked, all->name);
    if (text && (kept < asked || !q->options.quiet))
        print_message(kept < asked ? "loss" : "", text);
    return text != NULL;
}

bool record_run(query *q, bool *partial)
{
    options *o = &q->options;
    const char *inherited = getenv("NODE_OPTIONS");
    const char *node_options = inherited ? pool_copy(q->pool, str_of(inherited)) : NULL;
    const char *chosen_folder = q->state;
    q->state = NULL;
    single_run r = {q};
    /* A program's words end in NULL, which is not counted among them. */
    if (!VEC_PUSH(q->pool, o->inputs, NULL) || !record_folder_create(&r.folder, q, chosen_folder))
        return false;
    o->inputs.count--;
    if (o->repeats == UNKNOWN ? !run_once(&r, node_options)
                              : !run_repeats(&r.folder, node_options, &r.partial)) {
        record_folder_remove(&r.folder);
        return false;
    }
    *partial = r.partial;
    o->inputs.count = 0;
    return VEC_PUSH(q->pool, o->inputs, r.folder.name);
}
