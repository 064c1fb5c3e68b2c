/* -t and -p, and what `auto` means. */
#include <stdio.h>

#include "base/glob.h"
#include "base/nearest.h"
#include "filter/selection.h"

typedef struct {
    selection *selection;
    bool *allowed; /* by -p */
} chooser;

/* `best` may be NO_ID, and stays so if the other thread did nothing. */
static uint32_t busier(const trace *t, uint32_t best, uint32_t other)
{
    const recorded_amounts *own = &t->threads.items[other].recorded;
    return (own->events || own->samples) &&
                   (best == NO_ID || own->events > t->threads.items[best].recorded.events)
               ? other
               : best;
}

static uint32_t automatic_thread(const chooser *c)
{
    const trace *t = c->selection->trace;
    if (t->of_threads)
        return NO_ID;
    if (t->page.main_thread != NO_ID && c->allowed[t->page.main_thread])
        return t->page.main_thread;
    uint32_t renderer = NO_ID, node = NO_ID, sampled = NO_ID;
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t id = t->thread_order.items[i];
        const thread_info *thread = &t->threads.items[id];
        if (!c->allowed[id])
            continue;
        if (str_is(thread->name, "CrRendererMain"))
            renderer = busier(t, renderer, id);
        else if (str_is(thread->name, "JavaScriptMainThread"))
            node = busier(t, node, id);
        if (thread->recorded.samples >
            (sampled == NO_ID ? 0 : t->threads.items[sampled].recorded.samples))
            sampled = id;
    }
    return renderer != NO_ID ? renderer : node != NO_ID ? node : sampled;
}

static void choose_automatically(const chooser *c)
{
    selection *s = c->selection;
    const trace *t = s->trace;
    const uint32_t main = automatic_thread(c);
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t id = t->thread_order.items[i];
        s->chosen[id] |=
            main != NO_ID ? id == main : c->allowed[id] && !t->threads.items[id].repeats_work;
    }
}

static bool name_matches(const char *glob, str name)
{
    return str_is(name, glob) || glob_matches(glob, name);
}

static bool is_named(const trace *t, uint32_t id, const char *wanted)
{
    const str pid = trace_pid(t, id), text = str_of(wanted);
    const bool is_id = text.len > pid.len && str_equal(str_first(text, pid.len), pid) &&
                       text.ptr[pid.len] == ':' &&
                       str_equal(str_from(text, pid.len + 1), trace_tid(t, id));
    return is_id || strcmp(wanted, "all") == 0 || name_matches(wanted, t->threads.items[id].name);
}

/* A track also goes by the thread that wrote it. */
static bool thread_matches(const trace *t, uint32_t id, const char *wanted)
{
    return is_named(t, id, wanted) ||
           (t->of_threads && is_named(t->of_threads, t->writers[id], wanted));
}

static bool fail_unmatched(const chooser *c, const char *wanted, bool is_process)
{
    const trace *t = c->selection->trace;
    if (c->selection->selectors->may_match_nothing)
        return true;
    nearest names = {.wanted = str_of(wanted)};
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t id = t->thread_order.items[i];
        const str name = is_process ? trace_process_of(t, id)->name : t->threads.items[id].name;
        char ids[NEAREST_NAME_MAX];
        snprintf(ids, sizeof ids, "%s%s%s", trace_pid(t, id).ptr, is_process ? "" : ":",
                 is_process ? "" : trace_tid(t, id).ptr);
        if (is_process || c->allowed[id])
            nearest_offer(&names,
                          name.len && (wanted[0] < '0' || wanted[0] > '9') ? name : str_of(ids));
    }
    return job_fail(pool_job(c->selection->pool), FAIL_NO_MATCH,
                    "no %s matches '%s'%s (see: list threads)", is_process ? "process" : "thread",
                    wanted, nearest_phrase(&names));
}

static bool allow_process(const chooser *c, const char *wanted)
{
    const trace *t = c->selection->trace;
    bool found = false;
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t id = t->thread_order.items[i];
        if (str_is(trace_pid(t, id), wanted) || name_matches(wanted, trace_process_of(t, id)->name))
            found = c->allowed[id] = true;
    }
    return found || fail_unmatched(c, wanted, true);
}

static bool choose_thread(const chooser *c, const char *wanted)
{
    selection *s = c->selection;
    const trace *t = s->trace;
    if (strcmp(wanted, "auto") == 0) {
        choose_automatically(c);
        return true;
    }
    bool found = strcmp(wanted, "all") == 0;
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t id = t->thread_order.items[i];
        if (c->allowed[id] && thread_matches(t, id, wanted))
            found = s->chosen[id] = true;
    }
    s->by_user = true;
    return found || fail_unmatched(c, wanted, false);
}

bool selection_choose_threads(selection *s)
{
    const trace *t = s->trace;
    const selectors *wanted = s->selectors;
    const chooser c = {s, POOL_ARRAY(s->pool, bool, t->threads.count)};
    if (!c.allowed)
        return false;
    memset(c.allowed, true, t->threads.count);
    s->main_thread = automatic_thread(&c);
    s->by_user = wanted->processes.count > 0;
    memset(c.allowed, !s->by_user, t->threads.count);
    for (size_t i = 0; i < wanted->processes.count; i++)
        if (!allow_process(&c, wanted->processes.items[i]))
            return false;
    for (size_t i = 0; i < wanted->threads.count; i++)
        if (!choose_thread(&c, wanted->threads.items[i]))
            return false;
    for (size_t i = 0; i < wanted->threads.count; i++)
        s->names_threads |= strcmp(wanted->threads.items[i], "auto") != 0;
    if (wanted->threads.count == 0)
        choose_thread(&c, s->by_user ? "all" : "auto");
    for (size_t thread = 0; thread < t->threads.count; thread++)
        s->chosen_count += s->chosen[thread];
    return true;
}
