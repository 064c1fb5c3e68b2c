#include "input/source.h"

#include "base/file.h"
#include "input/pipe_copies.h"

enum { MAGIC_BYTES = 4, PIPE_BYTES = 1 << 20, FAULT_AROUND_BYTES = 64 << 10 };

/* How many times smaller gzip and zstd tend to make a trace. */
enum { USUAL_COMPRESSION = 16 };

struct source {
    stream raw; /* the bytes as stored */
    pool *pool;
    job *job;
    int fd;
    bool seekable, wants_map, mapped;
    uint64_t size, raw_offset;
    size_t block_bytes;
    pipe_copy *copy; /* that is being written, or NULL */

    pool *decoders;
    stream *text; /* NULL for a plain file, whose blocks load in any order */
    stream_damage damage;
    uint64_t offset;
    bool ended;
    const void *notes;
};

static bool fail_shrunk(source *s)
{
    return job_fail(s->job, FAIL_READ, "the file shrank while it was being read");
}

static size_t read_raw(stream *raw, char *into, size_t size)
{
    source *s = (source *)raw;
    const ssize_t got =
        s->seekable ? file_read_at(s->fd, into, size, s->raw_offset) : file_read(s->fd, into, size);
    if (got < 0) {
        job_fail_errno(s->job, FAIL_READ, "cannot read");
        return 0;
    }
    pipe_copy_add(s->copy, (str){into, (size_t)got});
    s->raw_offset += (size_t)got;
    s->job->resources->bytes_read += (size_t)got;
    if (s->seekable && (size_t)got < size && s->raw_offset < s->size)
        fail_shrunk(s);
    return (size_t)got;
}

static stream *peek(stream *from, unsigned char magic[MAGIC_BYTES])
{
    memset(magic, 0xFF, MAGIC_BYTES);
    const size_t len = from->read(from, (char *)magic, MAGIC_BYTES);
    return stream_unread(from, (str){(const char *)magic, len});
}

static bool is_gzip(const unsigned char *magic)
{
    return magic[0] == 0x1F && magic[1] == 0x8B;
}

static bool is_zstd(const unsigned char *magic)
{
    const bool skippable_frame =
        (magic[0] & 0xF0) == 0x50 && memcmp(magic + 1, "\x2a\x4d\x18", 3) == 0;
    return skippable_frame || memcmp(magic, "\x28\xb5\x2f\xfd", 4) == 0;
}

/* By its byte order mark, or by the zeros beside two ASCII characters. */
static bool is_utf16(const unsigned char *magic, bool big_endian)
{
    const unsigned char *high = magic + !big_endian, *low = magic + big_endian;
    return (high[0] == 0xFE && low[0] == 0xFF) || (!high[0] && !high[2] && low[0] && low[2]);
}

uint64_t source_guess_text_size(const char *path, uint64_t stored_size)
{
    const int fd = system_open(path, OPEN_TO_PEEK);
    if (fd < 0)
        return stored_size;
    unsigned char magic[MAGIC_BYTES] = {0}, trailer[sizeof(uint64_t)] = {0};
    file_read_at(fd, magic, sizeof magic, 0);
    /* gzip ends with the size of its last member, modulo 2^32. */
    if (is_gzip(magic) && stored_size >= sizeof(uint32_t))
        file_read_at(fd, trailer, sizeof(uint32_t), stored_size - sizeof(uint32_t));
    system_close(fd);
    const uint64_t stated = load64((const char *)trailer);
    if (stated >= stored_size)
        return stated;
    return is_gzip(magic) || is_zstd(magic) ? stored_size * USUAL_COMPRESSION : stored_size;
}

static bool stack_decoders(source *s)
{
    unsigned char magic[MAGIC_BYTES];
    s->raw.pool = s->decoders = pool_create(s->job, "decoder buffers");
    stream *const stored = s->decoders ? peek(&s->raw, magic) : NULL;
    stream *top = stored;
    /* Twice, since a server may compress a file that is compressed already. */
    for (int layers = 0; top && layers < 2; layers++) {
        const bool gzip = is_gzip(magic);
        if (!gzip && !is_zstd(magic))
            break;
        top = gzip ? stream_gunzip(top) : stream_unzstd(top);
        top = top ? peek(top, magic) : NULL;
    }
    if (top && (is_utf16(magic, false) || is_utf16(magic, true)))
        top = stream_from_utf16(top, is_utf16(magic, true));
    s->text = top == stored && s->seekable ? NULL : top;
    s->mapped = !s->text && s->wants_map && s->size > s->block_bytes &&
                s->block_bytes % system_page_size() == 0;
    if (s->mapped)
        s->job->resources->mapped_path = s->job->path;
    return top && !job_failed(s->job);
}

static bool copy_to_temp_file(source *s)
{
    const int copy = temp_file_create(s->pool);
    char *bytes = pool_resize(s->pool, NULL, s->block_bytes);
    if (copy < 0 || !bytes)
        return false;
    for (size_t got = s->block_bytes; got == s->block_bytes;) {
        got = read_raw(&s->raw, bytes, s->block_bytes);
        if (!file_write(copy, bytes, got))
            return temp_file_fail(s->job);
    }
    pool_free(s->pool, bytes);
    s->fd = copy;
    s->seekable = true;
    s->size = s->raw_offset;
    s->raw_offset = 0;
    return !job_failed(s->job);
}

static bool open_path(source *s)
{
    pipe_copies *copies = s->job->resources->pipe_copies;
    const pipe_copy *copy = copies && copies->are_whole ? pipe_copy_of(copies, s->job->path) : NULL;
    if (copy) {
        s->fd = copy->fd;
        s->size = copy->size;
        s->seekable = true;
        return true;
    }
    const bool is_stdin = strcmp(s->job->path, "-") == 0;
    s->fd = is_stdin ? STANDARD_INPUT : system_open(s->job->path, OPEN_TO_READ);
    if (s->fd < 0)
        return job_fail_errno(s->job, FAIL_READ, "cannot open");
    if (!is_stdin && !file_close_with(s->pool, s->fd))
        return false;
    file_status status;
    if (!system_open_status(s->fd, &status))
        return job_fail_errno(s->job, FAIL_READ, "cannot open");
    /* Files under /proc claim to be empty, and standard input may stand anywhere in a file. */
    s->seekable = status.size > 0 && system_is_at_start(s->fd);
    s->size = s->seekable ? status.size : 0;
    if (status.type == FILE_IS_PIPE)
        system_widen_pipe(s->fd, PIPE_BYTES);
    return true;
}

static source *open_source(pool *p, const source *first, unsigned flags)
{
    source *s = POOL_NEW(p, source);
    if (!s)
        return NULL;
    s->raw = (stream){read_raw, &s->damage, p};
    s->pool = p;
    s->job = pool_job(p);
    s->wants_map = flags & SOURCE_MAP;
    s->block_bytes = s->job->resources->tuning.block_bytes;
    if (first) {
        s->fd = first->fd;
        s->size = first->size;
        s->notes = first->notes;
        s->seekable = true;
    } else if (!open_path(s) ||
               ((flags & SOURCE_REREAD) && !s->seekable && !copy_to_temp_file(s))) {
        return NULL;
    }
    if (!s->seekable && s->job->resources->pipe_copies)
        s->copy = pipe_copy_start(s->job->resources->pipe_copies, s->job->path);
    if (!stack_decoders(s))
        return NULL;
    if (s->mapped && (flags & SOURCE_WIDE))
        s->block_bytes *= 2;
    return s;
}

source *source_open(pool *p, unsigned flags)
{
    return open_source(p, NULL, flags);
}

source *source_open_again(pool *p, const source *first, unsigned flags)
{
    return open_source(p, first, flags);
}

void source_close(source *s)
{
    pool_destroy(s->decoders);
    s->decoders = NULL;
}

bool source_can_rewind(const source *s)
{
    return s->seekable;
}

bool source_rewind(source *s)
{
    source_close(s);
    s->raw_offset = s->offset = 0;
    s->damage = STREAM_WHOLE;
    s->ended = false;
    s->job->resources->bytes_expected += s->size;
    return stack_decoders(s);
}

void source_keep_notes(source *s, const void *notes)
{
    s->notes = notes;
}

const void *source_notes(const source *s)
{
    return s->notes;
}

static bool give_buffer(source *s, source_block *block)
{
    if (!block->buffer)
        block->buffer = pool_resize(s->pool, NULL, s->block_bytes);
    block->text.ptr = block->buffer;
    return block->buffer != NULL;
}

/* A file that is cut within its last page raises no SIGBUS, so that page is read, and is a block of
 * its own if the rest is mapped. */
static size_t next_plain_bytes(const source *s)
{
    const uint64_t left = s->size - s->offset;
    if (left > s->block_bytes)
        return s->block_bytes;
    const size_t page = system_page_size();
    return s->mapped && s->offset > 0 && left > page ? (left - 1) / page * page : left;
}

bool source_next(source *s, source_block *block)
{
    if (s->ended || job_failed(s->job) || !job_is_wanted(s->job))
        return false;
    block->offset = s->offset;
    if (!s->text)
        block->text = (str){NULL, next_plain_bytes(s)};
    else if (give_buffer(s, block))
        block->text.len = s->text->read(s->text, block->buffer, s->block_bytes);
    if (job_failed(s->job))
        return false;
    if (s->offset == 0)
        pipe_copy_judge(s->copy, block->text);
    s->offset += block->text.len;
    s->ended = block->text.len < s->block_bytes && (s->text || s->offset == s->size);
    return block->text.len > 0;
}

static void unmap_block(const source *s, source_block *block)
{
    if (!block->mapping)
        return;
    system_pages_unmap(block->mapping, block->mapped_bytes);
    pool_refund(s->pool, block->mapped_bytes);
    block->mapping = NULL;
}

static bool map_block(source *s, source_block *block)
{
    block->mapped_bytes = block->text.len;
    if (!pool_charge(s->pool, block->mapped_bytes))
        return false;
    void *mapping = system_map_file(s->fd, block->offset, block->mapped_bytes);
    if (!mapping) {
        pool_refund(s->pool, block->mapped_bytes);
        return false;
    }
    /* A fault maps the pages around it too. That costs less than MAP_POPULATE, which then visits
     * each page, and unlike faults along the way it lets the parser prefetch. */
    for (size_t at = 0; at < block->text.len; at += FAULT_AROUND_BYTES)
        (void)((const volatile char *)mapping)[at];
    block->text.ptr = block->mapping = mapping;
    return true;
}

bool source_load(source *s, source_block *block)
{
    if (s->text)
        return true;
    unmap_block(s, block);
    s->job->resources->bytes_read += block->text.len;
    if (s->mapped && block->offset + block->text.len < s->size && map_block(s, block))
        return true;
    if (!give_buffer(s, block))
        return false;
    const ssize_t got = file_read_at(s->fd, block->buffer, block->text.len, block->offset);
    if (got < 0)
        return job_fail_errno(s->job, FAIL_READ, "cannot read");
    return (size_t)got == block->text.len || fail_shrunk(s);
}

void source_drop(source *s, source_block *block)
{
    unmap_block(s, block);
    pool_free(s->pool, block->buffer);
    block->buffer = NULL;
}

bool source_has_ended(const source *s)
{
    return s->ended || job_failed(s->job);
}

bool source_is_serial(const source *s)
{
    return s->text != NULL;
}

int source_plain_file(const source *s)
{
    return s->fd;
}

stream_damage source_damage(const source *s)
{
    return s->damage;
}
