/* An array of items of one size that may be larger than memory. Look-ups stay close together, so a
 * few pages serve however many items there are. */
#ifndef SPOOL_PAGED_H
#define SPOOL_PAGED_H

#include "spool/store.h"

enum { PAGE_ITEMS = 128, HELD_PAGES = 16 };

typedef struct {
    store store;
    size_t item_size;
    uint64_t count;
    char *pages;
    uint64_t held_until[HELD_PAGES]; /* the index after the last item that each place holds */
    uint64_t hint;                   /* the item that the last search found */
} paged;

void paged_init(paged *a, pool *p, size_t item_size);
bool paged_add(paged *a, const void *item);

/* It lasts until the next look-up. */
const void *paged_at(paged *a, uint64_t index);

/* Of the items from `first` up to `end`, which ascend by the int64_t at `key_offset`: the last
 * whose key is at most `wanted`, or else the first. */
uint64_t paged_search(paged *a, uint64_t first, uint64_t end, size_t key_offset, int64_t wanted);

#endif
