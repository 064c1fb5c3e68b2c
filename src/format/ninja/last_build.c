#include "format/ninja/last_build.h"

#include "base/dict.h"

/* In both lanes a record's blob is its key, and then the other of the line's two texts. */
enum { LANE_BY_OUTPUT, LANE_BY_STEP };

/* From this version an mtime is the file system's time when the step began, which lags the clock
 * that Ninja counts with. */
enum { FIRST_VERSION_WITH_START_TIMES = 6, LAG_MS = 50 };

/* An mtime counts nanoseconds; or on Windows, steps of 100 ns; or in old logs, seconds. */
enum { IN_NANOSECONDS, IN_WINDOWS_TICKS, MTIME_UNITS };
static const int64_t per_millisecond[MTIME_UNITS] = {MS, MS / 100};
#define LEAST_IN_NANOSECONDS INT64_C(100000000000000000)
#define LEAST_IN_WINDOWS_TICKS INT64_C(100000000000)

void log_lines_init(log_lines *lines, pool *p)
{
    *lines = (log_lines){p, .blob.pool = p};
    const size_t most_bytes = pool_job(p)->resources->tuning.table_bytes;
    spool_init(&lines->spool, p, most_bytes);
}

static bool add_to(log_lines *lines, uint32_t lane, const log_entry *line)
{
    const bool by_output = lane == LANE_BY_OUTPUT;
    const str key = by_output ? line->output : line->hash;
    if (!buffer_set(&lines->blob, key) ||
        !buffer_add_str(&lines->blob, by_output ? line->hash : line->output))
        return false;
    const record packed = {.time = by_output ? (int64_t)(hash_key(0, (dict_key){.a = key}) >> 32)
                                             : line->start,
                           .dur = by_output ? 0 : (int64_t)line->start - line->end,
                           .order = line->offset,
                           .cpu = line->mtime,
                           .value = (int64_t)line->bytes,
                           .label = line->start,
                           .thread = line->end,
                           .blob = lines->blob.bytes,
                           .blob_len = (uint32_t)lines->blob.len,
                           .key_len = (uint32_t)key.len};
    return spool_add(&lines->spool, lane, &packed);
}

static log_entry entry_of(const record *r, uint32_t lane)
{
    const str key = str_first(record_blob(r), r->key_len),
              other = str_from(record_blob(r), r->key_len);
    const bool by_output = lane == LANE_BY_OUTPUT;
    return (log_entry){
        r->label, r->thread,         r->cpu, by_output ? key : other, by_output ? other : key,
        r->order, (uint64_t)r->value};
}

bool log_lines_add(log_lines *lines, const log_entry *line)
{
    if (line->end < lines->last_end)
        lines->tail_offset = line->offset;
    lines->last_end = line->end;
    lines->count++;
    return add_to(lines, LANE_BY_OUTPUT, line);
}

/* A copy that outlasts the next step of a cursor. */
static bool hold(log_entry *copy, buffer *room, const log_entry *line)
{
    if (!buffer_set(room, line->output) || !buffer_add_str(room, line->hash))
        return false;
    *copy = *line;
    copy->output = str_first(buffer_str(room), line->output.len);
    copy->hash = str_from(buffer_str(room), line->output.len);
    return true;
}

/* What the mtimes say. Their unit is known only after the last, so this is kept for each. */
typedef struct {
    int64_t greatest;
    bool has_fractions[MTIME_UNITS];
    int64_t build_began[MTIME_UNITS]; /* the last one cannot have begun earlier */
} clock_clues;

static void keep_line(log_lines *lines, clock_clues *clues, const log_entry *line)
{
    clues->greatest = max64(clues->greatest, line->mtime);
    for (int unit = 0; unit < MTIME_UNITS; unit++) {
        clues->has_fractions[unit] |= line->mtime % (1000 * per_millisecond[unit]) != 0;
        clues->build_began[unit] =
            max64(clues->build_began[unit], line->mtime - line->end * per_millisecond[unit]);
    }
    add_to(lines, LANE_BY_STEP, line);
}

static clock_clues keep_last_line_of_each_output(log_lines *lines, spool_cursor *c)
{
    clock_clues clues = {.build_began = {INT64_MIN, INT64_MIN}};
    buffer room = {.pool = lines->pool};
    log_entry last = {0};
    spool_cursor_open(c, &lines->spool, LANE_BY_OUTPUT);
    for (const record *r; (r = spool_cursor_next(c));) {
        const log_entry line = entry_of(r, LANE_BY_OUTPUT);
        if (last.output.len && !str_equal(last.output, line.output))
            keep_line(lines, &clues, &last);
        if (!hold(&last, &room, &line))
            return clues;
    }
    if (last.output.len)
        keep_line(lines, &clues, &last);
    return clues;
}

/* Which lines are of the last build. */
typedef struct {
    uint64_t tail_offset;
    int64_t per_millisecond; /* 0 if the mtimes are too coarse to tell anything */
    int64_t build_began;
    uint64_t first_recent_offset;
    uint32_t first_recent_start;
} build_test;

static bool is_recent(const build_test *test, const log_entry *line)
{
    return line->mtime - line->start * test->per_millisecond >= test->build_began;
}

static build_test make_test(log_lines *lines, spool_cursor *c, const clock_clues *clues,
                            int64_t version)
{
    const int unit = clues->greatest < LEAST_IN_NANOSECONDS ? IN_WINDOWS_TICKS : IN_NANOSECONDS;
    if (clues->greatest < LEAST_IN_WINDOWS_TICKS || !clues->has_fractions[unit])
        return (build_test){lines->tail_offset};
    const int64_t lag = version >= FIRST_VERSION_WITH_START_TIMES ? LAG_MS : 0;
    build_test test = {lines->tail_offset, per_millisecond[unit],
                       clues->build_began[unit] - lag * per_millisecond[unit], NO_OFFSET,
                       UINT32_MAX};
    spool_cursor_open(c, &lines->spool, LANE_BY_STEP);
    for (const record *r; (r = spool_cursor_next(c));) {
        const log_entry line = entry_of(r, LANE_BY_STEP);
        if (!is_recent(&test, &line))
            continue;
        if (line.offset < test.first_recent_offset)
            test.first_recent_offset = line.offset;
        if (line.start < test.first_recent_start)
            test.first_recent_start = line.start;
    }
    return test;
}

static bool is_of_last_build(const build_test *test, const log_entry *line)
{
    const bool is_in_tail = line->offset >= test->tail_offset;
    if (!test->per_millisecond)
        return is_in_tail;
    const bool was_rewritten = test->first_recent_offset < test->tail_offset;
    if (was_rewritten)
        return is_recent(test, line);
    /* A step that left its output as it was has an old mtime, and may well open the build. */
    return is_in_tail &&
           (line->offset >= test->first_recent_offset || line->end <= test->first_recent_start);
}

static bool are_of_one_step(const log_entry *a, const log_entry *b)
{
    return a->start == b->start && a->end == b->end && str_equal(a->hash, b->hash);
}

static bool is_better_name(str name, str other)
{
    return name.len != other.len ? name.len < other.len : str_compare(name, other) < 0;
}

uint64_t find_last_build(log_lines *lines, int64_t version, step_taker *take, void *target)
{
    job *j = pool_job(lines->pool);
    spool_cursor c = {.pool = lines->pool};
    const clock_clues clues = keep_last_line_of_each_output(lines, &c);
    const build_test test = make_test(lines, &c, &clues, version);
    buffer room = {.pool = lines->pool};
    log_entry step = {0};
    uint64_t steps = 0;
    bool ran = false;
    spool_cursor_open(&c, &lines->spool, LANE_BY_STEP);
    for (const record *r; !job_failed(j) && (r = spool_cursor_next(&c));) {
        const log_entry line = entry_of(r, LANE_BY_STEP);
        const bool is_new = steps == 0 || !are_of_one_step(&step, &line);
        if (is_new && ran)
            take(target, &step);
        steps += is_new;
        ran = (ran && !is_new) || is_of_last_build(&test, &line);
        if (is_new || is_better_name(line.output, step.output))
            hold(&step, &room, &line);
    }
    if (ran && !job_failed(j))
        take(target, &step);
    return steps;
}
