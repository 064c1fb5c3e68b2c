#include "cli/messages.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/utf8.h"

/* stdio drops what a non-blocking descriptor has no room for. */
static void wait_for_room(void)
{
    if (fcntl(STDERR_FILENO, F_GETFL) & O_NONBLOCK)
        poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, -1);
}

/* It allocates nothing, since the message may be that memory ran out. */
static void print_line(const char *label, const char *text, const char *suffix)
{
    char line[8 * MESSAGE_MAX];
    size_t len = 0;
    for (str rest = str_of(text); rest.len && len + 16 < sizeof line;) {
        const uint32_t code = utf8_take(&rest);
        len += char_is_control(code) ? (size_t)snprintf(line + len, 16, "\\x%02x", (unsigned)code)
                                     : utf8_encode(code, line + len);
    }
    wait_for_room();
    fprintf(stderr, "hotspan: %s%s%.*s%s\n", label, *label ? ": " : "", (int)len, line, suffix);
}

void print_message(const char *label, const char *text)
{
    print_line(label, text, "");
}

void print_failure(const job *j)
{
    char text[2 * MESSAGE_MAX];
    job_describe_failure(j, text, sizeof text);
    print_line("", text, "");
}

void print_warnings(query *q)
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
            print_line(text_of(row[WARNING_LEVEL]).ptr, text, times);
    }
}

void print_remark(const query *q)
{
    if (q->result.remark && !q->options.quiet)
        print_line("", q->result.remark, "");
}

void print_usage_of_resources(const query *q)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    wait_for_room();
    fprintf(stderr, "hotspan: read %llu bytes, spooled %llu bytes to disk, peak memory %ld KiB\n",
            (unsigned long long)q->resources.bytes_read,
            (unsigned long long)q->resources.bytes_spilled, usage.ru_maxrss);
    fprintf(stderr, "hotspan: used %lld us of processor time, %lld us of it in parallel parsing\n",
            (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL + usage.ru_utime.tv_usec +
                usage.ru_stime.tv_usec,
            (long long)q->resources.parallel_ns / 1000);
}
