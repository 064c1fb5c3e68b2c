#include "spool/paged.h"

#include "base/bits.h"

void paged_init(paged *a, pool *p, size_t item_size)
{
    *a = (paged){.item_size = item_size};
    store_init(&a->store, p, pool_job(p)->resources->tuning.table_bytes);
}

bool paged_add(paged *a, const void *item)
{
    if (!a->pages)
        a->pages = pool_array(a->store.tail.pool, (size_t)HELD_PAGES * PAGE_ITEMS, a->item_size);
    if (!a->pages || !store_append(&a->store, item, a->item_size))
        return false;
    a->count++;
    return true;
}

const void *paged_at(paged *a, uint64_t index)
{
    const uint64_t first = index - index % PAGE_ITEMS, place = index / PAGE_ITEMS % HELD_PAGES;
    char *page = a->pages + place * PAGE_ITEMS * a->item_size;
    if (a->held_until[place] <= index || a->held_until[place] > first + PAGE_ITEMS) {
        const size_t count = min_size(PAGE_ITEMS, a->count - first);
        store_read(&a->store, first * a->item_size, page, count * a->item_size);
        a->held_until[place] = first + count;
    }
    return page + (index - first) * a->item_size;
}

static int64_t key_at(paged *a, uint64_t index, size_t key_offset)
{
    return (int64_t)load64((const char *)paged_at(a, index) + key_offset);
}

/* Gallops out from the last answer. */
uint64_t paged_search(paged *a, uint64_t first, uint64_t end, size_t key_offset, int64_t wanted)
{
    uint64_t low = a->hint >= first && a->hint < end ? a->hint : end - 1, high = low + 1;
    for (uint64_t step = 1; low > first && key_at(a, low, key_offset) > wanted; step *= 2) {
        high = low;
        low -= min_size(step, low - first);
    }
    for (uint64_t step = 1; high < end && key_at(a, high, key_offset) <= wanted; step *= 2) {
        low = high;
        high = min_size(high + step, end);
    }
    while (high - low > 1) {
        const uint64_t middle = low + (high - low) / 2;
        if (key_at(a, middle, key_offset) <= wanted)
            low = middle;
        else
            high = middle;
    }
    return a->hint = low;
}
