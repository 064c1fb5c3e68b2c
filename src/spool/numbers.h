/* Long sequences of integers that are only appended to and read in order: a profile's samples. */
#ifndef SPOOL_NUMBERS_H
#define SPOOL_NUMBERS_H

#include "spool/chain.h"

/* Appends up to NUMBERS_AT_MOST values to `out` as one group, in as few bytes each as the widest
 * needs. Packing is the parsing threads' work. */
enum { NUMBERS_AT_MOST = 1024 };
bool numbers_pack(buffer *out, const int64_t *values, size_t count);

/* Takes the first group from padded bytes, and says how many values it has. */
size_t numbers_unpack(str *packed, int64_t values[NUMBERS_AT_MOST]);

/* All zero is empty. */
typedef struct {
    chain chain;
    buffer pending; /* groups, until there are enough to be worth a segment */
    uint64_t count;
} number_list;

/* `packed` is whole groups with `count` values in all. */
bool number_list_add(number_list *list, store *s, str packed, size_t count);
bool number_list_flush(number_list *list, store *s);

typedef struct {
    const store *store;
    segment_link next;
    buffer segment;
    str packed;
    int64_t values[NUMBERS_AT_MOST];
    size_t at, count;
} number_reader;

/* The list must be flushed. The reader keeps its buffer from one list to the next. */
void number_reader_open(number_reader *r, pool *p, const store *s, const number_list *list);

/* Fills `into`; a short count means the end. */
size_t number_reader_take(number_reader *r, int64_t *into, size_t count);

#endif
