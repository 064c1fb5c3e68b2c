#include "spool/numbers.h"

#include "spool/record.h"

enum { SEGMENT_BYTES = 16 << 10 };

typedef struct {
    uint16_t count;
    uint8_t width;
    uint8_t in_thousands; /* times are whole microseconds nearly always */
} group_header;

bool numbers_pack(buffer *out, const int64_t *values, size_t count)
{
    char *to = buffer_room(out, sizeof(group_header) + count * sizeof(int64_t));
    if (!to)
        return false;
    uint64_t coded[NUMBERS_AT_MOST], all_bits = 1;
    size_t divisible = 0;
    for (; divisible < count && values[divisible] % 1000 == 0; divisible++)
        coded[divisible] = (uint64_t)(values[divisible] / 1000);
    for (size_t i = 0; i < count; i++) {
        coded[i] = zigzag(divisible == count ? coded[i] : (uint64_t)values[i]);
        all_bits |= coded[i];
    }
    const group_header header = {(uint16_t)count, (uint8_t)((71 - __builtin_clzll(all_bits)) / 8),
                                 divisible == count};
    memcpy(to, &header, sizeof header);
    for (size_t i = 0; i < count; i++)
        store64(to + sizeof header + i * header.width, coded[i]);
    out->len += sizeof header + count * header.width;
    return true;
}

size_t numbers_unpack(str *packed, int64_t values[NUMBERS_AT_MOST])
{
    group_header header;
    memcpy(&header, packed->ptr, sizeof header);
    const char *from = packed->ptr + sizeof header;
    const uint64_t mask = low_bytes(header.width), scale = header.in_thousands ? 1000 : 1;
    for (size_t i = 0; i < header.count; i++)
        values[i] = (int64_t)(unzigzag(load64(from + i * header.width) & mask) * scale);
    *packed = str_from(*packed, sizeof header + (size_t)header.count * header.width);
    return header.count;
}

bool number_list_flush(number_list *list, store *s)
{
    const str packed = buffer_str(&list->pending);
    list->pending.len = 0;
    return packed.len == 0 || chain_append(&list->chain, s, packed);
}

bool number_list_add(number_list *list, store *s, str packed, size_t count)
{
    list->count += count;
    list->pending.pool = s->tail.pool;
    return buffer_add_str(&list->pending, packed) &&
           (list->pending.len < SEGMENT_BYTES || number_list_flush(list, s));
}

void number_reader_open(number_reader *r, pool *p, const store *s, const number_list *list)
{
    r->store = s;
    r->next = list->chain.first;
    r->segment.pool = p;
    r->packed.len = r->at = r->count = 0;
}

size_t number_reader_take(number_reader *r, int64_t *into, size_t count)
{
    size_t done = 0;
    while (done < count) {
        if (r->at == r->count) {
            if (r->packed.len == 0 &&
                (r->packed = chain_read(r->store, &r->next, &r->segment)).len == 0)
                break;
            r->count = numbers_unpack(&r->packed, r->values);
            r->at = 0;
        }
        const size_t taken = min_size(count - done, r->count - r->at);
        memcpy(into + done, r->values + r->at, taken * sizeof *into);
        r->at += taken;
        done += taken;
    }
    return done;
}
