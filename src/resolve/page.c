/* Finds the page that was recorded: its frame, processes, main thread and workers. */
#include "resolve/navigations.h"
#include "resolve/steps.h"
#include "trace/page_lanes.h"
#include "json/lookup.h"

typedef struct {
    trace *trace;
    json_lookup args;
    buffer main_frame, pending_url;
    int64_t started_at;
    navigation_finder navigations;
} page_finder;

static bool is_blank(str url)
{
    return url.len == 0 || str_starts(url, "about:") || str_starts(url, "chrome:");
}

/* A process goes by the first real URL in it, a main frame's before any other. */
static void place_frame(page_finder *f, str pid, str url, bool is_main)
{
    const uint32_t id = dict_find(&f->trace->process_ids, (dict_key){.a = pid});
    if (id == NO_ID)
        return;
    process_info *process = &f->trace->processes.items[id];
    process->is_page |= is_main;
    if (url.len && (is_blank(process->url) ? is_main || !process->url_is_main
                                           : is_main && !process->url_is_main && !is_blank(url))) {
        process->url = trace_keep_text(f->trace, url);
        process->url_is_main = is_main;
    }
}

static bool is_main_frame(page_finder *f, json_node node)
{
    return f->main_frame.len &&
           str_equal(json_str_at(&f->args, node, "frame"), buffer_str(&f->main_frame));
}

static bool claims_to_be_main(json_lookup *args, json_node frame)
{
    if (json_has(args, frame, "isInPrimaryMainFrame") &&
        !json_true_at(args, frame, "isInPrimaryMainFrame"))
        return false;
    if (json_has(args, frame, "isOutermostMainFrame"))
        return json_true_at(args, frame, "isOutermostMainFrame");
    return !json_has(args, frame, "parent") && json_str_at(args, frame, "url").len;
}

static void read_start(page_finder *f, const page_event *e, json_node data)
{
    json_lookup *args = &f->args;
    const bool in_browser = e->role == EVENT_STARTED_IN_BROWSER;
    const str own_pid = trace_pid(f->trace, e->thread);
    if (in_browser && f->started_at == UNKNOWN)
        f->started_at = e->time;
    if (!in_browser && trace_saw(f->trace, EVENT_STARTED_IN_BROWSER))
        return;
    if (!in_browser && f->main_frame.len == 0) {
        buffer_set(&f->main_frame, json_str_at(args, data, "page"));
        place_frame(f, own_pid, STR(""), true);
    }
    for (json_node frame = json_first(args, json_get(args, data, "frames")); frame != JSON_ABSENT;
         frame = json_next(args, frame)) {
        if (f->main_frame.len == 0 && claims_to_be_main(args, frame))
            buffer_set(&f->main_frame, json_str_at(args, frame, "frame"));
        place_frame(f, in_browser ? json_str_at(args, frame, "processId") : own_pid,
                    json_str_at(args, frame, "url"), is_main_frame(f, frame));
    }
}

static void read_identity(page_finder *f, const page_event *e, json_node root)
{
    if (e->role == EVENT_STARTED_IN_BROWSER || e->role == EVENT_STARTED_IN_PAGE)
        read_start(f, e, json_get(&f->args, root, "data"));
}

/* Without a tracing-started event, the first frame that says it is the outermost. */
static void read_fallback_identity(page_finder *f, const page_event *e, json_node root)
{
    json_lookup *args = &f->args;
    const json_node data = json_get(args, root, "data");
    if (f->main_frame.len || e->role != EVENT_NAVIGATION ||
        !json_true_at(args, data, "isLoadingMainFrame") ||
        is_blank(json_str_at(args, data, "documentLoaderURL")))
        return;
    buffer_set(&f->main_frame, json_str_at(args, root, "frame"));
}

static void read_navigation(page_finder *f, const page_event *e, json_node root)
{
    json_lookup *args = &f->args;
    const bool has_url = json_has(args, root, "data.documentLoaderURL");
    const str url = json_str_at(args, root, "data.documentLoaderURL");
    if (!is_main_frame(f, root) || (has_url && url.len == 0))
        return;
    if (!trace_saw(f->trace, EVENT_STARTED_IN_BROWSER) &&
        !trace_saw(f->trace, EVENT_STARTED_IN_PAGE))
        place_frame(f, trace_pid(f->trace, e->thread), url, true);
    navigations_add_hard(&f->navigations, e, root, url);
}

static void read_worker(page_finder *f, const page_event *e, json_node data)
{
    trace *t = f->trace;
    const str url = json_str_at(&f->args, data, "url");
    const dict_key key = {trace_pid(t, e->thread), json_str_at(&f->args, data, "workerThreadId"),
                          0};
    const uint32_t id = dict_find(&t->thread_ids, key);
    if (id == NO_ID)
        return;
    thread_info *worker = &t->threads.items[id];
    worker->url = !url_names_script(url) && worker->script.len ? worker->script
                                                               : trace_keep_text(f->trace, url);
}

static bool is_paint(event_role role)
{
    return role == EVENT_FIRST_PIXELS || role == EVENT_FIRST_PAINT || role == EVENT_LARGEST_PAINT ||
           role == EVENT_SOFT_LARGEST_PAINT;
}

static void read_history(page_finder *f, const page_event *e, json_node root)
{
    trace *t = f->trace;
    json_lookup *args = &f->args;
    const json_node data = json_get(args, root, "data");
    const str url = json_str_at(args, data, "url"), pid = json_str_at(args, data, "processId");
    const bool is_main = is_main_frame(f, data);
    if (e->role == EVENT_FRAME_COMMITTED) {
        /* With only a pseudo id, the process is named when it is ready. */
        place_frame(f, pid, url, is_main);
        if (is_main) {
            buffer_set(&f->pending_url, url);
            navigations_note_commit(&f->navigations, e, pid, url);
        }
    } else if (e->role == EVENT_PROCESS_READY && is_main) {
        place_frame(f, pid, buffer_str(&f->pending_url), true);
    } else if (e->role == EVENT_COMMIT_LOAD) {
        place_frame(f, trace_pid(t, e->thread), url, is_main);
        if (is_main)
            navigations_note_new_document(&f->navigations);
    } else if (e->role == EVENT_WORKER) {
        read_worker(f, e, data);
    } else if (e->role == EVENT_NAVIGATION) {
        read_navigation(f, e, root);
    } else if (is_paint(e->role)) {
        if (is_main_frame(f, root))
            navigations_add_paint(&f->navigations, e, root);
    } else if (e->role == EVENT_SOFT_NAVIGATION) {
        if (is_main_frame(f, root) || !json_has(args, root, "frame"))
            navigations_add_soft(&f->navigations, e, root);
    } else if (e->role == EVENT_COMPILED_MODULE && trace_traits(t)->is_part_of_build &&
               t->compiled.len == 0) {
        t->compiled = trace_keep_text(f->trace, json_str_at(args, root, "detail"));
    } else if (e->role == EVENT_PROJECT && t->project.len == 0) {
        t->project = trace_keep_text(t, json_str_at(args, root, "configFilePath"));
    } else if (e->role == EVENT_LAYER_TREE && is_main) {
        (void)VEC_PUSH(t->pool, t->page.layer_trees,
                       (layer_tree){t->threads.items[e->thread].process,
                                    json_int_at(args, data, "layerTreeId")});
    }
}

static void read_page_events(page_finder *f,
                             void (*read)(page_finder *, const page_event *, json_node))
{
    spool_cursor events = open_lane_to_resolve(f->trace, LANE_PAGE_EVENTS, "merge buffers");
    for (const record *r; (r = spool_cursor_next(&events));) {
        const page_event e = page_event_unpack(r);
        read(f, &e, json_lookup_parse(&f->args, e.args));
    }
    pool_destroy(events.pool);
}

/* Lower is better; NOT_A_PAGE_THREAD is never chosen. */
enum {
    PAGE_THREAD,
    BLANK_PAGE_THREAD,
    SINGLE_PROCESS_THREAD,
    OTHER_RENDERER_THREAD,
    BROWSERS_OWN_RENDERER_THREAD,
    NOT_A_PAGE_THREAD
};

static int rank_of(const trace *t, uint32_t id)
{
    const thread_info *thread = &t->threads.items[id];
    const process_info *process = trace_process_of(t, id);
    if (thread->recorded.events == 0 && thread->recorded.samples == 0)
        return NOT_A_PAGE_THREAD;
    if (str_is(thread->name, "CrRendererMain") && !process->is_page)
        return str_starts(process->name, "WebUI") || str_starts(process->name, "Extension")
                   ? BROWSERS_OWN_RENDERER_THREAD
                   : OTHER_RENDERER_THREAD;
    if (str_is(thread->name, "CrRendererMain"))
        return is_blank(process->url) ? BLANK_PAGE_THREAD : PAGE_THREAD;
    const bool hosts_renderer = str_is(thread->name, "CrBrowserMain") ||
                                str_is(thread->name, "Chrome_InProcRendererThread");
    return process->is_page && hosts_renderer ? SINGLE_PROCESS_THREAD : NOT_A_PAGE_THREAD;
}

static void choose_main_thread(trace *t)
{
    int best_rank = NOT_A_PAGE_THREAD;
    uint64_t most_events = UINT64_MAX;
    for (size_t i = 0; i < t->thread_order.count; i++) {
        const uint32_t id = t->thread_order.items[i];
        thread_info *thread = &t->threads.items[id];
        const int rank = rank_of(t, id);
        if (rank != NOT_A_PAGE_THREAD)
            thread->url = trace_process_of(t, id)->url;
        if (rank < best_rank || (rank == best_rank && thread->recorded.events > most_events)) {
            t->page.main_thread = id;
            best_rank = rank;
            most_events = thread->recorded.events;
        }
    }
}

bool resolve_page(trace *t, int64_t *started_at)
{
    pool *p = pool_create(t->job, "events of the page");
    if (!p)
        return false;
    page_finder f = {t, {.pool = p}, {.pool = p}, {.pool = p}, UNKNOWN};
    t->page = (page_info){.main_thread = NO_ID};
    read_page_events(&f, read_identity);
    if (f.main_frame.len == 0)
        read_page_events(&f, read_fallback_identity);
    t->page.main_frame = trace_hash(t, buffer_str(&f.main_frame));
    f.navigations = navigations_begin(t, p, &f.args);
    read_page_events(&f, read_history);
    navigations_end(&f.navigations);

    choose_main_thread(t);
    *started_at = f.started_at;
    pool_destroy(p);
    return !job_failed(t->job);
}
