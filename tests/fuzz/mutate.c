/* Most changes to bytes only break the JSON. Half of the time this swaps a whole value instead, so
 * that odd times, ids and shapes get past the parser. */
#include <stdlib.h>

#include "base/str.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static const char edges[] =
    "0 1 2 3 -1 0.001 1e9 60000 1e15 -1e15 4611686018427387 -4611686018427387 4294967295 "
    "4294967296 2147483648 9223372036854775807 -9223372036854775808 1e308 1e-308 null true [] {} "
    "\"\" \"X\" \"B\" \"E\" \"b\" \"e\" \"P\" \"I\" \"M\" \"\\u0000\" \"\\ud800\" \"\\u001b[1m\"";

static str random_edge(unsigned *seed)
{
    str rest = STR("");
    for (int skip = rand_r(seed) % 1000;; skip--) {
        rest = rest.len ? rest : str_of(edges);
        const str edge = str_split(&rest, ' ');
        if (skip == 0)
            return edge;
    }
}

/* The value that follows a random colon, comma or bracket. */
static str random_value(str text, unsigned *seed)
{
    const char *start = text.ptr + (size_t)rand_r(seed) % text.len, *end = str_end(text);
    while (start < end && !strchr(":,[", *start++))
        continue;
    const char *at = start;
    bool quoted = false;
    for (int depth = 0; at < end && (quoted || depth || !strchr(",:]}", *at)); at++) {
        quoted ^= *at == '"';
        depth += quoted ? 0 : (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    return str_between(start, at);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    char copy[1024];
    /* A binary trace starts with a newline, and has no such values. */
    if (size == 0 || data[0] == '\n' || rand_r(&seed) % 2)
        return LLVMFuzzerMutate(data, size, most);
    const str text = {(const char *)data, size}, old = random_value(text, &seed);
    const str new = rand_r(&seed) % 2 ? random_edge(&seed) : random_value(text, &seed);
    if (new.len > sizeof copy || size - old.len + new.len > most)
        return LLVMFuzzerMutate(data, size, most);
    uint8_t *place = data + (old.ptr - text.ptr);
    memcpy(copy, new.ptr, new.len);
    memmove(place + new.len, place + old.len, (size_t)(str_end(text) - str_end(old)));
    memcpy(place, copy, new.len);
    return size - old.len + new.len;
}
