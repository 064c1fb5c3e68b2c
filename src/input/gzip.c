/* gzip of any number of members, and zlib streams. zlib reads their headers. ISA-L inflates the
 * rest where the build found it, but misreads a header that arrives in two parts. */
#include <zlib.h>

#include "input/stream.h"

typedef enum { MEMBER_GOES_ON, MEMBER_ENDED, MEMBER_CORRUPT, MEMBER_BAD_CHECKSUM } member_state;

static void *allocate_for_zlib(void *p, unsigned count, unsigned size)
{
    return pool_array(p, count, size);
}

static void free_for_zlib(void *p, void *block)
{
    pool_free(p, block);
}

static bool start_zlib(z_stream *z, pool *p, bool is_gzip)
{
    *z = (z_stream){.zalloc = allocate_for_zlib, .zfree = free_for_zlib, .opaque = p};
    return inflateInit2(z, (is_gzip ? 16 : 0) + MAX_WBITS) == Z_OK ||
           job_fail(pool_job(p), FAIL_MEMORY, "cannot start zlib");
}

static member_state run_zlib(z_stream *z, int flush)
{
    const int status = inflate(z, flush);
    if (status == Z_OK || status == Z_BUF_ERROR)
        return MEMBER_GOES_ON;
    if (status == Z_STREAM_END)
        return MEMBER_ENDED;
    return z->msg && strstr(z->msg, "check") ? MEMBER_BAD_CHECKSUM : MEMBER_CORRUPT;
}

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>

/* With Z_BLOCK, zlib stops before the first block, and sets this bit of data_type. */
enum { AT_BLOCK_START = 128 };

typedef struct {
    z_stream z; /* its pointers and counts serve ISA-L too */
    struct inflate_state body;
    bool in_body;
} inflater;

const char *inflater_name(void)
{
    return "ISA-L";
}

static void inflater_start_member(inflater *f, bool is_gzip)
{
    inflateReset(&f->z);
    isal_inflate_init(&f->body);
    f->body.crc_flag = is_gzip ? ISAL_GZIP_NO_HDR_VER : ISAL_ZLIB_NO_HDR_VER;
    f->in_body = false;
}

static member_state inflate_body(z_stream *z, struct inflate_state *body)
{
    body->next_in = z->next_in;
    body->avail_in = z->avail_in;
    body->next_out = z->next_out;
    body->avail_out = z->avail_out;
    const int status = isal_inflate(body);
    z->avail_in = body->avail_in;
    z->avail_out = body->avail_out;
    if (status != ISAL_DECOMP_OK)
        return status == ISAL_INCORRECT_CHECKSUM ? MEMBER_BAD_CHECKSUM : MEMBER_CORRUPT;
    return body->block_state == ISAL_BLOCK_FINISH ? MEMBER_ENDED : MEMBER_GOES_ON;
}

static member_state inflater_run(inflater *f)
{
    if (f->in_body)
        return inflate_body(&f->z, &f->body);
    const member_state state = run_zlib(&f->z, Z_BLOCK);
    f->in_body = f->z.data_type & AT_BLOCK_START;
    return state;
}
#else
typedef struct {
    z_stream z;
} inflater;

const char *inflater_name(void)
{
    return "zlib";
}

static void inflater_start_member(inflater *f, bool is_gzip)
{
    (void)is_gzip;
    inflateReset(&f->z);
}

static member_state inflater_run(inflater *f)
{
    return run_zlib(&f->z, Z_NO_FLUSH);
}
#endif

typedef struct {
    stream base;
    stream_window in;
    bool is_gzip, in_member, ended;
    inflater inflater;
} gzip_stream;

static void stop(gzip_stream *g, stream_damage damage)
{
    *g->base.damage = damage;
    g->ended = true;
}

static void start_member(gzip_stream *g)
{
    /* Tape and block writers pad with zeros. */
    while (stream_window_fill(&g->in, 1) && g->in.next[0] == 0)
        stream_window_take(&g->in, 1);
    stream_window_fill(&g->in, 2);
    if (g->in.left == 0) {
        g->ended = true;
    } else if (g->is_gzip && (g->in.next[0] != 0x1F || (g->in.left > 1 && g->in.next[1] != 0x8B))) {
        stop(g, stream_window_drain(&g->in));
    } else {
        inflater_start_member(&g->inflater, g->is_gzip);
        g->in_member = true;
    }
}

static size_t inflate_some(gzip_stream *g, char *into, size_t size)
{
    z_stream *z = &g->inflater.z;
    const bool has_input = stream_window_fill(&g->in, 1);
    z->next_in = g->in.next;
    z->avail_in = (uint32_t)g->in.left;
    z->next_out = (unsigned char *)into;
    z->avail_out = (uint32_t)size;
    const member_state state = inflater_run(&g->inflater);
    /* After an error, ISA-L's counts can have wrapped around. */
    const size_t made = size - min_size(z->avail_out, size);
    stream_window_take(&g->in, g->in.left - min_size(z->avail_in, g->in.left));
    if (state == MEMBER_ENDED)
        g->in_member = false;
    else if (state != MEMBER_GOES_ON)
        stop(g, state == MEMBER_CORRUPT ? STREAM_CORRUPT : STREAM_BAD_CHECKSUM);
    else if (!has_input && made == 0)
        stop(g, STREAM_CUT);
    return made;
}

static size_t read_gzip(stream *s, char *into, size_t size)
{
    gzip_stream *g = (gzip_stream *)s;
    size_t made = 0;
    while (made < size && !g->ended) {
        if (g->in_member)
            made += inflate_some(g, into + made, size - made);
        else
            start_member(g);
    }
    return made;
}

static stream *open_inflater(stream *from, bool is_gzip)
{
    gzip_stream *g = POOL_NEW(from->pool, gzip_stream);
    if (!g || !stream_window_init(&g->in, from) || !start_zlib(&g->inflater.z, from->pool, is_gzip))
        return NULL;
    g->base = (stream){read_gzip, from->damage, from->pool};
    g->is_gzip = is_gzip;
    return &g->base;
}

stream *stream_gunzip(stream *from)
{
    return open_inflater(from, true);
}

stream *stream_unzlib(stream *from)
{
    return open_inflater(from, false);
}
