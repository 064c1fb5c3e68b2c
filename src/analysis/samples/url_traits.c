/* Which scripts have a map or a source, for the report's advice. */
#include "analysis/samples/source_lines.h"

static const column columns[] = {
    [TRAIT_URL] = {"url", COLUMN_URL, MERGE_KEY, ROLE_URL},
    [TRAIT_WHICH] = {"trait", COLUMN_INTEGER, MERGE_KEY},
};

static void finish(aggregator *agg)
{
    const dict *traits = &agg->trace->url_traits;
    for (uint32_t id = 0; id < dict_count(traits); id++)
        table_add(agg->out, (cell[]){cell_text(dict_str(traits, id)),
                                     cell_number((int64_t)dict_get(traits, id).tag)});
}

const analysis traits_of_urls = {
    .id = "traits_of_urls",
    .name = "url",
    COLUMNS(columns),
    .combine = COMBINE_SUM,
    .features = HAS_FUNCTIONS,
    .reach = LOOKS_IN_RANGE,
    .on_end = finish,
};
