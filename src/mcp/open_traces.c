#include "mcp/open_traces.h"

#include "query/file_list.h"

/* A file's times move in steps of up to this. */
#define FILE_CLOCK_STEP (20 * MS)

static void close_trace(kept_trace *k)
{
    if (k->opening.path)
        job_release(&k->opening);
    *k = (kept_trace){0};
}

void open_traces_close(open_traces *all)
{
    for (size_t i = 0; i < MOST_OPEN_TRACES; i++)
        close_trace(&all->kept[i]);
}

static bool has_changed(const kept_trace *k)
{
    file_status now;
    return k->may_be_stale || !system_status(k->opening.path, &now) ||
           !file_is_same(&now, &k->status) || now.size != k->status.size ||
           now.modified_ns != k->status.modified_ns || now.changed_ns != k->status.changed_ns;
}

static kept_trace *find(open_traces *all, const char *path)
{
    for (kept_trace *k = all->kept; k < all->kept + MOST_OPEN_TRACES; k++)
        if (k->opening.path && strcmp(k->opening.path, path) == 0)
            return k;
    return NULL;
}

/* A free place has never been used. */
static kept_trace *least_recent(open_traces *all)
{
    kept_trace *found = all->kept;
    for (kept_trace *k = found; k < all->kept + MOST_OPEN_TRACES; k++)
        found = k->last_used < found->last_used ? k : found;
    return found;
}

static bool begin_opening(open_traces *all, kept_trace *k, const char *path)
{
    job_init(&k->opening, all->resources, NULL);
    k->open = (open_trace){0};
    if (!(k->opening.path = pool_copy(pool_create(&k->opening, "paths"), str_of(path))))
        job_release(&k->opening);
    return k->opening.path != NULL;
}

/* Why a file cannot be opened is for the query to say, when it reads the file itself. */
static void open_file(open_traces *all, const query *q, const char *path)
{
    kept_trace *k = least_recent(all);
    close_trace(k);
    if (!system_status(path, &k->status) || !begin_opening(all, k, path))
        return;
    const int64_t age = system_clock_ns(CLOCK_SINCE_1970) - k->status.changed_ns;
    k->may_be_stale = age > -FILE_CLOCK_STEP && age < FILE_CLOCK_STEP;
    k->last_used = all->questions;
    options plain;
    options_init(&plain, q->pool);
    plain.index_dir = q->options.index_dir;
    plain.no_index = q->options.no_index;
    if (open_trace_read(&k->open, &k->opening, &plain, (string_list){0}, query_thread_count(q)))
        return;
    k->may_be_stale |= k->opening.failure == FAIL_CANCELLED;
    job_release(&k->opening);
    begin_opening(all, k, path);
}

/* The question gets at least half of the memory. */
static void make_room(open_traces *all)
{
    const resources *shared = all->resources;
    for (uint64_t age = MOST_OPEN_TRACES + 1; age-- > 0;)
        for (kept_trace *k = all->kept; k < all->kept + MOST_OPEN_TRACES; k++)
            if (shared->memory_used > shared->memory_limit / 2 &&
                all->questions - k->last_used >= age)
                close_trace(k);
}

bool open_traces_lend(open_traces *all, query *q, size_t skipped)
{
    const options *o = &q->options;
    pool *passing = pool_create(&q->job, "files");
    input_list files = {0};
    for (size_t i = skipped; passing && i < o->inputs.count; i++)
        inputs_add(passing, &files, o->inputs.items[i]);
    if (passing && o->base)
        inputs_add(passing, &files, o->base);

    all->questions++;
    for (kept_trace *k = all->kept; k < all->kept + MOST_OPEN_TRACES; k++)
        if (k->opening.path && has_changed(k))
            close_trace(k);
    for (size_t i = 0; i < files.count; i++) {
        kept_trace *k = find(all, files.items[i].path);
        if (k)
            k->last_used = all->questions;
    }
    /* Maps can change while a trace does not, so a question with maps reads both for itself. */
    for (size_t i = 0; files.count <= MOST_OPEN_TRACES && !o->maps_dir && i < files.count; i++)
        if (!find(all, files.items[i].path))
            open_file(all, q, files.items[i].path);
    pool_destroy(passing);

    make_room(all);
    q->resources.memory_limit -= all->resources->memory_used;
    for (const kept_trace *k = all->kept; k < all->kept + MOST_OPEN_TRACES; k++)
        if (k->open.trace && k->last_used == all->questions)
            (void)VEC_PUSH(q->pool, q->open_traces, &k->open);
    return !job_failed(&q->job);
}
