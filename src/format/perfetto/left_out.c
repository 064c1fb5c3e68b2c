/* Accounts for the packets that are not read, so that no trace looks empty for no reason. */
#include "format/perfetto/state.h"

static const struct {
    const char *words, *size_name;
} kinds[LEFT_OUT_KINDS] = {
    [LEFT_OUT_FTRACE] = {"ftrace", "(ftrace)"},
    [LEFT_OUT_HEAP] = {"heap samples and memory dumps", "(heap samples)"},
    [LEFT_OUT_SAMPLES] = {"native stack samples", "(native samples)"},
    [LEFT_OUT_OTHER] = {"system statistics, logs and the like", "(other data sources)"},
};

left_out_kind left_out_kind_of(uint64_t tag)
{
    static const struct {
        left_out_kind kind;
        uint16_t fields[16];
    } groups[] = {
        {LEFT_OUT_FTRACE, {1}},
        {LEFT_OUT_HEAP, {37, 56, 68, 73, 74, 75}},
        {LEFT_OUT_SAMPLES, {54, 66, 135}},
        /* What describes the recording itself: its configuration, machine, schema and the like. */
        {LEFT_OUT_KINDS, {5, 34, 36, 45, 46, 48, 51, 69, 72, 82, 89, 90, 109, 124, 126}},
    };
    if ((tag & 7) != WIRE_BYTES)
        return LEFT_OUT_KINDS;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (size_t j = 0; j < COUNT_OF(groups[i].fields); j++)
            if (groups[i].fields[j] == tag >> 3)
                return groups[i].kind;
    return LEFT_OUT_OTHER;
}

void perfetto_leave_out(perfetto_reader *r, left_out_kind kind)
{
    if (r->left_out[kind].packets++ == 0)
        r->left_out[kind].offset = r->offset;
    r->left_out[kind].bytes += r->bytes;
    perfetto_push_overhead(r, kinds[kind].size_name, r->bytes);
}

/* Warns once for each packet of the kinds from `first` to `last`, with their shares of the file. */
static void report_kinds(perfetto_reader *r, warning_kind warning, left_out_kind first,
                         left_out_kind last)
{
    uint64_t packets = 0, offset = NO_OFFSET;
    buffer *shares = &r->json;
    shares->len = 0;
    for (left_out_kind kind = first; kind <= last; kind++) {
        if (r->left_out[kind].packets == 0)
            continue;
        buffer_printf(
            shares, "%s%s: %s of the file", packets ? "; " : "", kinds[kind].words,
            format_percent((int64_t)r->left_out[kind].bytes, (int64_t)r->packet_bytes).text);
        packets += r->left_out[kind].packets;
        offset = min_size(offset, r->left_out[kind].offset);
    }
    if (packets == 0)
        return;
    job_warn_detail(r->job, warning, warning == WARN_NO_EVENTS ? NO_OFFSET : offset, "%s%s",
                    warning == WARN_NO_EVENTS ? "only track events are read, and it holds " : "",
                    buffer_str(shares).ptr);
    warning_add_many(&r->job->warnings, warning, offset,
                     warning == WARN_NO_EVENTS ? 0 : packets - 1);
}

void perfetto_report_left_out(perfetto_reader *r)
{
    report_kinds(r, WARN_FTRACE_LEFT_OUT, LEFT_OUT_FTRACE, LEFT_OUT_FTRACE);
    report_kinds(r, WARN_PACKETS_LEFT_OUT, LEFT_OUT_HEAP, LEFT_OUT_OTHER);
    if (!r->has_timed_event) {
        report_kinds(r, WARN_NO_EVENTS, LEFT_OUT_FTRACE, LEFT_OUT_OTHER);
        warning_raise_to(&r->job->warnings, WARN_NO_EVENTS, NO_OFFSET, 1);
    }
}
