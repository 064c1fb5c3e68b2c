/* --max-size: measures what would be written, and gives up the least until it fits. */
#include "command/cut/rewrite.h"

#define FIRST_STEP (250 * US)

/* Lengths are classed by how many bits they have. */
enum { LENGTH_CLASSES = 64 };

typedef struct {
    uint64_t count, bytes;
    int64_t longest;
} event_total;

/* Once longer events fill the file, a shorter one is sure to go, and is only counted. */
typedef struct event_sizes {
    spool undecided; /* in the order in which they are to go. time: the length; order: the group,
                        inverted; value: the bytes */
    event_total all, sure_to_go;
    uint64_t limit, bytes_by_class[LENGTH_CLASSES];
    size_t least_class;
    uint64_t bytes_above_least;
} event_sizes;

static void add_to_total(event_total *total, int64_t length, uint64_t bytes)
{
    total->count++;
    total->bytes += bytes;
    total->longest = length == LANDMARK_LENGTH ? total->longest : max64(total->longest, length);
}

void event_sizes_add(event_sizes *s, event_verdict verdict, uint64_t bytes)
{
    const size_t own =
        verdict.length > 0 ? (size_t)(64 - __builtin_clzll((uint64_t)verdict.length)) : 0;
    add_to_total(&s->all, verdict.length, bytes);
    if (own < s->least_class) {
        add_to_total(&s->sure_to_go, verdict.length, bytes);
        return;
    }
    spool_add(&s->undecided, 0,
              &(record){.time = verdict.length, .order = ~verdict.group, .value = (int64_t)bytes});
    s->bytes_by_class[own] += bytes;
    s->bytes_above_least += own > s->least_class ? bytes : 0;
    while (s->bytes_above_least > s->limit)
        s->bytes_above_least -= s->bytes_by_class[++s->least_class];
}

static bool measure(cutter *c, bool (*write)(cutter *, output *), uint64_t *bytes)
{
    output counter;
    output_init(&counter, c->pool, -1, "nowhere");
    counter.closed = true;
    const bool ok = write(c, &counter);
    *bytes = counter.written + counter.text.len;
    pool_free(c->pool, counter.text.bytes);
    return ok && !job_failed(c->view->job);
}

/* Twice the step saves half of the bytes at best. Each try builds the profiles anew, so the steps
 * that cannot be enough are passed over. */
static int64_t next_step(int64_t step, int64_t longest, uint64_t bytes, uint64_t room)
{
    for (; bytes > room && step < longest; bytes -= bytes / 2)
        step *= 2;
    return step;
}

/* Leaves in *bytes what the samples then take, which is over `room` if no step is long enough. */
static bool thin_samples(cutter *c, uint64_t room, uint64_t *bytes)
{
    const int64_t length = min64(c->trace->end - c->trace->zero, TIME_LIMIT / 2);
    bool ok = measure(c, cutter_write_samples, bytes);
    while (ok && *bytes > room && c->step < length) {
        c->step = c->step ? next_step(c->step, length, *bytes, room) : FIRST_STEP;
        ok = measure(c, cutter_write_samples, bytes);
    }
    return ok;
}

static bool is_at_floor(const cutter *c, const record *r)
{
    return r->time == c->floor.length && ~r->order == c->floor.group;
}

static void drop_shortest(cutter *c, event_sizes *s, uint64_t excess, buffer *told)
{
    event_total gone = s->sure_to_go;
    spool_cursor sizes = {.pool = s->undecided.pool};
    spool_cursor_open(&sizes, &s->undecided, 0);
    for (const record *r;
         (r = spool_cursor_next(&sizes)) && (gone.bytes < excess || is_at_floor(c, r));) {
        c->floor = (size_floor){r->time, ~r->order};
        add_to_total(&gone, r->time, (uint64_t)r->value);
    }
    buffer_printf(told, "%sdropped the shortest %s of %s events (%s)", told->len ? ", " : "",
                  format_count((int64_t)gone.count).text, format_count((int64_t)s->all.count).text,
                  format_bytes((int64_t)gone.bytes).text);
    if (gone.longest)
        buffer_printf(told, ", none longer than %s", format_time(gone.longest).text);
    else
        buffer_add_str(told, STR(", none with a length"));
    if (c->floor.length == LANDMARK_LENGTH)
        buffer_add_str(told, STR(", marks and requests among them"));
}

/* Fails the job only if `is_last_try`. */
static bool fit(cutter *c, buffer *told, bool is_last_try)
{
    const uint64_t limit = c->options->max_size;
    event_sizes s = {.limit = limit};
    pool *p = pool_create(c->view->job, "sizes of events");
    uint64_t events = 0, samples = 0;
    if (!p)
        return false;
    spool_init(&s.undecided, p, c->view->job->resources->tuning.table_bytes);
    c->sizes = &s;
    bool ok = measure(c, cutter_write_without_samples, &events);
    c->sizes = NULL;
    /* Scripts must not crowd out the recording itself. */
    if (ok && !is_last_try && events > limit && c->writer.embedded_bytes > limit / 2)
        ok = false;
    is_last_try |= c->writer.embedded_bytes <= strlen("[][]");
    const uint64_t optional = s.all.bytes, essential = events - optional;
    const uint64_t room = limit > essential ? limit - essential : 0;
    /* Samples and events each get half of the room, and whatever the other does not need. */
    ok = ok && thin_samples(c, room - min_size(optional, room / 2), &samples);
    if (ok && essential + samples > limit)
        ok = is_last_try &&
             job_fail(c->view->job, FAIL_USAGE,
                      "--max-size: the names, page identity, metadata and call tree alone take %s",
                      format_bytes((int64_t)(essential + samples)).text);
    if (ok && events + samples > limit)
        drop_shortest(c, &s, events + samples - limit, told);
    if (ok && c->step)
        buffer_printf(told, "%skept one sample in every %s", told->len ? ", and " : "",
                      format_time(c->step).text);
    pool_destroy(p);
    return ok;
}

bool cutter_fit(cutter *c, buffer *told)
{
    if (fit(c, told, false) || job_failed(c->view->job))
        return !job_failed(c->view->job);
    c->drops_embedded = true;
    c->step = 0;
    return buffer_printf(told, "dropped the embedded source maps and resources (%s)",
                         format_bytes((int64_t)c->writer.embedded_bytes).text) &&
           fit(c, told, true);
}
