#include "source/stored_text.h"

#include "base/file.h"
#include "base/utf8.h"

static size_t read_bytes(const stored_text *text, uint64_t offset, char *into, size_t size)
{
    if (text->store)
        return store_read_for(text->job, text->store, offset, into, size) ? size : 0;
    return (size_t)max64(0, file_read_at(text->fd, into, size, offset));
}

str text_read(const stored_text *text, uint64_t offset, char *into, size_t size)
{
    if (offset >= text->part.size)
        return (str){into, 0};
    size = min_size(size, text->part.size - offset);
    offset += text->part.start;
    if (!text->pieces)
        return (str){into, read_bytes(text, offset, into, size)};
    size_t done = 0;
    for (size_t i = 0; i < text->piece_count && done < size && !job_failed(text->job); i++) {
        const text_piece piece = text->pieces[i];
        if (offset < piece.size)
            done += read_bytes(text, piece.start + offset, into + done,
                               min_size(size - done, piece.size - offset));
        offset -= min_size(offset, piece.size);
    }
    return (str){into, done};
}

store *text_store_create(pool *p)
{
    store *s = POOL_NEW(p, store);
    if (s)
        store_init(s, p, pool_job(p)->resources->tuning.table_bytes);
    return s;
}

static bool copy_utf16(const stored_text *from, bool is_big_endian, store *to)
{
    char bytes[4096], encoded[2 * sizeof bytes];
    uint32_t high = 0;
    bool ok = true;
    for (uint64_t offset = 0; ok && offset < from->part.size; offset += sizeof bytes) {
        const size_t count = text_read(from, offset, bytes, sizeof bytes).len;
        size_t len = 0;
        for (size_t i = 0; i + 1 < count; i += 2) {
            const uint32_t unit = (uint32_t)(unsigned char)bytes[i + !is_big_endian] << 8 |
                                  (unsigned char)bytes[i + is_big_endian];
            if (!is_high_surrogate(unit))
                len +=
                    utf8_encode(high && is_low_surrogate(unit) ? join_surrogates(high, unit) : unit,
                                encoded + len);
            high = is_high_surrogate(unit) ? unit : 0;
        }
        ok = store_append(to, encoded, len);
    }
    return ok;
}

bool text_of_file(pool *p, int fd, uint64_t size, stored_text *out)
{
    const stored_text whole = {pool_job(p), .fd = fd, .part.size = size};
    char room[3];
    const str head = text_read(&whole, 0, room, sizeof room);
    const bool is_big_endian = str_starts(head, "\xfe\xff");
    if (!is_big_endian && !str_starts(head, "\xff\xfe")) {
        *out = text_from(whole, head.len - without_byte_order_mark(head).len);
        return true;
    }
    const stored_text units = text_from(whole, 2);
    store *copy = text_store_create(p);
    if (!copy || !copy_utf16(&units, is_big_endian, copy))
        return false;
    *out = text_in_store(whole.job, copy, (text_piece){0, store_size(copy)});
    return true;
}
