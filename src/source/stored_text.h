/* The text of a script, a source or a map. It may be far larger than memory, so it stays in its
 * file or store, and is read as often as needed. */
#ifndef SOURCE_STORED_TEXT_H
#define SOURCE_STORED_TEXT_H

#include "spool/store.h"

typedef struct {
    uint64_t start, size;
} text_piece;

typedef struct {
    job *job;           /* that fails if the store cannot be read */
    const store *store; /* or NULL for the file */
    int fd;
    text_piece part; /* of the store or the file; or of the pieces, joined */
    const text_piece *pieces;
    size_t piece_count;

    /* Of a file under --maps; else NULL. */
    const char *path;
    int64_t modified_ns;
} stored_text;

static inline stored_text text_in_store(job *j, const store *s, text_piece part)
{
    return (stored_text){j, s, .part = part};
}

static inline stored_text text_part(stored_text text, uint64_t start, uint64_t size)
{
    text.part = (text_piece){text.part.start + start, size};
    return text;
}

static inline stored_text text_from(stored_text text, uint64_t start)
{
    return text_part(text, start, text.part.size - start);
}

/* The bytes from `offset` on, in `into`. They are fewer than `size` only at the end. */
str text_read(const stored_text *text, uint64_t offset, char *into, size_t size);

/* An empty store that lasts as long as the pool; NULL on failure. */
store *text_store_create(pool *p);

/* The text of a file as UTF-8, without a byte order mark. It lasts as long as the pool. */
bool text_of_file(pool *p, int fd, uint64_t size, stored_text *out);

#endif
