/* Reads Perfetto's binary traces, and pushes the events that its JSON export would hold. This file
 * finds the packets, also in those that hold more of them compressed.
 *
 * A slice or a span is pushed as its halves, as they come; but see format/whole_slices.h. Events
 * whose track or clock was described late come after the others. Flows come last, since they can be
 * linked only once they are sorted by time. An event's offset is that of its packet, raised where
 * needed so that offsets only rise. */
#include <inttypes.h>

#include "format/perfetto/giver.h"
#include "format/sniff.h"
#include "input/stream.h"

enum { TRACE_PACKET = 1, PACKET_ZLIB_PACKETS = 50 };

/* As large as the args of a JSON event may be. */
#define PACKET_MAX_BYTES (16 * MIB)

enum { INFLATED_PIECE_BYTES = 64 << 10 };

static bool starts_with_whole_packet(str head)
{
    char padded[SNIFF_BYTES + WIRE_PADDING] = {0};
    head = str_first(head, SNIFF_BYTES);
    wire outer = wire_over((str){memcpy(padded, head.ptr, head.len), head.len});
    if (!wire_next(&outer))
        return false;
    wire w = wire_over(wire_bytes(&outer));
    while (wire_next(&w))
        ;
    return !wire_is_broken(&w);
}

/* The tag of a packet is a newline, and its length may read as a bracket. But only damaged JSON has
 * control bytes, and it does not add up as fields. */
static bool recognises(str head, bool is_whole)
{
    if (!is_whole || head.len < 2 || head.ptr[0] != BYTES_FIELD(TRACE_PACKET) ||
        sniff_is_xplane(head))
        return false;
    const bool is_long = (unsigned char)head.ptr[1] >= 0x80;
    return is_long ||
           (sniff_is_binary(head) && (!sniff_opens_json(head) || starts_with_whole_packet(head)));
}

static void *create(reading *from)
{
    pool *p = from->pool;
    const sink to = from->sink;
    perfetto_reader *r = POOL_NEW(p, perfetto_reader);
    pool *tables =
        r ? pool_create(pool_job(p), "writers, tracks, interned texts and open spans") : NULL;
    giver *g = POOL_NEW(p, giver);
    if (!tables || !g)
        return NULL;
    *g = (giver){pool_job(p), to};
    g->scalars.pool = g->json.pool = g->thread_texts[0].pool = g->thread_texts[1].pool = p;
    *r = (perfetto_reader){p,         tables, pool_job(p), to, &from->tally, .tracks_version = 1,
                           .giver = g};
    r->file.partial.pool = r->name.pool = r->categories.pool = r->id_scope.pool = r->args.pool =
        r->merged_args.pool = r->deferred_text.pool = r->scalars.pool = r->json.pool = p;
    r->threads.pool = r->names.pool = r->counter_names.pool = tables;
    spool_init(&r->deferred, p, r->job->resources->tuning.table_bytes);
    r->whole_slices.pool = p;
    if (to.whole_slices &&
        spool_cursor_open_settled(&r->whole_slices, to.whole_slices->spool, to.whole_slices->lane))
        r->next_whole = spool_cursor_next(&r->whole_slices);
    r->global_thread = perfetto_numbered_thread(r, 0, 0);
    return job_failed(r->job) ? NULL : r;
}

/* With its framing. 0 if more bytes are needed to tell, or if this is no packet. */
ALWAYS_INLINE uint64_t size_of_packet(framer *f, str padded)
{
    uint64_t size;
    const size_t framing = (size_t)(wire_varint(padded.ptr + 1, &size) - padded.ptr);
    const bool is_known = framing <= padded.len;
    f->stopped = padded.ptr[0] != BYTES_FIELD(TRACE_PACKET) || (is_known && size > UINT32_MAX);
    return is_known && !f->stopped ? size + framing : 0;
}

/* Collects a packet that is split, or that lacks padding where it lies. */
NEVER_INLINE static str gather_packet(perfetto_reader *r, framer *f, str *bytes)
{
    const str piece = str_first(*bytes, f->size ? f->size - f->partial.len - f->skipped : 1);
    *bytes = str_from(*bytes, piece.len);
    if (f->size > PACKET_MAX_BYTES)
        f->skipped += piece.len;
    else if (buffer_add_str(&f->partial, piece) && f->size == 0)
        f->size = size_of_packet(f, buffer_str(&f->partial));
    if (f->size == 0 || f->partial.len + f->skipped < f->size)
        return STR("");
    const str packet = buffer_str(&f->partial);
    f->partial.len = f->skipped = 0;
    if (f->size <= PACKET_MAX_BYTES)
        return packet;
    r->offset = r->file.offset;
    perfetto_warn_of_damage(r, "it is longer than the limit of 16 MiB");
    return STR("");
}

/* Takes from `bytes` what the next packet needs. Returns it once it is whole; else an empty text.
 */
ALWAYS_INLINE str next_packet(perfetto_reader *r, framer *f, str *bytes)
{
    if (LIKELY(f->partial.len == 0)) {
        __builtin_prefetch((const void *)((uintptr_t)bytes->ptr + 2048), 0, 0);
        f->offset += f->size;
        f->size = bytes->len > WIRE_PADDING ? size_of_packet(f, *bytes) : 0;
        if (LIKELY(f->size && f->size <= min_size(bytes->len - WIRE_PADDING, PACKET_MAX_BYTES))) {
            const str packet = str_first(*bytes, f->size);
            *bytes = str_from(*bytes, f->size);
            return packet;
        }
        f->size = 0;
    }
    return gather_packet(r, f, bytes);
}

/* Returns what perfetto_take_packet() does. */
ALWAYS_INLINE wire take_framed(perfetto_reader *r, str framed)
{
    wire outer = wire_over(framed);
    r->bytes = framed.len;
    return perfetto_take_packet(r, wire_take_bytes(&outer));
}

/* Their warnings name the byte of the packet that holds them. */
static void take_compressed(perfetto_reader *r, const wire *field)
{
    pool *p = pool_create(r->job, "decoder buffers");
    stream_damage damage = STREAM_WHOLE;
    stream *from = stream_of_bytes(p, wire_bytes(field), &damage);
    if (from)
        from = field->tag != BYTES_FIELD(PACKET_ZLIB_PACKETS) ? stream_unzstd(from)
               : str_starts(wire_bytes(field), "\x1f\x8b")    ? stream_gunzip(from)
                                                              : stream_unzlib(from);
    char *piece = from ? pool_resize(p, NULL, INFLATED_PIECE_BYTES) : NULL;
    framer inner = {.partial.pool = p};
    for (size_t got = INFLATED_PIECE_BYTES;
         piece && got == INFLATED_PIECE_BYTES && !inner.stopped && !job_failed(r->job);) {
        got = from->read(from, piece, INFLATED_PIECE_BYTES);
        for (str rest = {piece, got}; rest.len && !inner.stopped && !job_failed(r->job);) {
            const str packet = next_packet(r, &inner, &rest);
            if (packet.len && take_framed(r, packet).tag)
                perfetto_warn_of_damage(r, "it holds compressed packets that are compressed again");
        }
    }
    if (damage != STREAM_WHOLE || inner.stopped || inner.partial.len)
        perfetto_warn_of_damage(r, "its compressed packets cannot be read to their end");
    pool_destroy(p);
}

static bool feed(void *reader, str bytes)
{
    perfetto_reader *r = reader;
    framer *f = &r->file;
    while (bytes.len && !f->stopped && !job_failed(r->job)) {
        const str packet = next_packet(r, f, &bytes);
        r->offset = f->offset;
        const wire compressed = packet.len ? take_framed(r, packet) : (wire){0};
        if (UNLIKELY(compressed.tag))
            take_compressed(r, &compressed);
    }
    r->job->position = r->offset;
    return !f->stopped && !job_failed(r->job);
}

static void warn_of_early_end(perfetto_reader *r, bool cut)
{
    const framer *f = &r->file;
    const uint64_t offset = f->offset + (f->partial.len || f->stopped ? 0 : f->size);
    if (f->stopped)
        job_warn_detail(
            r->job, WARN_BROKEN_PACKET, offset,
            "no packet starts here, so a length is wrong; the rest of the file is lost");
    else if (f->partial.len && f->size)
        job_warn_detail(r->job, WARN_CUT_FILE, offset,
                        "a packet has %" PRIu64 " of its %" PRIu64 " bytes",
                        f->partial.len + f->skipped, f->size);
    else if (f->partial.len || cut)
        warning_add(&r->job->warnings, WARN_CUT_FILE, offset);
}

static bool refuse_if_useless(perfetto_reader *r)
{
    const warning_set *warnings = &r->job->warnings;
    const uint64_t end = r->file.offset;
    if (!r->has_known_packet && (end || r->file.stopped || warnings->count[WARN_CUT_FILE] == 0))
        return job_fail_at(r->job, FAIL_NOT_JSON, r->file.stopped ? end : NO_OFFSET,
                           "binary data, not a trace or CPU profile");
    if (r->has_timed_event)
        return true;
    if (warnings->count[WARN_BROKEN_PACKET])
        return job_fail_at(r->job, FAIL_DAMAGED, warnings->first_offset[WARN_BROKEN_PACKET],
                           "a damaged packet, with no whole event before it");
    if (warnings->count[WARN_CUT_FILE] && r->left_out[LEFT_OUT_FTRACE].packets == 0)
        return job_fail_at(r->job, FAIL_DAMAGED, warnings->first_offset[WARN_CUT_FILE],
                           "the file is cut short before its first whole event");
    return true;
}

static void report(perfetto_reader *r, bool cut, document_facts *facts)
{
    warn_of_early_end(r, cut);
    const warning_set *warnings = &r->job->warnings;
    facts->damaged = warnings->count[WARN_CUT_FILE] || warnings->count[WARN_BROKEN_PACKET];
    if (job_failed(r->job) || !refuse_if_useless(r))
        return;
    perfetto_report_left_out(r);
    perfetto_report_losses(r);
}

static bool finish(void *reader, bool cut, document_facts *facts)
{
    perfetto_reader *r = reader;
    facts->format = FORMAT_PERFETTO;
    perfetto_release_waiting(r);
    perfetto_name_the_nameless(r);
    facts->first_span_offset = r->next_offset;
    facts->first_span_byte = r->after_others;
    perfetto_push_deferred(r);
    if (!r->sink.is_second_pass)
        report(r, cut, facts);
    pool_destroy(r->tables);
    return !job_failed(r->job);
}

const format_reader perfetto_format = {recognises, create, feed, finish,
                                       .use_relay = perfetto_use_relay};
