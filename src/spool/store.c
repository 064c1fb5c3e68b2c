#include "spool/store.h"

#include <errno.h>

#include "base/file.h"

void store_init(store *s, pool *p, size_t memory_cap)
{
    *s = (store){.tail.pool = p, .memory_cap = memory_cap, .fd = -1};
}

static bool write_out(store *s, const void *bytes, size_t len)
{
    job *j = pool_job(s->tail.pool);
    if (s->fd < 0 && (s->fd = temp_file_create(s->tail.pool)) < 0)
        return false;
    if (!file_write_at(s->fd, bytes, len, s->flushed))
        return temp_file_fail(j);
    s->flushed += len;
    j->resources->bytes_spilled += len;
    return true;
}

bool store_append(store *s, const void *bytes, size_t len)
{
    if (s->tail.len + len > s->memory_cap) {
        if (!write_out(s, s->tail.bytes, s->tail.len))
            return false;
        s->tail.len = 0;
        if (len > s->memory_cap)
            return write_out(s, bytes, len);
    }
    /* Past a small start, take all the room at once rather than move the bytes again and again. */
    if (s->tail.len + len > MIB && !buffer_room(&s->tail, s->memory_cap - s->tail.len))
        return false;
    return buffer_add(&s->tail, bytes, len);
}

static size_t part_on_disk(const store *s, uint64_t offset, size_t len)
{
    return offset < s->flushed ? (size_t)min64((int64_t)len, (int64_t)(s->flushed - offset)) : 0;
}

bool store_overwrite(store *s, uint64_t offset, const void *bytes, size_t len)
{
    const size_t on_disk = part_on_disk(s, offset, len);
    if (on_disk && !file_write_at(s->fd, bytes, on_disk, offset))
        return temp_file_fail(pool_job(s->tail.pool));
    if (on_disk < len)
        memcpy(s->tail.bytes + (offset + on_disk - s->flushed), (const char *)bytes + on_disk,
               len - on_disk);
    return true;
}

void store_discard(store *s, uint64_t offset, size_t len)
{
    const size_t on_disk = part_on_disk(s, offset, len);
    if (on_disk)
        system_discard(s->fd, offset, on_disk);
}

bool store_read_for(job *reader, const store *s, uint64_t offset, void *into, size_t len)
{
    const size_t on_disk = part_on_disk(s, offset, len);
    if (on_disk) {
        errno = EIO; /* should the read merely fall short */
        if (file_read_at(s->fd, into, on_disk, offset) != (ssize_t)on_disk)
            return temp_file_fail(reader);
    }
    if (on_disk < len)
        memcpy((char *)into + on_disk, s->tail.bytes + (offset + on_disk - s->flushed),
               len - on_disk);
    return true;
}
