#include "filter/range.h"

range *range_create(pool *p)
{
    range *r = POOL_NEW(p, range);
    if (r)
        store_init(&r->store, p, pool_job(p)->resources->tuning.table_bytes);
    return r;
}

range *range_of_everything(pool *p)
{
    range *r = range_create(p);
    return r && range_add(r, 1 - TIME_LIMIT, TIME_LIMIT) ? r : NULL;
}

bool range_add(range *r, int64_t start, int64_t end)
{
    if (start >= end)
        return true;
    if (r->count && start <= r->last.end) {
        r->last.end = max64(r->last.end, end);
        return true;
    }
    if (r->count && !r->pages &&
        !(r->pages = pool_array(r->store.tail.pool, RANGE_PAGES, sizeof *r->pages)))
        return false;
    if (r->count && !store_append(&r->store, &r->last, sizeof r->last))
        return false;
    r->last = (stretch){start, end, r->last.before + (r->last.end - r->last.start)};
    r->count++;
    return true;
}

stretch range_stretch(range *r, uint64_t index)
{
    if (index + 1 >= r->count)
        return r->last;
    const uint64_t number = index / RANGE_PAGE, first = number * RANGE_PAGE;
    stretch *page = r->pages[number % RANGE_PAGES];
    if (r->page_numbers[number % RANGE_PAGES] != number + 1) {
        store_read(&r->store, first * sizeof *page, page,
                   min_size(RANGE_PAGE, r->count - 1 - first) * sizeof *page);
        r->page_numbers[number % RANGE_PAGES] = number + 1;
    }
    return page[index % RANGE_PAGE];
}

static int64_t key_at(range *r, uint64_t index, bool by_measure)
{
    const stretch s = range_stretch(r, index);
    return by_measure ? s.before : s.start;
}

/* The last index whose key is at most `wanted`, or 0. Gallops out from the last answer. */
static uint64_t search(range *r, int64_t wanted, bool by_measure)
{
    uint64_t low = r->hint, high = low + 1;
    for (uint64_t step = 1; low > 0 && key_at(r, low, by_measure) > wanted; step *= 2) {
        high = low;
        low -= min_size(step, low);
    }
    for (uint64_t step = 1; high < r->count && key_at(r, high, by_measure) <= wanted; step *= 2) {
        low = high;
        high = min_size(high + step, r->count);
    }
    while (high - low > 1) {
        const uint64_t middle = low + (high - low) / 2;
        if (key_at(r, middle, by_measure) <= wanted)
            low = middle;
        else
            high = middle;
    }
    return r->hint = low;
}

stretch range_locate(range *r, int64_t time)
{
    return range_stretch(r, search(r, time, false));
}

int64_t range_time_at(range *r, int64_t measure)
{
    const stretch s = range_stretch(r, search(r, measure, true));
    return s.start + min64(measure - s.before, s.end - s.start);
}

range *range_intersect(pool *p, range *a, range *b)
{
    range *both = a && b ? range_create(p) : NULL;
    for (uint64_t i = 0, k = 0; both && i < a->count && k < b->count;) {
        const stretch x = range_stretch(a, i), y = range_stretch(b, k);
        if (!range_add(both, max64(x.start, y.start), min64(x.end, y.end)))
            return NULL;
        if (x.end <= y.end)
            i++;
        else
            k++;
    }
    return both;
}

range *range_union(pool *p, range *a, range *b)
{
    range *either = a && b ? range_create(p) : NULL;
    for (uint64_t i = 0, k = 0; either && (i < a->count || k < b->count);) {
        const bool from_a = k == b->count || (i < a->count && range_stretch(a, i).start <=
                                                                  range_stretch(b, k).start);
        const stretch next = from_a ? range_stretch(a, i++) : range_stretch(b, k++);
        if (!range_add(either, next.start, next.end))
            return NULL;
    }
    return either;
}

range *range_complement(pool *p, range *r)
{
    range *rest = r ? range_create(p) : NULL;
    int64_t start = 1 - TIME_LIMIT;
    for (uint64_t i = 0; rest && i < r->count; i++) {
        const stretch s = range_stretch(r, i);
        if (!range_add(rest, start, s.start))
            return NULL;
        start = s.end;
    }
    return rest && range_add(rest, start, TIME_LIMIT) ? rest : NULL;
}
