#include "index/blocks.h"

#include "base/dict.h"
#include "base/file.h"

block_seal block_seal_of(str bytes, uint64_t offset, uint64_t seed)
{
    return (block_seal){bytes.len, hash_key(seed, (dict_key){.a = bytes, .tag = offset})};
}

bool block_put(const block_file *f, buffer *bytes, uint64_t offset)
{
    const block_seal seal = block_seal_of(buffer_str(bytes), offset, f->seed);
    const bool ok = buffer_add(bytes, &seal, sizeof seal) &&
                    (file_write_at(f->fd, bytes->bytes, bytes->len, offset) ||
                     job_fail_errno(f->job, FAIL_WRITE, "cannot write %s", f->path));
    bytes->len = 0;
    return ok;
}

bool block_add(block_file *f, buffer *bytes, segment_link *added)
{
    added->size = bytes->len + sizeof(block_seal);
    added->offset = atomic_fetch_add(&f->size, added->size);
    return block_put(f, bytes, added->offset);
}

bool refuse_index(job *j)
{
    return job_fail(j, FAIL_DAMAGED, "it is damaged");
}

static bool read_sealed(const block_file *f, segment_link where, buffer *into)
{
    job *j = pool_job(into->pool);
    if (where.size <= sizeof(block_seal) || where.size > f->size ||
        where.offset > f->size - where.size)
        return refuse_index(j);
    char *room = job_is_wanted(j) ? buffer_room(into, where.size) : NULL;
    if (!room)
        return false;
    const ssize_t got = file_read_at(f->fd, room, where.size, where.offset);
    if (got < 0)
        return job_fail_errno(j, FAIL_DAMAGED, "it cannot be read");
    const str bytes = {room, where.size - sizeof(block_seal)};
    if ((uint64_t)got != where.size)
        return refuse_index(j);
    const block_seal seal = block_seal_of(bytes, where.offset, f->seed);
    if (memcmp(&seal, str_end(bytes), sizeof seal) != 0)
        return refuse_index(j);
    into->len = bytes.len;
    return true;
}

str block_read(const block_file *f, segment_link where, buffer *into)
{
    into->len = 0;
    read_sealed(f, where, into);
    return buffer_str(into);
}
