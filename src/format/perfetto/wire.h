/* Protobuf's wire format, read in place. WIRE_PADDING bytes after a message must be readable.
 *
 *     for (wire w = wire_over(bytes); wire_next(&w);)
 *         switch (w.tag) { case NUMBER_FIELD(1): ... w.number ... }
 *
 * A tag holds a field's number and its type, so a field of the wrong type is an unknown one. */
#ifndef FORMAT_PERFETTO_WIRE_H
#define FORMAT_PERFETTO_WIRE_H

#include "base/bits.h"
#include "base/str.h"

enum { WIRE_NUMBER = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };
enum { WIRE_PADDING = 32 };

#define NUMBER_FIELD(number) ((number) << 3 | WIRE_NUMBER)
#define FIXED64_FIELD(number) ((number) << 3 | WIRE_FIXED64)
#define BYTES_FIELD(number) ((number) << 3 | WIRE_BYTES)

typedef struct {
    const char *at, *end;
    uint64_t tag;
    uint64_t number; /* the field's value, or the length of its bytes, which end at `at` */
} wire;

ALWAYS_INLINE wire wire_over(str bytes)
{
    return (wire){bytes.ptr, bytes.len ? str_end(bytes) : bytes.ptr};
}

/* Returns the end of the number, which may lie in the padding. One that is too long is cut off. */
ALWAYS_INLINE const char *wire_varint(const char *p, uint64_t *value)
{
    if (LIKELY((unsigned char)*p < 0x80)) {
        *value = (unsigned char)*p;
        return p + 1;
    }
    const uint64_t word = load64(p), last_bytes = ~word & UINT64_C(0x8080808080808080);
    uint64_t bits = word & (last_bytes ^ (last_bytes - 1)) & UINT64_C(0x7F7F7F7F7F7F7F7F);
    bits -= (bits & UINT64_C(0x7F007F007F007F00)) >> 1;
    bits = (bits & UINT64_C(0x0000FFFF0000FFFF)) | (bits & UINT64_C(0xFFFF0000FFFF0000)) >> 2;
    *value = (uint32_t)bits | bits >> 32 << 28;
    if (LIKELY(last_bytes))
        return p + 1 + __builtin_ctzll(last_bytes) / 8;
    const uint64_t ninth = (unsigned char)p[8], tenth = ninth >> 7 & (unsigned char)p[9];
    *value |= (ninth & 0x7F) << 56 | tenth << 63;
    return p + 9 + (ninth >> 7);
}

/* These three read a field whose tag is known to be the one byte at `at`. One that runs past the
 * end breaks the wire, and gives nothing of what lies there. */

ALWAYS_INLINE uint64_t wire_take_number(wire *w)
{
    w->at = wire_varint(w->at + 1, &w->number);
    return w->at <= w->end ? w->number : 0;
}

/* For a step in time. It takes one byte as often as two, so a branch would be mispredicted. */
ALWAYS_INLINE uint64_t wire_take_step(wire *w)
{
    const uint64_t first = (unsigned char)w->at[1], second = (unsigned char)w->at[2],
                   more = first >> 7;
    if (UNLIKELY(first & second & 0x80))
        return wire_take_number(w);
    w->at += 2 + more;
    return w->at <= w->end ? (first & 0x7F) | (second << 7 & (0 - more)) : 0;
}

ALWAYS_INLINE str wire_take_bytes(wire *w)
{
    const char *start = wire_varint(w->at + 1, &w->number);
    const bool fits = start <= w->end && w->number <= (uint64_t)(w->end - start);
    w->at = LIKELY(fits) ? start + w->number : w->end + 1;
    return (str){start, LIKELY(fits) ? (size_t)w->number : 0};
}

/* False at the end, and at damage, which wire_is_broken() then tells. */
ALWAYS_INLINE bool wire_next(wire *w)
{
    if (w->at >= w->end)
        return false;
    const char *p = wire_varint(w->at, &w->tag);
    const unsigned type = w->tag & 7;
    uint64_t size;
    if (LIKELY((type | WIRE_BYTES) == WIRE_BYTES)) {
        p = wire_varint(p, &w->number);
        size = type == WIRE_BYTES ? w->number : 0;
    } else {
        size = type == WIRE_FIXED64 ? 8 : type == WIRE_FIXED32 ? 4 : UINT64_MAX;
        w->number = load64(p);
    }
    if (UNLIKELY(w->tag < NUMBER_FIELD(1) || p > w->end || size > (uint64_t)(w->end - p)))
        return false;
    w->at = p + size;
    return true;
}

/* Once wire_next() has given false. */
ALWAYS_INLINE bool wire_is_broken(const wire *w)
{
    return w->at != w->end;
}

/* Of a BYTES_FIELD. The pointer is never NULL, so NULL can stand for an absent field. */
ALWAYS_INLINE str wire_bytes(const wire *w)
{
    return (str){w->at - w->number, (size_t)w->number};
}

/* Goes on to the next field with that tag. */
ALWAYS_INLINE bool wire_find(wire *w, uint64_t tag)
{
    while (wire_next(w))
        if (w->tag == tag)
            return true;
    return false;
}

/* The first such field of a message; 0 or a NULL text if there is none. */
static inline uint64_t wire_number_in(str message, unsigned number)
{
    wire w = wire_over(message);
    return wire_find(&w, NUMBER_FIELD(number)) ? w.number : 0;
}

static inline str wire_bytes_in(str message, unsigned number)
{
    wire w = wire_over(message);
    return wire_find(&w, BYTES_FIELD(number)) ? wire_bytes(&w) : (str){0};
}

static inline double wire_double(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
