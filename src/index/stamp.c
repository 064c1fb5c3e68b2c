#include "index/stamp.h"

#include <errno.h>
#include <inttypes.h>

#include "base/dict.h"
#include "base/threads.h"

/* A file that is no larger than all the pieces is read whole. */
enum { SAMPLED_PIECES = 128, PIECE_BYTES = 4096, WHOLE_PIECE_BYTES = 256 << 10 };

enum { LEAST_BYTES_FOR_THREAD = 4 << 20 };

static bool hash_pieces(int fd, uint64_t size, uint64_t *hash)
{
    char piece[PIECE_BYTES];
    const uint64_t last = size > PIECE_BYTES ? size - PIECE_BYTES : 0;
    const uint64_t step = max_size(PIECE_BYTES, last / (SAMPLED_PIECES - 1));
    *hash = 0;
    for (uint64_t at = 0; at < last + step; at += step) {
        const ssize_t got = file_read_at(fd, piece, sizeof piece, min_size(at, last));
        if (got < 0)
            return false;
        *hash = hash_key(0, (dict_key){.a = {piece, (size_t)got}, .tag = *hash});
    }
    return true;
}

/* The checksum is the sum of those of the pieces, so that threads can share them out. */
typedef struct {
    pool *pool;
    int fd;
    uint64_t size;
    _Atomic uint64_t next, sum;
    atomic_int error;
} whole_hash;

static void hash_next_pieces(void *state, size_t index)
{
    whole_hash *h = state;
    (void)index;
    char *piece = pool_resize(h->pool, NULL, WHOLE_PIECE_BYTES);
    for (uint64_t at; piece && !h->error && (at = h->next++ * WHOLE_PIECE_BYTES) < h->size;) {
        const ssize_t got = file_read_at(h->fd, piece, WHOLE_PIECE_BYTES, at);
        if (got < 0)
            h->error = errno;
        else
            h->sum += hash_key(0, (dict_key){.a = {piece, (size_t)got}, .tag = at});
    }
    pool_free(h->pool, piece);
}

static bool hash_whole(pool *p, int fd, size_t threads, input_stamp *stamp)
{
    whole_hash h = {p, fd, stamp->size};
    run_on_threads(min_size(threads, h.size / LEAST_BYTES_FOR_THREAD + 1), hash_next_pieces, &h);
    stamp->whole_content = h.sum;
    errno = h.error;
    return !h.error && !job_failed(pool_job(p));
}

static bool looks_alike(const input_stamp *a, const input_stamp *b)
{
    return a->size == b->size && a->modified_ns == b->modified_ns &&
           a->sampled_content == b->sampled_content;
}

/* A program can put back a file's size and its time of modification, but neither of these. */
static bool is_untouched(const input_stamp *a, const input_stamp *b)
{
    return a->inode == b->inode && a->changed_ns == b->changed_ns;
}

/* With an earlier stamp, all of the file is read only if nothing less can tell them apart. */
static bool take_stamp(pool *p, size_t threads, const input_stamp *earlier, input_stamp *out)
{
    job *j = pool_job(p);
    const int fd = system_open(j->path, OPEN_TO_PEEK);
    if (fd < 0)
        return job_fail_errno(j, FAIL_READ, "cannot open");
    file_status status;
    bool ok = system_open_status(fd, &status);
    *out = (input_stamp){status.size, status.inode, status.modified_ns, status.changed_ns,
                         .whole_content = earlier ? earlier->whole_content : 0};
    ok = ok && hash_pieces(fd, status.size, &out->sampled_content);
    if (ok && (!earlier || (looks_alike(out, earlier) && !is_untouched(out, earlier))))
        ok = hash_whole(p, fd, threads, out);
    if (!ok)
        job_fail_errno(j, FAIL_READ, "cannot read");
    system_close(fd);
    return ok;
}

bool input_stamp_take(pool *p, size_t threads, input_stamp *out)
{
    return take_stamp(p, threads, NULL, out);
}

bool input_stamp_still_fits(pool *p, const input_stamp *earlier)
{
    input_stamp now = {0};
    return take_stamp(p, 1, earlier, &now) && looks_alike(&now, earlier) &&
           now.whole_content == earlier->whole_content;
}

uint64_t build_stamp(void)
{
    static const char sources[] =
#include "sources_checksum.inc"
        ;
    return hash_key(0, (dict_key){.a = str_of(sources), .tag = sizeof(size_t)});
}

/* Files of one name from different folders must not share an index, so a hash of the folder is part
 * of its name. */
const char *index_path(pool *p, const char *folder)
{
    const char *input = pool_job(p)->path;
    if (!folder)
        return pool_printf(p, "%s" INDEX_EXTENSION, input);
    path_text real;
    if (!system_real_path(input, &real))
        return NULL;
    const str own_folder = {real.text, system_folder_length(real.text)};
    return pool_printf(p, "%s%s%s.%08" PRIx32 INDEX_EXTENSION, folder,
                       str_ends(str_of(folder), "/") ? "" : "/", str_end(own_folder),
                       (uint32_t)hash_key(0, (dict_key){.a = own_folder}));
}
