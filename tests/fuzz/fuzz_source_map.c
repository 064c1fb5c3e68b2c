/* The input as a source map, asked about a grid of positions; as a script that may hold its map;
 * and as the source of functions at those positions. */
#include "harness.h"
#include "source/function_lines.h"
#include "source/map_url.h"
#include "source/source_map.h"

enum { LINES = 4, COLUMNS = 8, POSITIONS = LINES * COLUMNS };

static call_frame frame_at(uint32_t i)
{
    return (call_frame){STR("f"), STR("https://a.test/js/app.js"), 1 + i / COLUMNS,
                        i % COLUMNS * 3};
}

static stored_text all_of(const store *s)
{
    return text_in_store(pool_job(fuzz_pool()), s, (text_piece){0, store_size(s)});
}

static void read_as_map(stored_text text)
{
    script_position positions[POSITIONS];
    uint32_t order[POSITIONS];
    for (uint32_t i = 0; i < POSITIONS; i++) {
        order[i] = i;
        positions[i] = (script_position){frame_at(i), .is_definition = i % 2, .wants_source = true};
    }
    dict texts = {.pool = fuzz_pool()};
    const source_map map = {text, frame_at(0).url, fuzz_choice(2), text_store_create(fuzz_pool())};
    const char *fault = source_map_look_up(&map, positions, order, POSITIONS, &texts);
    for (const script_position *p = positions; p < positions + POSITIONS; p++) {
        REQUIRE(!(fault && p->mapped));
        REQUIRE(p->source.start + p->source.size <= store_size(map.contents));
        /* Hashing reads every byte, so a sanitizer sees text that is gone. */
        if (p->mapped)
            REQUIRE(dict_add(&texts, (dict_key){p->original.name, p->original.url}) != NO_ID);
    }
}

/* A function's lines follow each other from its first. */
static void check_line(void *state, uint32_t id, uint32_t line, str text)
{
    uint32_t *next_lines = state;
    REQUIRE(line == next_lines[id]++);
    REQUIRE(!str_find(text.ptr ? text : STR(""), "\n"));
}

static void read_as_source(const stored_text *text)
{
    function_start functions[POSITIONS];
    uint32_t next_lines[POSITIONS];
    for (uint32_t i = 0; i < POSITIONS; i++) {
        functions[i] = (function_start){frame_at(i).line, frame_at(i).column, i == 0, i % 2, i};
        next_lines[i] = functions[i].line;
    }
    visit_function_lines(text, functions, POSITIONS, check_line, next_lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const str input = fuzz_begin(data, size);
    store *whole = text_store_create(fuzz_pool()), *decoded = text_store_create(fuzz_pool());
    REQUIRE(whole && decoded && store_append(whole, input.ptr, input.len));
    const stored_text text = all_of(whole), map_url = map_url_in_script(&text);
    read_as_map(text);
    read_as_source(&text);
    if (map_url_is_data(&map_url) && map_url_decode(&map_url, decoded))
        read_as_map(all_of(decoded));
    return 0;
}
