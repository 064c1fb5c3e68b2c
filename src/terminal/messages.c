#include "terminal/messages.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/file.h"
#include "base/utf8.h"

enum { LINE_BYTES = 8 * MESSAGE_MAX };

#define LINE_FORMAT "hotspan: %s%s%.*s%s\n"

/* It allocates nothing, since the message may be that memory ran out. Nor does it use stdio's
 * stream, which drops what a non-blocking descriptor has no room for. */
void print_formatted(const char *format, ...)
{
    char text[LINE_BYTES + MESSAGE_MAX] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    file_write(STANDARD_ERROR, text, strlen(text));
}

/* Where lines go: to standard error, or into a buffer for as long as they fit. */
typedef struct {
    buffer *text; /* or NULL */
    size_t most;
    int64_t left_out;
} line_sink;

#define TO_STANDARD_ERROR (&(line_sink){0})

static void put_line(line_sink *to, const char *label, const char *text, const char *suffix)
{
    char line[LINE_BYTES];
    size_t len = 0;
    for (str rest = str_of(text); rest.len && len + 16 < sizeof line;) {
        const uint32_t code = utf8_take(&rest);
        len += char_is_control(code) ? (size_t)snprintf(line + len, 16, "\\x%02x", (unsigned)code)
                                     : utf8_encode(code, line + len);
    }
    if (!to->text)
        print_formatted(LINE_FORMAT, label, *label ? ": " : "", (int)len, line, suffix);
    else if (to->text->len + len < to->most)
        buffer_printf(to->text, LINE_FORMAT, label, *label ? ": " : "", (int)len, line, suffix);
    else
        to->left_out++;
}

void print_message(const char *label, const char *text)
{
    put_line(TO_STANDARD_ERROR, label, text, "");
}

static void put_failure(line_sink *to, const job *j)
{
    char text[2 * MESSAGE_MAX];
    job_describe_failure(j, text, sizeof text);
    put_line(to, "", text, "");
}

static void put_warnings(line_sink *to, query *q)
{
    const options *o = &q->options;
    const warning_level least = o->verbose               ? LEVEL_NOTE
                                : o->quiet && !o->strict ? LEVEL_LOSS
                                                         : LEVEL_WARNING;
    table *warnings = q->result.warnings;
    table_cursor c = table_open(warnings);
    for (const cell *row; (row = table_next(&c));) {
        char text[2 * MESSAGE_MAX], times[64] = "";
        const int64_t count = row[WARNING_COUNT].number;
        if (count > 1)
            snprintf(times, sizeof times, " (%s times)", format_count(count).text);
        describe_at(text, sizeof text, row[WARNING_PATH].text.ptr, warning_row_offset(row),
                    text_of(row[WARNING_MESSAGE]).ptr);
        if (warning_row_level(row) >= least)
            put_line(to, text_of(row[WARNING_LEVEL]).ptr, text, times);
    }
}

static void put_remark(line_sink *to, const query *q)
{
    for (size_t i = 0; i < q->notes.count && !q->options.quiet; i++)
        put_line(to, "note", q->notes.items[i], "");
    if (q->result.remark && !q->options.quiet)
        put_line(to, "", q->result.remark, "");
}

void print_failure(const job *j)
{
    put_failure(TO_STANDARD_ERROR, j);
}

void print_warnings(query *q)
{
    put_warnings(TO_STANDARD_ERROR, q);
}

void print_remark(const query *q)
{
    put_remark(TO_STANDARD_ERROR, q);
}

void add_warnings(buffer *out, query *q, size_t most)
{
    line_sink to = {out, most};
    put_warnings(&to, q);
    if (to.left_out)
        buffer_printf(
            out, "hotspan: %s more warnings%s were left out; name fewer files to see them\n",
            format_count(to.left_out).text, q->result.worst == LEVEL_LOSS ? " or losses" : "");
}

void add_last_words(buffer *out, const query *q, size_t most)
{
    if (job_failed(&q->job))
        put_failure(&(line_sink){out, SIZE_MAX}, &q->job);
    else
        put_remark(&(line_sink){out, most}, q);
}

void print_usage_of_resources(const query *q)
{
    print_formatted("hotspan: read %llu bytes, spooled %llu bytes to disk, peak memory %zu KiB\n",
                    (unsigned long long)q->resources.bytes_read,
                    (unsigned long long)q->resources.bytes_spilled, system_peak_memory() / KIB);
    print_formatted("hotspan: used %lld us of processor time, %lld us of it in parallel work\n",
                    (long long)(system_clock_ns(CLOCK_OF_PROCESS) / US),
                    (long long)(q->resources.parallel_ns / US));
}
