/* Writes values into a stretch of blocks, or reads them back. One function does both for each kind
 * of value, so the two directions cannot disagree.
 *
 * Once the job has failed, whatever is read is zero. */
#ifndef INDEX_CODER_H
#define INDEX_CODER_H

#include "base/dict.h"
#include "index/blocks.h"

typedef struct {
    block_file *file;
    bool reads;
    segment_link section; /* what is left to read, or what has been written */
    buffer block;
    size_t taken; /* of the block that is being read */
} coder;

/* No other block may be added to the file until coder_finish(). */
coder coder_for_writing(block_file *f, pool *p);
bool coder_finish(coder *c, segment_link *written);

coder coder_for_reading(block_file *f, pool *p, segment_link section);

static inline bool coder_is_ok(const coder *c)
{
    return !job_failed(pool_job(c->block.pool));
}

/* Fails the job unless it holds. */
bool coder_expect(const coder *c, bool holds);

void code_bytes(coder *c, void *bytes, size_t size);

/* For a number, or a struct or array of nothing but numbers. */
#define CODE(c, value) code_bytes(c, &(value), sizeof(value))

bool code_flag(coder *c, bool value);

/* How many items follow, each of which takes at least `item_size` bytes. */
size_t code_count(coder *c, size_t count, size_t item_size);

/* A text that is read lies in `room`. One without a pointer stays so. */
str code_text(coder *c, str text, buffer *room);

/* To be read, it must have no keys but the first of those that were written. */
void code_dict(coder *c, dict *d);

/* Codes the length of a VEC, and when reading makes that many zeroed items. */
#define CODE_LENGTH(c, p, v, item_size)                                                            \
    code_length(c, p, &(v).items, &(v).count, &(v).capacity, sizeof(__typeof__(*(v).items)),       \
                item_size)

/* For a VEC of what CODE() takes. */
#define CODE_VEC(c, p, v)                                                                          \
    (CODE_LENGTH(c, p, v, sizeof(*(v).items)),                                                     \
     code_bytes(c, (v).items, (v).count * sizeof(*(v).items)))

void code_length(coder *c, pool *p, void *items, size_t *count, size_t *capacity,
                 size_t size_in_memory, size_t size_in_file);

#endif
