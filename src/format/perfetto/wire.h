/* Protobuf's wire format, read in place. The bytes need no padding.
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
enum { VARINT_MAX_BYTES = 10 };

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

/* Returns the end of the number, or NULL if it has none before `end`. */
ALWAYS_INLINE const char *wire_varint(const char *p, const char *end, uint64_t *value)
{
    if (LIKELY(p != end && (unsigned char)*p < 0x80)) {
        *value = (unsigned char)*p;
        return p + 1;
    }
    uint64_t sum = 0;
    for (unsigned shift = 0; p != end && shift < 7 * VARINT_MAX_BYTES; shift += 7) {
        const uint64_t byte = (unsigned char)*p++;
        sum |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            *value = sum;
            return p;
        }
    }
    return NULL;
}

/* False at the end, and at damage, which wire_is_broken() then tells. */
ALWAYS_INLINE bool wire_next(wire *w)
{
    const char *p = wire_varint(w->at, w->end, &w->tag);
    if (!p || UNLIKELY(w->tag < NUMBER_FIELD(1)))
        return false;
    const unsigned type = w->tag & 7;
    uint64_t size = 0;
    if (LIKELY((type | WIRE_BYTES) == WIRE_BYTES)) {
        if (UNLIKELY(!(p = wire_varint(p, w->end, &w->number))))
            return false;
        size = type == WIRE_BYTES ? w->number : 0;
    } else if (type == WIRE_FIXED64 || type == WIRE_FIXED32) {
        size = type == WIRE_FIXED64 ? 8 : 4;
        w->number = size == 8 && w->end - p >= 8 ? load64(p) : 0;
    } else {
        return false;
    }
    if (UNLIKELY(size > (uint64_t)(w->end - p)))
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
