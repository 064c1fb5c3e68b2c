/* The source-map reader, asked about a grid of positions. */
#include "harness.h"
#include "source/source_map.h"

enum { LINES = 4, COLUMNS = 8, POSITIONS = LINES * COLUMNS };

static size_t read_text(const void *from, uint64_t offset, char *into, size_t size)
{
    const str *text = from;
    const str part = str_first(str_from(*text, min_size(offset, text->len)), size);
    memcpy(into, part.ptr, part.len);
    return part.len;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const str text = fuzz_begin(data, size);
    script_position positions[POSITIONS];
    uint32_t order[POSITIONS];
    for (uint32_t i = 0; i < POSITIONS; i++) {
        order[i] = i;
        positions[i] = (script_position){.generated = {.name = STR("f"),
                                                       .url = STR("https://a.test/js/app.js"),
                                                       .line = 1 + i / COLUMNS,
                                                       .column = i % COLUMNS * 3}};
    }
    dict texts = {.pool = fuzz_pool()};
    const char *fault = source_map_look_up(pool_job(fuzz_pool()), (map_text){read_text, &text, 0},
                                           positions, order, POSITIONS, &texts);
    for (const script_position *p = positions; p < positions + POSITIONS; p++) {
        REQUIRE(!(fault && p->mapped));
        /* Hashing reads every byte, so a sanitizer sees text that is gone. */
        if (p->mapped)
            REQUIRE(dict_add(&texts, (dict_key){p->original.name, p->original.url}) != NO_ID);
    }
    return 0;
}
