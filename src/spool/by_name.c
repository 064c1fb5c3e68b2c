#include "spool/by_name.h"

#include "base/dict.h"

void by_name_init(by_name *groups, pool *p)
{
    groups->key = (buffer){.pool = p};
    spool_init(&groups->spool, p, pool_job(p)->resources->tuning.table_bytes);
}

/* Sorting by a hash first spares most comparisons of text. A big-endian rank sorts as bytes do. */
bool by_name_add(by_name *groups, str name, uint64_t rank, record r)
{
    rank = __builtin_bswap64(rank);
    if (!buffer_set(&groups->key, name) || !buffer_add(&groups->key, &rank, sizeof rank) ||
        !buffer_add_str(&groups->key, record_blob(&r)))
        return false;
    r.key_len = (uint32_t)(name.len + sizeof rank);
    r.time = (int64_t)(hash_key(0, (dict_key){.a = name}) >> 2);
    r.dur = 0;
    r.blob = groups->key.bytes;
    r.blob_len = (uint32_t)groups->key.len;
    return spool_add(&groups->spool, 0, &r);
}

bool by_name_open(by_name *groups, spool_cursor *c)
{
    return spool_cursor_open(c, &groups->spool, 0);
}

str by_name_name(const record *r)
{
    return (str){r->blob, r->key_len - sizeof(uint64_t)};
}

str by_name_payload(const record *r)
{
    return str_from(record_blob(r), r->key_len);
}

uint64_t by_name_rank(const record *r)
{
    return __builtin_bswap64(load64(str_end(by_name_name(r))));
}
