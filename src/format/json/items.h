/* The fast path over the long arrays that make up nearly all of any input.
 *
 * It reads an item only together with the comma after it, so wherever it stops, the tokenizer can
 * take over in the state that it was left in. That is the hand-over point for every repair. */
#ifndef FORMAT_JSON_ITEMS_H
#define FORMAT_JSON_ITEMS_H

#include "format/document.h"

typedef struct {
    sink sink;
    item_tally *tally;
    buffer scratch;
} item_reader;

/* Reads as many items as it can from the start of `text`, and returns how many bytes they took.
 * The last PADDING bytes are always left. */
size_t items_read(item_reader *r, item_kind kind, str text, uint64_t offset);

/* Guesses where the first item in `text` starts; text.len if it cannot. */
size_t items_guess_start(item_reader *r, item_kind kind, str text);

/* An object that came by way of the tokenizer. */
typedef struct {
    str json;
    uint64_t offset, bytes;
    bool args_dropped;
} mended_item;

/* Whether the object is a whole item of that kind. */
bool items_recognise(item_reader *r, item_kind kind, str json);

void items_read_mended(item_reader *r, item_kind kind, const mended_item *item);

/* A scalar that came by way of the tokenizer. */
void items_read_scalar(item_reader *r, item_kind kind, str text, uint64_t offset);

static inline bool items_are_numbers(item_kind kind)
{
    return kind >= ITEMS_SAMPLE_IDS;
}

#endif
