#include "base/compression.h"

static const char *const suffixes[] = {
    [COMPRESSION_NONE] = "", [COMPRESSION_GZIP] = ".gz", [COMPRESSION_ZSTD] = ".zst"};

compression compression_of_name(const char *path)
{
    for (compression kind = COMPRESSION_GZIP; kind < COUNT_OF(suffixes); kind++)
        if (str_ends(str_of(path), suffixes[kind]))
            return kind;
    return COMPRESSION_NONE;
}

str name_without_compression(const char *path)
{
    return path ? (str){path, strlen(path) - strlen(suffixes[compression_of_name(path)])} : STR("");
}
