#include "index/stamp.h"

#include <inttypes.h>

#include "base/dict.h"

/* A file that is no larger than all the pieces is read whole. */
enum { SAMPLED_PIECES = 128, PIECE_BYTES = 4096 };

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

bool input_stamp_take(pool *p, input_stamp *out)
{
    job *j = pool_job(p);
    const int fd = system_open(j->path, OPEN_TO_PEEK);
    if (fd < 0)
        return job_fail_errno(j, FAIL_READ, "cannot open");
    file_status status;
    if (!system_open_status(fd, &status) || !hash_pieces(fd, status.size, &out->sampled_content))
        job_fail_errno(j, FAIL_READ, "cannot read");
    system_close(fd);
    out->size = status.size;
    out->modified_ns = status.modified_ns;
    return !job_failed(j);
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
