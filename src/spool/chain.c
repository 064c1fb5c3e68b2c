#include "spool/chain.h"

bool chain_append(chain *c, store *s, str bytes)
{
    const segment_link end = {0}, added = {store_size(s), sizeof end + bytes.len};
    if (!store_append(s, &end, sizeof end) || !store_append(s, bytes.ptr, bytes.len))
        return false;
    if (c->first.size == 0)
        c->first = added;
    else if (!store_overwrite(s, c->last_offset, &added, sizeof added))
        return false;
    c->last_offset = added.offset;
    return true;
}

str chain_read(const store *s, segment_link *link, buffer *into)
{
    const segment_link at = *link;
    link->size = into->len = 0;
    /* Segments differ a little in size, and each run of a merge has a buffer. One that doubled for
     * a few more bytes would halve how many runs fit. */
    if (into->capacity && at.size + PADDING > into->capacity) {
        pool_free(into->pool, into->bytes);
        *into = (buffer){.pool = into->pool};
    }
    char *bytes = at.size ? buffer_room(into, at.size) : NULL;
    if (!bytes || !store_read_for(pool_job(into->pool), s, at.offset, bytes, at.size))
        return (str){empty_padded, 0};
    memcpy(link, bytes, sizeof *link);
    return (str){bytes + sizeof *link, at.size - sizeof *link};
}

/* Segments that touch are discarded together, since only whole pages are given back. */
bool chain_discard(store *s, segment_link link)
{
    for (uint64_t start = link.offset; link.size;) {
        const uint64_t end = link.offset + link.size;
        if (!store_read(s, link.offset, &link, sizeof link))
            return false;
        if (link.size == 0 || link.offset != end) {
            store_discard(s, start, end - start);
            start = link.offset;
        }
    }
    return true;
}
