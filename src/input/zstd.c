/* Zstandard frames. */
#include "input/stream.h"

#define ZSTD_STATIC_LINKING_ONLY /* for a decoder that allocates from a pool */
#include <zstd.h>
#include <zstd_errors.h>

typedef struct {
    stream base;
    stream_window in;
    ZSTD_DStream *decoder;
    bool in_frame, ended;
} zstd_stream;

static void stop_on_error(zstd_stream *z, ZSTD_ErrorCode code)
{
    job *j = pool_job(z->base.pool);
    z->ended = true;
    if (code == ZSTD_error_memory_allocation)
        job_fail(j, FAIL_MEMORY, "out of memory");
    else if (code == ZSTD_error_frameParameter_windowTooLarge)
        job_fail(j, FAIL_LIMIT,
                 "the zstd window is too large for the memory limit; raise it with --mem");
    else if (code == ZSTD_error_checksum_wrong)
        *z->base.damage = STREAM_BAD_CHECKSUM;
    else
        *z->base.damage = z->in_frame ? STREAM_CORRUPT : stream_window_drain(&z->in);
}

static size_t read_zstd(stream *s, char *into, size_t size)
{
    zstd_stream *z = (zstd_stream *)s;
    ZSTD_outBuffer out = {into, size, 0};
    while (out.pos < size && !z->ended) {
        const bool has_input = stream_window_fill(&z->in, 1);
        ZSTD_inBuffer in = {z->in.next, z->in.left, 0};
        const size_t before = out.pos;
        const size_t status = ZSTD_decompressStream(z->decoder, &out, &in);
        stream_window_take(&z->in, in.pos);
        if (ZSTD_isError(status)) {
            stop_on_error(z, ZSTD_getErrorCode(status));
        } else if (!has_input && out.pos == before) {
            z->ended = true;
            *s->damage = z->in_frame ? STREAM_CUT : STREAM_WHOLE;
        } else {
            z->in_frame = status != 0;
        }
    }
    return out.pos;
}

static void *allocate_for_zstd(void *p, size_t size)
{
    return pool_resize(p, NULL, size);
}

static void free_for_zstd(void *p, void *block)
{
    pool_free(p, block);
}

stream *stream_unzstd(stream *from)
{
    job *j = pool_job(from->pool);
    zstd_stream *z = POOL_NEW(from->pool, zstd_stream);
    if (!z || !stream_window_init(&z->in, from))
        return NULL;
    z->base = (stream){read_zstd, from->damage, from->pool};
    z->in_frame = true;
    z->decoder =
        ZSTD_createDStream_advanced((ZSTD_customMem){allocate_for_zstd, free_for_zstd, from->pool});
    if (!z->decoder)
        return NULL;
    const int window_bits = 63 - __builtin_clzll(j->resources->memory_limit - 1);
    ZSTD_DCtx_setParameter(z->decoder, ZSTD_d_windowLogMax,
                           (int)min64(window_bits, ZSTD_WINDOWLOG_MAX));
    return &z->base;
}
