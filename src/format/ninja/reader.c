/* Reads Ninja's .ninja_log. This file finds the lines and their fields. Which of them are of the
 * last build is known only at the end, so all events come then. */
#include "base/dict.h"
#include "base/utf8.h"
#include "format/ninja/step_events.h"
#include "json/string.h"

#define SIGNATURE "# ninja log v"

/* Earlier versions have whole commands in place of hashes. */
enum { FIRST_VERSION = 5 };

/* The first logs of version 5 have their hashes in decimal. */
enum { LONGEST_HASH = 20 };

/* An output is a name, and each of its bytes may become the three of U+FFFD. */
#define LINE_MAX_BYTES (NAME_MAX_BYTES / 4)

typedef struct {
    reading *to;
    job *job;
    log_lines lines;
    int64_t version; /* 0 until the first line has been read */

    /* The line that is being read. Its text is kept only across pieces, and up to the limit. */
    uint64_t offset, bytes;
    buffer text;
} ninja_reader;

static bool recognises(str head, bool is_whole)
{
    (void)is_whole;
    return str_starts(without_byte_order_mark(head), SIGNATURE);
}

static void *create(reading *from)
{
    ninja_reader *r = POOL_NEW(from->pool, ninja_reader);
    pool *p = r ? pool_create(pool_job(from->pool), "steps that run at once") : NULL;
    if (!p || !pool_adopt(from->pool, p))
        return NULL;
    *r = (ninja_reader){from, pool_job(p), .text.pool = p};
    log_lines_init(&r->lines, p);
    return r;
}

static bool parse_digits(str text, int64_t most, int64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] < '0' || text.ptr[i] > '9' || __builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, text.ptr[i] - '0', number))
            return false;
    return text.len && *number <= most;
}

/* A time before 1970 says as little as the 0 of an output that does not exist. */
static bool parse_mtime(str text, int64_t *mtime)
{
    const bool is_negative = str_starts(text, "-");
    const bool ok = parse_digits(str_from(text, is_negative), INT64_MAX, mtime);
    *mtime = is_negative ? 0 : *mtime;
    return ok;
}

static bool is_hash(str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (hex_value(text.ptr[i]) < 0)
            return false;
    return text.len && text.len <= LONGEST_HASH;
}

static bool parse_line(str rest, log_entry *line)
{
    int64_t start, end;
    if (!parse_digits(str_split(&rest, '\t'), UINT32_MAX, &start) ||
        !parse_digits(str_split(&rest, '\t'), UINT32_MAX, &end) ||
        !parse_mtime(str_split(&rest, '\t'), &line->mtime))
        return false;
    line->start = (uint32_t)start;
    line->end = (uint32_t)end;
    line->output = str_split(&rest, '\t');
    line->hash = rest;
    return start <= end && line->output.len && is_hash(line->hash) &&
           !memchr(line->output.ptr, '\0', line->output.len);
}

static void read_version(ninja_reader *r, str first_line)
{
    const str digits = str_from(without_byte_order_mark(first_line), strlen(SIGNATURE));
    if (!parse_digits(digits, INT32_MAX, &r->version))
        job_fail_at(r->job, FAIL_DAMAGED, 0, "the first line of Ninja's log has no version");
    else if (r->version < FIRST_VERSION)
        job_fail_at(r->job, FAIL_NOT_TRACE, 0,
                    "a Ninja log of version %d; hotspan reads those from version %d, which Ninja "
                    "has written since 1.0",
                    (int)r->version, FIRST_VERSION);
}

static void end_line(ninja_reader *r, str text)
{
    log_entry line = {.offset = r->offset, .bytes = r->bytes};
    while (str_ends(text, "\n") || str_ends(text, "\r"))
        text.len--;
    if (r->offset == 0)
        read_version(r, text);
    else if (line.bytes <= LINE_MAX_BYTES && parse_line(text, &line))
        log_lines_add(&r->lines, &line);
    else if (text.len || line.bytes > LINE_MAX_BYTES)
        warning_add(&r->to->tally.warnings, WARN_MALFORMED_LINE, line.offset);
    r->offset += r->bytes;
    r->bytes = r->text.len = 0;
}

static bool feed(void *reader, str bytes)
{
    ninja_reader *r = reader;
    while (bytes.len && !job_failed(r->job)) {
        const char *newline = memchr(bytes.ptr, '\n', bytes.len);
        const str piece = newline ? str_between(bytes.ptr, newline + 1) : bytes;
        const bool is_whole = newline && r->bytes == 0;
        bytes = str_from(bytes, piece.len);
        r->bytes += piece.len;
        if (!is_whole && !buffer_add_str(&r->text, str_first(piece, LINE_MAX_BYTES - r->text.len)))
            return false;
        if (newline)
            end_line(r, is_whole ? piece : buffer_str(&r->text));
    }
    r->job->position = r->offset + r->bytes;
    return !job_failed(r->job);
}

static bool refuse_empty_log(ninja_reader *r)
{
    const warning_set *warnings = &r->to->tally.warnings;
    if (warnings->count[WARN_MALFORMED_LINE])
        return job_fail_at(r->job, FAIL_DAMAGED, warnings->first_offset[WARN_MALFORMED_LINE],
                           "no line of this Ninja log is 'start end mtime output hash', with tabs "
                           "between");
    return job_fail(r->job, FAIL_NOT_TRACE, "a Ninja log without steps, since nothing was built");
}

static bool finish(void *reader, bool cut, document_facts *facts)
{
    ninja_reader *r = reader;
    if (r->bytes)
        end_line(r, buffer_str(&r->text));
    if (job_failed(r->job) || (r->lines.count == 0 && !refuse_empty_log(r)))
        return false;
    if (cut)
        warning_add(&r->to->tally.warnings, WARN_CUT_FILE, r->offset);
    facts->format = FORMAT_NINJA_LOG;
    facts->damaged = cut;
    facts->logged_steps = push_last_build(r->to, &r->lines, r->version);
    pool_destroy(r->lines.pool);
    return !job_failed(r->job);
}

static bool is_recording(const void *reader)
{
    (void)reader;
    return true;
}

const format_reader ninja_format = {recognises, create, feed, finish, is_recording};
