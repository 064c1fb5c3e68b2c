/* gzip, in blocks of a fixed size that are deflated side by side and joined into one member. So the
 * bytes depend neither on the threads nor on the pieces that the text comes in. */
#include <zlib.h>

#include "base/threads.h"
#include "base/vec.h"
#include "render/compressor.h"

enum { BLOCK_BYTES = 480 * KIB, MOST_BLOCKS = 8 };

/* More than a block that does not shrink can take. */
enum { PACKED_BYTES = BLOCK_BYTES + BLOCK_BYTES / 64 };

typedef struct {
    buffer text, packed;
    uint32_t checksum;
    struct fast_deflater *fast; /* NULL until the block is first full */
    bool failed;
} block;

typedef struct {
    compressor base;
    pool *pool;
    block blocks[MOST_BLOCKS];
    size_t full_count, count; /* the one block that is not full is the last of the stream */
    atomic_size_t next;       /* to be deflated */
    size_t given_count;
    str to_give;
    uint32_t checksum, length;
    bool ended;
} gzip_blocks;

static void deflate_with_zlib(block *b, int flush)
{
    z_stream z = {.next_in = (unsigned char *)buffer_str(&b->text).ptr,
                  .avail_in = (unsigned)b->text.len,
                  .next_out = (unsigned char *)b->packed.bytes,
                  .avail_out = PACKED_BYTES};
    b->checksum = (uint32_t)crc32(0, z.next_in, z.avail_in);
    b->failed = deflateInit2(&z, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8,
                             Z_DEFAULT_STRATEGY) != Z_OK ||
                deflate(&z, flush) < 0;
    b->packed.len = z.total_out;
    deflateEnd(&z);
}

#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

typedef struct fast_deflater {
    struct isal_zstream stream;
    _Alignas(16) unsigned char tables[ISAL_DEF_LVL2_DEFAULT];
} fast_deflater;

static bool prepare_for_full(block *b, pool *p)
{
    return b->fast || (b->fast = POOL_NEW(p, fast_deflater));
}

static void deflate_full(block *b)
{
    struct isal_zstream *z = &b->fast->stream;
    isal_deflate_stateless_init(z);
    z->level = 2;
    z->level_buf = b->fast->tables;
    z->level_buf_size = sizeof b->fast->tables;
    z->flush = FULL_FLUSH;
    z->next_in = (unsigned char *)b->text.bytes;
    z->avail_in = BLOCK_BYTES;
    z->next_out = (unsigned char *)b->packed.bytes;
    z->avail_out = PACKED_BYTES;
    b->checksum = crc32_gzip_refl(0, z->next_in, BLOCK_BYTES);
    b->failed = isal_deflate_stateless(z) != COMP_OK;
    b->packed.len = z->total_out;
}
#else
static bool prepare_for_full(block *b, pool *p)
{
    (void)b, (void)p;
    return true;
}

static void deflate_full(block *b)
{
    deflate_with_zlib(b, Z_FULL_FLUSH);
}
#endif

/* zlib packs tighter, and the last block is all that a small output has. */
static void deflate_some(void *state, size_t thread)
{
    gzip_blocks *g = state;
    (void)thread;
    for (size_t i; (i = g->next++) < g->count;)
        if (i < g->full_count)
            deflate_full(&g->blocks[i]);
        else
            deflate_with_zlib(&g->blocks[i], Z_FINISH);
}

static bool add_trailer(const gzip_blocks *g, buffer *to)
{
    const uint64_t both = g->checksum | (uint64_t)g->length << 32;
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof both; i++)
        ok = buffer_add_char(to, (char)(both >> 8 * i));
    return ok;
}

static bool deflate_all(gzip_blocks *g, bool last)
{
    g->count = g->full_count + last;
    g->next = g->given_count = 0;
    g->ended = last;
    for (size_t i = 0; i < g->count; i++) {
        block *b = &g->blocks[i];
        b->packed.len = 0;
        if (!buffer_room(&b->packed, PACKED_BYTES) ||
            (i < g->full_count && !prepare_for_full(b, g->pool)))
            return false;
    }
    run_on_threads(g->count, deflate_some, g);
    for (block *b = g->blocks; b < g->blocks + g->count; b++) {
        if (b->failed)
            return job_fail(pool_job(g->pool), FAIL_MEMORY, "cannot compress: out of memory");
        g->checksum = (uint32_t)crc32_combine(g->checksum, b->checksum, (z_off_t)b->text.len);
        g->length += (uint32_t)b->text.len;
        b->text.len = 0;
    }
    g->full_count = 0;
    return !last || add_trailer(g, &g->blocks[g->count - 1].packed);
}

static bool take_text(gzip_blocks *g, str *text)
{
    buffer *to = &g->blocks[g->full_count].text;
    const str part = str_first(*text, BLOCK_BYTES - to->len);
    *text = str_from(*text, part.len);
    if (!buffer_add_str(to, part))
        return false;
    g->full_count += to->len == BLOCK_BYTES;
    return g->full_count < min_size(max_size(g->base.threads, 1), MOST_BLOCKS) ||
           deflate_all(g, false);
}

static size_t pack(compressor *c, str *text, bool last, void *into, size_t size)
{
    gzip_blocks *g = (gzip_blocks *)c;
    size_t made = 0;
    for (bool ok = true; ok && made < size;) {
        const str part = str_first(g->to_give, size - made);
        if (part.len) {
            memcpy((char *)into + made, part.ptr, part.len);
            made += part.len;
            g->to_give = str_from(g->to_give, part.len);
        } else if (g->given_count < g->count) {
            g->to_give = buffer_str(&g->blocks[g->given_count++].packed);
        } else {
            ok = text->len ? take_text(g, text) : last && !g->ended && deflate_all(g, true);
        }
    }
    return made;
}

compressor *gzip_blocks_create(pool *p)
{
    gzip_blocks *g = POOL_NEW(p, gzip_blocks);
    if (!g)
        return NULL;
    g->base.pack = pack;
    g->pool = p;
    g->to_give = STR("\x1f\x8b\x08\0\0\0\0\0\0\x03");
    for (size_t i = 0; i < MOST_BLOCKS; i++)
        g->blocks[i].text.pool = g->blocks[i].packed.pool = p;
    return &g->base;
}
