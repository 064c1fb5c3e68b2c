#include "render/compressor.h"

#include <zlib.h>
#include <zstd.h>

typedef struct {
    compressor base;
    z_stream stream;
} gzip_compressor;

static size_t pack_gzip(compressor *c, str *text, bool last, void *into, size_t size)
{
    z_stream *z = &((gzip_compressor *)c)->stream;
    const size_t offered = min_size(text->len, UINT32_MAX);
    z->next_in = (unsigned char *)text->ptr;
    z->avail_in = (unsigned)offered;
    z->next_out = into;
    z->avail_out = (unsigned)size;
    deflate(z, last && offered == text->len ? Z_FINISH : Z_NO_FLUSH);
    *text = str_from(*text, offered - z->avail_in);
    return size - z->avail_out;
}

static void end_gzip(void *stream)
{
    deflateEnd(stream);
}

/* On a page's data, the usual level takes twice as long to save 3% more. */
enum { GZIP_LEVEL = 5 };

static compressor *create_gzip(pool *p)
{
    gzip_compressor *g = POOL_NEW(p, gzip_compressor);
    if (!g || deflateInit2(&g->stream, GZIP_LEVEL, Z_DEFLATED, 16 + MAX_WBITS, 8,
                           Z_DEFAULT_STRATEGY) != Z_OK) {
        job_fail(pool_job(p), FAIL_MEMORY, "out of memory");
        return NULL;
    }
    g->base.pack = pack_gzip;
    return pool_defer(p, end_gzip, &g->stream) ? &g->base : NULL;
}

/* With this window the encoder takes about 2 MiB, which the smallest --mem has room for. */
enum { ZSTD_WINDOW_BITS = 20 };

typedef struct {
    compressor base;
    pool *pool;
    ZSTD_CCtx *encoder;
    size_t charged;
    bool ended;
} zstd_compressor;

static size_t pack_zstd(compressor *c, str *text, bool last, void *into, size_t size)
{
    zstd_compressor *z = (zstd_compressor *)c;
    ZSTD_inBuffer in = {text->ptr, text->len, 0};
    ZSTD_outBuffer out = {into, size, 0};
    /* A call after the end would start another frame. */
    if (z->ended)
        return 0;
    const size_t left =
        ZSTD_compressStream2(z->encoder, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(left))
        job_fail(pool_job(z->pool), FAIL_MEMORY, "cannot compress: %s", ZSTD_getErrorName(left));
    z->ended = last && left == 0;
    *text = str_from(*text, in.pos);
    const size_t held = ZSTD_sizeof_CCtx(z->encoder);
    if (held > z->charged && pool_charge(z->pool, held - z->charged))
        z->charged = held;
    return out.pos;
}

static void free_encoder(void *encoder)
{
    ZSTD_freeCCtx(encoder);
}

static compressor *create_zstd(pool *p, const char *name)
{
    zstd_compressor *z = POOL_NEW(p, zstd_compressor);
    if (!z || !(z->encoder = ZSTD_createCCtx())) {
        job_fail(pool_job(p), FAIL_MEMORY, "cannot write %s: out of memory", name);
        return NULL;
    }
    z->base.pack = pack_zstd;
    z->pool = p;
    ZSTD_CCtx_setParameter(z->encoder, ZSTD_c_windowLog, ZSTD_WINDOW_BITS);
    ZSTD_CCtx_setParameter(z->encoder, ZSTD_c_checksumFlag, true);
    return pool_defer(p, free_encoder, z->encoder) ? &z->base : NULL;
}

compressor *compressor_create(pool *p, compression kind, const char *name)
{
    return kind == COMPRESSION_ZSTD ? create_zstd(p, name) : create_gzip(p);
}
