/* Tells whether the recorder's buffers lost track events. A ring buffer loses its oldest chunks,
 * and a buffer that stops when it is full the newest. */
#include <inttypes.h>

#include "format/perfetto/state.h"

enum { STATS_OF_BUFFER = 1, CHUNKS_OVERWRITTEN = 3, BYTES_OVERWRITTEN = 13, CHUNKS_DISCARDED = 18 };
enum {
    CONFIG_DATA_SOURCE = 2,
    SOURCE_CONFIG = 1,
    SOURCE_NAME = 1,
    SOURCE_BUFFER = 2,
    SOURCE_BUFFER_NAME = 11
};

void perfetto_take_config(perfetto_reader *r, str config)
{
    for (wire w = wire_over(config); wire_find(&w, BYTES_FIELD(CONFIG_DATA_SOURCE));) {
        const str source = wire_bytes_in(wire_bytes(&w), SOURCE_CONFIG);
        const str name = wire_bytes_in(source, SOURCE_NAME);
        if (!str_is(name, "track_event") && !str_is(name, "org.chromium.trace_event"))
            continue;
        /* A buffer that is given by its name may be any. */
        r->event_buffers |=
            wire_bytes_in(source, SOURCE_BUFFER_NAME).len
                ? UINT64_MAX
                : UINT64_C(1) << min_size(wire_number_in(source, SOURCE_BUFFER), MOST_BUFFERS - 1);
    }
}

void perfetto_take_stats(perfetto_reader *r, str stats)
{
    size_t index = 0;
    for (wire w = wire_over(stats); wire_find(&w, BYTES_FIELD(STATS_OF_BUFFER)); index++) {
        const buffer_loss loss = {wire_number_in(wire_bytes(&w), CHUNKS_OVERWRITTEN) +
                                      wire_number_in(wire_bytes(&w), CHUNKS_DISCARDED),
                                  wire_number_in(wire_bytes(&w), BYTES_OVERWRITTEN), r->offset};
        if (loss.chunks)
            r->losses[min_size(index, MOST_BUFFERS - 1)] = loss;
    }
}

void perfetto_report_losses(perfetto_reader *r)
{
    const uint64_t buffers = r->event_buffers ? r->event_buffers : UINT64_MAX;
    buffer_loss all = {0};
    for (size_t i = 0; i < MOST_BUFFERS; i++)
        if (buffers >> i & 1)
            all = (buffer_loss){all.chunks + r->losses[i].chunks, all.bytes + r->losses[i].bytes,
                                max_size(all.offset, r->losses[i].offset)};
    if (all.chunks)
        job_warn_detail(r->job, WARN_PACKETS_DROPPED, all.offset,
                        "it lost %" PRIu64 " chunks of them%s%s", all.chunks,
                        all.bytes ? ", and overwrote " : "",
                        all.bytes ? format_bytes((int64_t)(all.bytes & INT64_MAX)).text : "");
}
