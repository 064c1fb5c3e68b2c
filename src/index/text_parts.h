/* Reads only some blocks of a plain file's text, which its index tells apart. */
#ifndef INDEX_TEXT_PARTS_H
#define INDEX_TEXT_PARTS_H

#include "filter/view.h"
#include "trace/text_blocks.h"

/* Whether the sink may want an event of the block, which lasts until the offset `end`. It is asked
 * in the order of the file, once the sink has had all events before the block. */
typedef bool block_test(void *target, const text_block *block, uint64_t end);

/* Whether the function below can leave blocks out. */
bool text_has_blocks(const view *v);

/* As read_again(), but with a range and an index it may leave out the blocks that are not wanted.
 */
bool read_text_in_part(const view *v, sink to, block_test *is_wanted);

#endif
