#include "filter/range.h"

range *range_create(pool *p)
{
    range *r = POOL_NEW(p, range);
    if (r)
        paged_init(&r->earlier, p, sizeof(stretch));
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
    if (r->count && !paged_add(&r->earlier, &r->last))
        return false;
    r->last = (stretch){start, end, r->last.before + (r->last.end - r->last.start)};
    r->count++;
    return true;
}

stretch range_stretch(range *r, uint64_t index)
{
    return index + 1 >= r->count ? r->last : *(const stretch *)paged_at(&r->earlier, index);
}

stretch range_locate(range *r, int64_t time)
{
    if (r->count <= 1 || time >= r->last.start)
        return r->last;
    if (time < r->recent_from || time >= r->recent_until) {
        const uint64_t index =
            paged_search(&r->earlier, 0, r->count - 1, offsetof(stretch, start), time);
        r->recent = range_stretch(r, index);
        r->recent_from = index ? r->recent.start : INT64_MIN;
        r->recent_until = range_stretch(r, index + 1).start;
    }
    return r->recent;
}

int64_t range_time_at(range *r, int64_t measure)
{
    const stretch s = r->count <= 1 || measure >= r->last.before
                          ? r->last
                          : range_stretch(r, paged_search(&r->earlier, 0, r->count - 1,
                                                          offsetof(stretch, before), measure));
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
