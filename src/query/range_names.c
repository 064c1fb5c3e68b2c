#include "query/range_names.h"

#include "analysis/registry.h"

const analysis *const lists_of_ranges[LISTS_OF_RANGES] = {&list_tasks, &list_inputs, &list_regions,
                                                          &list_waits, &list_navigations};

bool range_end_names_lcp(const range_end *end)
{
    return end->kind == END_NAME && !end->forced && str_is(end->name, "lcp");
}

const analysis *range_end_list(const range_end *end)
{
    if (range_end_names_lcp(end))
        return &list_navigations;
    for (size_t i = 0; end->kind == END_NAME && !end->forced && i < LISTS_OF_RANGES; i++) {
        const str plural = str_of(lists_of_ranges[i]->name);
        if (str_equal(end->name, str_first(plural, plural.len - 1)))
            return lists_of_ranges[i];
    }
    return NULL;
}

bool range_means_only_list(const range_spec *spec)
{
    return spec->index != ALL_OCCURRENCES && range_end_list(&spec->start) &&
           range_spec_reserves_name(spec->start.name);
}

/* What only some columns need does not change where the rows are. */
static need_set needs_of_times(const analysis *list)
{
    need_set needs = list->needs;
    for (size_t i = 0; i < list->column_count; i++)
        needs &= ~list->columns[i].needs;
    return needs;
}

static need_set name_needs(const range_spec *spec)
{
    const analysis *list = range_end_list(&spec->start);
    /* A path to the largest paint goes through its image. */
    const need_set for_path =
        range_end_names_lcp(&spec->start) ? NEED_REQUESTS | NEED_LOAD_PHASES : 0;
    return (list ? needs_of_times(list) : 0) | for_path |
           (range_means_only_list(spec)
                ? 0
                : NEED_TIMINGS | NEED_ASYNC | NEED_SLICES | NEED_NAMES | NEED_ROUTES);
}

static need_set end_needs(const range_end *end)
{
    return (end->row ? name_needs(end->row) : 0) | (end->kind == END_FUNCTION ? NEED_SAMPLES
                                                    : end->kind == END_NAME   ? NEED_TIMINGS
                                                                              : 0);
}

need_set range_needs(const range_spec *spec)
{
    if (!spec)
        return 0;
    return spec->has_two_ends || spec->start.kind != END_NAME
               ? end_needs(&spec->start) | end_needs(&spec->end)
               : name_needs(spec);
}
