/* --max-size: measures what would be written, and gives up the least until it fits. */
#include "command/cut/rewrite.h"

#define FIRST_STEP (250 * US)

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

static uint64_t bytes_in(spool_cursor *sizes, spool *s)
{
    uint64_t bytes = 0;
    spool_cursor_open(sizes, s, 0);
    for (const record *r; (r = spool_cursor_next(sizes));)
        bytes += (uint64_t)r->value;
    return bytes;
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

static void drop_shortest(cutter *c, spool_cursor *sizes, spool *s, uint64_t excess, buffer *told)
{
    uint64_t count = 0, bytes = 0;
    int64_t longest = 0;
    spool_cursor_open(sizes, s, 0);
    for (const record *r;
         (r = spool_cursor_next(sizes)) && (bytes < excess || is_at_floor(c, r));) {
        c->floor = (size_floor){r->time, ~r->order};
        longest = r->time == LANDMARK_LENGTH ? longest : r->time;
        bytes += (uint64_t)r->value;
        count++;
    }
    buffer_printf(told, "%sdropped the shortest %s of %s events (%s)", told->len ? ", " : "",
                  format_count((int64_t)count).text, format_count((int64_t)spool_count(s, 0)).text,
                  format_bytes((int64_t)bytes).text);
    if (longest)
        buffer_printf(told, ", none longer than %s", format_time(longest).text);
    else
        buffer_add_str(told, STR(", none with a length"));
    if (c->floor.length == LANDMARK_LENGTH)
        buffer_add_str(told, STR(", marks and requests among them"));
}

/* Fails the job only if `is_last_try`. */
static bool fit(cutter *c, buffer *told, bool is_last_try)
{
    const uint64_t limit = c->options->max_size;
    spool s;
    spool_cursor sizes = {.pool = pool_create(c->view->job, "sizes of events")};
    uint64_t events = 0, samples = 0;
    if (!sizes.pool)
        return false;
    spool_init(&s, sizes.pool, c->view->job->resources->tuning.table_bytes);
    c->sizes = &s;
    bool ok = measure(c, cutter_write_without_samples, &events);
    c->sizes = NULL;
    /* Scripts must not crowd out the recording itself. */
    if (ok && !is_last_try && events > limit && c->writer.embedded_bytes > limit / 2)
        ok = false;
    is_last_try |= c->writer.embedded_bytes <= strlen("[][]");
    const uint64_t optional = bytes_in(&sizes, &s), essential = events - optional;
    const uint64_t room = limit > essential ? limit - essential : 0;
    /* Samples and events each get half of the room, and whatever the other does not need. */
    ok = ok && thin_samples(c, room - min_size(optional, room / 2), &samples);
    if (ok && essential + samples > limit)
        ok = is_last_try &&
             job_fail(c->view->job, FAIL_USAGE,
                      "--max-size: the names, page identity, metadata and call tree alone take %s",
                      format_bytes((int64_t)(essential + samples)).text);
    if (ok && events + samples > limit)
        drop_shortest(c, &sizes, &s, events + samples - limit, told);
    if (ok && c->step)
        buffer_printf(told, "%skept one sample in every %s", told->len ? ", and " : "",
                      format_time(c->step).text);
    pool_destroy(sizes.pool);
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
