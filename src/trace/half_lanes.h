/* The lanes of B and E events. See lanes.h for how a lane is packed. */
#ifndef TRACE_HALF_LANES_H
#define TRACE_HALF_LANES_H

#include "trace/lanes.h"

/* See collect/pairing.h. */
typedef struct {
    bool is_tried;
    atomic_bool has_failed;
    pool *pool;
    VEC(struct pairing *) by_thread;
} early_pairing;

/* What only a binary trace's halves have, and only for sizes and for a second pass. */
typedef struct {
    uint32_t bytes;
    str args; /* of an end, whole */
} half_extras;

/* The blob may lie in `scratch` already, and does afterwards. */
ALWAYS_INLINE record with_longer_blob(record r, str more, buffer *scratch)
{
    if (r.blob_len == 0 || r.blob != scratch->bytes)
        buffer_set(scratch, record_blob(&r));
    buffer_add_str(scratch, more);
    return with_blob(r, buffer_str(scratch));
}

/* These come out by time, and then in the order of the file. */
typedef struct {
    slice_record slice; /* its `cpu` is the event's tts */
    uint16_t rounding;  /* see event */
    half_extras extras;
} slice_half;

/* The low bits of a record's `order` hold the rounding, and say whether there are extras. */
enum { HALF_ROUNDING_BITS = 10, HALF_HAS_EXTRAS = 1 << HALF_ROUNDING_BITS };

/* Extras follow the blob of the slice: their args, the length of those, and their bytes. */
ALWAYS_INLINE record slice_half_pack(const slice_half *h, buffer *scratch)
{
    record r = slice_pack(&h->slice, scratch);
    r.order = r.order << (HALF_ROUNDING_BITS + 1) | h->rounding;
    if (LIKELY((h->extras.bytes | h->extras.args.len) == 0))
        return r;
    const uint32_t sizes[2] = {(uint32_t)h->extras.args.len, h->extras.bytes};
    r = with_longer_blob(r, h->extras.args, scratch);
    r.order |= buffer_add(scratch, sizes, sizeof sizes) ? HALF_HAS_EXTRAS : 0;
    return with_blob(r, buffer_str(scratch));
}

ALWAYS_INLINE slice_half slice_half_unpack(const record *r)
{
    slice_half h = {slice_unpack(r), r->order & (HALF_HAS_EXTRAS - 1)};
    h.slice.offset >>= HALF_ROUNDING_BITS + 1;
    h.slice.is_end = r->order >> (HALF_ROUNDING_BITS + 1) & 1;
    if (UNLIKELY(r->order & HALF_HAS_EXTRAS)) {
        uint32_t sizes[2];
        memcpy(sizes, r->blob + r->blob_len - sizeof sizes, sizeof sizes);
        h.slice.arg.text.len -= sizeof sizes + sizes[0];
        h.extras = (half_extras){sizes[1], {str_end(h.slice.arg.text), sizes[0]}};
    }
    return h;
}

#endif
