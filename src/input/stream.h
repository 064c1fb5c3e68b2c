/* Bytes that are read in order, and the decoders that can be stacked on them. */
#ifndef INPUT_STREAM_H
#define INPUT_STREAM_H

#include "base/pool.h"

/* Why a stream ended before it should have. */
typedef enum {
    STREAM_WHOLE,
    STREAM_CUT,
    STREAM_CORRUPT,
    STREAM_BAD_CHECKSUM,
    STREAM_TRAILING,
    STREAM_TRAILING_TRACE
} stream_damage;

typedef struct stream {
    /* Fills `into`. A short count means the end, or that the job has failed. */
    size_t (*read)(struct stream *s, char *into, size_t size);
    stream_damage *damage; /* shared by the whole stack */
    pool *pool;
} stream;

/* A decoder's window on the stream below it. */
typedef struct {
    stream *from;
    unsigned char *bytes, *next;
    size_t left;
    bool ended;
} stream_window;

bool stream_window_init(stream_window *w, stream *from);

/* Reads on if fewer than `wanted` bytes are left, and says whether there are that many now. */
bool stream_window_fill(stream_window *w, size_t wanted);

static inline void stream_window_take(stream_window *w, size_t count)
{
    w->next += count;
    w->left -= count;
}

/* Reads what follows the compressed data, and says which kind of trailing bytes those are. */
stream_damage stream_window_drain(stream_window *w);

/* Each lives in the pool of `from`. NULL means that the job has failed. */
stream *stream_gunzip(stream *from);
stream *stream_unzlib(stream *from);
stream *stream_unzstd(stream *from);
stream *stream_from_utf16(stream *from, bool big_endian);

/* Gives a copy of `bytes`. */
stream *stream_of_bytes(pool *p, str bytes, stream_damage *damage);

/* Gives `head` again, then the rest of `from`. */
stream *stream_unread(stream *from, str head);

/* "ISA-L" or "zlib". */
const char *inflater_name(void);

#endif
