#include "index/text_parts.h"

#include "base/file.h"
#include "format/read.h"

typedef struct {
    job *job;
    int fd;
    document *document;
    char *piece;
    uint64_t offset; /* how far the document has come */
} part_reader;

enum { PIECE_BYTES = 256 << 10 };

/* From one event to a later one, the parser's state stays the same only inside one sound array. */
bool text_has_blocks(const view *v)
{
    const trace *t = v->trace;
    return (t->index || (t->needs & NEED_TEXT_BLOCKS)) && v->range_text && v->source &&
           !source_is_serial(v->source) && t->facts.is_one_array;
}

/* False if nothing more is wanted, and at the end of the file. */
static bool read_until(part_reader *r, uint64_t end)
{
    while (r->offset < end) {
        const ssize_t got =
            file_read_at(r->fd, r->piece, min_size(PIECE_BYTES, end - r->offset), r->offset);
        if (got < 0)
            return job_fail_errno(r->job, FAIL_READ, "cannot read");
        if (got == 0)
            return end != UINT64_MAX &&
                   job_fail(r->job, FAIL_READ, "the file shrank while it was being read");
        r->offset += (size_t)got;
        r->job->resources->bytes_read += (size_t)got;
        if (!document_feed(r->document, (str){r->piece, (size_t)got}))
            return false;
    }
    return true;
}

static bool is_between_events(const document *d)
{
    return document_expects(d) == ITEMS_EVENTS || document_expects(d) == ITEMS_EVENT_LINES;
}

/* The first block and the last are always read, with the members on either side of the events.
 * The event that ends a piece is slow to parse, so the longer a run of wanted blocks has lasted,
 * the more of the next are taken unseen. */
static void read_blocks(part_reader *r, spool_cursor *blocks, sink to, block_test *is_wanted)
{
    const record *next = spool_cursor_next(blocks);
    uint64_t run_start = 0;
    for (bool is_first = true; next; is_first = false) {
        const text_block block = text_block_unpack(next);
        if (!(next = spool_cursor_next(blocks)))
            break;
        const uint64_t end = text_block_unpack(next).offset;
        if (!is_first && end > r->offset && is_between_events(r->document) &&
            !is_wanted(to.target, &block, end)) {
            document_skip(r->document, end - r->offset, &(item_tally){0});
            run_start = r->offset = end;
            continue;
        }
        const uint64_t least_end = r->offset + min_size((r->offset - run_start) / 4, PIECE_BYTES);
        while (next && text_block_unpack(next).offset < least_end)
            next = spool_cursor_next(blocks);
        if (next && !read_until(r, text_block_unpack(next).offset))
            return;
    }
    if (!job_failed(r->job))
        read_until(r, UINT64_MAX);
}

bool read_text_in_part(const view *v, sink to, block_test *is_wanted)
{
    job *j = v->job;
    if (!text_has_blocks(v))
        return read_again(j, v->source, to);
    pool *p = pool_create(j, "bytes in one event");
    part_reader r = {j, source_plain_file(v->source), document_create(p, to),
                     pool_resize(p, NULL, PIECE_BYTES)};
    if (r.document && r.piece) {
        spool_cursor blocks = trace_read(v->trace, p, LANE_TEXT_BLOCKS);
        read_blocks(&r, &blocks, to, is_wanted);
    }
    pool_destroy(p);
    j->position = NO_OFFSET;
    return !job_failed(j);
}
